// Package geo owns points on the earth and the index of where every driver is
// now. It does no I/O, and knows a driver only by a slot number.
package geo

import "math"

// earthRadius is the mean radius, in metres.
const earthRadius = 6371008.8

const (
	radians         = math.Pi / 180
	metresPerDegree = earthRadius * radians
)

// Point is a latitude and longitude in degrees.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Valid reports whether p is on the earth. NaN is not.
func (p Point) Valid() bool { return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180 }

// Distance is the great-circle distance in metres.
func Distance(a, b Point) float64 { return a.vector().gap(b.vector()).metres() }

// Toward returns the point a share of the way from p to q. It is meant for the length of a street.
func (p Point) Toward(q Point, share float64) Point {
	return Point{p.Lat + (q.Lat-p.Lat)*share, p.Lon + (q.Lon-p.Lon)*share}
}

// Moved returns the point some metres north and east of p. It is meant for the width of a city.
func (p Point) Moved(north, east float64) Point {
	return Point{p.Lat + north/metresPerDegree, p.Lon + east/metresPerDegree/math.Cos(p.Lat*radians)}
}

// vector is a point on the unit sphere.
type vector struct{ x, y, z float64 }

func (p Point) vector() vector {
	sinLat, cosLat := math.Sincos(p.Lat * radians)
	sinLon, cosLon := math.Sincos(p.Lon * radians)
	return vector{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// gap is the square of the chord between two vectors. It orders pairs exactly
// as the great circle does, and needs no trigonometry.
type gap float64

func (v vector) gap(w vector) gap {
	x, y, z := v.x-w.x, v.y-w.y, v.z-w.z
	return gap(x*x + y*y + z*z)
}

func (g gap) metres() float64 { return 2 * earthRadius * math.Asin(min(1, math.Sqrt(float64(g))/2)) }

// halfWayRound is the greatest distance between two points.
const halfWayRound = math.Pi * earthRadius

func gapOf(metres float64) gap {
	if metres >= halfWayRound {
		return gap(math.Inf(1))
	}
	chord := 2 * math.Sin(metres/earthRadius/2)
	return gap(chord * chord)
}
