package eta

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
)

// Period chooses trips by when they ended.
type Period struct {
	From clock.Param `query:"from" doc:"By default 28 days ago"`
	To   clock.Param `query:"to" doc:"By default now"`
}

// Accuracy is how the times expected of some trips compare with the times that they took.
type Accuracy struct {
	Vehicle geo.Vehicle `json:"vehicle,omitempty" enum:"foot,bicycle,moped,car,van"`
	Hour    *int        `json:"hour,omitempty" doc:"Of setting out, in the company's time zone"`
	Trips   int         `json:"trips"`
	Bias    float64     `json:"bias_s" doc:"The median of the time taken less the time expected; above 0, drivers come late"`
	Median  float64     `json:"median_error_s" doc:"Half of the trips were out by no more, either way"`
	P90     float64     `json:"p90_error_s" doc:"Nine in ten were out by no more"`
	InRange float64     `json:"in_range" doc:"The share that fell within the range; the aim is 0.8"`
	Pace    float64     `json:"pace" doc:"The median of the time on the road over the modelled time"`
}

// Report is the accuracy of the ETAs.
type Report struct {
	Overall   Accuracy   `json:"overall"`
	ByVehicle []Accuracy `json:"by_vehicle" nullable:"false"`
	ByHour    []Accuracy `json:"by_hour" nullable:"false" doc:"For each vehicle"`
}

// Report scores each trip by what was expected before it was learnt from.
func (e *Estimator) Report(ctx context.Context, p Period) (Report, error) {
	from, to := cmp.Or(p.From.Time, e.clock().Add(-28*24*time.Hour)), cmp.Or(p.To.Time, clock.Forever)
	trips, err := db.All(e.db.Reader(ctx), (*trip).fields, `SELECT `+tripColumns+` FROM trips WHERE ended_at BETWEEN $1 AND $2`, from, to)
	slices.SortFunc(trips, func(a, b trip) int { return cmp.Or(cmp.Compare(a.vehicle, b.vehicle), cmp.Compare(a.hour, b.hour)) })
	r := Report{Overall: accuracyOf(trips), ByVehicle: []Accuracy{}, ByHour: []Accuracy{}}
	for vehicleStart, hourStart, end := 0, 0, 1; end <= len(trips); end++ {
		last := &trips[end-1]
		vehicleEnds := end == len(trips) || trips[end].vehicle != last.vehicle
		if vehicleEnds || trips[end].hour != last.hour {
			a := accuracyOf(trips[hourStart:end])
			a.Vehicle, a.Hour = last.vehicle, &last.hour
			r.ByHour, hourStart = append(r.ByHour, a), end
		}
		if vehicleEnds {
			a := accuracyOf(trips[vehicleStart:end])
			a.Vehicle = last.vehicle
			r.ByVehicle, vehicleStart = append(r.ByVehicle, a), end
		}
	}
	return r, err
}

func accuracyOf(trips []trip) Accuracy {
	if len(trips) == 0 {
		return Accuracy{}
	}
	var late, out, paces []float64
	inRange := 0.0
	for _, t := range trips {
		late, out, paces = append(late, t.actual-t.expected), append(out, math.Abs(t.actual-t.expected)), append(paces, (t.actual-t.door)/t.modelled)
		if t.inRange {
			inRange++
		}
	}
	return Accuracy{
		Trips: len(trips), Bias: math.Round(quantile(late, 0.5)), Median: math.Round(quantile(out, 0.5)), P90: math.Round(quantile(out, 0.9)),
		InRange: math.Round(100*inRange/float64(len(trips))) / 100, Pace: math.Round(100*quantile(paces, 0.5)) / 100,
	}
}
