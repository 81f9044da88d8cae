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
}

// Ended calls fn with each order that ended within a period, in that order. No read is held open while fn runs.
func (d *Desk) Ended(ctx context.Context, from, to clock.Time, fn func(*Outcome) error) error {
	const atOnce = 2000
	fields := func(o *Outcome) []any {
		return []any{&o.ID, &o.Reference, db.Null(&o.Merchant), db.Null(&o.Driver), &o.State, &o.Parcels, &o.Attempts, &o.Price, &o.CashDue, &o.CashCollected, &o.EndedAt}
	}
	for after := ids.Order(""); ; {
		ended, err := db.All(d.db.Reader(ctx), fields, `SELECT id, reference, merchant_id, driver_id, state, parcels, attempts, price, cash_due, cash_collected, ended_at
			FROM orders WHERE ended_at > 0 AND (ended_at, id) > ($1, $2) AND ended_at <= $3 ORDER BY ended_at, id LIMIT $4`, from, after, to, atOnce)
		for i := 0; i < len(ended) && err == nil; i++ {
			from, after, err = ended[i].EndedAt, ended[i].ID, fn(&ended[i])
		}
		if err != nil || len(ended) < atOnce {
			return err
		}
	}
}
