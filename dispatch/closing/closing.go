// Package closing owns the close of a working day: who did what, where each parcel is, and who has the cash.
package closing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/settings"
)

// Office closes days.
type Office struct {
	DB       *db.DB
	Clock    clock.Clock
	Settings *settings.Store
	Fleet    *fleet.Fleet
	Desk     *dispatch.Desk
	Ledger   *ledger.Book
}

// Work is what was done on a day.
type Work struct {
	Delivered int            `json:"delivered" doc:"Orders"`
	Parcels   int            `json:"parcels" doc:"In those"`
	Returned  int            `json:"returned"`
	CashDue   dispatch.Money `json:"cash_due" doc:"On the orders delivered"`
	Collected dispatch.Money `json:"collected"`
	HandedIn  dispatch.Money `json:"handed_in"`
}

// Goods are an order's parcels that the company still has.
type Goods struct {
	Order       ids.Order      `json:"order_id"`
	Reference   string         `json:"reference"`
	Recipient   string         `json:"recipient"`
	State       dispatch.State `json:"state"`
	Parcels     int            `json:"parcels"`
	NextAttempt clock.Date     `json:"next_attempt_on,omitempty" format:"date"`
	Returning   bool           `json:"returning,omitempty"`
}

// DriverDay is one driver's part of a day.
type DriverDay struct {
	Driver  ids.Driver    `json:"driver_id"`
	Name    string        `json:"name"`
	OnShift bool          `json:"on_shift" doc:"Now"`
	Worked  clock.Seconds `json:"worked_s"`
	Work
	Owes      dispatch.Money `json:"owes" doc:"Now, from this day and any other"`
	OwesSince clock.Time     `json:"owes_since,omitempty"`
	Holds     []Goods        `json:"holds" nullable:"false" doc:"In their vehicle now"`
}

// Shortfall is a door where the cash was not what was due.
type Shortfall struct {
	Order     ids.Order      `json:"order_id"`
	Reference string         `json:"reference"`
	Merchant  ids.Merchant   `json:"merchant_id,omitempty"`
	Driver    ids.Driver     `json:"driver_id"`
	Due       dispatch.Money `json:"cash_due"`
	Collected dispatch.Money `json:"cash_collected"`
	Short     dispatch.Money `json:"short" doc:"Negative if too much was taken"`
}

// Day is a working day as the records now have it.
type Day struct {
	Date clock.Date `json:"date" format:"date"`
	Work
	Drivers    []*DriverDay    `json:"drivers" nullable:"false" doc:"Those who worked, hold parcels or owe cash"`
	Shortfalls []Shortfall     `json:"shortfalls" nullable:"false"`
	AtBase     []Goods         `json:"at_base" nullable:"false" doc:"Now"`
	InDoubt    []Goods         `json:"in_doubt" nullable:"false" doc:"Now: partly loaded, or flagged for a late report or a missing parcel"`
	Balances   ledger.Balances `json:"balances" doc:"Now"`
	Closed     *Closed         `json:"closed,omitempty"`
}

// Closed is the record of a day's latest close.
type Closed struct {
	At      clock.Time   `json:"at"`
	By      string       `json:"by"`
	Note    string       `json:"note,omitempty"`
	Work    Work         `json:"work" doc:"As it stood"`
	Carried []*DriverDay `json:"carried" nullable:"false" doc:"The drivers who then still held parcels or owed cash"`
	Stale   bool         `json:"stale" doc:"The day's totals have changed since"`
}

// Day returns a date's, or today's for "today".
func (o *Office) Day(ctx context.Context, caller auth.Caller, date clock.Date) (*Day, error) {
	today := o.Clock().Date(o.Settings.Get().Location())
	if date == "today" {
		date = today
	}
	if _, err := time.Parse(time.DateOnly, string(date)); err != nil || date > today {
		return nil, fault.Invalid("date", "give a day such as %s that has begun, or today", today)
	}
	calendar, err := o.Fleet.Calendar(ctx, date, date)
	if err != nil {
		return nil, err
	}
	t := tally{Day: &Day{Date: date, Drivers: []*DriverDay{}, Shortfalls: []Shortfall{}, AtBase: []Goods{}, InDoubt: []Goods{}}, calendar: calendar, drivers: map[ids.Driver]*DriverDay{}}
	for _, shift := range calendar.Shifts {
		t.of(shift.Driver).Worked += clock.Seconds(shift.Worked(o.Clock()).Seconds())
	}
	kept, errKept := o.Desk.InCustody(ctx)
	doubtful, errDoubtful := o.Desk.InDoubt(ctx)
	t.Balances, err = o.Ledger.Balances(ctx, caller)
	if err := cmp.Or(err, errKept, errDoubtful, o.Desk.Ended(ctx, calendar.From, calendar.To, t.ended), o.Ledger.Between(ctx, calendar.From, calendar.To, t.moved)); err != nil {
		return nil, err
	}
	for i := range kept {
		t.keeps(&kept[i])
	}
	for i := range doubtful {
		t.InDoubt = append(t.InDoubt, goodsOf(&doubtful[i]))
	}
	for _, debt := range t.Balances.Drivers {
		t.of(debt.Driver).Owes, t.of(debt.Driver).OwesSince = debt.Amount, debt.Since
	}
	tx := o.DB.Reader(ctx)
	records, err := fleet.ReadAll(tx, slices.Collect(maps.Keys(t.drivers)))
	for _, record := range records {
		d := t.of(record.ID)
		d.Name, d.OnShift, t.Drivers = record.Name, record.OnShift, append(t.Drivers, d)
	}
	slices.SortFunc(t.Drivers, func(a, b *DriverDay) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Driver, b.Driver))
	})
	return t.Day, cmp.Or(err, tx.Each([]any{db.JSON(&t.Closed)}, func() error {
		t.Closed.Stale = t.Closed.Work != t.Work
		return nil
	}, `SELECT record FROM closes WHERE day = $1 ORDER BY id DESC LIMIT 1`, date))
}

