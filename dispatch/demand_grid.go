package dispatch

import (
	"cmp"
	"iter"
	"math"

	"reparto/geo"
)

const (
	cellMetres = 500
	cellHeight = cellMetres / 111_195.0 // in degrees
)

// square is one cell of a grid over the whole earth.
type square struct{ row, column int }

// cellWidth, in degrees, changes only with each whole degree of latitude, so that a town's columns line up.
func cellWidth(row int) float64 {
	band := min(89, math.Abs(math.Round(float64(row)*cellHeight)))
	return cellHeight / math.Cos(band*math.Pi/180)
}

func squareOf(p geo.Point) square {
	row := int(math.Floor(p.Lat / cellHeight))
	return square{row, int(math.Floor(p.Lon / cellWidth(row)))}
}

// point is some shares of the way north and east across the square.
func (s square) point(north, east float64) geo.Point {
	round := func(degrees, limit float64) float64 { return max(-limit, min(limit, math.Round(degrees*1e6)/1e6)) }
	return geo.Point{Lat: round((float64(s.row)+north)*cellHeight, 90), Lon: round((float64(s.column)+east)*cellWidth(s.row), 180)}
}

func (s square) centre() geo.Point { return s.point(0.5, 0.5) }

func (s square) compare(t square) int {
	return cmp.Or(cmp.Compare(s.row, t.row), cmp.Compare(s.column, t.column))
}

// around yields the squares within about some metres, this one among them.
func (s square) around(metres int) iter.Seq[square] {
	return func(yield func(square) bool) {
		reach, lon := metres/cellMetres, s.centre().Lon
		for north := -reach; north <= reach; north++ {
			row := s.row + north
			middle := int(math.Floor(lon / cellWidth(row)))
			for east := -reach; east <= reach; east++ {
				if north*north+east*east <= reach*(reach+1) && !yield(square{row, middle + east}) {
					return
				}
			}
		}
	}
}
