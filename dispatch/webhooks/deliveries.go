package webhooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

const (
	triedFor = 24 * time.Hour
	keptFor  = 7 * 24 * time.Hour
)

// Delivery is one event on its way to one webhook.
type Delivery struct {
	Event     string             `json:"event_id" doc:"The webhook-id header; it is the same in every attempt and replay"`
	Type      dispatch.EventType `json:"type"`
	Order     ids.Order          `json:"order_id"`
	State     string             `json:"state" enum:"pending,delivered,failed"`
	Attempts  int                `json:"attempts"`
	Outcome   string             `json:"outcome,omitempty" doc:"Of the latest attempt: its status, or why there was none"`
	TriedAt   clock.Time         `json:"tried_at,omitempty"`
	DueAt     clock.Time         `json:"due_at" doc:"While pending, the soonest time of its next attempt"`
	CreatedAt clock.Time         `json:"created_at"`
	Body      json.RawMessage    `json:"body"`

	id        string
	webhook   ID
	expiresAt clock.Time
}

const deliveryColumns = `id, webhook_id, event_id, type, order_id, state, attempts, outcome, tried_at, due_at, expires_at, created_at, body`

func (d *Delivery) fields() []any {
	return []any{&d.id, &d.webhook, &d.Event, &d.Type, &d.Order, &d.State, &d.Attempts, &d.Outcome, &d.TriedAt, &d.DueAt, &d.expiresAt, &d.CreatedAt, db.JSON(&d.Body)}
}

// body leaves out the recipient, the link and the price, which a key can read.
func body(h dispatch.Happening, reader auth.Caller) ([]byte, error) {
	type data struct {
		dispatch.Event
		Reference string         `json:"reference"`
		Merchant  ids.Merchant   `json:"merchant_id,omitempty"`
		State     dispatch.State `json:"state"`
	}
	return json.Marshal(struct {
		Type      dispatch.EventType `json:"type"`
		Timestamp clock.Time         `json:"timestamp"`
		Data      data               `json:"data"`
	}{h.Type, h.OccurredAt, data{h.SeenBy(reader), h.Order.Reference, h.Order.Merchant, h.Order.State}})
}

// Enqueue is the desk's listener.
func (h *Hooks) Enqueue(tx *db.Tx, happenings []dispatch.Happening) (err error) {
	var deliveries []Delivery
	for _, e := range *h.endpoints.Load() {
		reader, before := auth.Caller{Role: auth.Merchant, Merchant: e.Merchant}, len(deliveries)
		if e.Merchant == "" {
			reader.Role = auth.Admin
		}
		for _, happening := range happenings {
			if e.Merchant != "" && e.Merchant != happening.Order.Merchant {
				continue
			}
			_, order, _ := strings.Cut(string(happening.Order.ID), "_")
			d := Delivery{
				id: ids.New[string]("dlv"), webhook: e.ID, Event: fmt.Sprintf("evt_%s_%d", order, happening.Seq), Type: happening.Type, Order: happening.Order.ID,
				State: "pending", DueAt: happening.At, CreatedAt: happening.At, expiresAt: happening.At.Add(triedFor),
			}
			if d.Body, err = body(happening, reader); err != nil {
				return err
			}
			deliveries = append(deliveries, d)
		}
		if len(deliveries) > before {
			tx.AfterCommit(e.news.Ring)
		}
	}
	_, err = db.Insert(tx, `deliveries`, deliveryColumns, ``, deliveries, (*Delivery).fields)
	return err
}

// LogQuery asks for a webhook's deliveries.
type LogQuery struct {
	Webhook ID     `path:"id"`
	State   string `query:"state" enum:"pending,delivered,failed"`
	page.Request
}

// Log lists deliveries, newest first.
func (h *Hooks) Log(ctx context.Context, caller auth.Caller, q LogQuery) (page.Of[Delivery], error) {
	before, err := page.After[string](q.Request)
	if err == nil {
		_, err = h.Webhook(ctx, caller, q.Webhook)
	}
	if err != nil {
		return page.Of[Delivery]{}, err
	}
	found, err := db.All(h.db.Reader(ctx), (*Delivery).fields, `SELECT `+deliveryColumns+` FROM deliveries
		WHERE webhook_id = $1 AND id < $2 AND $3 IN ('', state) ORDER BY id DESC LIMIT $4`, q.Webhook, cmp.Or(before, "z"), q.State, q.Limit+1)
	if err != nil {
		return page.Of[Delivery]{}, err
	}
	return page.Cut(q.Request, found, func(d Delivery) string { return d.id })
}

// Replay asks for events again. With neither field, it is those that have failed or are waiting for a retry.
type Replay struct {
	Event string     `json:"event_id,omitempty" maxLength:"100"`
	Since clock.Time `json:"since,omitempty" doc:"Every event from this time on, taken or not"`
}

// Replayed counts the events that are now due.
type Replayed struct {
	Count int64 `json:"replayed"`
}

// Replay makes deliveries due now, and tries them for another day.
func (h *Hooks) Replay(ctx context.Context, caller auth.Caller, id ID, r Replay) (done Replayed, err error) {
	if _, err := h.Webhook(ctx, caller, id); err != nil {
		return done, err
	}
	now := h.clock()
	for after, more := "", true; more && err == nil; {
		h.replaying.Lock()
		err = h.db.Write(ctx, func(tx *db.Tx) error {
			due, err := db.Values[string](tx, `UPDATE deliveries SET state = 'pending', due_at = $5, expires_at = $6 WHERE id IN (
				SELECT id FROM deliveries WHERE webhook_id = $1 AND id > $2 AND $3 IN ('', event_id) AND created_at >= $4 AND ($7 OR state <> 'delivered') ORDER BY id LIMIT 500
			) RETURNING id`, id, after, r.Event, r.Since, now, now.Add(triedFor), r != Replay{})
			for _, delivery := range due {
				after = max(after, delivery)
			}
			done.Count, more = done.Count+int64(len(due)), len(due) > 0
			return err
		})
		h.replaying.Unlock()
	}
	if err == nil && done.Count == 0 && r.Event != "" {
		err = fault.Invalid("event_id", "the log has no such event; it goes back %d days", keptFor/(24*time.Hour))
	}
	return done, err
}

// Prune deletes the old part of the log, whether or not its webhooks still exist.
func (h *Hooks) Prune(ctx context.Context) error {
	return h.db.Drain(ctx, `DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE expires_at < $1 LIMIT 500)`, h.clock().Add(triedFor-keptFor))
}
