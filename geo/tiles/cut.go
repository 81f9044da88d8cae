package tiles

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"

	"reparto/geo"
)

const (
	// buffer is how far shapes go on past a tile's edge, so that wide strokes meet without a seam.
	buffer = 8 * pixel
	// mostShapes is where a tile below MaxZoom leaves its finest detail to the next zoom.
	mostShapes = 25_000
)

// Tile returns one tile, not compressed, or nil if it is empty, as all are past MaxZoom.
func (s *Set) Tile(z, x, y int) ([]byte, error) {
	if z > MaxZoom {
		return nil, nil
	}
	scale := float64(int(1) << (MaxZoom - z))
	c := cutter{
		set: s, zoom: uint8(z), scale: scale, origin: orb.Point{float64(x) * extent * scale, float64(y) * extent * scale},
		square: orb.Bound{Max: orb.Point{extent, extent}}.Pad(buffer), features: map[look]*feature{},
	}
	c.box = boxOf(orb.Bound{Min: c.origin, Max: orb.Point{c.origin[0] + extent*scale, c.origin[1] + extent*scale}}.Pad(buffer * scale))
	var found []*shape
	for _, l := range s.levels[:z+1] {
		coarser := len(found)
		l.tree.Within(len(l.shapes), c.box, func(i int) {
			if l.shapes[i].box.Meets(c.box) {
				found = append(found, &l.shapes[i])
			}
		})
		if len(found) > mostShapes && z < MaxZoom {
			found = found[:coarser]
			break
		}
	}
	for _, shape := range found {
		c.cut(shape)
	}
	return c.encode()
}

// cutter makes one tile.
type cutter struct {
	set    *Set
	zoom   uint8
	scale  float64   // world units in one of the tile's
	origin orb.Point // in world units
	box    geo.Area  // the tile and its buffer, in world units
	square orb.Bound // the same, in the tile's

	scratch  []orb.Point
	features map[look]*feature
	order    []*feature
}

func (c *cutter) cut(s *shape) {
	switch {
	case s.layer.holdsAreas():
		if polygon := c.polygon(s); polygon != nil {
			f := c.feature(s.look)
			f.polygons = append(f.polygons, polygon)
		}
	case s.layer.holdsPoints():
		// A label belongs to one tile, and is drawn across the edge from there.
		p := c.local(c.set.points[c.set.starts[s.first]])
		if p = (orb.Point{math.Floor(p[0]), math.Floor(p[1])}); min(p[0], p[1]) >= 0 && max(p[0], p[1]) < extent {
			f := c.feature(s.look)
			f.points = append(f.points, p)
		}
	default:
		for _, line := range clip.LineString(c.square, c.part(s.first)) {
			if line = snap(line); len(line) > 1 {
				f := c.feature(s.look)
				f.lines = append(f.lines, line)
			}
		}
	}
}

func (c *cutter) polygon(s *shape) (polygon orb.Polygon) {
	left := 0.0
	for part := s.first; part <= s.last; part++ {
		ring := orb.Ring(c.part(part))
		if !c.box.Holds(s.box.Min) || !c.box.Holds(s.box.Max) {
			ring = clip.Ring(c.square, ring)
		}
		ring = snap(ring)
		// Simplifying can flatten a thin ring, or turn it inside out.
		switch area := areaOf(ring); {
		case part == s.first && area <= 0:
			return nil
		case part == s.first, area < 0 && (c.zoom == MaxZoom || area <= -pixel*pixel):
			polygon, left = append(polygon, slices.Clone(ring)), left+area
		}
	}
	if left <= 0 { // the tile is inside a hole
		return nil
	}
	return polygon
}

// part returns the points that this zoom needs, in a slice that the next call reuses. Of a run
// that stays beyond one edge it keeps only the ends, so that a whole coast is never clipped.
func (c *cutter) part(part uint32) []orb.Point {
	points := c.scratch[:0]
	var before, last uint8
	for i := c.set.starts[part]; i < c.set.starts[part+1]; i++ {
		if c.set.zooms[i] > c.zoom {
			continue
		}
		p := c.set.points[i]
		beyond := c.edgesPassed(p)
		if before&last&beyond != 0 {
			points, last = points[:len(points)-1], before
		}
		points, before, last = append(points, c.local(p)), last, beyond
	}
	c.scratch = points
	return points
}

func (c *cutter) edgesPassed(p point) (edges uint8) {
	if p.x < c.box.Min.Lon {
		edges = 1 << west
	} else if p.x > c.box.Max.Lon {
		edges = 1 << east
	}
	if p.y < c.box.Min.Lat {
		edges |= 1 << north
	} else if p.y > c.box.Max.Lat {
		edges |= 1 << south
	}
	return edges
}

func (c *cutter) local(p point) orb.Point {
	return orb.Point{(float64(p.x) - c.origin[0]) / c.scale, (float64(p.y) - c.origin[1]) / c.scale}
}

// snap rounds points to the tile's grid, and merges those that then coincide.
func snap(points []orb.Point) []orb.Point {
	for i, p := range points {
		points[i] = orb.Point{math.Round(p[0]), math.Round(p[1])}
	}
	return slices.Compact(points)
}
