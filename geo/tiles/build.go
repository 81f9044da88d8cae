package tiles

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

const (
	// smallestArea is the side, in pixels, of the smallest square worth drawing below MaxZoom.
	smallestArea = 3
	// longestLine is the most points in one shape of a line, so that a tile reads little beyond its own edges.
	longestLine = 256
)

type builder struct {
	x    *extract.Extract
	town town
	set  Set
}

// Build writes what the tiles are cut from. It only reads x.
func Build(x *extract.Extract, w *mapfile.Writer) {
	b := &builder{x, surveyTown(x), Set{starts: []uint32{0}, texts: &mapfile.Texts{}}}
	b.addSea()
	b.addAreas()
	b.addLines()
	b.addLabels()
	for z := range b.set.levels {
		l := &b.set.levels[z]
		geo.SortAlongCurve(l.shapes, func(s shape) geo.Spot { return s.box.Centre() })
		l.tree = geo.Pack(len(l.shapes), func(i int) geo.Area { return l.shapes[i].box })
	}
	b.set.write(w)
}

// addLines joins ways that look alike, which gives a name room and leaves few points at a low zoom.
func (b *builder) addLines() {
	type group struct {
		look
		zoom uint8
	}
	var groups []group // in a fixed order, so that the same extract gives the same file
	pieces := map[group][][]extract.Ref{}
	for _, way := range b.x.Ways {
		k := lineKind(way.Tags)
		if !k.drawn() {
			continue
		}
		g, backward := group{b.lookOf(k, nameOf(way.Tags)), k.zoom}, false
		if k.layer != waterways {
			g.structure = structureOf(way.Tags)
		}
		if k.layer == streets {
			g.oneway, backward = onewayOf(way.Tags)
		}
		for piece := range way.Pieces() {
			if backward {
				piece = reversed(piece)
			}
			if pieces[g] == nil {
				groups = append(groups, g)
			}
			pieces[g] = append(pieces[g], piece)
		}
	}
	for _, g := range groups {
		for _, chain := range join(pieces[g], g.oneway) {
			for first := 0; first < len(chain)-1; first += longestLine {
				b.add(g.look, g.zoom, b.line(chain[first:min(first+longestLine+1, len(chain))]))
			}
		}
	}
}

func (b *builder) addAreas() {
	for _, way := range b.x.Ways {
		// The ends of a ring that was cut may both be Missing, and are equal then too.
		if k := areaKind(way.Tags); k.drawn() && len(way.Nodes) > 3 && way.Nodes[0] == way.Nodes[len(way.Nodes)-1] {
			if slices.Contains(way.Nodes, extract.Missing) {
				b.addArea(k, way.Tags, b.assemble(k, slices.Collect(way.Pieces()), nil)...)
			} else {
				b.addArea(k, way.Tags, orb.Polygon{orb.Ring(b.line(way.Nodes))})
			}
		}
	}
	for _, relation := range b.x.Relations {
		k := areaKind(relation.Tags)
		if !k.drawn() || relation.Tags.Get("type") != "multipolygon" {
			continue
		}
		var outer, inner [][]extract.Ref
		seen := map[extract.Ref]bool{extract.Missing: true}
		for _, m := range relation.Members {
			if !m.IsWay || seen[m.Ref] {
				continue
			}
			switch seen[m.Ref] = true; m.Role {
			case "outer", "":
				outer = slices.AppendSeq(outer, b.x.Ways[m.Ref].Pieces())
			case "inner":
				inner = slices.AppendSeq(inner, b.x.Ways[m.Ref].Pieces())
			}
		}
		b.addArea(k, relation.Tags, b.assemble(k, outer, inner)...)
	}
}

func (b *builder) addArea(k kind, tags extract.Tags, polygons ...orb.Polygon) {
	for _, polygon := range polygons {
		area := math.Abs(areaOf(polygon[0]))
		if area == 0 {
			continue
		}
		parts := make([]orb.LineString, len(polygon))
		for i, ring := range polygon {
			if outer, clockwise := i == 0, areaOf(ring) > 0; outer != clockwise {
				ring.Reverse()
			}
			parts[i] = orb.LineString(ring)
		}
		b.add(b.lookOf(k, tags.Get("name")), max(k.zoom, zoomToSee(math.Sqrt(area)/smallestArea)), parts...)
		if k.layer == buildings {
			centre, _ := planar.CentroidArea(polygon[0])
			b.addNumber(tags, centre)
		}
	}
}

func (b *builder) addLabels() {
	for _, node := range b.x.Nodes {
		at := project(b.x.Spots[node.Ref])
		if k := placeKind(node.Tags); k.drawn() {
			b.add(b.lookOf(k, node.Tags.Get("name")), k.zoom, orb.LineString{at})
		}
		// A shop, which has a name, repeats the number of the building that it is in.
		if !has(node.Tags, "name") {
			b.addNumber(node.Tags, at)
		}
	}
}

func (b *builder) addNumber(tags extract.Tags, at orb.Point) {
	if number := tags.Get("addr:housenumber"); number != "" {
		b.add(b.lookOf(kind{layer: numbers}, number), MaxZoom, orb.LineString{at})
	}
}

func (b *builder) lookOf(k kind, name string) look {
	if k.nameZoom == never {
		name = ""
	}
	return look{class: b.set.texts.Add(k.class), name: b.set.texts.Add(name), nameZoom: k.nameZoom, layer: k.layer}
}

func (b *builder) line(nodes []extract.Ref) orb.LineString {
	line := make(orb.LineString, len(nodes))
	for i, node := range nodes {
		line[i] = project(b.x.Spots[node])
	}
	return line
}

func (b *builder) add(l look, zoom uint8, parts ...orb.LineString) {
	s := &b.set
	first := uint32(len(s.starts) - 1)
	for _, part := range parts {
		for _, p := range part {
			s.points, s.zooms = append(s.points, point{int32(p[0]), int32(p[1])}), append(s.zooms, 0)
		}
		rank(part, s.zooms[len(s.zooms)-len(part):], 0)
		s.starts = append(s.starts, uint32(len(s.points)))
	}
	s.levels[zoom].shapes = append(s.levels[zoom].shapes, shape{l, boxOf(parts[0].Bound()), first, first + uint32(len(parts)) - 1})
}
