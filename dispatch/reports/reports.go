// Package reports owns the month's end: statements, drivers' work and service rates.
package reports

import (
	"cmp"
	"context"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/loop"
	"reparto/internal/settings"
)

// Reports reads what the other features have recorded.
type Reports struct {
	DB       *db.DB
	Clock    clock.Clock
	Settings *settings.Store
	Fleet    *fleet.Fleet
	Desk     *dispatch.Desk
	Ledger   *ledger.Book
}

// Tasks is the background work.
func (r *Reports) Tasks() []loop.Task {
	return []loop.Task{{Name: "measure shifts", Every: time.Minute, Do: r.Measure}}
}

// Money is an amount in the currency's minor unit.
type Money = dispatch.Money

const (
	mostDays = 366
	// theCompany names the orders that have no merchant.
	theCompany = "company"
)

// Days asks for some working days.
type Days struct {
	Month string     `query:"month" json:"month,omitempty" maxLength:"20" doc:"Such as 2027-03; by default the present one"`
	From  clock.Date `query:"from" json:"from,omitempty" maxLength:"20" doc:"In place of a month: the first day, such as 2027-03-01"`
	To    clock.Date `query:"to" json:"to,omitempty" maxLength:"20" doc:"And the last, for up to 366 days"`
}

// Query asks for some days of one merchant, or of all.
type Query struct {
	Days
	Merchant ids.Merchant `query:"merchant_id" json:"merchant_id,omitempty" maxLength:"100" doc:"For staff: only this merchant, or with 'company' the orders that have none"`
}

// Period is the working days that a report covers.
type Period struct {
	From clock.Date `json:"from" format:"date"`
	To   clock.Date `json:"to" format:"date"`
}

func (d Days) period(today clock.Date) (Period, error) {
	if d.From == "" && d.To == "" {
		first, err := time.Parse("2006-01", cmp.Or(d.Month, string(today[:7])))
		if err != nil || first.Year() < 2000 {
			return Period{}, fault.Invalid("month", "give a month such as %s", today[:7])
		}
		return Period{dateOf(first), dateOf(first.AddDate(0, 1, -1))}, nil
	}
	first, errFrom := time.Parse(time.DateOnly, string(d.From))
	last, errTo := time.Parse(time.DateOnly, string(d.To))
	switch {
	case d.Month != "":
		return Period{}, fault.Invalid("month", "give either a month, or from and to")
	case errFrom != nil || first.Year() < 2000:
		return Period{}, fault.Invalid("from", "give the first day, such as %s", today)
	case errTo != nil:
		return Period{}, fault.Invalid("to", "give the last day, such as %s", today)
	case last.Before(first):
		return Period{}, fault.Invalid("to", "the period ends before it starts")
	case !last.Before(first.AddDate(0, 0, mostDays)):
		return Period{}, fault.Invalid("to", "a report covers up to %d days; ask for fewer", mostDays)
	default:
		return Period{d.From, d.To}, nil
	}
}

func dateOf(t time.Time) clock.Date { return clock.Date(t.Format(time.DateOnly)) }

// scope is what a caller has asked for and may see.
type scope struct {
	Period
	calendar *fleet.Calendar
	merchant *ids.Merchant // nil for all
}

func (r *Reports) scope(ctx context.Context, caller auth.Caller, q Query) (s scope, err error) {
	if s.Period, err = q.period(r.Clock().Date(r.Settings.Get().Location())); err != nil {
		return s, err
	}
	if named := cmp.Or(q.Merchant, caller.Merchant); named == theCompany && caller.Staff() {
		s.merchant = new(ids.Merchant)
	} else if named != "" {
		m, err := r.Desk.Merchant(ctx, caller, named)
		if s.merchant = &m.ID; err != nil {
			return s, err
		}
	}
	s.calendar, err = r.Fleet.Calendar(ctx, s.From, s.To)
	return s, err
}

func (s scope) covers(merchant ids.Merchant) bool {
	return s.merchant == nil || *s.merchant == merchant
}

// finished calls fn with each order that was delivered or returned on the scope's days. e gives any place to go on from.
func (r *Reports) finished(ctx context.Context, s scope, e dispatch.Ending, fn func(clock.Date, *dispatch.Outcome) error) error {
	e.From, e.To, e.Merchant = max(e.From, s.calendar.From), s.calendar.To, s.merchant
	return r.Desk.Outcomes(ctx, e, func(o *dispatch.Outcome) error {
		if day, within := s.calendar.Day(o.Driver, o.EndedAt); within && o.State != dispatch.Cancelled {
			return fn(day, o)
		}
		return nil
	})
}

// names looks each one up once.
type names struct {
	tx    *db.Tx
	known map[string]string
	err   error // the first
}

func (r *Reports) names(ctx context.Context) *names {
	return &names{tx: r.DB.Reader(ctx), known: map[string]string{"": ""}}
}

// of names a merchant, a member of staff or a key.
func (n *names) of(id string) string {
	if _, known := n.known[id]; !known && n.err == nil {
		found, err := auth.Names(n.tx, []string{id})
		n.known[id], n.err = found[id], err
	}
	return n.known[id]
}

func (n *names) driver(id ids.Driver) string {
	if _, known := n.known[string(id)]; !known && n.err == nil {
		d, err := fleet.Read(n.tx, id)
		n.known[string(id)], n.err = d.Name, err
	}
	return n.known[string(id)]
}

// entry returns a map's value, which it adds if need be.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	v := m[key]
	if v == nil {
		v = new(V)
		m[key] = v
	}
	return v
}
