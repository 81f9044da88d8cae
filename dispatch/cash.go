package dispatch

import (
	"cmp"
	"context"
	"strings"

	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// collect puts in the ledger that this is all that a driver has taken for an order.
func (c *change) collect(o *Order, driver ids.Driver, amount Money, at clock.Time, note string) error {
	return ledger.Collect(c.tx, ledger.Entry{Order: o.ID, Merchant: o.Merchant, Driver: driver, Amount: amount, At: c.now, OccurredAt: at, Actor: c.caller.Owner(), Note: note})
}

// settleCash records a delivery's cash. If it names none, what its driver has already reported stands.
func (c *change) settleCash(o *Order, given *Money, note string) error {
	if given == nil && o.CashDue != 0 {
		reported, _, err := ledger.Taken(c.tx, o.ID, o.Driver)
		if err != nil {
			return err
		}
		if reported != 0 {
			given = &reported
		}
	} else if given != nil {
		if err := c.collect(o, o.Driver, *given, o.EndedAt, note); err != nil {
			return err
		}
	}
	o.CashCollected = given
	c.flag(o, CashMismatch, *cmp.Or(given, new(Money)) != o.CashDue)
	return nil
}

// collectLate records the cash in a report that was refused. It is only ever a driver's first word, so a repeat cannot undo a correction.
func (c *change) collectLate(o *Order, e Event) error {
	amount, _ := e.Data["cash_collected"].(*Money)
	if amount == nil {
		return nil
	}
	if _, known, err := ledger.Taken(c.tx, o.ID, e.Driver); err != nil || known {
		return err
	}
	if o.State == Delivered && o.Driver == e.Driver {
		return c.settleCash(o, amount, "")
	}
	return c.collect(o, e.Driver, *amount, e.OccurredAt, "")
}

// CashCorrection says how much was really taken at a door.
type CashCorrection struct {
	Collected Money      `json:"cash_collected" minimum:"0" maximum:"1000000000000"`
	Driver    ids.Driver `json:"driver_id,omitempty" maxLength:"100" doc:"By default the one who delivered it; or one who once held it"`
	Reason    string     `json:"reason" minLength:"1" maxLength:"500"`
}

// CorrectCash adds the difference to the ledger.
func (d *Desk) CorrectCash(ctx context.Context, caller auth.Caller, id ids.Order, r CashCorrection) (*Order, error) {
	if strings.TrimSpace(r.Reason) == "" {
		return nil, fault.Invalid("reason", "say what was wrong")
	}
	return d.changeOrder(ctx, caller, id, func(c *change, o *Order) error {
		if r.Driver == "" && o.State != Delivered {
			return fault.Conflict("invalid_state", "the order is not delivered; name the driver who took its cash")
		}
		driver := cmp.Or(r.Driver, o.Driver)
		if held, err := everHeld(c.tx, o, driver); err != nil || !held {
			return cmp.Or(err, error(fault.Invalid("driver_id", "this driver never held the order")))
		}
		c.revise(o)
		c.log(o, Event{Type: CashCorrected, Driver: driver, Data: Details{"cash_collected": r.Collected, "reason": r.Reason}})
		if o.State == Delivered && driver == o.Driver {
			return c.settleCash(o, &r.Collected, r.Reason)
		}
		return c.collect(o, driver, r.Collected, 0, r.Reason)
	})
}
