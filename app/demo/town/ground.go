package town

import (
	"math"
	"slices"

	"reparto/geo"
)

const (
	blockMetres = 96
	riverMetres = 70   // what the river adds to the width of its block
	tilt        = 0.17 // radians that the grid is turned by
)

// position lays the plan, which is in blocks east and north of the centre, on the ground.
func position(x, y float64) geo.Point {
	east, north := warp(unsettle(x, y))
	centreEast, centreNorth := warp(unsettle(0, 0))
	east, north = east-centreEast, north-centreNorth
	sin, cos := math.Sincos(tilt)
	return Centre().Moved(east*sin+north*cos, east*cos-north*sin)
}

// unsettle nudges each junction, and what lies between junctions with them.
func unsettle(x, y float64) (float64, float64) {
	left, below := math.Floor(x), math.Floor(y)
	u, v := x-left, y-below
	for corner, weight := range [4]float64{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v} {
		dx, dy := junction{int(left) + corner%2, int(below) + corner/2}.nudge()
		x, y = x+dx*weight, y+dy*weight
	}
	return x, y
}

// nudge moves whole streets, so that blocks differ in size, and puts kinks in the lesser ones.
func (j junction) nudge() (dx, dy float64) {
	if !j.onAvenue(north) && !j.onBank() {
		dx = 0.3*(junction{j.x, 0}.luck(1)-0.5) + 0.12*(j.luck(2)-0.5)
	}
	if !j.onAvenue(east) {
		dy = 0.36*(junction{0, j.y}.luck(3)-0.5) + 0.12*(j.luck(4)-0.5)
	}
	return dx, dy
}

// warp bends the grid into metres. Streets near the river follow its bends.
func warp(x, y float64) (east, north float64) {
	fromRiver := x - (westBank + 0.5)
	meander := 135 * math.Sin(y/2.7+0.9) * math.Exp(-fromRiver*fromRiver/40)
	east = x*blockMetres + riverMetres*min(0.5, max(-0.5, fromRiver)) + meander + 30*math.Sin(y/4.3+x/7)
	north = y*blockMetres + 55*math.Sin(x/3.9+0.6) + 25*math.Sin((x-y)/5.1)
	return east, north
}

// luck is a number from 0 up to 1 that depends only on the junction and on which question is asked.
func (j junction) luck(question uint64) float64 {
	h := uint64(j.x)*0x9e3779b97f4a7c15 + uint64(j.y)*0xc2b2ae3d27d4eb4f + question*0x165667b19e3779f9
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return float64((h^h>>31)>>11) / (1 << 53)
}

// at is the point some blocks east and north of j.
func (j junction) at(x, y float64) geo.Point { return position(float64(j.x)+x, float64(j.y)+y) }

// drawRiver runs it a little past the town at each end, between grassy banks.
func (t *town) drawRiver() {
	const pointsPerBlock = 4
	course := func(across, ripple float64) (points []geo.Point) {
		for i := -(t.reach + 1) * pointsPerBlock; i <= (t.reach+1)*pointsPerBlock; i++ {
			y := float64(i) / pointsPerBlock
			points = append(points, position(westBank+across+ripple*math.Sin(y*0.9+across*5), y))
		}
		return points
	}
	strip := func(west, east []geo.Point) []geo.Point {
		outline := slices.Concat(west, east)
		slices.Reverse(outline[:len(west)])
		return outline
	}
	const name = "Río Sereno"
	westShore, eastShore := course(0.22, 0.05), course(0.78, 0.05)
	t.area(strip(course(0.07, 0), westShore), "landuse", "grass")
	t.area(strip(eastShore, course(0.93, 0)), "landuse", "grass")
	t.area(strip(westShore, eastShore), "natural", "water", "water", "river", "name", name)
	t.line(course(0.5, 0), "waterway", "river", "name", name)
}
