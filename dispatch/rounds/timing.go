package rounds

import (
	"context"
	"math"
	"slices"

	"reparto/dispatch"
	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/rounds/solve"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// pace is what ETAs went by when a plan was asked for. It is kept, so that the plan's times move only when its stops do.
type pace struct {
	Factors         map[geo.Vehicle]map[roads.Source]float64
	Pickup, Dropoff clock.Seconds
}

func (p *Planner) paceAt(at clock.Time) pace {
	s := p.settings.Get()
	kept := pace{map[geo.Vehicle]map[roads.Source]float64{}, s.PickupTime, s.DropoffTime}
	for _, v := range geo.Vehicles() {
		kept.Factors[v] = map[roads.Source]float64{roads.ByRoad: p.etas.Pace(v, roads.ByRoad, at), roads.StraightLine: p.etas.Pace(v, roads.StraightLine, at)}
	}
	return kept
}

// door is somewhere with what is done there. A round's start and end have no kind, and an open end is nowhere.
type door struct {
	at      geo.Point
	kind    fleet.StopKind
	nowhere bool
}

func (r *Round) endDoor() door {
	if r.End == nil {
		return door{nowhere: true}
	}
	return door{at: *r.End}
}

func (d *draft) door(s fleet.Stop) door {
	return door{at: pointOf(d.Details[s.Order].place(s.Kind)), kind: s.Kind}
}

// leg is the milliseconds from beginning at one door to reaching the next. Orders at one door share its time.
func (p pace) leg(factors map[roads.Source]float64, from, to door, trip roads.Trip) solve.Time {
	var seconds float64
	if !to.nowhere && trip.Seconds > 0 {
		seconds = trip.Seconds * factors[trip.Source]
	}
	switch {
	case from.kind == to.kind && trip.Metres < 10*eta.SameDoor && geo.Distance(from.at, to.at) <= eta.SameDoor:
	case from.kind == fleet.Pickup:
		seconds += float64(p.Pickup)
	case from.kind == fleet.Dropoff:
		seconds += float64(p.Dropoff)
	}
	return solve.Time(math.Round(seconds * 1000))
}

// chart numbers the doors of a problem.
type chart struct {
	doors   []door
	numbers map[door]int
}

func (c *chart) number(d door) int {
	n, known := c.numbers[d]
	if !known {
		n, c.doors = len(c.doors), append(c.doors, d)
		c.numbers[d] = n
	}
	return n
}

func (d *draft) chart(rounds []*Round, orders []ids.Order) *chart {
	c := &chart{numbers: map[door]int{}}
	for _, r := range rounds {
		c.number(door{at: r.Start})
		c.number(r.endDoor())
	}
	for _, id := range orders {
		if c.number(d.door(fleet.Stop{Order: id, Kind: fleet.Dropoff})); d.Details[id].Pickup != nil {
			c.number(d.door(fleet.Stop{Order: id, Kind: fleet.Pickup}))
		}
	}
	return c
}

// matrixRows are searched at a time, which bounds the memory and lets progress be told.
const matrixRows = 100

func (c *chart) travel(ctx context.Context, streets *roads.Network, p pace, v geo.Vehicle, progress func(float64)) (*solve.Travel, error) {
	points := make([]geo.Point, len(c.doors))
	for i, d := range c.doors {
		if points[i] = d.at; d.nowhere {
			points[i] = c.doors[0].at
		}
	}
	travel, from, factors := solve.NewTravel(len(points)), 0, p.Factors[v]
	for origins := range slices.Chunk(points, matrixRows) {
		rows, err := streets.Matrix(ctx, v, origins, points)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			for to, trip := range row {
				if points[from] == points[to] {
					trip = roads.Trip{}
				}
				travel.Set(from, to, p.leg(factors, c.doors[from], c.doors[to], trip))
			}
			from++
		}
		progress(float64(from) / float64(len(points)))
	}
	return travel, nil
}

func (r *Round) driver() solve.Driver {
	d := solve.Driver{From: solve.Time(r.StartsAt), Until: solve.Time(r.EndsAt), Capacity: loadOf(r.limit())}
	if r.Break != nil {
		d.Break = solve.Break{Start: solve.Time(r.Break.StartsAt), Length: solve.Time(r.Break.EndsAt - r.Break.StartsAt)}
	}
	return d
}

func loadOf(l fleet.Load) solve.Load {
	return solve.Load{Parcels: int64(l.Parcels), Grams: int64(l.Weight)}
}

// stop drops a deadline from an earlier day: that order is overdue, and is to go out late rather than never.
func (d *draft) stop(p place.Place) solve.Stop {
	s := solve.Stop{Early: solve.Time(p.After), Late: solve.Time(p.Before), Service: p.ExtraTime.Duration().Milliseconds()}
	if p.Before < d.Today {
		s.Late = solve.Never
	}
	return s
}

// retime works out a round's times and totals from its stops.
func (d *draft) retime(streets *roads.Network, r *Round) {
	r.FinishesAt, r.Distance = r.StartsAt, 0
	if len(r.Stops) > 0 {
		here, stops, legs := door{at: r.Start}, make([]solve.Stop, len(r.Stops)), make([]solve.Time, 0, len(r.Stops)+1)
		drive := func(to door) (metres int) {
			var trip roads.Trip
			if !to.nowhere && to.at != here.at {
				trip = streets.Route(r.Vehicle, here.at, to.at)
			}
			legs, here, metres = append(legs, d.Pace.leg(d.Pace.Factors[r.Vehicle], here, to, trip)), to, int(math.Round(trip.Metres))
			r.Distance += metres
			return metres
		}
		for i, s := range r.Stops {
			stops[i], r.Stops[i].Distance = d.stop(d.Details[s.Order].place(s.Kind)), drive(d.door(s.Stop))
		}
		drive(r.endDoor())
		driver := r.driver()
		times := driver.Timetable(stops, legs)
		for i := range r.Stops {
			s := &r.Stops[i]
			s.At, s.Late = clock.Of(clock.Time(times[i]).UTC()), 0
			if due := d.Details[s.Order].place(s.Kind).Before; due != 0 && s.At > due {
				s.Late = clock.Seconds(s.At.Sub(due).Seconds())
			}
		}
		r.FinishesAt = clock.Of(clock.Time(times[len(stops)]).UTC())
	}
	peak := dispatch.PeakLoad(r.sequence(), func(id ids.Order) fleet.Load { return d.Details[id].load() })
	r.Duration, r.Parcels, r.Weight = clock.Seconds((r.FinishesAt-r.StartsAt)/1000), peak.Parcels, peak.Weight
	r.Overtime, r.Overloaded = (r.FinishesAt-r.EndsAt)/1000 > 0, !peak.Within(r.limit())
}
