// Package tiles owns the picture of an imported map: Mapbox vector tiles, cut on
// request. Build settles what every shape is and from which zoom each of its
// points matters, so that a request only picks, clips and encodes.
package tiles

import (
	"fmt"

	"reparto/geo"
	"reparto/geo/mapfile"
)

// MaxZoom is the last zoom with tiles of its own. A browser enlarges those to go further.
const MaxZoom = 15

// Attribution is HTML that must be shown wherever the tiles are.
const Attribution = `<a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noopener">© OpenStreetMap contributors</a>`

// Set is every tile of one map. It is safe for concurrent use.
type Set struct {
	levels [MaxZoom + 1]level // by the zoom at which a shape first shows
	starts []uint32           // of each part in points, and then the end of the last
	points []point
	zooms  []uint8 // from which each point is needed
	texts  *mapfile.Texts
}

type level struct {
	shapes []shape
	tree   geo.Packed
}

// shape is a point, a line, or a ring followed by its holes. Each of those is a part.
type shape struct {
	look
	box         geo.Area // in world units, since the tree does not mind which
	first, last uint32   // parts
}

// look is everything about a shape but where it is.
type look struct {
	class, name mapfile.Text
	nameZoom    uint8
	layer       layerID
	oneway      bool
	structure   structure
}

type structure uint8

const (
	ground structure = iota
	bridge
	tunnel
)

// Open reads what Build wrote. The set is usable only if r.Err() is nil afterwards.
func Open(r *mapfile.Reader) *Set {
	s := &Set{
		starts: mapfile.Get[uint32](r, "tiles/starts"),
		points: mapfile.Get[point](r, "tiles/points"),
		zooms:  mapfile.Get[uint8](r, "tiles/zooms"),
		texts:  mapfile.GetTexts(r, "tiles/texts"),
	}
	for z := range s.levels {
		s.levels[z] = level{mapfile.Get[shape](r, section(z, "shapes")), mapfile.Get[geo.Area](r, section(z, "tree"))}
	}
	return s
}

func (s *Set) write(w *mapfile.Writer) {
	mapfile.Put(w, "tiles/starts", s.starts)
	mapfile.Put(w, "tiles/points", s.points)
	mapfile.Put(w, "tiles/zooms", s.zooms)
	mapfile.PutTexts(w, "tiles/texts", s.texts)
	for z, l := range s.levels {
		mapfile.Put(w, section(z, "shapes"), l.shapes)
		mapfile.Put(w, section(z, "tree"), l.tree)
	}
}

func section(z int, name string) string { return fmt.Sprintf("tiles/%d/%s", z, name) }
