package geo

import "math"

// Area is a rectangle on the map, edges included. None crosses the antimeridian.
type Area struct{ Min, Max Spot }

// Nowhere holds nothing, and is where a union starts.
func Nowhere() Area {
	return Area{Spot{math.MaxInt32, math.MaxInt32}, Spot{math.MinInt32, math.MinInt32}}
}

// Everywhere is the whole earth.
func Everywhere() Area { return Area{Point{-90, -180}.Spot(), Point{90, 180}.Spot()} }

// AreaOf is the smallest area that holds the spots.
func AreaOf(spots ...Spot) Area {
	a := Nowhere()
	for _, s := range spots {
		a = a.Union(Area{s, s})
	}
	return a
}

// Union is the smallest area that holds a and b.
func (a Area) Union(b Area) Area {
	return Area{
		Spot{min(a.Min.Lat, b.Min.Lat), min(a.Min.Lon, b.Min.Lon)},
		Spot{max(a.Max.Lat, b.Max.Lat), max(a.Max.Lon, b.Max.Lon)},
	}
}

// Meets reports whether a and b share a spot.
func (a Area) Meets(b Area) bool {
	return a.Min.Lat <= b.Max.Lat && b.Min.Lat <= a.Max.Lat && a.Min.Lon <= b.Max.Lon && b.Min.Lon <= a.Max.Lon
}

// Holds reports whether s is in a.
func (a Area) Holds(s Spot) bool { return a.Meets(Area{s, s}) }

// Centre is the middle of a.
func (a Area) Centre() Spot {
	return Spot{int32((int64(a.Min.Lat) + int64(a.Max.Lat)) / 2), int32((int64(a.Min.Lon) + int64(a.Max.Lon)) / 2)}
}

// Plane measures in metres around one spot as if the earth were flat, which over a few kilometres it is.
type Plane struct {
	origin    Spot
	eastScale float64
}

const metresPerSpot = metresPerDegree / spotsPerDegree

// PlaneAt returns the plane whose origin is s.
func PlaneAt(s Spot) Plane {
	return Plane{s, metresPerSpot * math.Cos(float64(s.Lat)/spotsPerDegree*radians)}
}

// Offset is how far s lies east and north of the origin.
func (p Plane) Offset(s Spot) (east, north float64) {
	return (float64(s.Lon) - float64(p.origin.Lon)) * p.eastScale, (float64(s.Lat) - float64(p.origin.Lat)) * metresPerSpot
}

// To is the distance from the origin to s.
func (p Plane) To(s Spot) float64 { return length(p.Offset(s)) }

// Between is the distance from a to b.
func (p Plane) Between(a, b Spot) float64 {
	return length((float64(b.Lon)-float64(a.Lon))*p.eastScale, (float64(b.Lat)-float64(a.Lat))*metresPerSpot)
}

// ToSegment is the distance from the origin to the nearest point between a and b, and that point's share of the way.
func (p Plane) ToSegment(a, b Spot) (metres, share float64) {
	ax, ay := p.Offset(a)
	bx, by := p.Offset(b)
	dx, dy := bx-ax, by-ay
	if squared := dx*dx + dy*dy; squared > 0 {
		share = min(1, max(0, -(ax*dx+ay*dy)/squared))
	}
	return length(ax+dx*share, ay+dy*share), share
}

func (p Plane) toArea(a Area) float64 {
	return p.To(Spot{min(max(p.origin.Lat, a.Min.Lat), a.Max.Lat), min(max(p.origin.Lon, a.Min.Lon), a.Max.Lon)})
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }
