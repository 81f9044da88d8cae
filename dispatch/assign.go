package dispatch

import (
	"context"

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
		if o.Driver == a.Driver && (o.State == Accepted || o.State == PickedUp) {
			return nil
		}
		if err := c.withdrawOfferOf(o, "order_assigned"); err != nil {
			return err
		}
		to, e := Accepted, Event{Type: OrderAssigned, Data: with(nil, "from_driver_id", o.Driver)}
		if o.State == PickedUp {
			to, e.Type = PickedUp, OrderHandedOver
		}
		return c.give(o, to, a.Driver, a.Force, e)
	})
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
		if !caller.Staff() && o.Custody == AtDepot {
			return fault.Conflict("invalid_state", "the courier already has the goods; ask the office to return them")
		}
		if err := c.withdrawOfferOf(o, "order_cancelled"); err != nil {
			return err
		}
		e.Driver = o.Driver
		return c.move(o, Cancelled, "", e)
	})
}
