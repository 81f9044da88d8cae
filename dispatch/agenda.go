package dispatch

import (
	"context"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Agenda is all that a restarted app needs.
type Agenda struct {
	ServerTime clock.Time    `json:"server_time"`
	Driver     ids.Driver    `json:"driver_id"`
	OnShift    bool          `json:"on_shift"`
	Break      *clock.Period `json:"break,omitempty" doc:"The one planned in the driver's round, until it is over"`
	Offers     []Offer       `json:"offers" nullable:"false"`
	Orders     []*Order      `json:"orders" nullable:"false" doc:"Those that the driver holds"`
	Stops      []Visit       `json:"stops" nullable:"false" doc:"In driving order"`
}

// Agenda returns a driver's work, all as of one moment.
func (d *Desk) Agenda(ctx context.Context, caller auth.Caller, id ids.Driver) (a Agenda, err error) {
	if id, err = caller.Resolve(id); err != nil {
		return a, err
	}
	var driver fleet.Driver
	held := map[ids.Order]*Order{}
	err = d.db.Read(ctx, func(tx *db.Tx) (err error) {
		if driver, err = fleet.Read(tx, id); err != nil {
			return err
		}
		a = Agenda{ServerTime: d.clock(), Driver: id, OnShift: driver.OnShift, Orders: []*Order{}, Stops: []Visit{}}
		if planned := driver.Schedule.Break; planned != nil && planned.EndsAt > a.ServerTime && len(driver.Stops) > 0 {
			a.Break = planned
		}
		if a.Offers, err = offersTo(tx, id, a.ServerTime); err != nil || driver.Held == 0 {
			return err
		}
		if a.Orders, err = readOrders(tx, `orders WHERE `+heldBy+` ORDER BY id`, id); err != nil {
			return err
		}
		for _, o := range a.Orders {
			held[o.ID] = o
		}
		for _, stop := range driver.Stops {
			a.Stops = append(a.Stops, held[stop.Order].visit(stop.Kind))
		}
		return nil
	})
	if err == nil {
		for id, e := range d.forecast(&driver, held) {
			held[id].ETA = e
		}
		d.AddLinks(caller, a.Orders...)
	}
	return a, err
}

// Sequence is a driver's stops in a new order.
type Sequence struct {
	Stops []fleet.Stop `json:"stops" nullable:"false" maxItems:"2000" doc:"Every stop that the driver has, once"`
}

// Reorder changes the order in which a driver makes their stops.
func (d *Desk) Reorder(ctx context.Context, caller auth.Caller, id ids.Driver, s Sequence) (Agenda, error) {
	_, err := d.changeDriver(ctx, caller, id, func(_ *change, driver *fleet.Driver) error {
		left := map[fleet.Stop]bool{}
		for _, stop := range driver.Stops {
			left[stop] = true
		}
		changed := fault.Conflict("stops_changed", "these are not the driver's stops, each once; read the agenda again")
		if len(s.Stops) != len(left) {
			return changed
		}
		for _, stop := range s.Stops {
			if !left[stop] {
				return changed
			}
			if delete(left, stop); left[fleet.Stop{Order: stop.Order, Kind: fleet.Pickup}] {
				return fault.Invalid("stops", "order %s would be dropped off before it is picked up", stop.Order)
			}
		}
		driver.Stops = s.Stops
		return nil
	})
	if err != nil {
		return Agenda{}, err
	}
	return d.Agenda(ctx, caller, id)
}
