package dispatch

import (
	"context"
	"slices"

	"reparto/internal/auth"
	"reparto/internal/ids"
)

// Flag is a reason why an order needs a person.
type Flag string

// These clear themselves when their cause has passed.
const (
	Unaccepted     Flag = "unaccepted"
	NoPin          Flag = "no_pin"
	DriverSilent   Flag = "driver_silent"
	DriverOffShift Flag = "driver_off_shift"
)

// These stay until staff acknowledge them.
const (
	LateReport    Flag = "late_report"
	CashMismatch  Flag = "cash_mismatch"
	PINMismatch   Flag = "pin_mismatch"
	PINLocked     Flag = "pin_locked"
	ProofMissing  Flag = "proof_missing"
	ParcelMissing Flag = "parcel_missing"
)

func (f Flag) stays() bool {
	return slices.Contains([]Flag{LateReport, CashMismatch, PINMismatch, PINLocked, ProofMissing, ParcelMissing}, f)
}

// flag raises or lowers a flag on a locked order.
func (c *change) flag(o *Order, flag Flag, raised bool) {
	switch at := slices.Index(o.Attention, flag); {
	case raised && at < 0:
		o.Attention = append(o.Attention, flag)
		c.log(o, Event{Type: OrderFlagged, Actor: auth.Caller{}.Owner(), Data: Details{"flag": flag}})
	case !raised && at >= 0:
		o.Attention = slices.Delete(o.Attention, at, at+1)
		c.touch(o)
	}
}

func (c *change) flagOffShift(o *Order) {
	driver := c.drivers[o.holder()]
	c.flag(o, DriverOffShift, driver != nil && !driver.OnShift)
}

// heldBy lists those of the locked orders that a driver holds.
func (c *change) heldBy(driver ids.Driver) (held []*Order) {
	for _, o := range c.orders {
		if o.holder() == driver {
			held = append(held, o)
		}
	}
	return held
}

// Acknowledge says that staff have dealt with an order's missing photo, and with the flags that stay.
func (d *Desk) Acknowledge(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderAcknowledged), func(c *change, o *Order, e Event) error {
		unproven := o.State == Delivered && !o.photoSettled
		if unproven || slices.ContainsFunc(o.Attention, Flag.stays) {
			o.photoSettled = o.photoSettled || unproven
			o.Attention = slices.DeleteFunc(o.Attention, Flag.stays)
			c.log(o, e)
		}
		return nil
	})
}
