package roads

import (
	"slices"

	"reparto/geo"
)

// stretch is the part of a lane that a trip covers.
type stretch struct {
	lane     lane
	from, to float32 // shares
}

// retrace visits the stretches that lead to an arrival, the last first, and returns the time that they take.
func (s *search) retrace(a arrival, visit func(stretch)) ticks {
	if a.direct != nil {
		visit(stretch{a.at.lane, a.direct.share, a.at.share})
		return a.ticks
	}
	visit(stretch{a.at.lane, 0, a.at.share})
	for here, total := s.labels[a.at.lane], a.ticks; ; here = s.labels[here.from] {
		var before stretch
		var left ticks // when the lane before was
		if here.from&started != 0 {
			f := s.start.footholds[here.from&^started]
			before, left = stretch{f.lane, f.share, 1}, s.part(f.lane, 1-f.share)
		} else {
			before, left = stretch{here.from, 0, 1}, s.labels[here.from].ticks+s.links.lanes[here.from].ticks
		}
		if visit(before); here.ticks-left >= reluctance {
			total -= reluctance
		}
		if here.from&started != 0 {
			return total
		}
	}
}

func (s *search) trip(v geo.Vehicle, a arrival, goal *end) Trip {
	if a.ticks == unreached {
		return straight(v, s.start.point, goal.point)
	}
	var trip Trip
	walked := max(0, s.start.gap-freeGap) + max(0, goal.gap-freeGap)
	if onFoot(s.start, goal) {
		walked = geo.Distance(s.start.point, goal.point)
	} else {
		trip.Seconds = float64(s.retrace(a, func(part stretch) {
			trip.Metres += float64(s.g.edgeOf(part.lane).metres * (part.to - part.from))
		})) / ticksPerSecond
	}
	return Trip{trip.Seconds + walked/(walking*kmh), trip.Metres + walked, ByRoad}
}

// line returns the points along the way to an arrival of a forward search.
func (s *search) line(a arrival) []geo.Point {
	line := make([]geo.Point, 0, 256)
	s.retrace(a, func(part stretch) {
		edge, against := s.g.edgeOf(part.lane), s.g.plain(part.lane)%2 == 1
		if against {
			part.from, part.to = 1-part.to, 1-part.from
		}
		start, spots := len(line), s.g.spots[edge.first:edge.last+1]
		if part.from > 0 || part.to < 1 {
			spots = cut(spots, float64(edge.metres*part.from), float64(edge.metres*part.to))
		}
		for _, spot := range spots {
			line = append(line, spot.Point())
		}
		if !against {
			slices.Reverse(line[start:])
		}
	})
	slices.Reverse(line)
	return line
}

// cut returns the part of a line between two distances along it.
func cut(line []geo.Spot, from, to float64) (part []geo.Spot) {
	plane, along := geo.PlaneAt(line[0]), 0.0
	for i := 1; i < len(line) && along <= to; i++ {
		metres := plane.Between(line[i-1], line[i])
		if metres > 0 && (along+metres >= from || i == len(line)-1) {
			for _, at := range []float64{from, to} {
				part = append(part, line[i-1].Point().Toward(line[i].Point(), min(1, max(0, (at-along)/metres))).Spot())
			}
		}
		along += metres
	}
	return part
}
