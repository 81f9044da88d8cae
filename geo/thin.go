package geo

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"
)

// thinStretch is how many fixes are thinned together. Douglas-Peucker takes
// quadratic time on a zigzag, so it is never given a whole line.
const thinStretch = 256

// Thinned returns enough of the fixes, the first and last among them, to draw the line to within tolerance metres.
func (l Line) Thinned(tolerance float64) Line {
	if len(l) < 3 {
		return l
	}
	thinned, simplifier := Line{l[0]}, simplify.DouglasPeucker(tolerance)
	for first := 0; first < len(l)-1; first += thinStretch {
		stretch := l[first:min(first+thinStretch+1, len(l))]
		flat := stretch.flattened()
		kept := simplifier.LineString(flat.Clone())
		// The library returns points, not their places in the line.
		i := 0
		for _, point := range kept[1 : len(kept)-1] {
			i += 1 + slices.Index(flat[i+1:], point)
			thinned = append(thinned, stretch[i])
		}
		thinned = append(thinned, stretch[len(stretch)-1])
	}
	return thinned
}

// flattened gives each fix in metres east and north of the first.
func (l Line) flattened() orb.LineString {
	origin := l[0].Point()
	eastScale := metresPerDegree * math.Cos(origin.Lat*radians)
	flat := make(orb.LineString, len(l))
	for i := range l {
		p := l[i].Point()
		flat[i] = orb.Point{math.Remainder(p.Lon-origin.Lon, 360) * eastScale, (p.Lat - origin.Lat) * metresPerDegree}
	}
	return flat
}
