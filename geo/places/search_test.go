package places_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/testkit/sketch"
)

func indexOf(t *testing.T, m *sketch.Map) *places.Index {
	t.Helper()
	return sketch.Built(t, m.Extract(t), places.Build, places.Open)
}

// drawStreet runs east, with a house every 100 m on its north side.
func drawStreet(m *sketch.Map, north float64, names, locality string, numbers ...string) {
	m.Way("highway=residential|name="+names, sketch.At(north, 0), sketch.At(north, 600))
	name, _, _ := strings.Cut(names, "|")
	for i, number := range numbers {
		m.Node(sketch.At(north+10, float64(100*i)), "addr:street="+name+"|addr:housenumber="+number+"|"+locality)
	}
}

// twoTowns is Sevilla, with streets in many languages, and Camas 8 km north.
func twoTowns(t *testing.T) *places.Index {
	t.Helper()
	const sevilla, camas = "addr:city=Sevilla|addr:postcode=41001|addr:country=ES", "addr:city=Camas|addr:postcode=41900"
	var m sketch.Map
	m.Node(sketch.At(0, -100), "place=city|name=Sevilla|name:en=Seville")
	m.Node(sketch.At(0, -200), "place=suburb|name=Triana")
	m.Node(sketch.At(8000, -100), "place=town|name=Camas")
	for i, names := range []string{
		"Calle Sierpes", "Avenida de la Constitución|old_name=Calle Génova", "Calle 2 de Mayo", "Calle Sol", "Calle Real", "Plaza Real",
		"Paseo de Colón", "Calle San Fernando", "Calle Hernández", "Ronda de Triana", "Calle Sevilla", "Calle Alfonso XII", "Calle León",
		"Hauptstraße", "Mühlenweg", "Annankatu|name:sv=Annegatan", "High Street", "5th Avenue", "Boulevard d'Italie",
		"Đường Lê Lợi", "Đường Lê Văn Sỹ", "ulica Łódzka", "Carrer de Sant Pau", "Calle Mayor / Kale Nagusia", "Calle Feria", "Тверская улица",
	} {
		drawStreet(&m, float64(40*i), names, sevilla, "3", "12", "12 A", "14;16", "20-24", "7bis")
	}
	drawStreet(&m, 8000, "Calle Sol", camas, "3", "12")
	drawStreet(&m, 8100, "Calle Feria", camas)
	drawStreet(&m, 8200, "Calle Olivo", camas, "3")
	return indexOf(t, &m)
}

func first(t *testing.T, index *places.Index, query string) places.Match {
	t.Helper()
	matches := index.Search(query, 5)
	require.NotEmpty(t, matches, query)
	return matches[0]
}

