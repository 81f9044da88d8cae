package reports

import (
	"context"
	"time"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Rates say how well some orders were served. A rate that has no orders to go by is absent.
type Rates struct {
	Delivered        int      `json:"delivered"`
	Returned         int      `json:"returned"`
	OnTime           int      `json:"on_time" doc:"Delivered by the drop-off's before"`
	Late             int      `json:"late" doc:"Delivered after it. An order with no deadline is neither"`
	OnTimeRate       *float64 `json:"on_time_rate,omitempty" doc:"on_time / (on_time + late)"`
	Attempted        int      `json:"attempted" doc:"Delivered, or returned after a failed attempt"`
	FirstAttempt     int      `json:"first_attempt" doc:"Delivered with no failed attempt"`
	FirstAttemptRate *float64 `json:"first_attempt_rate,omitempty" doc:"first_attempt / attempted"`
}

func (r *Rates) add(o *dispatch.Outcome) {
	if o.State == dispatch.Returned {
		r.Returned, r.Attempted = r.Returned+1, r.Attempted+min(1, o.Attempts)
		return
	}
	r.Delivered, r.Attempted = r.Delivered+1, r.Attempted+1
	if o.Attempts == 0 {
		r.FirstAttempt++
	}
	switch {
	case o.Deadline == 0:
	case o.EndedAt <= o.Deadline:
		r.OnTime++
	default:
		r.Late++
	}
}

func (r *Rates) divided() Rates {
	share := func(part, whole int) *float64 {
		if whole == 0 {
			return nil
		}
		return new(float64(part) / float64(whole))
	}
	r.OnTimeRate, r.FirstAttemptRate = share(r.OnTime, r.OnTime+r.Late), share(r.FirstAttempt, r.Attempted)
	return *r
}

// DayRates are a working day's.
type DayRates struct {
	Day clock.Date `json:"day" format:"date"`
	Rates
}

// MerchantRates are a merchant's.
type MerchantRates struct {
	Sender
	Rates
}

// Service is a period's on-time and first-attempt rates.
type Service struct {
	Period
	Total     Rates           `json:"total"`
	Days      []DayRates      `json:"days" nullable:"false" doc:"Every one of the period"`
	Merchants []MerchantRates `json:"merchants" nullable:"false" doc:"By name"`
}

// Service counts each order on the day that it ended. A merchant gets only its own.
func (r *Reports) Service(ctx context.Context, caller auth.Caller, q Query) (Service, error) {
	s, err := r.scope(ctx, caller, q)
	if err != nil {
		return Service{}, err
	}
	var total Rates
	days, merchants := map[clock.Date]*Rates{}, map[ids.Merchant]*Rates{}
	err = r.finished(ctx, s, dispatch.Ending{Deadlines: true}, func(day clock.Date, o *dispatch.Outcome) error {
		total.add(o)
		entry(days, day).add(o)
		entry(merchants, o.Merchant).add(o)
		return nil
	})
	if err != nil {
		return Service{}, err
	}
	service, names := Service{Period: s.Period, Total: total.divided(), Merchants: []MerchantRates{}}, r.names(ctx)
	for at, last := s.From.At(0, time.UTC).UTC(), s.To.At(0, time.UTC).UTC(); !at.After(last); at = at.AddDate(0, 0, 1) {
		service.Days = append(service.Days, DayRates{dateOf(at), entry(days, dateOf(at)).divided()})
	}
	for id, rates := range merchants {
		service.Merchants = append(service.Merchants, MerchantRates{Sender{id, names.of(string(id))}, rates.divided()})
	}
	sortByName(service.Merchants, func(m MerchantRates) (string, string) { return m.Name, string(m.Merchant) })
	return service, names.err
}
