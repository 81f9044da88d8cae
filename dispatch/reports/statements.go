package reports

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"reparto/dispatch"
	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/page"
)

// Charges add up a statement's lines.
type Charges struct {
	Delivered     int   `json:"delivered"`
	Returned      int   `json:"returned"`
	Parcels       int   `json:"parcels"`
	Charged       Money `json:"charged" doc:"The prices of those that have one"`
	Unpriced      int   `json:"unpriced" doc:"Orders that have no price, and so are not in that sum"`
	CashDue       Money `json:"cash_due"`
	CashCollected Money `json:"cash_collected" doc:"As the orders have it"`
}

func (c *Charges) add(l Line) {
	if l.State == dispatch.Delivered {
		c.Delivered++
	} else {
		c.Returned++
	}
	if l.Price == nil {
		c.Unpriced++
	} else {
		c.Charged += *l.Price
	}
	c.Parcels, c.CashDue, c.CashCollected = c.Parcels+l.Parcels, c.CashDue+l.CashDue, c.CashCollected+l.CashCollected
}

// Account is the cash on delivery that the company owes, as the ledger has it.
type Account struct {
	OwedAtStart Money `json:"owed_at_start"`
	Collected   Money `json:"collected"`
	PaidOut     Money `json:"paid_out"`
	OwedAtEnd   Money `json:"owed_at_end"`
}

func (a *Account) add(before, collected, paid Money) {
	*a = Account{a.OwedAtStart + before, a.Collected + collected, a.PaidOut + paid, a.OwedAtEnd + before + collected - paid}
}

// Totals are what a statement comes to. Charges are never taken out of the cash.
type Totals struct {
	Charges
	Cash Account `json:"cash"`
}

// Sender is a merchant, or the company.
type Sender struct {
	Merchant ids.Merchant `json:"merchant_id,omitempty" doc:"None for the company's own orders"`
	Name     string       `json:"name"`
}

// Statement is one merchant's.
type Statement struct {
	Sender
	Totals
}

// Statements are those of a period.
type Statements struct {
	Period
	Currency  string      `json:"currency"`
	Total     Totals      `json:"total"`
	Merchants []Statement `json:"merchants" nullable:"false" doc:"By name: the one asked for, or all that have orders or cash"`
}

// Statements adds up orders and cash by merchant. A merchant gets only its own.
func (r *Reports) Statements(ctx context.Context, caller auth.Caller, q Query) (Statements, error) {
	s, err := r.scope(ctx, caller, q)
	if err != nil {
		return Statements{}, err
	}
	all := Statements{Period: s.Period, Currency: r.Settings.Get().Currency, Merchants: []Statement{}}
	totals, accounts := map[ids.Merchant]*Totals{}, map[ids.Merchant]*Account{}
	both, reading := errgroup.WithContext(ctx)
	both.Go(func() error { return r.addCash(reading, s, accounts) })
	both.Go(func() error {
		return r.finished(reading, s, dispatch.Ending{}, func(day clock.Date, o *dispatch.Outcome) error {
			line := lineOf(day, o)
			entry(totals, o.Merchant).add(line)
			all.Total.add(line)
			return nil
		})
	})
	if err := both.Wait(); err != nil {
		return Statements{}, err
	}
	if s.merchant != nil {
		entry(totals, *s.merchant)
	}
	for id, a := range accounts {
		if s.covers(id) && *a != (Account{}) {
			entry(totals, id).Cash = *a
			all.Total.Cash.add(a.OwedAtStart, a.Collected, a.PaidOut)
		}
	}
	names := r.names(ctx)
	for id, t := range totals {
		all.Merchants = append(all.Merchants, Statement{Sender{id, names.of(string(id))}, *t})
	}
	sortByName(all.Merchants, func(s Statement) (string, string) { return s.Name, string(s.Merchant) })
	return all, names.err
}

func sortByName[T any](items []T, key func(T) (name, id string)) {
	alphabet := collate.New(language.Und)
	slices.SortFunc(items, func(a, b T) int {
		nameA, idA := key(a)
		nameB, idB := key(b)
		return cmp.Or(alphabet.CompareString(nameA, nameB), strings.Compare(idA, idB))
	})
}