func TestAnAddressIsSureHoweverItIsTyped(t *testing.T) {
	index := twoTowns(t)
	for want, queries := range map[string][]string{
		"Calle Sierpes 12": {
			"Calle Sierpes 12", "c/sierpes,12", "C. SIERPES Nº 12", "Sierpes #12", "12 Calle Sierpes", "12, C/ Sierpes", "Calle de las Sierpes n.º 12",
			"Sierpes 12, 3º B", "Sierpes 12 3ºB", "Sierpes 12-3º", "Sierpes 12 bajo izq", "Sierpes 12, 3 B", "Sierpes 12, esc. 2, piso 4, pta. C",
			"Sierpes 12, bloque 2, 1º dcha.", "Sierpes 12, 41001 Sevilla, España", "Sierpes 12 CP 41001", "Sierpes 12 (Triana) Seville",
			"Ana Ruiz, Sierpes 12", "Bar Pepe Calle Sierpes 12", "Bar Camas, Calle Sierpes 12", "41001 Sevilla, Sierpes 12", "Clale Sierpes 12",
			"Calle Sierpes 12 - Sevilla", "Calle Sierpes 012", "Calle Sierpes\n12\nSevilla",
		},
		"Calle Sierpes 3":              {"Calle Sierpes 3 2º izq", "Sierpes, 3, 4-B", "Sierpes número 3, 3o B", "Sierpes 3, Sevilla, Sevilla, ES", "3º B, Calle Sierpes 3"},
		"Calle Sierpes 12 A":           {"Sierpes 12a", "Sierpes 12-A", "12 A Calle Sierpes", "Sierpes 12 A, 2º"},
		"Calle Sierpes 16":             {"Sierpes 16"},
		"Calle Sierpes 20-24":          {"Sierpes 22", "Sierpes 20 - 24"},
		"Calle Sierpes 7bis":           {"Sierpes 7 bis"},
		"Avenida de la Constitución 3": {"Av Constitución 3", "Avda. de la Constitusión, 3", "Avenida Constituicon 3", "Calle Genova 3"},
		"Calle 2 de Mayo 14":           {"Calle 2 de Mayo 14", "14 Calle 2 de Mayo", "C/ Dos de Mayo, 14", "2 de mayo 14"},
		"Calle Sol 3":                  {"Calle Sol 3, Sevilla", "Sol 3 41001"},
		"Plaza Real 3":                 {"Pza. Real 3", "Pl Real 3"},
		"Paseo de Colón 3":             {"Pº Colón 3"},
		"Calle San Fernando 3":         {"C/ S. Fernando 3", "San Fernando 3"},
		"Calle Sevilla 3":              {"Calle Sevilla 3, Sevilla"},
		"Hauptstraße 12":               {"Hauptstr. 12", "Haupt Strasse 12", "Haupt-Str.12", "Hauptstrase 12", "Hauptstr. 12, 2. OG links, D-41001 Sevilla"},
		"Mühlenweg 3":                  {"Muehlenweg 3", "muhlenweg 3"},
		"Annankatu 3":                  {"Annank. 3", "Annegatan 3", "Annankatu 3 B 23", "Annankatu 3 as. 4", "Kahvila Oy Annankatu 3"},
		"High Street 12":               {"Flat 3, 12 High St", "12 High St Apt 3", "Flat 3 12 High Street", "12 High St, 2nd floor", "Jo Bloggs 12 High St"},
		"5th Avenue 12":                {"12 5th Ave"},
		"Boulevard d'Italie 3":         {"3 bd d’Italie", "3, Bd Italie, 2ème étage"},
		"Đường Lê Lợi 12":              {"12 Le Loi", "Số 12 đường Lê Lợi", "12 Đ. Lê Lợi"},
		"ulica Łódzka 3":               {"ul. Lodzka 3"},
		"Carrer de Sant Pau 3":         {"C/ St. Pau 3"},
		"Calle Mayor / Kale Nagusia 3": {"Calle Mayor 3", "Kale Nagusia 3"},
		"Тверская улица 3":             {"тверская улица, 3", "Тверкая улица 3"},
	} {
		for _, query := range queries {
			match := first(t, index, query)
			assert.Equal(t, want+", 41001 Sevilla", match.Label, query)
			assert.True(t, match.Sure, query)
			assert.Equal(t, match, first(t, index, match.Label), "a label finds itself")
		}
	}
}

func TestATownSettlesNamesakes(t *testing.T) {
	index := twoTowns(t)
	assert.Len(t, index.Search("Calle Sol 12", 5), 2)
	for _, query := range []string{"Calle Sol 12, Camas", "Calle Sol 12 41900", "Calle Sol 12, Camas (Sevilla)", "Camas, Calle Sol 12"} {
		assert.Equal(t, places.Match{Point: sketch.At(8010, 100), Label: "Calle Sol 12, 41900 Camas", Precision: places.House, Sure: true}, first(t, index, query), query)
	}
}

func TestADoubtfulHouseIsOfferedButNotSure(t *testing.T) {
	index := twoTowns(t)
	for query, why := range map[string]string{
		"Calle Sol 3":                        "two towns have it",
		"Calle Feria 3":                      "another town has the street, perhaps with houses unmapped",
		"Real 3":                             "a street and a square have it",
		"Calle Sierpes 12, Camas":            "another town",
		"Calle Sol 3, Sevilla, Camas":        "two towns",
		"Calle Olivo 3, Sevilla":             "the province or another town",
		"Calle Sierpes 12, Madrid":           "a town off the map",
		"Calle Sierpes 12, Sevilla la Nueva": "a longer town",
		"Calle Sierpes 12, 41900":            "another postcode",
		"Calle Sierpes 12, 28001 Sevilla":    "a postcode off the map",
		"Calle Sierpes 12, México":           "another country",
		"Calle Sol 3, 41900 Sevilla":         "town and postcode disagree",
		"Calle Olivo 3, Triana":              "a district far away",
		"Calle Sierpes 12 B":                 "a house or a door",
		"Calle Sierpe 12":                    "a typo in a short word",
		"Calle Fernández 3":                  "another surname",
		"Hauptstrßae 3":                      "more than one slip",
		"Calle Ronda de Triana 3":            "two types",
		"12 Đỗ Văn Sỹ":                       "another surname, which looks like a particle",
		"Calle Falsa 7, Calle Sierpes 12":    "two addresses",
		"Matti Virtanen Annankatu 3":         "a recipient or a longer name",
	} {
		match := first(t, index, query)
		assert.Equal(t, places.House, match.Precision, "%s: %s", query, why)
		assert.False(t, match.Sure, "%s: %s", query, why)
	}
}

