package tiles

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/maptile"
	"github.com/paulmach/orb/planar"

	"reparto/geo"
)

// Everything is measured in world units: Web Mercator, with y growing southward,
// and as fine as a tile at MaxZoom, which is 15 cm at the equator. A ring that is
// clockwise on the map has a positive area, as the outer ring of a tile's polygon must.
const (
	extentBits = 13
	extent     = 1 << extentBits // units across a tile
	worldBits  = MaxZoom + extentBits
	pixel      = extent / 512 // units, as MapLibre shows a tile at its own zoom

	// metre is right at 48° north or south, and near enough elsewhere for the rules of thumb that use it.
	metre = 10
)

// point is a place in world units, as it is stored.
type point struct{ x, y int32 }

func project(s geo.Spot) orb.Point {
	const lastLatitude = 85.05
	at := s.Point()
	p := maptile.Fraction(orb.Point{at.Lon, min(max(at.Lat, -lastLatitude), lastLatitude)}, worldBits)
	return orb.Point{math.Round(p[0]), math.Round(p[1])}
}

func boxOf(b orb.Bound) geo.Area {
	return geo.Area{Min: geo.Spot{Lon: int32(b.Min[0]), Lat: int32(b.Min[1])}, Max: geo.Spot{Lon: int32(b.Max[0]), Lat: int32(b.Max[1])}}
}

func areaOf(ring orb.Ring) (area float64) {
	for i := 2; i < len(ring); i++ {
		o, a, b := ring[0], ring[i-1], ring[i]
		area += (a[0]-o[0])*(b[1]-o[1]) - (b[0]-o[0])*(a[1]-o[1])
	}
	return area / 2
}

// zoomToSee is the first zoom at which a length is a pixel or more, or else MaxZoom.
func zoomToSee(length float64) uint8 {
	zoom := uint8(MaxZoom)
	for ; zoom > 0 && length >= 2*pixel; length /= 2 {
		zoom--
	}
	return zoom
}

// rank is Douglas-Peucker for every zoom at once. It gives each point between the
// ends the zoom from which leaving it out would move the line by half a pixel.
func rank(line []orb.Point, zooms []uint8, floor uint8) {
	last := len(line) - 1
	if last < 2 {
		return
	}
	// A long line is halved instead, because a zigzag would take quadratic time.
	const longest = 512
	split, zoom := last/2, floor
	if last <= longest {
		farthest := 0.0
		for i := 1; i < last; i++ {
			if squared := planar.DistanceFromSegmentSquared(line[0], line[last], line[i]); squared > farthest {
				split, farthest = i, squared
			}
		}
		zoom = max(floor, zoomToSee(2*math.Sqrt(farthest)))
		if farthest < 1 { // MaxZoom is seen enlarged, so it loses only what rounding would
			zoom = never
		}
	}
	zooms[split] = zoom
	rank(line[:split+1], zooms[:split+1], zoom)
	rank(line[split:], zooms[split:], zoom)
}
