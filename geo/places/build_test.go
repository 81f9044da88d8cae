package places_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/testkit/sketch"
)

func square(north, east, half float64) []geo.Point {
	return []geo.Point{
		sketch.At(north-half, east-half), sketch.At(north-half, east+half), sketch.At(north+half, east+half),
		sketch.At(north+half, east-half), sketch.At(north-half, east-half),
	}
}

func TestEveryWayOfMappingAHouseIsFound(t *testing.T) {
	var m sketch.Map
	street := m.Way("highway=residential|name=Calle Sol", sketch.At(0, 0), sketch.At(0, 900))
	m.Way("building=yes|addr:street=Calle Sol|addr:housenumber=1", square(20, 0, 10)...)
	m.Relation("type=multipolygon|addr:street=Calle Sol|addr:housenumber=3", m.Way("", square(20, 100, 10)...).As("outer"))
	m.Relation("type=associatedStreet", street.As("street"), m.Node(sketch.At(20, 200), "addr:housenumber=5").As("house"))
	m.Node(sketch.At(20, 300), "addr:place=Cortijo Alto|addr:housenumber=7")
	m.Node(sketch.At(20, 400), "addr:street=C/ del Sol|addr:housenumber=9, 2. krs.")
	m.Node(sketch.At(20, 500), "addr:street=Calle Sol|addr:housenumber=11a-c")
	m.Node(sketch.At(-20, 0), "addr:street=Calle Sol|addr:housenumber=2")
	m.Node(sketch.At(-20, 400), "addr:street=Calle Sol|addr:housenumber=10")
	m.Way("addr:interpolation=even", sketch.At(-20, 0), sketch.At(-20, 400))
	index := indexOf(t, &m)

	for query, want := range map[string]geo.Point{
		"Sol 1": sketch.At(20, 0), "Sol 3": sketch.At(20, 100), "Sol 5": sketch.At(20, 200), "Cortijo Alto 7": sketch.At(20, 300),
		"Sol 9": sketch.At(20, 400), "Sol 11b": sketch.At(20, 500), "Sol 2": sketch.At(-20, 0), "Sol 4": sketch.At(-20, 100),
	} {
		match := first(t, index, query)
		assert.Equal(t, places.House, match.Precision, query)
		assert.Less(t, geo.Distance(want, match.Point), 1.0, query)
		assert.Equal(t, query != "Sol 4", match.Sure, "%s: only an interpolated house is a guess", query)
	}
}

func TestShopsAtOneAddressAreOneAnswer(t *testing.T) {
	var m sketch.Map
	for _, east := range []float64{0, 30, 70} {
		m.Node(sketch.At(0, east), "addr:street=Calle Sol|addr:housenumber=1")
	}
	index := indexOf(t, &m)
	assert.Equal(t, 1, index.Addresses())
	assert.Equal(t, []places.Match{{Point: sketch.At(0, 30), Label: "Calle Sol 1", Precision: places.House, Sure: true}}, index.Search("Sol 1", 5))
}

func TestAHouseTakesItsTownFromABoundaryOrElseTheNearestPlace(t *testing.T) {
	var m sketch.Map
	m.Node(sketch.At(0, 1200), "place=town|name=Camas")
	m.Node(sketch.At(9000, 0), "place=village|name=Gerena")
	ring := square(0, 0, 1000)
	m.Relation("type=boundary|boundary=administrative|admin_level=8|name=Sevilla", m.Way("", ring[:3]...).As("outer"), m.Way("", ring[2:]...).As("outer"))
	m.Relation("type=boundary|boundary=postal_code|postal_code=41001", m.Way("", ring...).As("outer"))
	m.Node(sketch.At(0, 900), "addr:street=Calle Sol|addr:housenumber=1")
	m.Node(sketch.At(0, 1100), "addr:street=Calle Luna|addr:housenumber=1")
	m.Node(sketch.At(8000, 0), "addr:street=Calle Sol|addr:housenumber=1")
	index := indexOf(t, &m)

	for query, want := range map[string]string{
		"Sol 1, Sevilla": "Calle Sol 1, 41001 Sevilla", "Sol 1, Gerena": "Calle Sol 1, Gerena", "Sol 1, 41860 Gerena": "Calle Sol 1, Gerena", "Luna 1, Camas": "Calle Luna 1, Camas",
	} {
		match := first(t, index, query)
		assert.Equal(t, want, match.Label, query)
		assert.True(t, match.Sure, query)
	}
}

func TestAStreetThroughTwoTownsKeepsTheirNumbersApart(t *testing.T) {
	var m sketch.Map
	m.Way("highway=primary|name=Calle Real", sketch.At(0, 0), sketch.At(0, 500), sketch.At(0, 1000))
	m.Node(sketch.At(10, 450), "addr:street=Calle Real|addr:housenumber=1|addr:city=Camas")
	m.Node(sketch.At(10, 550), "addr:street=Calle Real|addr:housenumber=1|addr:city=Sevilla")
	index := indexOf(t, &m)
	assert.False(t, first(t, index, "Calle Real 1").Sure)
	assert.Equal(t, places.Match{Point: sketch.At(10, 550), Label: "Calle Real 1, Sevilla", Precision: places.House, Sure: true}, first(t, index, "Calle Real 1, Sevilla"))
}

func TestReverseGivesTheFinestThingNearby(t *testing.T) {
	index := twoTowns(t)
	for at, want := range map[geo.Point]places.Match{
		sketch.At(5, 110):    {Label: "Calle Sierpes 12, 41001 Sevilla", Precision: places.House},
		sketch.At(-90, 300):  {Label: "Calle Sierpes, 41001 Sevilla", Precision: places.Street},
		sketch.At(6000, 300): {Label: "Camas", Precision: places.Area},
		sketch.At(0, 50_000): {},
		{Lat: 91}:            {},
	} {
		match, found := index.Reverse(at)
		match.Point = geo.Point{}
		assert.Equal(t, want, match)
		assert.Equal(t, want.Label != "", found)
	}
}
