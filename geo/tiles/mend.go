package tiles

import (
	"cmp"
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
