package dispatch

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// candidatesPerOrder is how many of the nearest drivers are timed. Among them is the soonest, unless a crowd stands across a river.
const candidatesPerOrder = 50

// offerWaiting offers each order that is due to the driver that the matcher
// chooses. asked is the drivers who already have an offer.
func (d *Desk) offerWaiting(ctx context.Context, asked map[ids.Driver]bool) error {
	s, now := d.settings.Get(), d.clock()
	where, args := `ready_at <= $1`, []any{now.Add(s.OfferLead.Duration())}
	if !d.fleet.AnyAvailable(func(id ids.Driver) bool { return asked[id] }) {
		// With nobody to ask, only the flags are left to raise, however long the queue.
		where += ` AND attention = '[]'`
	}
	waiting, err := db.All(d.db.Reader(ctx), func(o *Order) []any {
		return []any{&o.ID, &o.Version, db.JSON(&o.Pickup), db.JSON(&o.HandedInAt), db.JSON(&o.Attention), db.JSON(&o.refusals), &o.readyAt}
	}, `SELECT id, version, pickup, handed_in_at, attention, refusals, ready_at FROM orders
		WHERE dispatch = 'auto' AND state = 'pending' AND NOT (`+unpinned+`) AND `+where+` ORDER BY ready_at, id`, args...)
	if err != nil {
		return err
	}
	slices.SortStableFunc(waiting, func(a, b Order) int { return cmp.Compare(a.turn(), b.turn()) })
	return each(waiting, func(o Order) error {
		decision, reasons := d.decide(&o, asked, now)
		if decision.Driver != "" {
			asked[decision.Driver] = true
		} else if !d.overlooked(&o, now) {
			return nil
		}
		// A decision made on data that has since changed just fails its guard.
		if err := d.carryOut(ctx, &o, decision, reasons); fault.As(err) == nil {
			return err
		}
		return nil
	})
}

// turn is an order's place in the queue. One that everybody has refused goes to
// the back, or two such orders could keep a driver from ever seeing a third.
func (o *Order) turn() clock.Time {
	if slices.Contains(o.Attention, Unaccepted) {
		return max(o.readyAt, o.refusals.Last)
	}
	return o.readyAt
}

// decide takes the candidates from the index, and gives the matcher each one's travel time for their vehicle.
func (d *Desk) decide(o *Order, asked map[ids.Driver]bool, now clock.Time) (match.Decision, Details) {
	s, pickup := d.settings.Get(), pointOf(o.place(fleet.Pickup))
	var candidates []ids.Driver
	near, trips := map[ids.Driver]fleet.Neighbour{}, map[ids.Driver]roads.Trip{}
	for _, n := range d.fleet.Nearby(pickup, s.OfferRadius, candidatesPerOrder+len(o.refusals.Drivers), func(id ids.Driver) bool { return asked[id] }) {
		near[n.Driver], candidates = n, append(candidates, n.Driver)
	}
	seconds := func(drivers []ids.Driver) []float64 {
		times := make([]float64, len(drivers))
		for _, vehicle := range geo.Vehicles() {
			var places []int
			var from []geo.Point
			for i, id := range drivers {
				if near[id].Vehicle == vehicle {
					places, from = append(places, i), append(from, near[id].Point)
				}
			}
			for i, trip := range d.etas.Approaches(vehicle, from, pickup) {
				trips[drivers[places[i]]], times[places[i]] = trip, trip.Seconds
			}
		}
		return times
	}
	decision := match.Decide(match.Rules{Now: now, Pause: s.OfferPause.Duration()}, match.Order{Refused: o.refusals.Drivers, LastRefusal: o.refusals.Last}, candidates, seconds)
	trip := trips[decision.Driver]
	return decision, Details{"distance_m": math.Round(trip.Metres), "duration_s": math.Round(trip.Seconds), "source": trip.Source}
}

// overlooked reports whether an order that found no driver should now be flagged.
func (d *Desk) overlooked(o *Order, now clock.Time) bool {
	return !slices.Contains(o.Attention, Unaccepted) &&
		(len(o.refusals.Drivers) > 0 || now >= o.readyAt.Add(d.settings.Get().OfferPause.Duration()))
}

func (d *Desk) carryOut(ctx context.Context, seen *Order, decision match.Decision, reasons Details) error {
	_, err := transact(ctx, d, auth.Caller{}, scope{orders: []ids.Order{seen.ID}, driver: decision.Driver}, func(c *change) (*Offer, error) {
		o := c.orders[seen.ID]
		if o.Version != seen.Version {
			return nil, nil
		}
		if decision.Driver == "" || decision.NewLap {
			c.flag(o, Unaccepted, true)
		}
		if decision.Driver == "" || d.fleet.Live(decision.Driver).Vouched < d.settings.Get().FreshSince(c.now) {
			return nil, nil
		}
		if decision.NewLap {
			o.refusals = refusals{}
		}
		return c.offer(NewOffer{Orders: []ids.Order{o.ID}, Driver: decision.Driver}, reasons)
	})
	return err
}
