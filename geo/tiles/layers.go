package tiles

// Layer is an entry of TileJSON's vector_layers.
type Layer struct {
	ID      string            `json:"id"`
	Fields  map[string]string `json:"fields"`
	MinZoom int               `json:"minzoom"`
	MaxZoom int               `json:"maxzoom"`
}

type layerID uint8

// The layers: areas, then lines, then points.
const (
	green layerID = iota
	water
	squares
	buildings
	waterways
	railways
	streets
	numbers
	places
	layerCount
)

func (id layerID) holdsAreas() bool  { return id < waterways }
func (id layerID) holdsPoints() bool { return id >= numbers }

// Layers describes what a tile can hold.
func Layers() []Layer {
	const text, flag = "String", "Boolean"
	type fields = map[string]string
	return []Layer{
		green:     {"green", fields{"class": text}, 8, MaxZoom},
		water:     {"water", fields{"class": text}, 0, MaxZoom},
		squares:   {"squares", fields{"name": text}, 14, MaxZoom},
		buildings: {"buildings", fields{}, 14, MaxZoom},
		waterways: {"waterways", fields{"class": text, "name": text}, 8, MaxZoom},
		railways:  {"railways", fields{"class": text, "bridge": flag}, 10, MaxZoom},
		streets:   {"streets", fields{"class": text, "name": text, "oneway": flag, "bridge": flag, "tunnel": flag}, 5, MaxZoom},
		numbers:   {"numbers", fields{"number": text}, MaxZoom, MaxZoom},
		places:    {"places", fields{"class": text, "name": text}, 4, MaxZoom},
	}
}
