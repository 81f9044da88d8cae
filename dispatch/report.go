package dispatch

import (
	"context"
	"maps"
	"time"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Timing says when something was done, for a phone that reports it later.
type Timing struct {
	OccurredAt clock.Time `json:"occurred_at,omitempty" doc:"When it happened, by the sender's clock; by default now"`
	SentAt     clock.Time `json:"sent_at,omitempty" doc:"The sender's clock at the moment of sending, to correct occurred_at by. A retry may change it"`
}

// Unstamp leaves what stays the same from one retry to the next.
func (t *Timing) Unstamp() { t.SentAt = 0 }

// Remark is the body of an action that needs nothing else.
type Remark struct {
	Timing
	Reason string `json:"reason,omitempty" maxLength:"500"`
}

// reported is an event as its sender tells it.
type reported struct {
	Timing
	kind EventType
	data Details
}

func (r Remark) event(kind EventType) reported {
	return reported{r.Timing, kind, with(nil, "reason", r.Reason)}
}

// longestOffline is how late a report can be. An older time comes from a wrong clock.
const longestOffline = 365 * 24 * time.Hour

// at puts the event on the server's clock. A wrong clock must never lose a
// delivery, so an impossible time becomes now, and is kept in the details.
func (r reported) at(now clock.Time) Event {
	e := Event{Type: r.kind, Data: maps.Clone(r.data)}
	if r.OccurredAt == 0 {
		return e
	}
	if e.OccurredAt = r.OccurredAt + clock.Skew(now, r.SentAt); e.OccurredAt > now || e.OccurredAt < now.Add(-longestOffline) {
		e.OccurredAt = now
	}
	if e.OccurredAt != r.OccurredAt {
		e.Data = with(e.Data, "reported_at", r.OccurredAt)
	}
	return e
}

// report runs an action of an order's holder, or of someone who may act for them.
func (d *Desk) report(ctx context.Context, caller auth.Caller, id ids.Order, r reported, fn func(*change, *Order, Event) error) (*Order, error) {
	return d.changeOrderFor(ctx, caller, id, "", func(c *change, o *Order) error {
		if o.visibleTo(caller) {
			return fn(c, o, r.at(c.now))
		}
		held, err := everHeld(c.tx, o, caller.Driver)
		if err != nil {
			return err
		}
		if !held {
			return fault.NotFound("order")
		}
		refusal := errNotHolder()
		if r.kind == OrderUnassigned {
			return refusal
		}
		return c.reportLate(o, r.at(c.now), refusal)
	})
}

func errNotHolder() *fault.Error {
	return fault.Conflict("not_holder", "this order is no longer yours")
}

// refuse turns down an action, and keeps it if it is a phone's report of what has already been done.
func (c *change) refuse(o *Order, e Event, refusal *fault.Error) error {
	if e.OccurredAt == 0 {
		return refusal
	}
	return c.reportLate(o, e, refusal)
}

// overtaken refuses a report of something done before the latest event of another kind, which it would undo.
func (c *change) overtaken(o *Order, e Event, by EventType) (bool, error) {
	if e.OccurredAt == 0 || c.caller.Driver == "" {
		return false, nil
	}
	newer, err := latest(c.tx, o.ID, by, new(Details))
	if err != nil || newer.OccurredAt <= e.OccurredAt || newer.Actor == c.caller.Owner() {
		return false, err
	}
	return true, c.reportLate(o, e, fault.Conflict("invalid_state", "the office has dealt with this order since"))
}

// reportLate refuses a driver whom the office has overtaken, and leaves the state alone.
// What they did with the goods or the cash has still happened, so it is kept and staff are told.
func (c *change) reportLate(o *Order, e Event, refusal *fault.Error) error {
	if c.caller.Driver == "" {
		return refusal
	}
	c.refusal = refusal
	refusal.Message += "; the office has been told what you reported"
	e.Data = with(e.Data, "event", e.Type)
	e.Type, e.Driver = OrderReportedLate, c.caller.Driver

	// A phone that syncs twice reports the same thing twice.
	said := maps.Clone(e.Data)
	delete(said, "reported_at")
	earlier, err := db.All(c.tx, func(d *Details) []any { return []any{db.JSON(d)} },
		`SELECT data FROM events WHERE order_id = $1 AND type = $2 AND driver_id = $3`, o.ID, e.Type, e.Driver)
	if err != nil {
		return err
	}
	for _, data := range earlier {
		if delete(data, "reported_at"); sameDetails(data, said) {
			return nil
		}
	}
	c.log(o, e)
	c.flag(o, LateReport, true)
	return c.collectLate(o, e)
}

// sameDetails compares details as they are stored.
func sameDetails(a, b Details) bool {
	x, errX := db.JSON(&a).Value()
	y, errY := db.JSON(&b).Value()
	return errX == nil && errY == nil && x == y
}
