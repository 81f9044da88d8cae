package eta

import (
	"slices"

	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/clock"
)

const (
	// How many of the latest trips count, for a vehicle and for one hour of its day.
	tripsPerVehicle = 500
	tripsPerHour    = 100
	// What was believed before weighs as much as this many trips.
	priorWeight = 5
	// The range is meant to hold four arrivals in five.
	lowQuantile, highQuantile = 0.1, 0.9
	// A pace outside these comes from taps that were saved up or forgotten, not from traffic.
	fastest, slowest = 0.4, 4
)

// travel is what one pace is learnt for.
type travel struct {
	vehicle geo.Vehicle
	source  roads.Source
}

// pace turns a modelled time into an expected one, and that into a range.
type pace struct{ factor, low, high float64 }

// prior is the pace before any trip. The map's times are for a clear road, and a straight line's already allow for traffic.
func (t travel) prior() pace {
	switch {
	case t.source == roads.StraightLine:
		return pace{1, 0.7, 1.5}
	case t.vehicle == geo.Foot || t.vehicle == geo.Bicycle:
		return pace{1.1, 0.8, 1.3}
	default:
		return pace{1.3, 0.8, 1.4}
	}
}

// experience is what the latest trips of one kind have shown. Medians keep a lunch break from counting.
type experience struct {
	paces    recent
	byHour   [24]recent
	outcomes recent // the time taken over the time expected
	fitted   [24]pace
}

type recent []float64

func (r *recent) add(value float64, limit int) {
	*r = append(*r, value)
	*r = (*r)[max(0, len(*r)-limit):]
}

// pull moves a belief toward a quantile of the values, the further the more there are.
func (r recent) pull(belief, q float64) float64 {
	if len(r) == 0 {
		return belief
	}
	return belief + (quantile(r, q)-belief)*float64(len(r))/float64(len(r)+priorWeight)
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)]
}

func (x *experience) add(t *trip) {
	p := min(max((t.actual-t.door)/t.modelled, fastest), slowest)
	x.paces.add(p, tripsPerVehicle)
	x.byHour[t.hour].add(p, tripsPerHour)
	x.outcomes.add(t.actual/t.expected, tripsPerVehicle)
}

func (x *experience) fit(prior pace) {
	factor := x.paces.pull(prior.factor, 0.5)
	low := min(max(x.outcomes.pull(prior.low, lowQuantile), fastest), 1)
	high := min(max(x.outcomes.pull(prior.high, highQuantile), 1), slowest)
	for hour := range x.fitted {
		x.fitted[hour] = pace{x.byHour[hour].pull(factor, 0.5), low, high}
	}
}

func (e *Estimator) hour(t clock.Time) int { return t.UTC().In(e.settings.Get().Location()).Hour() }

func (e *Estimator) pace(t travel, at clock.Time) pace {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if x := e.experience[t]; x != nil {
		return x.fitted[e.hour(at)]
	}
	return t.prior()
}

// absorb takes trips in the order in which they ended.
func (e *Estimator) absorb(trips ...trip) {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed := map[travel]bool{}
	for i := range trips {
		t := &trips[i]
		if changed[t.travel] = true; e.experience[t.travel] == nil {
			e.experience[t.travel] = &experience{}
		}
		e.experience[t.travel].add(t)
	}
	for t := range changed {
		e.experience[t].fit(t.prior())
	}
}
