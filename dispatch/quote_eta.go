package dispatch

import (
	"context"
	"slices"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// A quote looks at the nearest drivers, and times a few of those with work and a few of those without.
const (
	driversSeen  = 100
	driversTimed = 4
)

// soonestArrival is when an order that does not exist yet could be at its drop-off, once a driver has made the stops that they have.
func (d *Desk) soonestArrival(ctx context.Context, o *Order) (soonest *eta.Arrival, err error) {
	near := d.fleet.Nearby(pointOf(o.Pickup), d.settings.Get().OfferRadius, driversSeen, nil)
	if len(near) == 0 {
		return soonest, nil
	}
	wanted := make([]ids.Driver, len(near))
	for i, n := range near {
		wanted[i] = n.Driver
	}
	drivers, err := fleet.ReadAll(d.db.Reader(ctx), wanted)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(drivers, func(a, b fleet.Driver) int { return slices.Index(wanted, a.ID) - slices.Index(wanted, b.ID) })
	pickup, _ := o.stop(fleet.Pickup)
	dropoff, _ := o.stop(fleet.Dropoff)
	timed := map[bool]int{}
	for _, driver := range drivers {
		busy := len(driver.Stops) > 0
		if timed[busy] == driversTimed || len(o.Vehicles) > 0 && !slices.Contains(o.Vehicles, driver.Vehicle) {
			continue
		}
		timed[busy]++
		stops, err := pinnedStops(d.db.Reader(ctx), driver.Stops)
		if err != nil {
			return nil, err
		}
		arrivals := d.etas.Forecast(driver.Vehicle, near[slices.Index(wanted, driver.ID)].Point, append(stops, pickup, dropoff), driver.Schedule.Break)
		if last := arrivals[len(arrivals)-1]; soonest == nil || last.Expected < soonest.Expected {
			soonest = &last
		}
	}
	return soonest, nil
}

func pinnedStops(tx *db.Tx, route []fleet.Stop) (stops []eta.Stop, err error) {
	if len(route) == 0 {
		return nil, nil
	}
	held := make([]ids.Order, len(route))
	for i, s := range route {
		held[i] = s.Order
	}
	var args db.Args
	where := db.In(tx, "id", &args, held)
	orders, err := db.All(tx, (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE `+where, args...)
	for _, s := range route {
		if i := slices.IndexFunc(orders, func(o Order) bool { return o.ID == s.Order }); i >= 0 {
			if stop, pinned := orders[i].stop(s.Kind); pinned {
				stops = append(stops, stop)
			}
		}
	}
	return stops, err
}