func (r *Reports) addCash(ctx context.Context, s scope, accounts map[ids.Merchant]*Account) error {
	// What was owed at the first midnight is today's balance less all that has moved since. One query reads both, so that no entry falls between them.
	var id ids.Merchant
	var owed Money
	err := r.DB.Reader(ctx).Each([]any{&id, &owed}, func() error {
		entry(accounts, id).add(owed, 0, 0)
		return nil
	}, `SELECT substr(account, length('merchant ') + 1), -amount FROM balances WHERE account LIKE 'merchant %'
		UNION ALL
		SELECT merchant_id || '', CAST(sum(CASE kind WHEN 'paid_out' THEN amount ELSE -amount END) AS BIGINT) FROM ledger
		WHERE occurred_at >= $1 AND kind IN ('collected', 'paid_out') GROUP BY 1`, s.calendar.From)
	if err != nil {
		return err
	}
	return r.Ledger.Between(ctx, s.calendar.From, s.calendar.To, func(e *ledger.Entry) error {
		var collected, paid Money
		switch e.Kind {
		case ledger.Collected:
			collected = e.Amount
		case ledger.PaidOut:
			paid = e.Amount
		default:
			return nil
		}
		if day, within := s.calendar.Day(e.Driver, e.OccurredAt); within {
			entry(accounts, e.Merchant).add(0, collected, paid)
		} else if day < s.From { // in a shift of the night before
			entry(accounts, e.Merchant).add(collected-paid, 0, 0)
		}
		return nil
	})
}

// Line is an order on a statement.
type Line struct {
	Order         ids.Order      `json:"order_id"`
	Reference     string         `json:"reference"`
	Merchant      ids.Merchant   `json:"merchant_id,omitempty"`
	Day           clock.Date     `json:"day" format:"date" doc:"The working day"`
	EndedAt       clock.Time     `json:"ended_at"`
	State         dispatch.State `json:"state" enum:"delivered,returned"`
	Parcels       int            `json:"parcels"`
	Price         *Money         `json:"price,omitempty" doc:"Absent if it has none"`
	CashDue       Money          `json:"cash_due" doc:"0 if it was returned"`
	CashCollected Money          `json:"cash_collected"`
}

func lineOf(day clock.Date, o *dispatch.Outcome) Line {
	l := Line{Order: o.ID, Reference: o.Reference, Merchant: o.Merchant, Day: day, EndedAt: o.EndedAt, State: o.State, Parcels: o.Parcels, Price: o.Price}
	if o.State == dispatch.Delivered {
		l.CashDue = o.CashDue
	}
	if o.CashCollected != nil {
		l.CashCollected = *o.CashCollected
	}
	return l
}

// LineQuery asks for a page of lines.
type LineQuery struct {
	Query
	page.Request
}

type lineCursor struct {
	At    clock.Time
	Order ids.Order
}

var errPageFull = errors.New("the page is full")

// Lines lists a statement's orders, as they ended.
func (r *Reports) Lines(ctx context.Context, caller auth.Caller, q LineQuery) (page.Of[Line], error) {
	after, errCursor := page.After[lineCursor](q.Request)
	s, err := r.scope(ctx, caller, q.Query)
	if err := cmp.Or(err, errCursor); err != nil {
		return page.Of[Line]{}, err
	}
	lines := []Line{}
	err = r.finished(ctx, s, dispatch.Ending{From: after.At, After: after.Order}, func(day clock.Date, o *dispatch.Outcome) error {
		if lines = append(lines, lineOf(day, o)); len(lines) > q.Limit {
			return errPageFull
		}
		return nil
	})
	if err != nil && !errors.Is(err, errPageFull) {
		return page.Of[Line]{}, err
	}
	return page.Cut(q.Request, lines, func(l Line) lineCursor { return lineCursor{l.EndedAt, l.Order} })
}

// Pricing says what became of the orders that had no price.
type Pricing struct {
	Queued int `json:"queued" doc:"They are priced in the background. One with no pin stays unpriced if its card charges by distance"`
	NoCard int `json:"no_card" doc:"Neither their merchant nor the company has a rate card"`
}

// Price has a statement's unpriced orders priced from the present card.
func (r *Reports) Price(ctx context.Context, caller auth.Caller, q Query) (p Pricing, err error) {
	s, err := r.scope(ctx, caller, q)
	if err != nil {
		return p, err
	}
	unpriced := map[ids.Merchant][]ids.Order{}
	err = r.finished(ctx, s, dispatch.Ending{}, func(_ clock.Date, o *dispatch.Outcome) error {
		if o.Price == nil {
			unpriced[o.Merchant] = append(unpriced[o.Merchant], o.ID)
		}
		return nil
	})
	if err != nil {
		return p, err
	}
	for merchant, orders := range unpriced {
		charged, err := r.Desk.HasCard(ctx, merchant)
		if charged && err == nil {
			p.Queued, err = p.Queued+len(orders), r.Desk.PriceLater(ctx, orders)
		} else {
			p.NoCard += len(orders)
		}
		if err != nil {
			return p, err
		}
	}
	return p, nil
}
