package dispatch

import (
	"cmp"
	"context"
	"slices"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// ETA is when an order's remaining stops are expected.
type ETA struct {
	Pickup  *eta.Arrival `json:"pickup,omitempty"`
	Dropoff *eta.Arrival `json:"dropoff,omitempty"`
}

func (o *Order) stop(kind fleet.StopKind) (stop eta.Stop, pinned bool) {
	p := o.place(kind)
	if !p.Pinned() {
		return stop, false
	}
	return eta.Stop{At: pointOf(p), After: p.After, Extra: p.ExtraTime, Pickup: kind == fleet.Pickup}, true
}

// addETAs works them out when they are read, so they always follow from the latest fix.
func (d *Desk) addETAs(ctx context.Context, orders ...*Order) error {
	wanted := map[ids.Order]*Order{}
	var holders []ids.Driver
	for _, o := range orders {
		if len(o.stopsLeft()) > 0 {
			wanted[o.ID], holders = o, append(holders, o.Driver)
		}
	}
	if slices.Sort(holders); len(holders) == 0 {
		return nil
	}
	tx := d.db.Reader(ctx)
	drivers, err := fleet.ReadAll(tx, slices.Compact(holders))
	if err != nil {
		return err
	}
	var others []ids.Order // they take the drivers' time too
	for _, driver := range drivers {
		for _, stop := range driver.Stops {
			if wanted[stop.Order] == nil {
				others = append(others, stop.Order)
			}
		}
	}
	if len(others) > 0 {
		var args db.Args
		rows, err := db.All(tx, func(o *Order) []any {
			return []any{&o.ID, &o.Dispatch, db.JSON(&o.Pickup), db.JSON(&o.Dropoff), db.JSON(&o.HandedInAt)}
		},
			`SELECT id, dispatch, pickup, dropoff, handed_in_at FROM orders WHERE `+db.In(tx, "id", &args, others), args...)
		if err != nil {
			return err
		}
		for i := range rows {
			wanted[rows[i].ID] = &rows[i]
		}
	}
	for i := range drivers {
		for id, e := range d.forecast(&drivers[i], wanted) {
			wanted[id].ETA = e
		}
	}
	return nil
}

// forecast returns the ETAs of a driver's orders, as far as the first stop with no pin. A driver who is off shift, or has sent no fix in it, has none.
func (d *Desk) forecast(driver *fleet.Driver, orders map[ids.Order]*Order) map[ids.Order]*ETA {
	fix := d.fleet.Live(driver.ID).Fix
	if !driver.InShift(fix.At) {
		return nil
	}
	var stops []eta.Stop
	for _, s := range driver.Stops {
		stop, pinned := orders[s.Order].stop(s.Kind)
		if !pinned {
			break
		}
		if stop.Pickup && orders[s.Order].Dispatch == Manual {
			stop.After = max(stop.After, driver.Schedule.StartsAt)
		}
		stops = append(stops, stop)
	}
	etas := map[ids.Order]*ETA{}
	for i, arrival := range d.etas.Forecast(driver.Vehicle, fix.Point(), stops, driver.Schedule.Break) {
		id := driver.Stops[i].Order
		if etas[id] = cmp.Or(etas[id], &ETA{}); stops[i].Pickup {
			etas[id].Pickup = &arrival
		} else {
			etas[id].Dropoff = &arrival
		}
	}
	return etas
}

// noteTrip tells the estimator, after the commit, where a move of an order shows its driver to have been.
func (c *change) noteTrip(o *Order, was State, holder ids.Driver, e Event) {
	etas, at := c.desk.etas, cmp.Or(e.OccurredAt, c.now)
	if now := o.holder(); now != "" && now != holder && c.drivers[now].Held == 1 {
		fix := c.desk.fleet.Live(now).Fix
		c.tx.AfterCommit(func() {
			if etas.LoseTrack(now); fix.At >= c.desk.settings.Get().FreshSince(at) {
				etas.SetOut(now, fix.Point(), at)
			}
		})
	}
	if e.Type != OrderPickedUp && e.Type != OrderDelivered && e.Type != OrderFailed {
		return
	}
	kind := fleet.Dropoff
	if was == Accepted {
		kind = fleet.Pickup
	}
	// Staff record a stop when they hear of it, not when it is made.
	stop, pinned := o.stop(kind)
	trusted, vehicle := pinned && c.caller.Driver == holder, c.drivers[holder].Vehicle
	c.tx.AfterCommit(func() {
		if trusted && was != Failed && e.Type != OrderFailed {
			etas.Finish(holder, vehicle, stop, at)
		}
		if etas.LoseTrack(holder); trusted {
			etas.SetOut(holder, stop.At, at)
		}
	})
}