type tally struct {
	*Day
	calendar *fleet.Calendar
	drivers  map[ids.Driver]*DriverDay
}

func (t tally) of(id ids.Driver) *DriverDay {
	t.drivers[id] = cmp.Or(t.drivers[id], &DriverDay{Driver: id, Holds: []Goods{}})
	return t.drivers[id]
}

// count adds to the day's work and its driver's, if it was done on this day.
func (t tally) count(driver ids.Driver, at clock.Time, add func(*Work)) (counted bool) {
	if _, counted = t.calendar.Day(driver, at); counted {
		if add(&t.Work); driver != "" {
			add(&t.of(driver).Work)
		}
	}
	return counted
}

func (t tally) ended(o *dispatch.Outcome) error {
	if o.State == dispatch.Returned {
		t.count(o.Driver, o.EndedAt, func(w *Work) { w.Returned++ })
	}
	deliver := func(w *Work) {
		w.Delivered, w.Parcels, w.CashDue = w.Delivered+1, w.Parcels+o.Parcels, w.CashDue+o.CashDue
	}
	if got := *cmp.Or(o.CashCollected, new(dispatch.Money)); o.State == dispatch.Delivered && t.count(o.Driver, o.EndedAt, deliver) && got != o.CashDue {
		t.Shortfalls = append(t.Shortfalls, Shortfall{o.ID, o.Reference, o.Merchant, o.Driver, o.CashDue, got, o.CashDue - got})
	}
	return nil
}

func (t tally) moved(e *ledger.Entry) error {
	switch e.Kind {
	case ledger.Collected:
		t.count(e.Driver, e.OccurredAt, func(w *Work) { w.Collected += e.Amount })
	case ledger.HandedIn:
		t.count(e.Driver, e.OccurredAt, func(w *Work) { w.HandedIn += e.Amount })
	default:
	}
	return nil
}

func goodsOf(o *dispatch.Order) Goods {
	return Goods{o.ID, o.Reference, o.Dropoff.Name, o.State, o.Parcels, o.NextAttempt, o.Returning}
}

func (t tally) keeps(o *dispatch.Order) {
	goods := goodsOf(o)
	switch o.Custody {
	case dispatch.AtDepot:
		t.AtBase = append(t.AtBase, goods)
	case dispatch.WithOtherDriver:
		t.of(o.LeftWith).Holds = append(t.of(o.LeftWith).Holds, goods)
	default:
		t.of(o.Driver).Holds = append(t.of(o.Driver).Holds, goods)
	}
}

// Closing signs a day off.
type Closing struct {
	Note string `json:"note,omitempty" maxLength:"1000"`
}

// Close records how a day stands. It locks nothing: a late report still counts, and then the day can be closed again.
func (o *Office) Close(ctx context.Context, caller auth.Caller, date clock.Date, c Closing) (*Day, error) {
	day, err := o.Day(ctx, caller, date)
	if err != nil {
		return nil, err
	}
	names, err := auth.Names(o.DB.Reader(ctx), []string{caller.Owner()})
	if err != nil {
		return nil, err
	}
	day.Closed = &Closed{At: o.Clock(), By: names[caller.Owner()], Note: c.Note, Work: day.Work}
	day.Closed.Carried = slices.DeleteFunc(slices.Clone(day.Drivers), func(d *DriverDay) bool { return d.Owes == 0 && len(d.Holds) == 0 })
	return once.Write(ctx, o.DB, func(tx *db.Tx) (*Day, error) {
		return day, tx.Exec(`INSERT INTO closes (id, day, record) VALUES ($1, $2, $3)`, ids.New[string]("cls"), day.Date, db.JSON(day.Closed))
	})
}
