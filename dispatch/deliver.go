package dispatch

import (
	"cmp"
	"context"
	"reflect"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Collection is what happened at the pickup.
type Collection struct {
	Remark
	Partial bool `json:"partial,omitempty" doc:"Go on although only some parcels were scanned; this flags the order"`
}

// PickUp records that the holder has the goods.
func (d *Desk) PickUp(ctx context.Context, caller auth.Caller, id ids.Order, r Collection) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderPickedUp), func(c *change, o *Order, e Event) error {
		if o.State == Failed && o.Custody != WithDriver {
			return c.reportLate(o, e, forbidden(o, e.Type))
		}
		if o.State == Returned {
			return c.refuse(o, e, forbidden(o, e.Type))
		}
		if o.State == Accepted {
			if late, err := c.overtaken(o, e, ParcelScanned); late || err != nil {
				return err
			}
			if err := c.countParcels(o, Load, r.Partial, &e); err != nil {
				return err
			}
		}
		return c.move(o, PickedUp, o.Driver, e)
	})
}

// Delivery is what happened at the door.
type Delivery struct {
	Timing
	CashCollected *Money    `json:"cash_collected,omitempty" minimum:"0" maximum:"1000000000000" doc:"Anything but cash_due flags the order"`
	ReceiverName  string    `json:"receiver_name,omitempty" maxLength:"200"`
	PIN           string    `json:"pin,omitempty" maxLength:"20" doc:"A wrong one is refused; with occurred_at the delivery stands, flagged"`
	Signature     Signature `json:"signature,omitempty" maxItems:"100" doc:"Strokes, each as x, y, x, y..., on a pad of 1000 by 500; 8,000 numbers at most"`
	Partial       bool      `json:"partial,omitempty" doc:"Go on although only some parcels were scanned; this flags the order"`
}

// addsTo reports whether r says anything that a delivered order does not.
func (r Delivery) addsTo(o *Order) bool {
	return r.CashCollected != nil && !reflect.DeepEqual(r.CashCollected, o.CashCollected) ||
		r.ReceiverName != "" && r.ReceiverName != o.ReceiverName || len(r.Signature) > 0 && !o.Signed
}

// Deliver ends an order. It never waits for a photo.
func (d *Desk) Deliver(ctx context.Context, caller auth.Caller, id ids.Order, r Delivery) (*Order, error) {
	if err := r.Signature.check(); err != nil {
		return nil, err
	}
	data := with(with(with(nil, "cash_collected", r.CashCollected), "receiver_name", r.ReceiverName), "pin", r.PIN)
	if len(r.Signature) > 0 {
		data = with(data, "signature", &r.Signature)
	}
	return d.report(ctx, caller, id, reported{r.Timing, OrderDelivered, data}, func(c *change, o *Order, e Event) error {
		switch {
		case o.State == Failed && o.Custody != WithDriver:
			return c.reportLate(o, e, fault.Conflict("invalid_state", "the order failed before its pickup, so it cannot be delivered"))
		case o.State == Returned || o.State == Delivered && r.addsTo(o):
			return c.reportLate(o, e, forbidden(o, e.Type))
		case o.State == Accepted:
			return c.refuse(o, e, forbidden(o, e.Type))
		case o.Custody != WithDriver:
			return forbidden(o, e.Type)
		case o.State == Failed:
			e.Data = with(e.Data, "from", Failed)
		}
		if err := c.heedReturn(o, e); err != nil {
			return err
		}
		if err := c.weighProof(o, r, &e); err != nil || c.refusal != nil {
			return err
		}
		if err := cmp.Or(c.countParcels(o, Deliver, r.Partial, &e), c.move(o, Delivered, o.Driver, e)); err != nil {
			return err
		}
		o.ReceiverName, o.Signed = r.ReceiverName, len(r.Signature) > 0
		return c.collectAtTheDoor(o, r.CashCollected)
	})
}
