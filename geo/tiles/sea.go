package tiles

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"reparto/geo/extract"
)

const (
	// longestCoastGap is bridged, if that is shorter than taking both ends out to the edge.
	longestCoastGap = 2000 * metre
	// openSea is how far the sea is drawn beyond the last of the land.
	openSea = 10_000 * metre
)

// addSea fills what lies to the right of the coastline, which is all that OpenStreetMap says of the sea.
func (b *builder) addSea() {
	var pieces [][]extract.Ref
	for _, way := range b.x.Ways {
		if way.Tags.Get("natural") == "coastline" {
			pieces = slices.AppendSeq(pieces, way.Pieces())
		}
	}
	rings, coasts := b.rings(pieces, true)
	frame := b.town.frame(coasts)
	mended, coasts := mend(coasts, true, func(gap float64, p, q orb.Point) bool {
		return gap <= min(longestCoastGap, max(longestGap, toEdge(frame, p)+toEdge(frame, q)))
	})
	var lagoons, islands []orb.Ring
	for _, ring := range append(rings, mended...) {
		if frame = frame.Union(ring.Bound()); areaOf(ring) > 0 {
			lagoons = append(lagoons, ring)
		} else {
			islands = append(islands, ring)
		}
	}
	slices.SortStableFunc(coasts, func(a, b orb.LineString) int { return cmp.Compare(planar.Length(b), planar.Length(a)) })
	// A stray scrap of coast can swap land and sea, so a sea that floods the town is tried again with less.
	for count := len(coasts); ; count /= 2 {
		seas := lagoons
		if count > 0 {
			seas = append(seaBeside(frame, coasts[:count]), lagoons...)
		} else if len(coasts)+len(lagoons) == 0 && len(islands) > 0 {
			seas = []orb.Ring{frame.Pad(openSea).ToRing()}
		}
		if sea := nest(seas, islands); b.town.under(sea) <= floodShare {
			b.addArea(kind{water, "sea", 0, never}, nil, sea...)
			return
		}
		if count == 0 {
			return
		}
	}
}

func seaBeside(frame orb.Bound, coasts []orb.LineString) []orb.Ring {
	one, other := closeAlong(frame, openSea, coasts)
	if areaOf(one[0]) > 0 { // clockwise, so with its inside on the right
		return one
	}
	return other
}
