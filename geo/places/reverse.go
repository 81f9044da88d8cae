package places

import (
	"math"

	"reparto/geo"
)

// How near, in metres, a point must be to be at a house, on a street, or on the map.
const (
	atHouse  = 50
	onStreet = 200
)

// Reverse returns the nearest house if it is close, or else the street, or else the area.
// It is false off the map. The match is never sure: nobody typed it.
func (x *Index) Reverse(p geo.Point) (Match, bool) {
	if x == nil || !p.Valid() {
		return Match{}, false
	}
	plane := geo.PlaneAt(p.Spot())
	if i := nearest(x.houseTree, len(x.nearHouses), plane, atHouse, func(i int) float64 { return plane.To(x.houses[x.nearHouses[i]].spot) }); i >= 0 {
		h := x.houses[x.nearHouses[i]]
		return Match{Point: h.spot.Point(), Label: x.label(x.streets[h.street].name, h.written, h.locality), Precision: House}, true
	}
	if i := nearest(x.segmentTree, len(x.segments), plane, onStreet, func(i int) float64 {
		distance, _ := plane.ToSegment(x.segments[i].from, x.segments[i].to)
		return distance
	}); i >= 0 {
		s := x.segments[i]
		_, share := plane.ToSegment(s.from, s.to)
		on, st := s.from.Point().Toward(s.to.Point(), share).Spot(), x.streets[s.street]
		return Match{Point: on.Point(), Label: x.label(st.name, 0, st.locality), Precision: Street}, true
	}
	if !x.bounds[0].Meets(grown(geo.AreaOf(p.Spot()), onStreet)) {
		return Match{}, false
	}
	var match Match
	least := math.Inf(1)
	for _, a := range x.areas {
		if distance := plane.To(a.spot); distance < least && (a.kind == town || (a.kind == district && a.reach.Holds(p.Spot()))) {
			match, least = Match{Point: a.spot.Point(), Label: x.texts.At(a.name), Precision: Area}, distance
		}
	}
	return match, match.Label != ""
}

// nearest returns the nearest of the n items of a tree within a radius, or -1.
func nearest(tree geo.Packed, n int, plane geo.Plane, radius float64, distance func(item int) float64) int {
	best := -1
	tree.Around(n, plane, &radius, func(item int) {
		if d := distance(item); d < radius {
			best, radius = item, d
		}
	})
	return best
}

// grown adds a margin in metres.
func grown(a geo.Area, margin float64) geo.Area {
	onEarth := func(p geo.Point) geo.Spot {
		return geo.Point{Lat: min(90, max(-90, p.Lat)), Lon: min(180, max(-180, p.Lon))}.Spot()
	}
	return geo.Area{Min: onEarth(a.Min.Point().Moved(-margin, -margin)), Max: onEarth(a.Max.Point().Moved(margin, margin))}
}
