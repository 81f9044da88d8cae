package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// The sides of a frame, clockwise.
const (
	north = iota
	east
	south
	west
)

// closeAlong carries the ends of chains straight out to a frame around them. That
// divides the frame into two sets of rings, which lie on either side of every chain.
// The first ring of each set runs the way that the first chain does.
// The frame moves out by grow, but only on sides that no chain runs into, so that no shore is invented.
func closeAlong(frame orb.Bound, grow float64, chains []orb.LineString) (one, other []orb.Ring) {
	count := 2 * len(chains)
	exits, order, place := make([]exit, count), make([]int, count), make([]int, count)
	margins := [4]float64{grow, grow, grow, grow}
	for end := range count {
		exits[end], order[end] = exitOf(frame, from(chains, end)), end
		margins[exits[end].side] = 0
	}
	frame.Min = orb.Point{frame.Min[0] - margins[west], frame.Min[1] - margins[north]}
	frame.Max = orb.Point{frame.Max[0] + margins[east], frame.Max[1] + margins[south]}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(exits[a].round, exits[b].round) })
	for i, end := range order {
		place[end] = i
	}
	corners := [4]orb.Point{frame.Min, {frame.Max[0], frame.Min[1]}, frame.Max, {frame.Min[0], frame.Max[1]}}
	// edge is the frame from the i-th exit, clockwise, to the next.
	edge := func(i int) orb.LineString {
		a, b := exits[order[i]], exits[order[(i+1)%count]]
		if i == count-1 {
			b.side += 4
		}
		line := orb.LineString{a.at}
		for side := a.side + 1; side <= b.side; side++ {
			line = append(line, corners[side%4])
		}
		return append(line, b.at)
	}
	// Each set has every other stretch of the frame.
	trace := func(parity int) (rings []orb.Ring) {
		used := make([]bool, len(chains))
		for first := range chains {
			var ring orb.Ring
			for end := 2 * first; !used[end/2]; {
				ring, used[end/2] = append(ring, from(chains, end)...), true
				if i := place[end^1]; i%2 == parity {
					ring, end = append(ring, edge(i)...), order[(i+1)%count]
				} else {
					i = (i + count - 1) % count
					ring, end = append(ring, reversed(edge(i))...), order[i]
				}
			}
			if ring != nil {
				rings = append(rings, append(ring, ring[0]))
			}
		}
		return rings
	}
	return trace(0), trace(1)
}

// exit is where a chain meets its frame.
type exit struct {
	at    orb.Point
	side  int
	round float64 // grows clockwise from the north-west corner
}

// nearCorner is how much farther than the nearest side another may be, for a chain that heads for it.
const nearCorner = 150 * metre

// exitOf takes a chain's first point to the frame.
func exitOf(frame orb.Bound, chain orb.LineString) (best exit) {
	p, behind := chain[0], chain[len(chain)-1]
	if i := slices.IndexFunc(chain, func(q orb.Point) bool { return planar.Distance(p, q) > nearCorner }); i > 0 {
		behind = chain[i]
	}
	dx, dy := p[0]-behind[0], p[1]-behind[1]
	headings := [...]float64{north: -dy, east: dx, south: dy, west: -dx}
	along := [...]float64{north: p[0], east: p[1], south: -p[0], west: -p[1]}
	straightest := math.Inf(-1)
	for side, at := range [...]orb.Point{north: {p[0], frame.Min[1]}, east: {frame.Max[0], p[1]}, south: {p[0], frame.Max[1]}, west: {frame.Min[0], p[1]}} {
		if planar.Distance(p, at) <= toEdge(frame, p)+nearCorner && headings[side] > straightest {
			best, straightest = exit{at, side, float64(side)*(4<<worldBits) + along[side]}, headings[side]
		}
	}
	return best
}

func toEdge(frame orb.Bound, p orb.Point) float64 {
	return min(p[0]-frame.Min[0], frame.Max[0]-p[0], p[1]-frame.Min[1], frame.Max[1]-p[1])
}
