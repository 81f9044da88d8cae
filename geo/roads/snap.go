package roads

import (
	"slices"

	"reparto/geo"
)

const (
	// A point farther than this from any street, in metres, is off the map.
	maxGap = 500
	// This much of the gap is a GPS error or a front garden. The rest is walked.
	freeGap = 25
	// Streets within this of the nearest are as near: at a junction they all are.
	tie = 0.5
	// A point within this of a street is on it, however shy the street.
	onStreet = 6
	// Only a damaged map has more streets than this at one point.
	maxTies = 16
)

// end is where a trip starts or finishes.
type end struct {
	point     geo.Point
	gap       float64 // metres to the street
	footholds []foothold
}

// foothold is a place on a lane.
type foothold struct {
	lane  lane
	share float32 // of the lane that lies behind it, in the direction of the search
}

func (e *end) off() bool { return len(e.footholds) == 0 }

// reversed returns e as a backward search sees it. It reuses e's memory.
func (e end) reversed() end {
	for i := range e.footholds {
		e.footholds[i].share = 1 - e.footholds[i].share
	}
	return e
}

// onFoot reports whether two points are nearer to each other than to their streets.
func onFoot(a, b *end) bool {
	gaps := a.gap + b.gap
	return gaps > 2*freeGap && geo.Distance(a.point, b.point) < gaps
}

// origin puts a point on the nearest street that the vehicle can use.
func (g *graph) origin(p geo.Point) end {
	e := end{point: p}
	if g == nil {
		return e
	}
	type candidate struct {
		edge      int
		gap, rank float64
		segment   uint32
		share     float64
	}
	plane, radius := geo.PlaneAt(p.Spot()), float64(maxGap)
	near := make([]candidate, 0, maxTies)
	g.tree.Around(len(g.edges), plane, &radius, func(i int) {
		c, edge := candidate{edge: i, gap: 2 * maxGap}, &g.edges[i]
		for s := edge.first; s < edge.last; s++ {
			if gap, share := plane.ToSegment(g.spots[s], g.spots[s+1]); gap < c.gap {
				c.gap, c.segment, c.share = gap, s, share
			}
		}
		if c.rank = c.gap; c.gap > onStreet {
			c.rank += float64(edge.shyness)
		}
		if c.rank <= radius && (g.open(lane(2*i)) || g.open(lane(2*i+1))) {
			radius = min(radius, c.rank+tie)
			if near = slices.DeleteFunc(near, func(other candidate) bool { return other.rank > radius }); len(near) < maxTies {
				near = append(near, c)
			}
		}
	})
	e.footholds = make([]foothold, 0, 2*len(near))
	for _, c := range near {
		edge := &g.edges[c.edge]
		behind := length(g.spots[edge.first:c.segment+1]) + c.share*length(g.spots[c.segment:c.segment+2])
		share := min(1, float32(behind)/edge.metres)
		for _, f := range []foothold{{lane(2 * c.edge), share}, {lane(2*c.edge + 1), 1 - share}} {
			if g.open(f.lane) {
				e.footholds, e.gap = append(e.footholds, f), c.gap
			}
		}
	}
	return e
}

// destination is origin for a point that may be reached on any copy of its lane.
func (g *graph) destination(p geo.Point) end {
	e := g.origin(p)
	for _, f := range e.footholds {
		for l, end := g.copiesOf(f.lane); l < end; l++ {
			e.footholds = append(e.footholds, foothold{l, f.share})
		}
	}
	return e
}

// length is that of a line, in metres.
func length(line []geo.Spot) (metres float64) {
	plane := geo.PlaneAt(line[0])
	for i := 1; i < len(line); i++ {
		metres += plane.Between(line[i-1], line[i])
	}
	return metres
}
