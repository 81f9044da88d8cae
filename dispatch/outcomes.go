package dispatch

import (
	"context"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// Outcome is what reports need of an order that has ended.
type Outcome struct {
	ID                ids.Order
	Reference         string
	Merchant          ids.Merchant
	Driver            ids.Driver
	State             State
	Parcels, Attempts int
	Price             *Money
	CashDue           Money
	CashCollected     *Money
	EndedAt           clock.Time
	Deadline          clock.Time // at the drop-off, if it has one and that was asked for
}

// Ending selects orders that have ended.
type Ending struct {
	From, To  clock.Time
	After     ids.Order     // of those that ended at From, only the ones after it
	Merchant  *ids.Merchant // only this one's; an empty id is the company
	Deadlines bool          // they take time to read
}

// Ended is Outcomes for all the orders that ended within a period.
func (d *Desk) Ended(ctx context.Context, from, to clock.Time, fn func(*Outcome) error) error {
	return d.Outcomes(ctx, Ending{From: from, To: to}, fn)
}

// Outcomes calls fn with each order, in the order of their ends. No read is held open while fn runs, and fn must not keep its argument.
func (d *Desk) Outcomes(ctx context.Context, e Ending, fn func(*Outcome) error) error {
	const atOnce = 2000
	var o Outcome
	var dropoff struct {
		Before clock.Time `json:"before"`
	}
	columns := `id, reference, merchant_id, driver_id, state, parcels, attempts, price, cash_due, cash_collected, ended_at`
	fields := []any{&o.ID, &o.Reference, db.Null(&o.Merchant), db.Null(&o.Driver), &o.State, &o.Parcels, &o.Attempts, &o.Price, &o.CashDue, &o.CashCollected, &o.EndedAt}
	if e.Deadlines {
		columns, fields = columns+`, dropoff`, append(fields, db.JSON(&dropoff))
	}
	// SQLite starts its search at the first lower bound that it is given, so the one that only admits the partial index comes last.
	where, args := `(ended_at, id) > ($1, $2) AND ended_at <= $3 AND ended_at > 0`, db.Args{e.From, e.After, e.To, atOnce}
	if e.Merchant != nil {
		// The index by merchant is of no use to an expression. With it, each batch would sort all the merchant's orders.
		where += ` AND coalesce(merchant_id, '') = ` + args.Add(*e.Merchant)
	}
	for ended := []Outcome(nil); ; ended = ended[:0] {
		err := d.db.Reader(ctx).Each(fields, func() error {
			o.Deadline, dropoff.Before = dropoff.Before, 0
			ended, o = append(ended, o), Outcome{}
			return nil
		}, `SELECT `+columns+` FROM orders WHERE `+where+` ORDER BY ended_at, id LIMIT $4`, args...)
		for i := 0; i < len(ended) && err == nil; i++ {
			err = fn(&ended[i])
		}
		if err != nil || len(ended) < atOnce {
			return err
		}
		args[0], args[1] = ended[atOnce-1].EndedAt, ended[atOnce-1].ID
	}
}
