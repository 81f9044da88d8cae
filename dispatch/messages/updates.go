package messages

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"reparto/dispatch"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// hear enqueues the recipients' updates. It makes no query for an event that tells nobody anything.
func (p *Post) hear(tx *db.Tx, happenings []dispatch.Happening) error {
	setup := p.setup.Load()
	if setup.Email == nil && setup.SMS == nil {
		return nil
	}
	type reader struct {
		order   ids.Order
		channel Channel
	}
	zone, toldOfFailure := p.Settings.Get().Location(), map[reader]bool{}
	for _, h := range happenings {
		kind := update(h, zone)
		if kind == "" {
			continue
		}
		for _, channel := range setup.channels(kind, h.Order.Dropoff) {
			r := reader{h.Order.ID, channel}
			if kind == NewDay && toldOfFailure[r] { // that message gives the day
				continue
			}
			toldOfFailure[r] = kind == AttemptFailed
			m := p.newMessage(channel, kind, addressOf(h.Order.Dropoff, channel))
			m.Order, m.OccurredAt, m.Attempts = h.Order.ID, h.OccurredAt, h.Order.Attempts
			if kind == NewDay {
				m.Day = h.Order.NextAttempt
				if m.Day == "" { // the attempt has begun, and its window holds the day
					m.Day = h.Order.Dropoff.After.Date(zone)
				}
			}
			if err := p.enqueue(tx, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// update says what an event means to the recipient, if anything.
func update(h dispatch.Happening, zone *time.Location) Kind {
	switch o := h.Order; {
	case h.Type == dispatch.OrderPickedUp && o.State == dispatch.PickedUp,
		h.Type == dispatch.OrderRetried && o.State == dispatch.PickedUp && o.Dropoff.After.Date(zone) <= h.At.Date(zone):
		return OnItsWay
	case h.Type == dispatch.OrderFailed && o.Custody == dispatch.WithDriver: // and not at the pickup
		return AttemptFailed
	case h.Type == dispatch.OrderFollowedUp && !o.Returning:
		return NewDay
	case h.Type == dispatch.OrderDelivered:
		return Delivered
	}
	return ""
}

func addressOf(door place.Place, channel Channel) string {
	if channel == Email {
		return strings.TrimSpace(door.Email)
	}
	return strings.TrimSpace(door.Phone)
}

// channels lists the ways that an update goes. A bad email address still gets its line in the log, and SMS stands in for it.
func (s *Setup) channels(kind Kind, door place.Place) (channels []Channel) {
	email, emailed := addressOf(door, Email), false
	if s.Email != nil && email != "" && slices.Contains(s.Email.Updates, kind) {
		channels, emailed = append(channels, Email), isEmail(email)
	}
	if s.SMS != nil && addressOf(door, SMS) != "" && slices.Contains(s.SMS.Updates, kind) && (!emailed || s.SMS.EvenWithEmail) {
		channels = append(channels, SMS)
	}
	return channels
}

func (p *Post) enqueue(tx *db.Tx, m Message) error {
	if err := m.save(tx); err != nil {
		return err
	}
	if m.Channel == Email {
		return p.emails.Enqueue(tx, emailJob{m.ID})
	}
	return p.texts.Enqueue(tx, smsJob{m.ID})
}

// holds reports whether what a message tells is still so.
func (p *Post) holds(m Message, o *dispatch.Order) bool {
	zone := p.Settings.Get().Location()
	waits := o.EndedAt == 0 && o.Attempts == m.Attempts
	switch m.Kind {
	case OnItsWay:
		return waits && o.State == dispatch.PickedUp
	case AttemptFailed:
		return waits && o.State != dispatch.PickedUp
	case NewDay:
		return waits && !o.Returning && m.Day >= p.Clock().Date(zone) && m.Day == cmp.Or(o.NextAttempt, o.Dropoff.After.Date(zone))
	default:
		return o.State == dispatch.Delivered
	}
}

// stale reports whether a message has stopped being news. A new day is news until it has passed.
func (p *Post) stale(m Message) bool {
	age := p.Clock().Sub(m.OccurredAt)
	return m.Kind == OnItsWay && age > 6*time.Hour || m.Kind != NewDay && age > 12*time.Hour
}

// repeats reports whether m tells what one of the messages sent before it did. Those are newest first.
func (m Message) repeats(sent []Message, zone *time.Location) bool {
	for _, old := range sent {
		switch {
		case old.To != m.To:
		case m.Kind == NewDay:
			if old.Day != "" { // only the last day given counts, since a choice may be taken back
				return old.Day == m.Day && old.Attempts == m.Attempts
			}
		case old.Kind == m.Kind && old.Attempts == m.Attempts && old.OccurredAt.Date(zone) == m.OccurredAt.Date(zone):
			return true
		}
	}
	return false
}