func TestAStreetOffTheMapGivesNoHouse(t *testing.T) {
	index := twoTowns(t)
	for _, query := range []string{
		"Calle Inventada 3", "Calle Inventada 3, Sevilla", "Inventada 3 Sevilla", "Inventada 3, Triana", "Calle Inventada 3, Calle Sierpes",
		"Calle Sal 3", "Calle Juan R. Sierpes 3", "Plaza Sierpes 3", "Calle Sierpes Alta 3", "Calle Nueva Sierpes 3", "3 Calle Sierpes Alta", "Calle Fernando 3",
		"Calle Mayo 3", "Calle 3 de Mayo 14", "Avenida 2 de Mayo 3", "Calle Real 3 de Abril 5", "Calle Alfonso XIII 3", "Calle Alfonso 3", "Calle Leo nº 3",
		"Travesía de la Calle Sierpes 3", "Untere Hauptstraße 3", "Karl-Haupt-Straße 3", "Hauptweg 3", "Haupt 3", "Pieni Annankatu 3", "Annantie 3",
		"12 Old High Street", "12 High Street North", "12 High Road", "12 6th Avenue", "12 Lê Lai", "Calle Puerta del Sol 3", "Puerta Real 3",
	} {
		for _, match := range index.Search(query, 10) {
			assert.NotEqual(t, places.House, match.Precision, "%s gave %s", query, match.Label)
		}
	}
}

func TestANumberOffTheMapGivesTheStreet(t *testing.T) {
	index := twoTowns(t)
	for query, east := range map[string]float64{
		"Sierpes 18": 350, "Sierpes 200": 400, "Sierpes 2": 100, "Sierpes 3C": 0, "Sierpes 3 bis": 0, "Sierpes 3/1": 0, "Sierpes 21": 500,
		"Sierpes": 300, "Calle Sierpes s/n": 300, "Calle Sierpes, 3º B": 300, "Calle Sierpes, piso 3": 300, "Calle Sierpes 41001 Sevilla": 300,
	} {
		match := first(t, index, query)
		assert.Equal(t, places.Match{Point: match.Point, Label: "Calle Sierpes, 41001 Sevilla", Precision: places.Street}, match, query)
		assert.Less(t, geo.Distance(match.Point, sketch.At(0, east)), 15.0, query)
	}
}

func TestAnAreaIsTheLastResort(t *testing.T) {
	index := twoTowns(t)
	for query, want := range map[string]string{"sevilla": "Sevilla", "41900": "41900", "Calle Inventada 3, Camas": "Camas"} {
		match := first(t, index, query)
		assert.Equal(t, places.Match{Point: match.Point, Label: want, Precision: places.Area}, match, query)
	}
}

func TestAnyTextIsSafeToSearch(t *testing.T) {
	index, random := twoTowns(t), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("calle sol 3 12 a º ª nº s/n de piso flat bis sevilla 41001 str k. , - / # \xff \u0301 ß 東 ٣ 99999999999999999999 th c/ bajo")
	for range 5000 {
		var text string
		for range random.IntN(9) {
			text += pieces[random.IntN(len(pieces))] + []string{"", " ", " "}[random.IntN(3)]
		}
		assert.LessOrEqual(t, len(index.Search(text, 2)), 2, text)
		places.Key(text)
	}
	assert.False(t, first(t, index, "Sierpes 12"+strings.Repeat(" 1", 200)+" Madrid").Sure, "the end was not read")
}

func TestNoMapFindsNothing(t *testing.T) {
	var bare sketch.Map
	bare.Way("highway=residential", sketch.At(0, 0), sketch.At(0, 100))
	for _, index := range []*places.Index{nil, indexOf(t, &bare)} {
		assert.Empty(t, index.Search("Calle Sol 3", 5))
		assert.Zero(t, index.Addresses())
		_, found := index.Reverse(sketch.At(0, 0))
		assert.False(t, found)
	}
}
