package demo

import (
	"math"
	"math/rand/v2"

	"reparto/geo"
	"reparto/internal/place"
)

// shop is a made-up business on a real square.
type shop struct {
	name string
	at   geo.Point
}

func shops() []shop {
	return []shop{
		{"Horno de la Alfalfa", geo.Point{Lat: 37.3906, Lon: -5.9903}},
		{"Flores del Altozano", geo.Point{Lat: 37.3853, Lon: -6.0033}},
		{"Libros de la Alameda", geo.Point{Lat: 37.3989, Lon: -5.9938}},
		{"Bodega Puerta de Jerez", geo.Point{Lat: 37.3822, Lon: -5.9933}},
		{"Farmacia Plaza Nueva", geo.Point{Lat: 37.3886, Lon: -5.9955}},
		{"Quesos de San Bernardo", geo.Point{Lat: 37.3823, Lon: -5.9826}},
	}
}

// crew starts one driver by each shop, so that the first orders meet each habit.
func crew() []*driver {
	drivers := []*driver{
		{name: "Lucía"},
		{name: "Manolo", habit: choosy},
		{name: "Rocío", habit: distracted},
		{name: "Pablo", habit: poorSignal},
		{name: "Inés"},
		{name: "Curro", habit: choosy},
	}
	for i, s := range shops() {
		drivers[i].at = around(s.at, 80)
	}
	return drivers
}

// around returns a point some metres from p, in any direction.
func around(p geo.Point, metres float64) geo.Point {
	north, east := math.Sincos(rand.Float64() * 2 * math.Pi)
	return p.Moved(north*metres, east*metres)
}

func placeAt(p geo.Point, name string) place.Place {
	return place.Place{Lat: &p.Lat, Lon: &p.Lon, Name: name}
}

func pointOf(p place.Place) geo.Point { return geo.Point{Lat: *p.Lat, Lon: *p.Lon} }
