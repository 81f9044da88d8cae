package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Work is what was done in a period.
type Work struct {
	Shifts     int           `json:"shifts"`
	Worked     clock.Seconds `json:"worked_s"`
	Forgotten  int           `json:"forgotten_shifts" doc:"They closed themselves, so their hours need checking"`
	Delivered  int           `json:"delivered" doc:"Orders"`
	Parcels    int           `json:"parcels" doc:"In those"`
	Returned   int           `json:"returned"`
	Distance   *int          `json:"distance_m,omitempty" doc:"In the shifts that are measured; absent if none is"`
	Unmeasured int           `json:"unmeasured_shifts" doc:"Still open, just ended or corrected, or without fixes"`
}

// DriverWork is one driver's.
type DriverWork struct {
	Driver ids.Driver `json:"driver_id"`
	Name   string     `json:"name"`
	Work
}

// Drivers is the work of a period.
type Drivers struct {
	Period
	Total   Work         `json:"total"`
	Drivers []DriverWork `json:"drivers" nullable:"false" doc:"Those who had a shift or ended an order, by name"`
}

// Drivers counts each shift, whole, on the day that it began.
func (r *Reports) Drivers(ctx context.Context, caller auth.Caller, days Days) (Drivers, error) {
	s, err := r.scope(ctx, caller, Query{Days: days})
	if err != nil {
		return Drivers{}, err
	}
	measured, err := r.distances(ctx, s.calendar)
	if err != nil {
		return Drivers{}, err
	}
	all, work, now := Drivers{Period: s.Period, Drivers: []DriverWork{}}, map[ids.Driver]*Work{}, r.Clock()
	for _, shift := range s.calendar.Shifts {
		all.Total.addShift(&shift, now, measured)
		entry(work, shift.Driver).addShift(&shift, now, measured)
	}
	err = r.finished(ctx, s, dispatch.Ending{}, func(_ clock.Date, o *dispatch.Outcome) error {
		if o.Driver != "" {
			all.Total.addOrder(o)
			entry(work, o.Driver).addOrder(o)
		}
		return nil
	})
	records, errNames := fleet.ReadAll(r.DB.Reader(ctx), slices.Collect(maps.Keys(work)))
	for _, d := range records {
		all.Drivers = append(all.Drivers, DriverWork{d.ID, d.Name, *work[d.ID]})
	}
	sortByName(all.Drivers, func(d DriverWork) (string, string) { return d.Name, string(d.Driver) })
	return all, cmp.Or(err, errNames)
}

func (w *Work) addShift(s *fleet.Shift, now clock.Time, measured map[fleet.ShiftID]int) {
	w.Shifts, w.Worked = w.Shifts+1, w.Worked+clock.Seconds(s.Worked(now).Seconds())
	if s.Forgotten {
		w.Forgotten++
	}
	if metres, known := measured[s.ID]; known {
		w.Distance = new(*cmp.Or(w.Distance, new(0)) + metres)
	} else {
		w.Unmeasured++
	}
}

func (w *Work) addOrder(o *dispatch.Outcome) {
	if o.State == dispatch.Returned {
		w.Returned++
	} else {
		w.Delivered, w.Parcels = w.Delivered+1, w.Parcels+o.Parcels
	}
}
