// Package ledger owns cash on delivery, on its way from recipient to driver to office to merchant.
// Entries are only ever added: a mistake is undone by another entry.
package ledger

import (
	"cmp"
	"slices"

	"reparto/dispatch/prices"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// Money is an amount in the currency's minor unit.
type Money = prices.Money

// Kind says from whom to whom an entry moves cash. A negative amount moves it back.
type Kind string

// The kinds.
const (
	Collected  Kind = "collected"   // from a recipient to a driver, and so owed to a merchant
	HandedIn   Kind = "handed_in"   // from a driver to the office
	WrittenOff Kind = "written_off" // a driver no longer owes it, and the company bears the loss
	PaidOut    Kind = "paid_out"    // from the office to a merchant
)

// EntryID identifies an entry.
type EntryID string

// Entry is one movement of cash.
type Entry struct {
	ID         EntryID      `json:"id"`
	Kind       Kind         `json:"kind" enum:"collected,handed_in,written_off,paid_out"`
	Amount     Money        `json:"amount" doc:"Negative if it takes an earlier entry back"`
	Driver     ids.Driver   `json:"driver_id,omitempty"`
	Merchant   ids.Merchant `json:"merchant_id,omitempty"`
	Order      ids.Order    `json:"order_id,omitempty"`
	Reverses   EntryID      `json:"reverses,omitempty"`
	At         clock.Time   `json:"at" doc:"When it was recorded"`
	OccurredAt clock.Time   `json:"occurred_at" doc:"When the cash moved. A correction has the time of what it corrects"`
	Actor      string       `json:"actor,omitempty" doc:"Shown to staff"`
	Note       string       `json:"note,omitempty"`
}

const entryColumns = `id, kind, amount, driver_id, merchant_id, order_id, reverses, at, occurred_at, actor, note`

func (e *Entry) fields() []any {
	return []any{&e.ID, &e.Kind, &e.Amount, &e.Driver, &e.Merchant, &e.Order, &e.Reverses, &e.At, &e.OccurredAt, &e.Actor, &e.Note}
}

// The accounts. A driver's is what they hold. A merchant's is what it is owed, and so is kept negative: all of them add up to zero.
const (
	office = "office"
	losses = "losses"
)

func driverAccount(id ids.Driver) string     { return "driver " + string(id) }
func merchantAccount(id ids.Merchant) string { return "merchant " + string(id) }

func (e *Entry) accounts() (from, to string) {
	switch e.Kind {
	case Collected:
		return merchantAccount(e.Merchant), driverAccount(e.Driver)
	case HandedIn:
		return driverAccount(e.Driver), office
	case WrittenOff:
		return driverAccount(e.Driver), losses
	default:
		return office, merchantAccount(e.Merchant)
	}
}

// add appends an entry and moves both of its balances, in the order of their names so that no two transactions deadlock.
func (e *Entry) add(tx *db.Tx) error {
	e.ID = ids.New[EntryID]("csh")
	from, to := e.accounts()
	for _, account := range slices.Sorted(slices.Values([]string{from, to})) {
		amount := e.Amount
		if account == from {
			amount = -amount
		}
		if err := tx.Exec(`INSERT INTO balances (account, amount) VALUES ($1, $2) ON CONFLICT (account) DO UPDATE SET amount = balances.amount + $2`, account, amount); err != nil {
			return err
		}
	}
	return tx.Exec(`INSERT INTO ledger (`+entryColumns+`) VALUES (`+db.Marks(11)+`)`, e.fields()...)
}

// Taking is what one driver is on record as having collected for an order.
type Taking struct {
	Amount         Money
	At, OccurredAt clock.Time // of the latest entry
}

// Takings are an order's, by driver. There is more than one if it changed hands while a phone had no signal.
type Takings map[ids.Driver]Taking

// Taken reads an order's.
func Taken(tx *db.Tx, order ids.Order) (Takings, error) {
	var driver ids.Driver
	var t Taking
	all := Takings{}
	return all, tx.Each([]any{&driver, &t.Amount, &t.At, &t.OccurredAt}, func() error {
		t.Amount += all[driver].Amount
		all[driver] = t
		return nil
	}, `SELECT driver_id, amount, at, occurred_at FROM ledger WHERE order_id <> '' AND order_id = $1 ORDER BY id`, order)
}

// Total is what the recipient has paid.
func (all Takings) Total() (total Money) {
	for _, t := range all {
		total += t.Amount
	}
	return total
}

// Collect makes e.Amount the whole of what a driver has collected, by adding the difference. The caller has had the order locked since reading all.
func (all Takings) Collect(tx *db.Tx, e Entry) error {
	before := all[e.Driver]
	if e.Amount == before.Amount {
		return nil
	}
	if before.Amount != 0 {
		e.OccurredAt = before.OccurredAt
	}
	e.OccurredAt = cmp.Or(e.OccurredAt, before.OccurredAt, e.At)
	all[e.Driver] = Taking{e.Amount, e.At, e.OccurredAt}
	e.Kind, e.Amount = Collected, e.Amount-before.Amount
	return e.add(tx)
}
