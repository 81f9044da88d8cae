package reports

import (
	"cmp"
	"context"
	"math"

	"reparto/dispatch"
	"reparto/dispatch/ledger"
	"reparto/dispatch/reports/table"
	"reparto/internal/auth"
	"reparto/internal/clock"
)

// amounts returns what makes a cell of one.
func (r *Reports) amounts() func(Money) any {
	places := r.Settings.Get().CurrencyDecimals()
	return func(m Money) any { return table.Decimal{Count: int64(m), Places: places} }
}

func rounded(value float64, places int) table.Decimal {
	return table.Decimal{Count: int64(math.Round(value * math.Pow10(places))), Places: places}
}

// ifKnown leaves the cell of an unknown figure empty, where 0 would be wrong.
func ifKnown[T any](figure *T, cell func(T) any) any {
	if figure == nil {
		return nil
	}
	return cell(*figure)
}

func (s Sender) cell() any {
	if s.Merchant == "" {
		return words["company"]
	}
	return s.Name
}

// rowsOf makes a row of each item.
func rowsOf[T any](items []T, row func(T) []any) func(func(...any) error) error {
	return func(add func(...any) error) (err error) {
		for i := 0; i < len(items) && err == nil; i++ {
			err = add(row(items[i])...)
		}
		return err
	}
}

// StatementTable has a row for each merchant.
func (r *Reports) StatementTable(ctx context.Context, caller auth.Caller, q Query) (table.Table, error) {
	all, err := r.Statements(ctx, caller, q)
	amount := r.amounts()
	const headings = "merchant from to currency delivered returned parcels charged unpriced cash_due cash_collected owed_at_start collected paid_out owed_at_end"
	return newTable("statements", all.Period, headings, rowsOf(all.Merchants, func(s Statement) []any {
		return []any{
			s.cell(), all.From, all.To, all.Currency, s.Delivered, s.Returned, s.Parcels, amount(s.Charged), s.Unpriced, amount(s.CashDue), amount(s.CashCollected),
			amount(s.Cash.OwedAtStart), amount(s.Cash.Collected), amount(s.Cash.PaidOut), amount(s.Cash.OwedAtEnd),
		}
	})), err
}

// LineTable has all of the lines, whatever the page, and reads them as it is written.
func (r *Reports) LineTable(ctx context.Context, caller auth.Caller, q LineQuery) (table.Table, error) {
	s, err := r.scope(ctx, caller, q.Query)
	amount, names := r.amounts(), r.names(ctx)
	states := map[dispatch.State]any{dispatch.Delivered: words["was_delivered"], dispatch.Returned: words["was_returned"]}
	return newTable("lines", s.Period, "day time merchant reference state parcels price cash_due cash_collected order", func(add func(...any) error) error {
		return r.finished(ctx, s, dispatch.Ending{}, func(day clock.Date, o *dispatch.Outcome) error {
			l, sender := lineOf(day, o), Sender{o.Merchant, names.of(string(o.Merchant))}
			return cmp.Or(names.err, add(day, l.EndedAt, sender.cell(), l.Reference, states[l.State], l.Parcels,
				ifKnown(l.Price, amount), amount(l.CashDue), amount(l.CashCollected), string(l.Order)))
		})
	}), err
}

// DriverTable has a row for each driver.
func (r *Reports) DriverTable(ctx context.Context, caller auth.Caller, days Days) (table.Table, error) {
	all, err := r.Drivers(ctx, caller, days)
	return newTable("drivers", all.Period, "driver from to shifts hours forgotten delivered parcels returned km unmeasured", rowsOf(all.Drivers, func(d DriverWork) []any {
		km := ifKnown(d.Distance, func(metres int) any { return rounded(float64(metres)/1000, 1) })
		return []any{d.Name, all.From, all.To, d.Shifts, rounded(d.Worked.Duration().Hours(), 2), d.Forgotten, d.Delivered, d.Parcels, d.Returned, km, d.Unmeasured}
	})), err
}

// ServiceQuery asks for service rates.
type ServiceQuery struct {
	Query
	By string `query:"by" enum:"day,merchant" default:"day" doc:"What a download has a row for"`
}

// ServiceTable has a row for each day, or for each merchant.
func (r *Reports) ServiceTable(ctx context.Context, caller auth.Caller, q ServiceQuery) (table.Table, error) {
	all, err := r.Service(ctx, caller, q.Query)
	percent := func(rate float64) any { return rounded(100*rate, 1) }
	row := func(first any, r Rates) []any {
		return []any{first, r.Delivered, r.Returned, r.OnTime, r.Late, ifKnown(r.OnTimeRate, percent), r.Attempted, r.FirstAttempt, ifKnown(r.FirstAttemptRate, percent)}
	}
	rows := rowsOf(all.Days, func(d DayRates) []any { return row(d.Day, d.Rates) })
	if q.By == "merchant" {
		rows = rowsOf(all.Merchants, func(m MerchantRates) []any { return row(m.cell(), m.Rates) })
	}
	t := newTable("service", all.Period, q.By+" delivered returned on_time late on_time_rate attempted first_attempt first_attempt_rate", rows)
	t.Name += "-by-" + q.By
	return t, err
}

// CashTable has the ledger's entries, and reads them as it is written. Only staff are told the names of people.
func (r *Reports) CashTable(ctx context.Context, caller auth.Caller, q Query) (table.Table, error) {
	s, err := r.scope(ctx, caller, q)
	amount, names, headings := r.amounts(), r.names(ctx), "day time kind amount merchant order note recorded entry reverses"
	if caller.Staff() {
		headings += " driver actor"
	}
	return newTable("cash", s.Period, headings, func(add func(...any) error) error {
		return r.Ledger.Between(ctx, s.calendar.From, s.calendar.To, func(e *ledger.Entry) error {
			day, within := s.calendar.Day(e.Driver, e.OccurredAt)
			ofMerchant := e.Kind == ledger.Collected || e.Kind == ledger.PaidOut
			if !within || s.merchant != nil && (!ofMerchant || !s.covers(e.Merchant)) {
				return nil
			}
			var merchant any
			if ofMerchant {
				merchant = Sender{e.Merchant, names.of(string(e.Merchant))}.cell()
			}
			row := []any{day, e.OccurredAt, words[string(e.Kind)], amount(e.Amount), merchant, string(e.Order), e.Note, e.At, string(e.ID), string(e.Reverses)}
			if caller.Staff() {
				row = append(row, names.driver(e.Driver), names.of(e.Actor))
			}
			return cmp.Or(names.err, add(row...))
		})
	}), err
}
