package dispatch

import (
	"context"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// SwitchShift starts or ends a driver's shift.
func (d *Desk) SwitchShift(ctx context.Context, caller auth.Caller, id ids.Driver, s fleet.ShiftSwitch) (*fleet.Driver, error) {
	return d.changeDriver(ctx, caller, id, func(c *change, driver *fleet.Driver) error {
		// A shift that is over must not be stretched by the start of the next.
		if err := d.fleet.EndIfOverdue(c.tx, driver, c.now); err != nil {
			return err
		}
		return d.fleet.Switch(c.tx, driver, s, c.now)
	})
}

// CorrectShift changes the times of a shift, and erases the fixes outside them.
func (d *Desk) CorrectShift(ctx context.Context, caller auth.Caller, id ids.Driver, shift fleet.ShiftID, times fleet.ShiftTimes) (corrected fleet.Shift, err error) {
	_, err = d.changeDriver(ctx, caller, id, func(c *change, driver *fleet.Driver) (err error) {
		corrected, err = d.fleet.CorrectShift(c.tx, caller, driver, shift, times, c.now)
		return err
	})
	return corrected, err
}

// EditDriver changes a driver's name, vehicle or capacity.
func (d *Desk) EditDriver(ctx context.Context, caller auth.Caller, id ids.Driver, changes fleet.DriverChanges) (*fleet.Driver, error) {
	return d.changeDriver(ctx, caller, id, func(_ *change, driver *fleet.Driver) error { return changes.Apply(driver) })
}

// changeDriver is transact for a change to a driver that the caller can see, with all that follows from it.
func (d *Desk) changeDriver(ctx context.Context, caller auth.Caller, id ids.Driver, fn func(*change, *fleet.Driver) error) (*fleet.Driver, error) {
	id, err := caller.Resolve(id)
	if err != nil {
		return nil, err
	}
	driver, err := transact(ctx, d, caller, scope{driver: id, held: true}, func(c *change) (*fleet.Driver, error) {
		driver := c.changeDriver(id)
		if err := fn(c, driver); err != nil {
			return nil, err
		}
		c.tx.AfterCommit(d.wake.Ring)
		return driver, c.review(driver)
	})
	if err == nil {
		d.fleet.Locate(driver)
	}
	return driver, err
}

// review withdraws the offer that a locked driver can no longer take, and flags
// the orders that they hold. Those are never dropped: the goods may be on board.
func (c *change) review(driver *fleet.Driver) error {
	for _, o := range c.heldBy(driver.ID) {
		c.flagOffShift(o)
	}
	switch offer := c.offerTo(driver.ID); {
	case offer == nil:
		return nil
	case !driver.OnShift:
		return c.withdraw(offer, "driver_off_shift")
	case !offer.Round && !driver.Fits(len(offer.Orders)):
		return c.withdraw(offer, "over_capacity")
	case c.desk.fellSilent(driver.ID, offer.CreatedAt, c.now):
		return c.withdraw(offer, "driver_silent")
	default:
		return c.expire()
	}
}

// fellSilent is false of a driver who was already silent when staff chose to make the offer.
func (d *Desk) fellSilent(driver ids.Driver, offered, now clock.Time) bool {
	seen, s := d.fleet.Live(driver).Seen, d.settings.Get()
	return seen >= s.FreshSince(offered) && seen < s.FreshSince(now)
}
