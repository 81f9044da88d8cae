package messages

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/once"
)

const (
	// A phone that was offline sends its reports one by one, and the next may overtake this one.
	lateAfter = 2 * time.Minute
	settling  = 20 * time.Second
)

var errSettling = errors.New("the report came late, so its message waits for any that follow it")

// turns lets one of an order's messages go at a time on a channel, so that each knows what the others said.
type turns struct{ email, sms [256]sync.Mutex }

func (t *turns) of(m Message) *sync.Mutex {
	i := uint8(crc32.ChecksumIEEE([]byte(m.Order)))
	if m.Channel == Email {
		return &t.email[i]
	}
	return &t.sms[i]
}

// work tries an update once. An error has it tried again.
func (p *Post) work(ctx context.Context, id ID) error {
	m, err := p.message(ctx, id)
	if err == nil {
		turn := p.turns.of(m)
		turn.Lock()
		defer turn.Unlock()
		m, err = p.message(ctx, id) // two runs of a job may overlap
	}
	switch {
	case errors.Is(err, db.ErrNoRow):
		return nil
	case err != nil || m.State != Pending:
		return err
	}
	o, err := p.Desk.Order(ctx, auth.Caller{Role: auth.Admin}, m.Order)
	if err != nil {
		return err
	}
	if err := p.try(ctx, &m, o); err != nil {
		return err
	}
	// What has gone must be recorded, even in a shutdown.
	if err := p.DB.Write(context.WithoutCancel(ctx), m.save); err != nil || m.State != Pending {
		return err
	}
	return errors.New(m.Cause)
}

// try sends m or finds why not to, and notes the outcome in it.
func (p *Post) try(ctx context.Context, m *Message, o *dispatch.Order) error {
	tx, setup, company := p.DB.Reader(ctx), p.setup.Load(), p.Settings.Get()
	sent, err := db.All(tx, (*Message).fields,
		`SELECT `+columns+` FROM messages WHERE order_id = $1 AND channel = $2 AND state = 'sent' ORDER BY tried_at DESC, id DESC`, m.Order, m.Channel)
	if err != nil {
		return err
	}
	merchant, err := db.Value[string](tx, `SELECT coalesce(max(name), '') FROM merchants WHERE id = $1`, o.Merchant)
	if err != nil {
		return err
	}
	wanted := slices.Contains(setup.channels(m.Kind, o.Dropoff), m.Channel)
	if wanted {
		m.To = p.normal(m.Channel, addressOf(o.Dropoff, m.Channel)) // it may have been corrected since
	}
	if m.Kind == AttemptFailed {
		m.Day = o.NextAttempt
	}
	switch {
	case !wanted:
		m.State, m.Cause = Skipped, "the settings or the recipient's details have changed"
	case !p.holds(*m, o):
		m.State, m.Cause = Skipped, "it is no longer true"
	case m.repeats(sent, company.Location()):
		m.State, m.Cause = Skipped, "the recipient has already been told"
	case p.stale(*m) && m.Cause != "":
		m.State = Failed
	case p.stale(*m):
		m.State, m.Cause = Skipped, "it is too late to be of use"
	case m.CreatedAt.Sub(m.OccurredAt) > lateAfter && p.Clock().Sub(m.CreatedAt) < settling:
		return errSettling
	default:
		f := p.send(ctx, setup, *m, p.updateLetter(*m, o, merchant))
		if m.conclude(f, p.Clock()); f != nil && !f.final {
			m.State = Pending
		}
	}
	return nil
}

// normal writes a phone as E.164, if it is one.
func (p *Post) normal(channel Channel, to string) string {
	if channel == SMS {
		return cmp.Or(e164(to, p.Settings.Get().Country), to)
	}
	return to
}

// send needs a setup in which the message's channel is on.
func (p *Post) send(ctx context.Context, setup *Setup, m Message, l letter) *failure {
	company := p.Settings.Get()
	if m.Channel == Email {
		return setup.Email.send(ctx, m.ID, company.Name, m.To, l)
	}
	if to := e164(m.To, company.Country); to != "" {
		return setup.SMS.send(ctx, p.gateway, to, l.short)
	}
	return &failure{cause: "this is not a phone number", final: true}
}

func (p *Post) giveUp(ctx context.Context, id ID, cause string) error {
	return p.DB.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE messages SET state = 'failed', cause = coalesce(nullif(cause, ''), $2) WHERE id = $1 AND state = 'pending'`, id, cause)
	})
}

// Trial asks for a message that shows whether a channel works.
type Trial struct {
	Channel Channel `json:"channel" enum:"email,sms"`
	To      string  `json:"to" minLength:"1" maxLength:"200" doc:"An email address or a phone"`
}

// SendTrial tries once, at once. The answer's state and cause say how it went.
func (p *Post) SendTrial(ctx context.Context, _ auth.Caller, t Trial) (Message, error) {
	setup, m := p.setup.Load(), p.newMessage(t.Channel, TrialRun, p.normal(t.Channel, t.To))
	switch {
	case t.Channel == Email && setup.Email == nil, t.Channel == SMS && setup.SMS == nil:
		return m, fault.Invalid("channel", "%s is off; save its settings first", t.Channel)
	case t.Channel == Email && !isEmail(t.To):
		return m, fault.Invalid("to", "give an email address, such as name@example.com")
	case t.Channel == SMS && e164(t.To, p.Settings.Get().Country) == "":
		return m, fault.Invalid("to", "give all the phone's digits, with + and its country's code if it is foreign")
	}
	first, err := once.Write(ctx, p.DB, func(tx *db.Tx) (ID, error) { return m.ID, m.save(tx) })
	if err != nil {
		return m, err
	} else if first != m.ID {
		return p.message(ctx, first)
	}
	w := p.wording("")
	text := w.of(trialText)
	m.conclude(p.send(ctx, setup, m, letter{subject: w.of(trialSubject), body: text, short: text}), p.Clock())
	return m, p.DB.Write(context.WithoutCancel(ctx), m.save)
}
