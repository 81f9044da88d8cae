package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"reparto/geo/extract"
)

const (
	// longestGap in a ring is closed with a straight line.
	longestGap = 100 * metre
	// A ring that breaks off within cutMargin of the town's edge is taken to have been cut there.
	cutMargin = 500 * metre
)

// assemble makes polygons of the pieces of an area's outline. Where the outline is
// broken it guesses, and draws nothing of a guess that would cover the town.
func (b *builder) assemble(k kind, outerPieces, innerPieces [][]extract.Ref) []orb.Polygon {
	outers, openOuters := b.rings(outerPieces, false)
	holes, openHoles := b.rings(innerPieces, false)
	if len(openOuters)+len(openHoles) == 0 || k.layer == buildings { // a part of a building would mislead
		return nest(outers, holes)
	}
	short := func(gap float64, _, _ orb.Point) bool { return gap <= longestGap }
	mended, openOuters := mend(openOuters, false, short)
	mendedHoles, openHoles := mend(openHoles, false, short)
	holes = append(holes, mendedHoles...)

	// With the rest of the ring beyond the cut, the area may be on either side of what is left.
	if len(openOuters) > 0 && !slices.ContainsFunc(openOuters, b.town.holdsAnEnd) {
		chains := slices.Concat(openOuters, slices.DeleteFunc(openHoles, b.town.holdsAnEnd))
		one, other := closeAlong(b.town.frame(chains), 0, chains)
		if cmp.Or(cmp.Compare(b.town.under(nest(one, holes)), b.town.under(nest(other, holes))), cmp.Compare(size(one...), size(other...))) > 0 {
			one = other
		}
		mended = append(mended, one...)
	}
	if guess := nest(append(mended, outers...), holes); b.town.under(guess) <= floodShare {
		return guess
	}
	if whole := nest(outers, holes); b.town.under(whole) <= floodShare { // it may have lost an island
		return whole
	}
	return nil
}

// rings joins pieces, and sorts the chains into those that close and those that do not.
func (b *builder) rings(pieces [][]extract.Ref, directed bool) (closed []orb.Ring, open []orb.LineString) {
	for _, chain := range join(pieces, directed) {
		if chain[0] != chain[len(chain)-1] {
			open = append(open, b.line(chain))
		} else if len(chain) > 3 {
			closed = append(closed, orb.Ring(b.line(chain)))
		}
	}
	return closed, open
}

func (t *town) holdsAnEnd(chain orb.LineString) bool {
	// A small town has a margin in proportion, or all of it would be edge.
	margin := min(cutMargin, (t.core.Max[0]-t.core.Min[0])/4, (t.core.Max[1]-t.core.Min[1])/4)
	middle := t.core.Pad(-margin)
	return middle.Contains(chain[0]) || middle.Contains(chain[len(chain)-1])
}

func (t *town) frame(chains []orb.LineString) orb.Bound {
	frame := t.core
	for _, chain := range chains {
		frame = frame.Union(chain.Bound())
	}
	return frame.Pad(1) // so that no chain touches it
}

// nest gives each hole to the smallest outer ring around it, and drops those that are in none.
func nest(outers, holes []orb.Ring) []orb.Polygon {
	outers, holes = slices.Clone(outers), slices.Clone(holes)
	// A hole's corner may touch the outer ring, but the middle of its side may not.
	probe := func(hole orb.Ring) orb.Point { return orb.MultiPoint(hole[:2]).Bound().Center() }
	slices.SortStableFunc(holes, func(a, b orb.Ring) int { return northToSouth(probe(a), probe(b)) })
	slices.SortStableFunc(outers, func(a, b orb.Ring) int { return cmp.Compare(size(a), size(b)) })
	probes, taken := make([]orb.Point, len(holes)), make([]bool, len(holes))
	for i, hole := range holes {
		probes[i] = probe(hole)
	}
	polygons := make([]orb.Polygon, len(outers))
	for i, outer := range outers {
		polygons[i] = orb.Polygon{outer}
		for k, in := range inside(probes, outer) {
			if in && !taken[k] {
				polygons[i], taken[k] = append(polygons[i], holes[k]), true
			}
		}
	}
	return polygons
}

func size(rings ...orb.Ring) (area float64) {
	for _, ring := range rings {
		area += math.Abs(areaOf(ring))
	}
	return area
}
