package town

import (
	"fmt"
	"math"
	"strconv"

	"reparto/geo"
)

// These are in blocks. A house stands between setback and its depth from the middle of its street.
const (
	setback       = 0.1
	housesPerSide = 3
	frontage      = 0.19
)

// drawBlock fills the block to the north-east of j.
func (t *town) drawBlock(j junction) {
	across := junction{j.x + 1, j.y + 1}
	corners := [4]junction{j, j.step(east, 1), across, j.step(north, 1)}
	for _, corner := range corners {
		if !t.holds(corner) || corner.isPark() && corner != j || j.x == westBank {
			return
		}
	}
	switch {
	case j.isPark():
		t.area(j.outline(-1), "leisure", "park", "name", t.name("Parque", j, east))
		t.area(j.pond(), "natural", "water", "water", "pond")
	case j == junction{}:
		t.area(j.outline(0), "place", "square", "highway", "pedestrian", "area", "yes", "name", "Plaza Mayor")
	case j.luck(6) < 0.04 && !corners[3].onDiagonal():
		t.area(j.outline(0), "leisure", "park")
	case t.dense:
		for i := range 4 * housesPerSide {
			t.drawHouse(corners, i/housesPerSide, i%housesPerSide)
		}
	default:
		t.drawHouse(corners, int(j.luck(7)*4), 1)
	}
}

// outline goes round inside the streets, from so many blocks east and north of j to one block.
func (j junction) outline(from float64) []geo.Point {
	low, middle, high := from+setback, (from+1)/2, 1-setback
	return []geo.Point{
		j.at(low, low), j.at(middle, low), j.at(high, low), j.at(high, middle),
		j.at(high, high), j.at(middle, high), j.at(low, high), j.at(low, middle),
	}
}

func (j junction) pond() (shore []geo.Point) {
	const points = 16
	for i := range points {
		angle := 2 * math.Pi * float64(i) / points
		radius := 0.26 + 0.05*math.Sin(2*angle+1)
		shore = append(shore, j.at(0.46+radius*math.Cos(angle), 0.46+radius*math.Sin(angle)))
	}
	return shore
}

// drawHouse builds on one plot of a side. Sides go anticlockwise from the south, and each leaves its far corner to the next.
func (t *town) drawHouse(corners [4]junction, side, plot int) {
	j := corners[0]
	from, h := corners[[...]int{0, 1, 3, 0}[side]], heading(side%2)
	s, luck := t.street(from, h), j.luck(uint64(8+side*housesPerSide+plot))
	if s.name == "" || luck < 0.06 {
		return
	}
	start, depth := setback+float64(plot)*frontage, 0.23+0.09*luck
	end := start + frontage - 0.015
	var walls []geo.Point
	for _, c := range [4][2]float64{{start, setback}, {end, setback}, {end, depth}, {start, depth}} {
		x, y := c[0], c[1]
		for range side {
			x, y = 1-y, x
		}
		if isPaved(corners, x, y) {
			return
		}
		walls = append(walls, j.at(x, y))
	}
	// Numbers rise with the street, odd on its left.
	if side >= 2 {
		plot = housesPerSide - 1 - plot
	}
	_, block := from.stretch(h)
	number := 2*(block*housesPerSide+plot) + [...]int{1, 1, 2, 2}[side]
	t.area(walls, "building", "yes", "addr:street", s.name, "addr:housenumber", strconv.Itoa(number), "addr:postcode", j.postcode())
}

// isPaved reports whether a point of a block is taken by a roundabout or a diagonal avenue.
func isPaved(corners [4]junction, x, y float64) bool {
	for _, c := range corners {
		if c.isRoundabout() && math.Hypot(x-float64(c.x-corners[0].x), y-float64(c.y-corners[0].y)) < 0.42 {
			return true
		}
	}
	return corners[3].onDiagonal() && math.Abs(x+y-1) < 0.15
}

// A quarter is so many blocks each way. Their borders follow the river.
const quarterBlocks = 12

func (j junction) quarter() (corner junction) {
	return junction{j.x - mod(j.x-westBank, quarterBlocks), j.y - mod(j.y, quarterBlocks)}
}

func (j junction) postcode() string {
	q := j.quarter()
	return fmt.Sprintf("41%03d", mod(500+(q.x-westBank)/quarterBlocks+31*q.y/quarterBlocks, 1000))
}

func (t *town) drawQuarter(j junction) {
	if q := j.quarter(); j.x == q.x+7 && j.y == q.y+quarterBlocks/2 {
		t.node(j.at(0.5, -0.5), "place", "suburb", "name", t.name("Barrio", j, east))
	}
}
