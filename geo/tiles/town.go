package tiles

import (
	"cmp"
	"slices"
	"sort"

	"github.com/paulmach/orb"

	"reparto/geo"
	"reparto/geo/extract"
)

// town is a sample of places that are known to be dry. It tells where an extract
// was cut, which the file does not say, and which side of a shore is the water.
type town struct {
	dry  []orb.Point // from north to south
	core orb.Bound   // holds all but the outermost, which may be on ways that were kept whole beyond the cut
}

const (
	drySamples = 4096
	// floodShare of the town may be under a guessed shape: piers, houseboats, a forester's house.
	floodShare = 0.02
)

func surveyTown(x *extract.Extract) town {
	var spots []geo.Spot
	for _, way := range x.Ways {
		street := streetKind(way.Tags)
		paved := street.drawn() && street.class != "path" && street.class != "track" && structureOf(way.Tags) == ground
		if middle := way.Nodes[len(way.Nodes)/2]; middle != extract.Missing && (paved || has(way.Tags, "building")) {
			spots = append(spots, x.Spots[middle])
		}
	}
	var t town
	var xs []float64
	for i := 0; i < len(spots); i += len(spots)/drySamples + 1 {
		p := project(spots[i])
		t.dry, xs = append(t.dry, p), append(xs, p[0])
	}
	if len(xs) == 0 {
		all := geo.AreaOf(x.Spots...)
		return town{core: orb.MultiPoint{project(all.Min), project(all.Max)}.Bound()}
	}
	slices.Sort(xs)
	slices.SortFunc(t.dry, northToSouth)
	low := len(xs) / 500
	high := len(xs) - 1 - low
	t.core = orb.Bound{Min: orb.Point{xs[low], t.dry[low][1]}, Max: orb.Point{xs[high], t.dry[high][1]}}
	return t
}

// under is the share of the town that the polygons cover.
func (t *town) under(polygons []orb.Polygon) float64 {
	covered := 0
	for _, in := range inside(t.dry, slices.Concat(polygons...)...) {
		if in {
			covered++
		}
	}
	return float64(covered) / float64(max(1, len(t.dry)))
}

func northToSouth(a, b orb.Point) int { return cmp.Compare(a[1], b[1]) }

// inside tells which of the points, sorted from north to south, are in an odd number of the rings.
func inside(points []orb.Point, rings ...orb.Ring) []bool {
	in := make([]bool, len(points))
	for _, ring := range rings {
		for i := 1; i < len(ring); i++ {
			a, b := ring[i-1], ring[i]
			if a[1] > b[1] {
				a, b = b, a
			}
			for k := sort.Search(len(points), func(k int) bool { return points[k][1] >= a[1] }); k < len(points) && points[k][1] < b[1]; k++ {
				if p := points[k]; p[0] < a[0]+(b[0]-a[0])*(p[1]-a[1])/(b[1]-a[1]) {
					in[k] = !in[k]
				}
			}
		}
	}
	return in
}
