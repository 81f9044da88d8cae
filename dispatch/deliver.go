package dispatch

import (
	"context"
	"reflect"
	"strings"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// PickUp records that the holder has the goods.
func (d *Desk) PickUp(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderPickedUp), func(c *change, o *Order, e Event) error {
		if o.State == Failed && o.Custody != WithDriver {
			return c.reportLate(o, e, forbidden(o, e.Type))
		}
		return c.move(o, PickedUp, o.Driver, e)
	})
}

// Delivery is what happened at the door.
type Delivery struct {
	Timing
	CashCollected *Money `json:"cash_collected,omitempty" minimum:"0" maximum:"1000000000000" doc:"Anything but cash_due flags the order"`
	ReceiverName  string `json:"receiver_name,omitempty" maxLength:"200"`
	PIN           string `json:"pin,omitempty" maxLength:"20" doc:"Kept on the event as evidence"`
}

// addsTo reports whether r says anything that a delivered order does not.
func (r Delivery) addsTo(o *Order) bool {
	return r.CashCollected != nil && !reflect.DeepEqual(r.CashCollected, o.CashCollected) || r.ReceiverName != "" && r.ReceiverName != o.ReceiverName
}

// Deliver ends an order. It never waits for a photo.
func (d *Desk) Deliver(ctx context.Context, caller auth.Caller, id ids.Order, r Delivery) (*Order, error) {
	data := with(with(with(nil, "cash_collected", r.CashCollected), "receiver_name", r.ReceiverName), "pin", r.PIN)
	return d.report(ctx, caller, id, reported{r.Timing, OrderDelivered, data}, func(c *change, o *Order, e Event) error {
		switch {
		case o.State == Failed && o.Custody != WithDriver:
			return c.reportLate(o, e, fault.Conflict("invalid_state", "the order failed before its pickup, so it cannot be delivered"))
		case o.State == Returned || o.State == Delivered && r.addsTo(o):
			return c.reportLate(o, e, forbidden(o, e.Type))
		}
		if err := c.move(o, Delivered, o.Driver, e); err != nil {
			return err
		}
		o.CashCollected, o.ReceiverName = r.CashCollected, r.ReceiverName
		var collected Money
		if r.CashCollected != nil {
			collected = *r.CashCollected
		}
		c.flag(o, CashMismatch, collected != o.CashDue)
		return nil
	})
}

// Failure says why an attempt failed.
type Failure struct {
	Timing
	Reason string `json:"reason" minLength:"1" maxLength:"100" doc:"nobody_home, refused, wrong_address, no_access, nothing_to_collect, damaged, recalled, or your own word"`
	Note   string `json:"note,omitempty" maxLength:"500"`
}

// Fail records a failed attempt. The holder stays, and so does whoever has the goods.
func (d *Desk) Fail(ctx context.Context, caller auth.Caller, id ids.Order, r Failure) (*Order, error) {
	if strings.TrimSpace(r.Reason) == "" {
		return nil, fault.Invalid("reason", "say why, such as nobody_home")
	}
	data := with(with(nil, "reason", r.Reason), "note", r.Note)
	return d.report(ctx, caller, id, reported{r.Timing, OrderFailed, data}, func(c *change, o *Order, e Event) error {
		o.Attempts++
		return c.move(o, Failed, o.Driver, e)
	})
}

// Retrial starts another attempt.
type Retrial struct {
	Remark
	HandedIn Custody `json:"handed_in,omitempty" enum:"depot,sender" doc:"Where the holder has left the goods. Without it, a holder who has them tries again"`
}

// Retry starts another attempt: by the holder, or from wherever the goods now are.
func (d *Desk) Retry(ctx context.Context, caller auth.Caller, id ids.Order, r Retrial) (*Order, error) {
	told := r.event(OrderRetried)
	told.data = with(told.data, "handed_in", r.HandedIn)
	return d.report(ctx, caller, id, told, func(c *change, o *Order, e Event) error {
		switch {
		case o.State != Failed:
			return forbidden(o, OrderRetried)
		case o.Custody != WithDriver && r.HandedIn != "":
			return fault.Invalid("handed_in", "the driver never had the goods, so they are where they were")
		case o.Custody == WithDriver && r.HandedIn == "":
			e.Data = with(e.Data, "state", PickedUp)
			return c.move(o, PickedUp, o.Driver, e)
		case r.HandedIn == WithSender:
			o.HandedInAt = nil
		case r.HandedIn == AtDepot:
			depot := d.settings.Get().Depot
			if depot == nil {
				return fault.Conflict("no_depot", "the company has no depot; an admin sets one in the settings")
			}
			// Merchants read this, so the depot's phone and notes stay out.
			o.HandedInAt = &place.Place{Lat: depot.Lat, Lon: depot.Lon, Address: depot.Address, Name: depot.Name}
		}
		e.Driver, e.Data, o.readyAt = o.Driver, with(e.Data, "state", Pending), c.now
		return c.move(o, Pending, "", e)
	})
}

// Return ends an order that has failed, or waits at the depot, with the goods back at the sender's.
func (d *Desk) Return(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderReturned), func(c *change, o *Order, e Event) error {
		if o.State != Failed && o.Custody != AtDepot {
			return forbidden(o, e.Type)
		}
		if err := c.withdrawOfferOf(o, "order_returned"); err != nil {
			return err
		}
		e.Data = with(e.Data, "from", o.Custody)
		return c.move(o, Returned, o.Driver, e)
	})
}
