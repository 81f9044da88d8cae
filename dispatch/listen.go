package dispatch

import (
	"maps"

	"reparto/internal/auth"
	"reparto/internal/db"
)

// Happening is an event, with its order as the transaction leaves it. Neither may be changed.
type Happening struct {
	Event
	Order *Order
}

// Listener runs in the transaction of some events, so that what it stores exists exactly if they do. It must do no network work.
type Listener func(*db.Tx, []Happening) error

// Listen adds a listener. It must be called before the first change.
func (d *Desk) Listen(l Listener) { d.listeners = append(d.listeners, l) }

func (c *change) tellListeners() error {
	if len(c.events) == 0 {
		return nil
	}
	happenings := make([]Happening, len(c.events))
	for i, e := range c.events {
		happenings[i] = Happening{e, c.orders[e.Order]}
	}
	for _, listen := range c.desk.listeners {
		if err := listen(c.tx, happenings); err != nil {
			return err
		}
	}
	return nil
}

// SeenBy returns the event without what is not a reader's business.
func (e Event) SeenBy(caller auth.Caller) Event {
	if !caller.Staff() {
		e.Data = maps.Clone(e.Data)
		e.redact(caller)
	}
	return e
}

// Link is the address of an order's page for its recipient.
func (d *Desk) Link(o *Order) string { return d.PublicURL + TrackingPath + d.tokens.of(o.ID) }
