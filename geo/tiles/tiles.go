// Package tiles owns the picture of an imported map: Mapbox vector tiles, cut on request.
package tiles

import (
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// MaxZoom is the last zoom with tiles of its own. A browser enlarges those to go further.
const MaxZoom = 15

// Attribution is HTML that must be shown wherever the tiles are.
const Attribution = `<a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noopener">© OpenStreetMap contributors</a>`

// Set is every tile of one map. It is safe for concurrent use.
type Set struct{}

// Layer is an entry of TileJSON's vector_layers.
type Layer struct {
	ID      string            `json:"id"`
	Fields  map[string]string `json:"fields"`
	MinZoom int               `json:"minzoom"`
	MaxZoom int               `json:"maxzoom"`
}

// Layers describes what a tile can hold.
func Layers() []Layer { return []Layer{} }

// Build writes what the tiles are cut from.
func Build(*extract.Extract, *mapfile.Writer) {}

// Open reads what Build wrote.
func Open(*mapfile.Reader) *Set { return &Set{} }

// Tile returns one tile, not compressed, or nil if it is empty.
func (*Set) Tile(_, _, _ int) ([]byte, error) { return nil, nil }
