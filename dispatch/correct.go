package dispatch

import (
	"context"
	"strings"

	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Correction takes back a mis-tap.
type Correction struct {
	State  State  `json:"state" enum:"pending,accepted,picked_up,failed" doc:"The state that the order is really in"`
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
	Force  bool   `json:"force,omitempty" doc:"Go past the driver's capacity; this is logged"`
}

// Correct puts an order back in an earlier state, as a new event. Nothing is erased.
func (d *Desk) Correct(ctx context.Context, caller auth.Caller, id ids.Order, r Correction) (*Order, error) {
	if strings.TrimSpace(r.Reason) == "" {
		return nil, fault.Invalid("reason", "say what went wrong")
	}
	// The driver's open offer may no longer fit, so it must be locked too.
	seen, err := readAnyOrder(d.db.Reader(ctx), id)
	if err != nil {
		return nil, err
	}
	return d.changeOrderFor(ctx, caller, id, seen.Driver, func(c *change, o *Order) error {
		if o.Driver != seen.Driver {
			return fault.Conflict("version_mismatch", "the order has just changed hands; read it again")
		}
		if (o.Driver == "") != (r.State == Pending) {
			return forbidden(o, OrderCorrected)
		}
		was := with(with(Details{"state": o.State}, "cash_collected", o.CashCollected), "receiver_name", o.ReceiverName)
		e := Event{Type: OrderCorrected, Data: Details{"reason": r.Reason, "state": r.State, "was": was}}
		delivered := o.State == Delivered
		if err := c.takeBack(o, r.State); err != nil {
			return err
		}
		if o.Driver == "" {
			return c.move(o, r.State, "", e)
		}
		if err := c.give(o, r.State, o.Driver, r.Force, e); err != nil || !delivered {
			return err
		}
		return c.collect(o, o.Driver, 0, r.Reason, func(ledger.Takings) *Money { return new(Money) })
	})
}

// takeBack undoes what the order's last step recorded.
func (c *change) takeBack(o *Order, to State) (err error) {
	switch o.State {
	case Failed:
		o.Attempts--
		o.NextAttempt, o.Returning = "", false
	case Delivered:
		o.Custody, o.CashCollected, o.ReceiverName, o.Signed = WithDriver, nil, "", false
		for _, flag := range []Flag{CashMismatch, PINMismatch, ProofMissing} {
			c.flag(o, flag, false)
		}
		var data struct{ From State }
		if _, err = latest(c.tx, o.ID, OrderDelivered, &data); to == Failed && data.From != Failed {
			o.Attempts++
		}
	case Returned:
		var data struct {
			From      Custody
			Returning bool
		}
		_, err = latest(c.tx, o.ID, OrderReturned, &data)
		o.Custody, o.Returning = data.From, data.Returning
	default:
	}
	return err
}
