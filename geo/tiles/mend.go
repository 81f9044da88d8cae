package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// The ends of chain i are numbered 2i and 2i+1, so end^1 is a chain's other end.
func endOf(chains []orb.LineString, end int) orb.Point {
	chain := chains[end/2]
	return chain[end%2*(len(chain)-1)]
}

// from returns a chain as it runs from one of its ends.
func from(chains []orb.LineString, end int) orb.LineString {
	if end%2 == 1 {
		return reversed(chains[end/2])
	}
	return chains[end/2]
}

// mostBreaks bounds the search for gaps, which compares every end with every other.
const mostBreaks = 1000

// mend bridges the gaps between chains that it may, the shortest first.
func mend(chains []orb.LineString, directed bool, may func(gap float64, a, b orb.Point) bool) (closed []orb.Ring, open []orb.LineString) {
	if len(chains) > mostBreaks {
		return nil, chains
	}
	type gap struct {
		a, b   int
		length float64
	}
	var gaps []gap
	for a := range 2 * len(chains) {
		for b := range a {
			p, q := endOf(chains, a), endOf(chains, b)
			length := planar.Distance(p, q)
			// A chain that hardly bends is a fragment of something larger, not a thin ring.
			if (!directed || a%2 != b%2) && may(length, p, q) && (a^1 != b || length < 0.8*planar.Length(chains[a/2])) {
				gaps = append(gaps, gap{a, b, length})
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(a.length, b.length) })
	const none = -1
	across := slices.Repeat([]int{none}, 2*len(chains))
	for _, g := range gaps {
		if across[g.a] == none && across[g.b] == none {
			across[g.a], across[g.b] = g.b, g.a
		}
	}
	used := make([]bool, len(chains))
	follow := func(end int) (line orb.LineString) {
		for ; end != none && !used[end/2]; end = across[end^1] {
			line, used[end/2] = append(line, from(chains, end)...), true
		}
		return line
	}
	for end, other := range across {
		if other == none && !used[end/2] && (!directed || end%2 == 0) {
			open = append(open, follow(end))
		}
	}
	for i := range chains {
		if line := follow(2 * i); line != nil {
			closed = append(closed, append(orb.Ring(line), line[0]))
		}
	}
	return closed, open
}

// closeAlong carries the ends of chains straight out to a frame around them. That
// divides the frame into two sets of rings, which lie on either side of every chain.
// The first ring of each set runs the way that the first chain does.
func closeAlong(frame orb.Bound, chains []orb.LineString) (one, other []orb.Ring) {
	frame = frame.Pad(1) // so that no chain touches it
	count := 2 * len(chains)
	exits, order, place := make([]exit, count), make([]int, count), make([]int, count)
	for end := range count {
		exits[end], order[end] = exitFrom(frame, endOf(chains, end)), end
	}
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

// The sides of a frame, clockwise.
const (
	north = iota
	east
	south
	west
)

// exit is the nearest point of a frame.
type exit struct {
	at       orb.Point
	side     int
	round    float64 // grows clockwise from the north-west corner
	distance float64
}

func exitFrom(frame orb.Bound, p orb.Point) exit {
	nearest := exit{distance: math.Inf(1)}
	for side, at := range [...]orb.Point{north: {p[0], frame.Min[1]}, east: {frame.Max[0], p[1]}, south: {p[0], frame.Max[1]}, west: {frame.Min[0], p[1]}} {
		if distance := planar.Distance(p, at); distance < nearest.distance {
			along := [...]float64{north: p[0], east: p[1], south: -p[0], west: -p[1]}[side]
			nearest = exit{at, side, float64(side)*(4<<worldBits) + along, distance}
		}
	}
	return nearest
}
