// Package places owns the search for an address in an imported map, and the
// look-up of the address at a point. It does no I/O.
//
// Names on the map and in a query are read by the same code (words.go, name.go,
// number.go). A search looks up every run of words as a street (lookup.go),
// reads what stands around it (query.go), and ranks what fits (search.go).
package places

import (
	"reparto/geo"
	"reparto/geo/mapfile"
)

// Precision says how closely a match is placed.
type Precision string

// From the finest to the coarsest.
const (
	House  Precision = "house"
	Street Precision = "street"
	Area   Precision = "area"
)

// Match is one answer. Only a sure one may be used without a person looking at it.
type Match struct {
	geo.Point
	Label     string    `json:"label"`
	Precision Precision `json:"precision" enum:"house,street,area"`
	Sure      bool      `json:"sure"`
}

// Index holds the addresses of a map. It is safe for concurrent use, and a nil one finds nothing.
type Index struct {
	texts   *mapfile.Texts
	houses  []house // street by street, in order of number
	streets []street
	areas   []area // in order of key
	forms   []form
	clues   []clue   // in order of hash
	bearers []uint32 // the streets that bear each name

	bounds      []geo.Area // one: that of the whole map
	nearHouses  []uint32   // in the order of houseTree
	houseTree   geo.Packed
	segments    []segment
	segmentTree geo.Packed
}

// locality is where a house or a street is. Any of it may be unknown.
type locality struct {
	town         mapfile.Text
	municipality mapfile.Text // by boundary, which may go by another name than the post does
	postcode     mapfile.Text
}

type house struct {
	spot geo.Spot
	locality
	street       uint32
	low, high    uint32
	suffix       mapfile.Text
	written      mapfile.Text // the number, as on the map
	interpolated bool
	_            [3]byte
}

// street is as much of a named street as lies in one town.
type street struct {
	spot geo.Spot
	locality
	name       mapfile.Text
	identity   mapfile.Text // the same for every spelling of name
	whole      uint32       // shared by the parts of a street that runs through several towns
	first, end uint32       // its houses
}

type segment struct {
	from, to geo.Spot
	street   uint32
}

// Open reads what Build wrote. Errors stay in r.
func Open(r *mapfile.Reader) *Index {
	x := &Index{
		houses:      mapfile.Get[house](r, "places/houses"),
		streets:     mapfile.Get[street](r, "places/streets"),
		areas:       mapfile.Get[area](r, "places/areas"),
		forms:       mapfile.Get[form](r, "places/forms"),
		clues:       mapfile.Get[clue](r, "places/clues"),
		bearers:     mapfile.Get[uint32](r, "places/bearers"),
		bounds:      mapfile.Get[geo.Area](r, "places/bounds"),
		nearHouses:  mapfile.Get[uint32](r, "places/near-houses"),
		houseTree:   mapfile.Get[geo.Area](r, "places/house-tree"),
		segments:    mapfile.Get[segment](r, "places/segments"),
		segmentTree: mapfile.Get[geo.Area](r, "places/segment-tree"),
		texts:       mapfile.GetTexts(r, "places/texts"),
	}
	if r.Err() != nil {
		return nil
	}
	return x
}

func (x *Index) write(w *mapfile.Writer) {
	mapfile.Put(w, "places/houses", x.houses)
	mapfile.Put(w, "places/streets", x.streets)
	mapfile.Put(w, "places/areas", x.areas)
	mapfile.Put(w, "places/forms", x.forms)
	mapfile.Put(w, "places/clues", x.clues)
	mapfile.Put(w, "places/bearers", x.bearers)
	mapfile.Put(w, "places/bounds", x.bounds)
	mapfile.Put(w, "places/near-houses", x.nearHouses)
	mapfile.Put(w, "places/house-tree", x.houseTree)
	mapfile.Put(w, "places/segments", x.segments)
	mapfile.Put(w, "places/segment-tree", x.segmentTree)
	mapfile.PutTexts(w, "places/texts", x.texts)
}

// Addresses is the number of houses.
func (x *Index) Addresses() int {
	if x == nil {
		return 0
	}
	return len(x.houses)
}

// label writes an address in the one order that Search reads back everywhere.
func (x *Index) label(name, number mapfile.Text, in locality) string {
	return join(", ", join(" ", x.texts.At(name), x.texts.At(number)), join(" ", x.texts.At(in.postcode), x.texts.At(in.town)))
}

func join(between, a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + between + b
}

func metres(a, b geo.Spot) float64 { return geo.PlaneAt(a).To(b) }
