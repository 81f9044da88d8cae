package dispatch

import (
	"cmp"
	"context"
	"strings"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/page"
)

// EventType says what happened.
type EventType string

// The events that change an order's state are in the table in state.go.
const (
	OrderCreated      EventType = "order.created"
	OrderEdited       EventType = "order.edited"
	OrderLocated      EventType = "order.located"
	OrderOffered      EventType = "order.offered"
	OfferExpired      EventType = "offer.expired"
	OfferDeclined     EventType = "offer.declined"
	OfferWithdrawn    EventType = "offer.withdrawn"
	OrderAccepted     EventType = "order.accepted"
	OrderAssigned     EventType = "order.assigned"
	OrderUnassigned   EventType = "order.unassigned"
	OrderCancelled    EventType = "order.cancelled"
	OrderPickedUp     EventType = "order.picked_up"
	OrderHandedOver   EventType = "order.handed_over"
	OrderDelivered    EventType = "order.delivered"
	OrderFailed       EventType = "order.failed"
	OrderRetried      EventType = "order.retried"
	OrderReturned     EventType = "order.returned"
	OrderCorrected    EventType = "order.corrected"
	OrderFlagged      EventType = "order.flagged"
	OrderAcknowledged EventType = "order.acknowledged"
	OrderReportedLate EventType = "order.reported_late"
	OrderHandedIn     EventType = "order.handed_in"
	OrderStranded     EventType = "order.stranded"
	OrderFollowedUp   EventType = "order.followed_up"
	CashCorrected     EventType = "cash.corrected"
	ParcelScanned     EventType = "parcel.scanned"
	PINRefused        EventType = "pin.refused"
	PhotoReceived     EventType = "photo.received"
)

// Event is one line of an order's history. None is ever changed or erased.
type Event struct {
	Order      ids.Order  `json:"order_id"`
	Seq        int64      `json:"seq" doc:"Counts the order's events from 1"`
	Type       EventType  `json:"type"`
	At         clock.Time `json:"at" doc:"When the server recorded it"`
	OccurredAt clock.Time `json:"occurred_at" doc:"When it happened, which is earlier if the phone was offline"`
	Actor      string     `json:"actor,omitempty" doc:"A driver, a merchant, a member of staff, a key, or system; shown to staff"`
	ActorName  string     `json:"actor_name,omitempty" doc:"Of an actor who is no driver; shown to staff"`
	Driver     ids.Driver `json:"driver_id,omitempty"`
	Offer      OfferID    `json:"offer_id,omitempty"`
	Data       Details    `json:"data,omitempty"`
}

// Details is what else there is to say of an event.
type Details map[string]any

// with adds a value unless it is the zero one.
func with[T comparable](d Details, name string, value T) Details {
	var zero T
	if value == zero {
		return d
	}
	if d == nil {
		d = Details{}
	}
	d[name] = value
	return d
}

const eventColumns = `order_id, seq, type, at, occurred_at, actor, driver_id, offer_id, data`

// latest returns an order's latest event of a type, or the zero one. Its details are read into details.
func latest(tx *db.Tx, id ids.Order, kind EventType, details any) (e Event, err error) {
	err = tx.Each([]any{&e.OccurredAt, &e.Actor, db.JSON(details)}, func() error { return nil },
		`SELECT occurred_at, actor, data FROM events WHERE order_id = $1 AND type = $2 ORDER BY seq DESC LIMIT 1`, id, kind)
	return e, err
}

func (e *Event) fields() []any {
	return []any{&e.Order, &e.Seq, &e.Type, &e.At, &e.OccurredAt, &e.Actor, &e.Driver, &e.Offer, db.JSON(&e.Data)}
}

// log appends an event to a locked order.
func (c *change) log(o *Order, e Event) {
	c.touch(o)
	o.events++
	e.Order, e.Seq, e.At = o.ID, o.events, c.now
	e.OccurredAt, e.Actor, e.Driver = cmp.Or(e.OccurredAt, c.now), cmp.Or(e.Actor, c.caller.Owner()), cmp.Or(e.Driver, o.Driver)
	c.events = append(c.events, e)
}

func (c *change) saveEvents() error {
	_, err := db.Insert(c.tx, `events`, eventColumns, ``, c.events, (*Event).fields)
	if err != nil {
		return err
	}
	return c.tellListeners()
}

// Events returns an order's history, oldest first.
func (d *Desk) Events(ctx context.Context, caller auth.Caller, id ids.Order, r page.Request) (page.Of[Event], error) {
	tx := d.db.Reader(ctx)
	if _, err := readOrder(tx, caller, id); err != nil {
		return page.Of[Event]{}, err
	}
	after, err := page.After[int64](r)
	if err != nil {
		return page.Of[Event]{}, err
	}
	events, err := db.All(tx, (*Event).fields,
		`SELECT `+eventColumns+` FROM events WHERE order_id = $1 AND seq > $2 ORDER BY seq LIMIT $3`, id, after, r.Limit+1)
	if err != nil {
		return page.Of[Event]{}, err
	}
	actors := []string{""}
	for i := range events {
		events[i] = events[i].SeenBy(caller)
		actors = append(actors, events[i].Actor)
	}
	names, err := auth.Names(tx, actors)
	if err != nil {
		return page.Of[Event]{}, err
	}
	for i := range events {
		events[i].ActorName = names[events[i].Actor]
	}
	return page.Cut(r, events, func(e Event) int64 { return e.Seq })
}

// redact leaves out what is the office's business: who acted, what PIN was given, and who was asked and said no.
func (e *Event) redact(caller auth.Caller) {
	e.Actor = ""
	delete(e.Data, "pin")
	asked := e.Type == OrderOffered || strings.HasPrefix(string(e.Type), "offer.")
	if asked && e.Driver != caller.Driver {
		e.Driver, e.Offer, e.Data = "", "", nil
	}
}

// everHeld reports whether a driver holds an order or once did.
func everHeld(tx *db.Tx, o *Order, driver ids.Driver) (bool, error) {
	if driver == "" || driver == o.Driver {
		return driver != "", nil
	}
	return db.Value[bool](tx, `SELECT count(*) > 0 FROM events WHERE order_id = $1 AND driver_id = $2 AND type IN ($3, $4, $5)`,
		o.ID, driver, OrderAccepted, OrderAssigned, OrderHandedOver)
}
