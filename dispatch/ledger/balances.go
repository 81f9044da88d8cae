package ledger

import (
	"context"
	"strings"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// Debt is what a driver holds, or a merchant is owed.
type Debt struct {
	Driver   ids.Driver   `json:"driver_id,omitempty"`
	Merchant ids.Merchant `json:"merchant_id,omitempty" doc:"None for the company's own orders"`
	Name     string       `json:"name"`
	Amount   Money        `json:"amount" doc:"Negative if more has been passed on than was collected"`
	Since    clock.Time   `json:"since,omitempty" doc:"When the oldest of it was collected, taking the oldest to be passed on first"`
}

// Balances say where the cash is. What drivers and the office hold, and what was written off, is what merchants are owed.
type Balances struct {
	Drivers    []Debt `json:"drivers" nullable:"false"`
	Office     Money  `json:"office"`
	WrittenOff Money  `json:"written_off"`
	Merchants  []Debt `json:"merchants" nullable:"false"`
}

// Balances returns those that are not zero, as of one moment. A driver or a merchant gets only their own.
func (b *Book) Balances(ctx context.Context, caller auth.Caller) (all Balances, err error) {
	all = Balances{Drivers: []Debt{}, Merchants: []Debt{}}
	own := merchantAccount(caller.Merchant)
	if caller.Driver != "" {
		own = driverAccount(caller.Driver)
	}
	err = b.db.Read(ctx, func(tx *db.Tx) error {
		var account string
		var amount Money
		err := tx.Each([]any{&account, &amount}, func() error {
			switch kind, id, _ := strings.Cut(account, " "); kind {
			case office:
				all.Office = amount
			case losses:
				all.WrittenOff = amount
			case "driver":
				all.Drivers = append(all.Drivers, Debt{Driver: ids.Driver(id), Amount: amount})
			default:
				all.Merchants = append(all.Merchants, Debt{Merchant: ids.Merchant(id), Amount: -amount})
			}
			return nil
		}, `SELECT account, amount FROM balances WHERE amount <> 0 AND ($1 OR account = $2) ORDER BY account`, caller.Staff(), own)
		for _, debts := range [][]Debt{all.Drivers, all.Merchants} {
			for i := 0; i < len(debts) && err == nil; i++ {
				err = debts[i].describe(tx)
			}
		}
		return err
	})
	return all, err
}

// describe adds the name, and goes back through what was collected until that covers the debt.
func (d *Debt) describe(tx *db.Tx) error {
	party, id := "merchant_id", string(d.Merchant)
	if d.Driver != "" {
		driver, err := fleet.Read(tx, d.Driver)
		if party, id, d.Name = "driver_id", string(d.Driver), driver.Name; err != nil {
			return err
		}
	} else if names, err := auth.Names(tx, []string{id}); err != nil {
		return err
	} else {
		d.Name = names[id]
	}
	for covered, after, until := Money(0), EntryID("z"), clock.Forever; covered < d.Amount; {
		entries, err := db.All(tx, func(e *Entry) []any { return []any{&e.ID, &e.OccurredAt, &e.Amount} }, `SELECT id, occurred_at, amount FROM ledger
			WHERE `+party+` = $1 AND kind = 'collected' AND (occurred_at, id) < ($2, $3) ORDER BY occurred_at DESC, id DESC LIMIT 500`, id, until, after)
		if len(entries) == 0 {
			return err
		}
		for i := 0; i < len(entries) && covered < d.Amount; i++ {
			covered, after, until, d.Since = covered+entries[i].Amount, entries[i].ID, entries[i].OccurredAt, entries[i].OccurredAt
		}
	}
	return nil
}
