package dispatch

import (
	"cmp"
	"context"
	"errors"
	"time"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/loop"
)

// Sweeping is the background work that time alone makes necessary.
func (d *Desk) Sweeping() loop.Task {
	return loop.Task{Name: "dispatch", Every: 250 * time.Millisecond, Bell: d.wake, Do: func(ctx context.Context) error {
		// Resting keeps a stream of new orders from giving the matcher a whole core.
		defer func(began time.Time) { time.Sleep(min(time.Since(began), 300*time.Millisecond)) }(time.Now())
		return d.Sweep(ctx)
	}}
}

// Sweep ends overdue shifts, tidies offers that have run out, notices silent
// drivers and offers what is waiting. Each step is checked again under its
// locks, so a late or repeated sweep is never wrong.
func (d *Desk) Sweep(ctx context.Context) error {
	d.sweeping.Lock()
	defer d.sweeping.Unlock()
	now := d.clock()
	errShifts := d.endShifts(ctx, now)
	asked, errOffers := d.tidyOffers(ctx, now)
	return errors.Join(errShifts, errOffers, d.watchHolders(ctx, now), d.offerWaiting(ctx, asked))
}

// each does not let one record that fails hold up the others.
func each[T any](items []T, fn func(T) error) (first error) {
	for _, item := range items {
		err := fn(item)
		if db.Passing(err) {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (d *Desk) endShifts(ctx context.Context, now clock.Time) error {
	overdue, err := d.fleet.Overdue(ctx, now)
	return errors.Join(err, each(overdue, func(id ids.Driver) error {
		return d.inspect(ctx, id, func(c *change, driver *fleet.Driver) error {
			if err := d.fleet.EndIfOverdue(c.tx, c.changeDriver(id), c.now); err != nil {
				return err
			}
			return c.review(driver)
		})
	}))
}

// tidyOffers returns the drivers who still have an open offer.
func (d *Desk) tidyOffers(ctx context.Context, now clock.Time) (map[ids.Driver]bool, error) {
	offers, err := db.All(d.db.Reader(ctx), func(o *Offer) []any { return []any{&o.Driver, &o.CreatedAt, &o.ExpiresAt} },
		`SELECT driver_id, created_at, expires_at FROM offers WHERE state = 'offered'`)
	asked := make(map[ids.Driver]bool, len(offers))
	return asked, errors.Join(err, each(offers, func(offer Offer) error {
		if offer.ExpiresAt <= now || d.fellSilent(offer.Driver, offer.CreatedAt, now) {
			return d.inspect(ctx, offer.Driver, (*change).review)
		}
		asked[offer.Driver] = true
		return nil
	}))
}

// watched is how a holder was when their orders' flags were last set.
type watched struct {
	version int64
	silent  bool
}

// watchHolders flags the orders of a driver who falls silent, and clears them when the driver is back.
func (d *Desk) watchHolders(ctx context.Context, now clock.Time) error {
	before, holders := d.watched, d.fleet.Holders()
	after := make(map[ids.Driver]watched, len(holders))
	err := each(holders, func(holder fleet.Presence) error {
		is := watched{holder.Version, holder.OnShift && holder.Heard < d.settings.Get().FreshSince(now)}
		after[holder.Driver] = is
		if was := before[holder.Driver]; before != nil && (was == is || !was.silent && !is.silent) {
			return nil
		}
		return d.inspect(ctx, holder.Driver, func(c *change, driver *fleet.Driver) error {
			for _, o := range c.heldBy(driver.ID) {
				c.flag(o, DriverSilent, is.silent)
			}
			return nil
		})
	})
	if d.watched = after; err != nil {
		d.watched = nil // as after a restart, nothing is known of the flags
	}
	return err
}

// inspect locks a driver with all their work, as the server itself.
func (d *Desk) inspect(ctx context.Context, id ids.Driver, fn func(*change, *fleet.Driver) error) error {
	_, err := transact(ctx, d, auth.Caller{}, scope{driver: id, held: true}, func(c *change) (struct{}, error) {
		return struct{}{}, fn(c, c.drivers[id])
	})
	return err
}
