package dispatch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

// pool mirrors what the matcher needs of the database, so that a round reads only what has changed. It is used under the desk's sweeping lock.
type pool struct {
	news      *watcher
	doubts    int64
	orders    map[ids.Order]*Order // that wait for an automatic offer, or are held
	drivers   map[ids.Driver]*fleet.Driver
	lastOffer map[ids.Driver]clock.Time
}

func (o *Order) awaitsOffer() bool {
	return o.State == Pending && o.Dispatch == Auto && !o.Returning && !slices.Contains(o.Attention, NoPin)
}

func (p *pool) refresh(ctx context.Context, d *Desk) error {
	if p.news == nil {
		p.news, p.lastOffer = d.watchers.add(), map[ids.Driver]clock.Time{}
	}
	tx, changed, doubts := d.db.Reader(ctx), p.news.take(), d.db.Doubts()
	var args db.Args
	where := `state IN ('accepted', 'picked_up') OR dispatch = 'auto' AND state = 'pending'`
	switch {
	case p.orders == nil || doubts != p.doubts: // a commit may have happened without a word
		p.orders, p.drivers, p.doubts = map[ids.Order]*Order{}, map[ids.Driver]*fleet.Driver{}, doubts
	case len(changed) == 0:
		return nil
	default:
		where = db.In(tx, "id", &args, changed)
	}
	orders, err := db.All(tx, (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE `+where, args...)
	for i := range orders {
		if o := &orders[i]; o.awaitsOffer() || len(o.stopsLeft()) > 0 {
			p.orders[o.ID] = o
		} else {
			delete(p.orders, o.ID)
		}
	}
	if err != nil {
		p.orders = nil
	}
	return err
}

// RulesOf returns the part of the settings that the matcher follows.
func RulesOf(s *settings.Settings) match.Rules {
	return match.Rules{Radius: s.OfferRadius, Lead: s.OfferLead.Duration(), Pause: s.OfferPause.Duration(), PickupTime: s.PickupTime.Duration(), DropoffTime: s.DropoffTime.Duration()}
}

// round gathers the waiting orders, and the drivers as they will be once they have made their stops.
func (d *Desk) round(ctx context.Context, asked map[ids.Driver]bool) (match.Round, error) {
	s := d.settings.Get()
	r := match.Round{Now: d.clock(), Travel: d.etas, Weights: match.DefaultWeights(), Rules: RulesOf(s)}
	var doors []geo.Point
	for _, o := range d.pool.orders {
		if o.awaitsOffer() {
			r.Orders = append(r.Orders, o.forMatcher())
			if o.readyAt.Sub(r.Now) < time.Duration(r.Horizon)*time.Second+r.Lead {
				doors = append(doors, pointOf(o.place(fleet.Pickup)))
			}
		}
	}
	slices.SortFunc(r.Orders, func(a, b match.Order) int { return cmp.Compare(a.ID, b.ID) })
	present := slices.DeleteFunc(d.fleet.Candidates(doors, s.OfferRadius), func(c fleet.Candidate) bool { return asked[c.Driver] })
	if err := d.pool.know(d.db.Reader(ctx), present); err != nil {
		return r, err
	}
	for _, c := range present {
		if driver, known := d.whenFree(d.pool.drivers[c.Driver], c.Point, r.Now); known {
			r.Drivers = append(r.Drivers, driver)
		}
	}
	return r, nil
}

// know reads the drivers whose records are newer than those at hand.
func (p *pool) know(tx *db.Tx, present []fleet.Candidate) error {
	var stale []ids.Driver
	for _, c := range present {
		if known := p.drivers[c.Driver]; known == nil || known.Version < c.Version {
			stale = append(stale, c.Driver)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	drivers, err := fleet.ReadAll(tx, stale)
	for i := range drivers {
		p.drivers[drivers[i].ID] = &drivers[i]
	}
	return err
}

// whenFree is not known of a driver whose stops have changed since the orders were read, nor of one who is full and will stay so.
func (d *Desk) whenFree(driver *fleet.Driver, at geo.Point, now clock.Time) (match.Driver, bool) {
	stops, ending := make([]eta.Stop, 0, len(driver.Stops)), 0
	for _, s := range driver.Stops {
		o := d.pool.orders[s.Order]
		if o == nil {
			return match.Driver{}, false
		}
		if stop, pinned := o.stop(s.Kind); pinned {
			stops = append(stops, stop)
		}
		if s.Kind == fleet.Dropoff {
			ending++
		}
	}
	stuck := driver.Held - ending // failed orders, which take up room until someone deals with them
	m := match.Driver{
		ID: driver.ID, Vehicle: driver.Vehicle, At: at, Free: now, ShiftEnd: driver.ShiftEnd,
		Capacity: driver.Capacity - stuck, Held: ending, IdleSince: max(driver.ShiftStart, d.pool.lastOffer[driver.ID]),
	}
	if len(stops) > 0 {
		m.At, m.Free = stops[len(stops)-1].At, d.etas.Free(driver.Vehicle, at, stops)
	}
	return m, driver.OnShift && m.Capacity > 0
}
