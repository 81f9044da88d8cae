package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

// These need a person too, but come and go with time alone, so they are worked out for the board and not stored.
const (
	RunningLate   Flag = "running_late"
	AttemptFailed Flag = "attempt_failed"
	NoPhoto       Flag = "no_photo"
)

// photoGrace is the time that a phone has to send its photo, after the driver has walked away.
const photoGrace = 3 * time.Minute

// Outlook is what changes about an order while the order itself does not.
type Outlook struct {
	Order    ids.Order   `json:"order_id"`
	ETA      *ETA        `json:"eta,omitempty"`
	Waiting  *match.Wait `json:"waiting,omitempty"`
	Concerns []Flag      `json:"concerns,omitempty" doc:"The order's attention, and running_late, attempt_failed or no_photo"`
}

// review adds the outlooks that have changed, and drops the orders that are done with. ETAs are left out of
// the first look, so that the board shows without waiting for its routes.
func (b *Board) review(c *BoardChange, first bool) {
	for i := range c.Records {
		b.drivers[c.Records[i].ID] = &c.Records[i]
	}
	orders := slices.Clone(c.Orders)
	if now := c.ServerTime; !first && now.Sub(b.reviewed) >= outlookEvery {
		orders, b.reviewed = slices.Collect(maps.Values(b.orders)), now
	}
	if waiting := b.desk.waiting.Load(); waiting != b.waiting && waiting != nil {
		for id := range *waiting {
			if o := b.orders[id]; o != nil {
				orders = append(orders, o)
			}
		}
		b.waiting = waiting
	}
	moved := map[ids.Driver]bool{}
	for _, o := range orders {
		moved[o.holder()] = true
	}
	for _, record := range c.Records {
		moved[record.ID] = true
	}
	etas := map[ids.Order]*ETA{}
	for id := range moved {
		// A driver and their orders are read a moment apart, so the next look may have to complete this one.
		if driver := b.drivers[id]; !first && driver != nil && !slices.ContainsFunc(driver.Stops, func(s fleet.Stop) bool { return b.orders[s.Order] == nil }) {
			maps.Copy(etas, b.desk.forecast(driver, b.orders))
			for _, stop := range driver.Stops {
				orders = append(orders, b.orders[stop.Order])
			}
		}
	}
	for _, o := range orders {
		was, is := b.outlooks[o.ID], Outlook{Order: o.ID, Waiting: b.desk.whyWaiting(o)}
		if len(o.stopsLeft()) > 0 {
			is.ETA = etas[o.ID]
		}
		is.Concerns = o.concerns(is.ETA, c.ServerTime, b.desk.settings.Get())
		switch {
		case o.EndedAt != 0 && len(is.Concerns) == 0 && (c.ServerTime.Sub(o.EndedAt) > endedFor || len(b.orders) > maxOnBoard/2 && c.ServerTime.Sub(o.EndedAt) > photoGrace):
			delete(b.orders, o.ID)
			delete(b.outlooks, o.ID)
			c.Dropped = append(c.Dropped, o.ID)
		case !slices.Equal(was.Concerns, is.Concerns) || was.ETA.minutes() != is.ETA.minutes() || shown(was.Waiting) != shown(is.Waiting):
			b.outlooks[o.ID], c.Outlooks = is, append(c.Outlooks, is)
		}
	}
}

// shown is as much of a wait as a screen shows.
func shown(wait *match.Wait) match.Wait {
	w := *cmp.Or(wait, &match.Wait{})
	w.OfferAt /= 60_000
	return w
}

// minutes is as much of an ETA as a screen shows.
func (e *ETA) minutes() (minutes [2]clock.Time) {
	if e != nil {
		for i, arrival := range []*eta.Arrival{e.Pickup, e.Dropoff} {
			if arrival != nil {
				minutes[i] = arrival.Expected / 60_000
			}
		}
	}
	return minutes
}

func (o *Order) concerns(e *ETA, now clock.Time, s *settings.Settings) []Flag {
	concerns := slices.Clone(o.Attention)
	switch {
	case o.Returning || o.State == Failed && o.NextAttempt != "":
	case o.State == Failed:
		concerns = append(concerns, AttemptFailed)
	case o.State == Delivered && (s.PhotoExpected || o.requires(ByPhoto)) && !o.photoSettled && now.Sub(o.EndedAt) >= photoGrace && now.Sub(o.EndedAt) <= endedFor:
		concerns = append(concerns, NoPhoto)
	case !o.State.ended() && o.late(cmp.Or(e, &ETA{}), now, s):
		concerns = append(concerns, RunningLate)
	}
	return concerns
}

// late is whether a stop is expected after its window. An order that is offered automatically is
// wanted soon, so with no window it is due within a set time of being ready.
func (o *Order) late(e *ETA, now clock.Time, s *settings.Settings) bool {
	misses := func(arrival *eta.Arrival, due clock.Time) bool {
		return due != 0 && (now > due || arrival != nil && arrival.Expected > due)
	}
	due := o.Dropoff.Before
	if due == 0 && o.Dispatch == Auto {
		due = max(o.readyAt, o.Dropoff.After).Add(s.LateAfter.Duration())
	}
	return misses(e.Dropoff, due) || o.Custody == WithSender && misses(e.Pickup, o.Pickup.Before)
}
