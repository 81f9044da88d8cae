package geo

import "math"

// box is a rectangle in the tree, as longitude and latitude. None crosses the
// antimeridian. Rounding to float32 keeps order, so a point inside a rectangle
// is still inside it once both are rounded.
type box struct{ min, max [2]float32 }

func newBox(west, south, east, north float64) box {
	return box{[2]float32{float32(west), float32(south)}, [2]float32{float32(east), float32(north)}}
}

func (b *box) holds(p Point) bool {
	lon, lat := float32(p.Lon), float32(p.Lat)
	return lon >= b.min[0] && lon <= b.max[0] && lat >= b.min[1] && lat <= b.max[1]
}

// padded is the box that a driver can move about in without the tree being
// touched. Its side varies from 100 to 200 m with the slot, because the tree is
// slow to delete one of thousands of identical boxes, as at a depot.
func padded(p Point, slot Slot) box {
	lat := (50 + float64(uint32(slot)*2654435761>>22)*50/1024) / metresPerDegree
	lon := lat / max(math.Cos(p.Lat*radians), 1e-6)
	return newBox(max(p.Lon-lon, -180), p.Lat-lat, min(p.Lon+lon, 180), p.Lat+lat)
}

// windows returns one box, or two across the antimeridian, that cover a circle.
func windows(p Point, metres float64) (boxes [2]box, n int) {
	const slack = 1e-7 // degrees; more than the arithmetic here can lose
	lat := metres/metresPerDegree + slack
	south, north := p.Lat-lat, p.Lat+lat
	if south <= -90 || north >= 90 {
		return [2]box{newBox(-180, south, 180, north)}, 1
	}
	lon := math.Asin(min(1, math.Sin(lat*radians)/math.Cos(p.Lat*radians)))/radians + slack
	west, east := p.Lon-lon, p.Lon+lon
	switch {
	case west <= -180:
		return [2]box{newBox(-180, south, east, north), newBox(west+360, south, 180, north)}, 2
	case east >= 180:
		return [2]box{newBox(west, south, 180, north), newBox(-180, south, east-360, north)}, 2
	default:
		return [2]box{newBox(west, south, east, north)}, 1
	}
}
