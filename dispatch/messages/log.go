package messages

import (
	"context"
	"strings"
	"time"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/queue"
)

const retention = 30 * 24 * time.Hour

// ID identifies a message.
type ID string

// Kind is what a message is about.
type Kind string

// Updates for a recipient, alerts for the owner, and the trial.
const (
	OnItsWay      Kind = "on_its_way"
	AttemptFailed Kind = "failed"
	NewDay        Kind = "new_day"
	Delivered     Kind = "delivered"

	Unaccepted   Kind = "unaccepted"
	PhotoBacklog Kind = "photo_backlog"
	LowDisk      Kind = "low_disk"

	TrialRun Kind = "trial"
)

// State is how far a message has got.
type State string

// The states.
const (
	Pending State = "pending"
	Sent    State = "sent"
	Skipped State = "skipped"
	Failed  State = "failed"
)

// Message is one line of the log.
type Message struct {
	ID      ID        `json:"id"`
	Order   ids.Order `json:"order_id,omitempty"`
	Channel Channel   `json:"channel" enum:"email,sms"`
	Kind    Kind      `json:"kind" enum:"on_its_way,failed,new_day,delivered,unaccepted,photo_backlog,low_disk,trial"`
	State   State     `json:"state" enum:"pending,sent,skipped,failed" doc:"Sent means that the mail server or the gateway took it"`
	Cause   string    `json:"cause,omitempty" doc:"Why it was skipped, or why its last try failed"`
	Content
	CreatedAt clock.Time `json:"created_at"`
	TriedAt   clock.Time `json:"tried_at,omitempty"`
}

// Content is who a message is for, and the fact that it tells. Its words are chosen as it is sent.
type Content struct {
	To         string     `json:"to"`
	OccurredAt clock.Time `json:"occurred_at,omitempty" doc:"Of the event that it tells of"`
	Attempts   int        `json:"failed_attempts,omitempty" doc:"The order's, at that time"`
	Day        clock.Date `json:"day,omitempty" format:"date" doc:"The new day that it gives"`
}

const columns = `id, order_id, channel, kind, state, cause, content, created_at, tried_at`

func (m *Message) fields() []any {
	return []any{&m.ID, &m.Order, &m.Channel, &m.Kind, &m.State, &m.Cause, db.JSON(&m.Content), &m.CreatedAt, &m.TriedAt}
}

func (p *Post) newMessage(channel Channel, kind Kind, to string) Message {
	return Message{ID: ids.New[ID]("msg"), Channel: channel, Kind: kind, State: Pending, Content: Content{To: to}, CreatedAt: p.Clock()}
}

func (m *Message) save(tx *db.Tx) error {
	return tx.Exec(`INSERT INTO messages (`+columns+`) VALUES (`+db.Marks(9)+`) ON CONFLICT (id) DO UPDATE
		SET state = excluded.state, cause = excluded.cause, content = excluded.content, tried_at = excluded.tried_at`, m.fields()...)
}

// conclude notes the outcome of a last try.
func (m *Message) conclude(f *failure, now clock.Time) {
	m.State, m.Cause, m.TriedAt = Sent, "", now
	if f != nil {
		m.State, m.Cause = Failed, f.cause
	}
}

func (p *Post) message(ctx context.Context, id ID) (Message, error) {
	return db.One(p.DB.Reader(ctx), (*Message).fields, `SELECT `+columns+` FROM messages WHERE id = $1`, id)
}

// Filter chooses messages.
type Filter struct {
	Problems bool `query:"problems" doc:"Only those that failed, or are being tried again"`
	page.Request
}

// List returns the messages that a caller may see, newest first.
func (p *Post) List(ctx context.Context, caller auth.Caller, f Filter) (page.Of[Message], error) {
	var args db.Args
	where := `TRUE`
	if f.Problems {
		where = `state IN ('failed', 'pending') AND cause <> ''`
	}
	if !caller.Staff() {
		where += ` AND EXISTS (SELECT 1 FROM orders WHERE orders.id = order_id AND merchant_id = ` + args.Add(caller.Merchant) + `)`
	}
	return p.list(ctx, caller, f.Request, where, args)
}

// OfOrder returns an order's messages, newest first.
func (p *Post) OfOrder(ctx context.Context, caller auth.Caller, id ids.Order, r page.Request) (page.Of[Message], error) {
	if _, err := p.Desk.Order(ctx, caller, id); err != nil {
		return page.Of[Message]{}, err
	}
	return p.list(ctx, caller, r, `order_id = $1`, db.Args{id})
}

func (p *Post) list(ctx context.Context, caller auth.Caller, r page.Request, where string, args db.Args) (page.Of[Message], error) {
	before, err := page.After[ID](r)
	if err != nil {
		return page.Of[Message]{}, err
	}
	if before != "" {
		where += ` AND id < ` + args.Add(before)
	}
	query := `SELECT ` + columns + ` FROM messages WHERE ` + where + ` ORDER BY id DESC LIMIT ` + args.Add(r.Limit+1)
	found, err := db.All(p.DB.Reader(ctx), (*Message).fields, query, args...)
	if err != nil {
		return page.Of[Message]{}, err
	}
	if !caller.Staff() {
		for i := range found {
			found[i].Cause, _, _ = strings.Cut(found[i].Cause, detailMark)
		}
	}
	return page.Cut(r, found, func(m Message) ID { return m.ID })
}

func tally(tx *db.Tx, channel Channel) (t queue.Tally, err error) {
	err = tx.Scan([]any{&t.Unfinished, &t.Failed}, `SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'failed')
		FROM messages WHERE state IN ('pending', 'failed') AND channel = $1 AND order_id <> ''`, channel)
	return t, err
}

func (p *Post) forget(ctx context.Context) error {
	return p.DB.Drain(ctx, `DELETE FROM messages WHERE id IN (SELECT id FROM messages WHERE created_at < $1 LIMIT 1000)`, p.Clock().Add(-retention))
}
