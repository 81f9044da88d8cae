// Package places owns the search for an address in an imported map, and the
// look-up of the address at a point. It does no I/O.
package places

import (
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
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

// Match is one answer.
type Match struct {
	geo.Point
	Label     string    `json:"label"`
	Precision Precision `json:"precision" enum:"house,street,area"`
	Sure      bool      `json:"sure"`
}

// Index holds the addresses of a map. A nil one finds nothing.
type Index struct{}

// Build writes the index of an extract.
func Build(*extract.Extract, *mapfile.Writer) {}

// Open reads what Build wrote.
func Open(*mapfile.Reader) *Index { return &Index{} }

// Search returns the best matches first.
func (*Index) Search(string, int) []Match { return nil }

// Reverse returns the address at a point.
func (*Index) Reverse(geo.Point) (Match, bool) { return Match{}, false }

// Addresses is the number of houses.
func (*Index) Addresses() int { return 0 }

// Key is the same for two spellings of one address.
func Key(address string) string { return strings.ToLower(strings.TrimSpace(address)) }
