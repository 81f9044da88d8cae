package ledger

import (
	"cmp"
	"context"
	"strings"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
)

// Book is the ledger as the office keeps it.
type Book struct {
	db    *db.DB
	clock clock.Clock
}

// New returns the book of a database.
func New(d *db.DB, now clock.Clock) *Book { return &Book{d, now} }

// Movement is cash that the office has taken in, given up on or paid out.
type Movement struct {
	Kind     Kind         `json:"kind" enum:"handed_in,written_off,paid_out"`
	Amount   Money        `json:"amount" minimum:"1" maximum:"1000000000000"`
	Driver   ids.Driver   `json:"driver_id,omitempty" maxLength:"100" doc:"For handed_in and written_off"`
	Merchant ids.Merchant `json:"merchant_id,omitempty" maxLength:"100" doc:"For paid_out; none for the cash of the company's own orders"`
	Note     string       `json:"note,omitempty" maxLength:"500" doc:"Such as a transfer's reference. A write-off needs one"`
}

// Record adds a movement. A driver may hand in more than the book shows, since a phone may not have synced yet; nothing else may overshoot.
func (b *Book) Record(ctx context.Context, caller auth.Caller, m Movement) (Entry, error) {
	switch {
	case (m.Kind == PaidOut) != (m.Driver == ""):
		return Entry{}, fault.Invalid("driver_id", "cash handed in or written off is a driver's, and cash paid out is not")
	case m.Kind != PaidOut && m.Merchant != "":
		return Entry{}, fault.Invalid("merchant_id", "only cash paid out is a merchant's")
	case m.Kind == WrittenOff && strings.TrimSpace(m.Note) == "":
		return Entry{}, fault.Invalid("note", "say why it is written off")
	}
	return once.Write(ctx, b.db, func(tx *db.Tx) (e Entry, err error) {
		field, now := "merchant_id", b.clock()
		if m.Driver != "" {
			field = "driver_id"
			_, err = fleet.Read(tx, m.Driver)
		} else if m.Merchant != "" {
			err = auth.MerchantExists(tx, m.Merchant)
		}
		if f := fault.As(err); f != nil {
			return e, fault.Invalid(field, "%s", f.Message)
		}
		e = Entry{Kind: m.Kind, Amount: m.Amount, Driver: m.Driver, Merchant: m.Merchant, At: now, OccurredAt: now, Actor: caller.Owner(), Note: m.Note}
		if err = cmp.Or(err, e.add(tx)); err != nil || m.Kind == HandedIn {
			return e, err
		}
		// Only now is the balance locked.
		account, sign := driverAccount(m.Driver), Money(1)
		if m.Kind == PaidOut {
			account, sign = merchantAccount(m.Merchant), -1
		}
		left, err := db.Value[Money](tx, `SELECT amount FROM balances WHERE account = $1`, account)
		if err == nil && sign*left < 0 {
			err = fault.Conflict("over_balance", "only %d is owed", sign*left+m.Amount)
		}
		return e, err
	})
}

// Reversal takes an entry back.
type Reversal struct {
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// Reverse undoes a movement, once.
func (b *Book) Reverse(ctx context.Context, caller auth.Caller, id EntryID, r Reversal) (Entry, error) {
	return once.Write(ctx, b.db, func(tx *db.Tx) (Entry, error) {
		e, err := db.One(tx, (*Entry).fields, tx.Locking(`SELECT `+entryColumns+` FROM ledger WHERE id = $1`), id)
		if err != nil {
			return e, db.Found(err, "entry")
		}
		if e.Kind == Collected || e.Reverses != "" {
			return e, fault.Conflict("invalid_state", "what was collected is corrected on its order, and a reversal by recording the movement again")
		}
		if done, err := db.Value[bool](tx, `SELECT count(*) > 0 FROM ledger WHERE reverses <> '' AND reverses = $1`, id); err != nil || done {
			return e, cmp.Or(err, error(fault.Conflict("invalid_state", "this entry has been reversed already")))
		}
		e.Reverses, e.Amount, e.At, e.Actor, e.Note = id, -e.Amount, b.clock(), caller.Owner(), r.Reason
		err = e.add(tx)
		return e, err
	})
}

// Filter narrows the list of entries.
type Filter struct {
	Driver   ids.Driver   `query:"driver_id" maxLength:"100"`
	Merchant ids.Merchant `query:"merchant_id" maxLength:"100"`
	Order    ids.Order    `query:"order_id" maxLength:"100"`
	page.Request
}

// Entries lists those that the caller is a party to, newest first.
func (b *Book) Entries(ctx context.Context, caller auth.Caller, f Filter) (page.Of[Entry], error) {
	before, err := page.After[EntryID](f.Request)
	if err != nil {
		return page.Of[Entry]{}, err
	}
	args := db.Args{cmp.Or(before, "z"), f.Limit + 1}
	where := []string{`id < $1`}
	for _, equal := range [][2]string{
		{"driver_id", string(caller.Driver)}, {"merchant_id", string(caller.Merchant)},
		{"driver_id", string(f.Driver)}, {"merchant_id", string(f.Merchant)}, {"order_id <> '' AND order_id", string(f.Order)},
	} {
		if equal[1] != "" {
			where = append(where, equal[0]+` = `+args.Add(equal[1]))
		}
	}
	entries, err := db.All(b.db.Reader(ctx), (*Entry).fields, `SELECT `+entryColumns+` FROM ledger WHERE `+strings.Join(where, ` AND `)+` ORDER BY id DESC LIMIT $2`, args...)
	if err != nil {
		return page.Of[Entry]{}, err
	}
	for i := range entries {
		if !caller.Staff() {
			entries[i].Actor = ""
		}
	}
	return page.Cut(f.Request, entries, func(e Entry) EntryID { return e.ID })
}

// Between calls fn with each entry whose cash moved within a period, in that order. No read is held open while fn runs.
func (b *Book) Between(ctx context.Context, from, to clock.Time, fn func(*Entry) error) error {
	const atOnce = 2000
	for after := EntryID(""); ; {
		entries, err := db.All(b.db.Reader(ctx), (*Entry).fields, `SELECT `+entryColumns+` FROM ledger
			WHERE (occurred_at, id) > ($1, $2) AND occurred_at <= $3 ORDER BY occurred_at, id LIMIT $4`, from, after, to, atOnce)
		for i := 0; i < len(entries) && err == nil; i++ {
			from, after, err = entries[i].OccurredAt, entries[i].ID, fn(&entries[i])
		}
		if err != nil || len(entries) < atOnce {
			return err
		}
	}
}
