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

// collect changes what a driver is on record as having taken for an order, to what amount makes of the record so far; nil leaves it.
// A delivered order's cash is then what all of its drivers took.
func (c *change) collect(o *Order, driver ids.Driver, at clock.Time, note string, amount func(ledger.Takings) *Money) error {
	taken, err := ledger.Taken(c.tx, o.ID)
	if err != nil {
		return err
	}
	own := amount(taken)
	if own != nil {
		err = taken.Collect(c.tx, ledger.Entry{Order: o.ID, Merchant: o.Merchant, Driver: driver, Amount: *own, At: c.now, OccurredAt: at, Actor: c.caller.Owner(), Note: note})
	}
	if total := taken.Total(); o.State == Delivered {
		if own != nil || total != 0 {
			o.CashCollected = &total
		}
		c.flag(o, CashMismatch, total != o.CashDue)
	}
	return err
}

// collectAtTheDoor records a delivery's cash. Staff who name an amount mean all that the recipient paid, to whichever driver.
func (c *change) collectAtTheDoor(o *Order, given *Money) error {
	if given == nil && o.CashDue == 0 {
		return nil
	}
	return c.collect(o, o.Driver, o.EndedAt, "", func(taken ledger.Takings) *Money {
		if given == nil || !c.caller.Staff() {
			return given
		}
		return new(max(0, *given-taken.Total()+taken[o.Driver].Amount))
	})
}

// collectLate records the cash in a report that was refused, unless the driver's amount has been settled since. So a repeat cannot undo a correction.
func (c *change) collectLate(o *Order, e Event) error {
	amount, _ := e.Data["cash_collected"].(*Money)
	if amount == nil {
		return nil
	}
	return c.collect(o, e.Driver, e.OccurredAt, "", func(taken ledger.Takings) *Money {
		if own, known := taken[e.Driver]; known && (own.Amount != 0 || e.OccurredAt <= own.At) {
			return nil
		}
		return amount
	})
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
		return c.collect(o, driver, o.EndedAt, r.Reason, func(ledger.Takings) *Money { return &r.Collected })
	})
}
