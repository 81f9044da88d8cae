package dispatch

import (
	"cmp"
	"context"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// maxHeld bounds a driver's list of stops, even when staff insist.
const maxHeld = 1000

// Assignment gives an order to a driver without asking.
type Assignment struct {
	Driver ids.Driver `json:"driver_id" minLength:"1" maxLength:"100"`
	Force  bool       `json:"force,omitempty" doc:"Go past the driver's capacity; this is logged"`
}

// Assign makes a driver the order's holder. After pickup it hands the goods over too.
func (d *Desk) Assign(ctx context.Context, caller auth.Caller, id ids.Order, a Assignment) (*Order, error) {
	return d.changeOrderFor(ctx, caller, id, a.Driver, func(c *change, o *Order) error {
		if o.State == Failed {
			return forbidden(o, OrderAssigned)
		}
		return c.assign(o, a)
	})
}

func (c *change) assign(o *Order, a Assignment) error {
	if o.holder() == a.Driver {
		return nil
	}
	if err := c.withdrawOfferOf(o, "order_assigned"); err != nil {
		return err
	}
	to, e := Accepted, Event{Type: OrderAssigned, Data: with(nil, "from_driver_id", o.Driver)}
	if o.State == PickedUp || o.State == Failed {
		to, e.Type = o.State, OrderHandedOver
	}
	return c.give(o, to, a.Driver, a.Force, e)
}

// HandOver gives all that a driver holds to another, or none of it. The stops keep their order, after the taker's own.
func (d *Desk) HandOver(ctx context.Context, caller auth.Caller, from ids.Driver, a Assignment) (*fleet.Driver, error) {
	if from == a.Driver {
		return nil, fault.Invalid("driver_id", "name another driver")
	}
	taker, err := transact(ctx, d, caller, scope{driver: from, held: true, others: []ids.Driver{a.Driver}}, func(c *change) (*fleet.Driver, error) {
		taker := c.drivers[a.Driver]
		stops := slices.Concat(taker.Stops, c.drivers[from].Stops)
		for _, o := range c.heldBy(from) {
			if err := c.assign(o, a); err != nil {
				return nil, err
			}
		}
		taker.Stops = stops
		return taker, nil
	})
	if err == nil {
		d.fleet.Locate(taker)
	}
	return taker, err
}

// give is move for staff, who can make a driver hold one more order unasked.
func (c *change) give(o *Order, to State, id ids.Driver, force bool, e Event) error {
	driver := c.drivers[id]
	forced := to.held() && o.holder() != id && !driver.Fits(1)
	e.Data = with(e.Data, "forced", forced)
	if err := c.move(o, to, id, e); err != nil {
		return err
	}
	if forced && (!force || driver.Held > maxHeld) {
		driver.Held--
		return overCapacity(driver)
	}
	return c.review(driver)
}

func overCapacity(d *fleet.Driver) error {
	return fault.Conflict("over_capacity", "the driver holds %d orders and has a capacity of %d", d.Held, d.Capacity)
}

// Unassign takes an order back before its pickup. Its holder may release it too.
func (d *Desk) Unassign(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderUnassigned), func(c *change, o *Order, e Event) error {
		e.Driver = o.Driver
		if err := c.move(o, Pending, "", e); err != nil {
			return err
		}
		o.refusals.add(e.Driver, c.now)
		return nil
	})
}

// Cancel ends an order before its pickup.
func (d *Desk) Cancel(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderCancelled), func(c *change, o *Order, e Event) error {
		if !caller.Staff() && o.Custody.inTransit() {
			return fault.Conflict("invalid_state", "the courier already has the goods; ask the office to return them")
		}
		if err := c.withdrawOfferOf(o, "order_cancelled"); err != nil {
			return err
		}
		e.Driver = o.Driver
		return c.move(o, Cancelled, "", e)
	})
}

// CancelUntouched cancels those of some orders that still wait at their sender's. It counts those that are now cancelled.
func (d *Desk) CancelUntouched(ctx context.Context, caller auth.Caller, seen []*Order) (int, error) {
	return transact(ctx, d, caller, scope{orders: idsOf(seen)}, func(c *change) (cancelled int, err error) {
		for _, each := range seen {
			o := c.orders[each.ID]
			if o.visibleTo(caller) && (o.State == Pending || o.State == Offered) && o.Custody == WithSender {
				err = cmp.Or(err, c.withdrawOfferOf(o, "order_cancelled"), c.move(o, Cancelled, "", Event{Type: OrderCancelled}))
			}
			if o.State == Cancelled {
				cancelled++
			}
		}
		return cancelled, err
	})
}
