package places

import (
	"cmp"
	"slices"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// boundary is the closed outline of a town or a postcode.
type boundary struct {
	kind  areaKind
	name  mapfile.Text
	edges []segment
	tree  geo.Packed
}

func boundaryOf(kind areaKind, name mapfile.Text, edges []segment) boundary {
	return boundary{kind, name, edges, geo.Pack(len(edges), func(i int) geo.Area { return geo.AreaOf(edges[i].from, edges[i].to) })}
}

// closedEdges is nil if the edge of the map cuts the outline, since its inside is then unknown.
func (b *builder) closedEdges(members []extract.Member) (edges []segment) {
	loose := map[extract.Ref]bool{}
	for _, m := range members {
		if !m.IsWay {
			continue
		}
		if m.Ref == extract.Missing || slices.Contains(b.source.Ways[m.Ref].Nodes, extract.Missing) {
			return nil
		}
		nodes := b.source.Ways[m.Ref].Nodes
		for _, end := range []extract.Ref{nodes[0], nodes[len(nodes)-1]} {
			loose[end] = !loose[end]
		}
		for i := range nodes[1:] {
			edges = append(edges, segment{from: b.source.Spots[nodes[i]], to: b.source.Spots[nodes[i+1]]})
		}
	}
	for _, isLoose := range loose {
		if isLoose {
			return nil
		}
	}
	return edges
}

// holds counts the edges to the east, which needs no rings put together.
func (o *boundary) holds(s geo.Spot) (inside bool) {
	bounds := o.tree.Bounds()
	if !bounds.Holds(s) {
		return false
	}
	o.tree.Within(len(o.edges), geo.Area{Min: s, Max: geo.Spot{Lat: s.Lat, Lon: bounds.Max.Lon}}, func(i int) {
		if e := o.edges[i]; (e.from.Lat > s.Lat) != (e.to.Lat > s.Lat) {
			from, to, p := e.from.Point(), e.to.Point(), s.Point()
			inside = inside != (from.Toward(to, (p.Lat-from.Lat)/(to.Lat-from.Lat)).Lon > p.Lon)
		}
	})
	return inside
}

func (b *builder) boundedLocality(s geo.Spot) (in locality) {
	for i := range b.boundaries {
		switch o := &b.boundaries[i]; {
		case !o.holds(s):
		case o.kind == town:
			in.town, in.municipality = o.name, o.name
		default:
			in.postcode = o.name
		}
	}
	return in
}

// landmark is a point whose town or postcode is known.
type landmark struct {
	spot geo.Spot
	name mapfile.Text
}

type landmarks struct {
	all  []landmark
	tree geo.Packed
}

// appendLandmark passes over one that has no name, or that stands next door to the last and says the same.
func appendLandmark(all []landmark, spot geo.Spot, name mapfile.Text) []landmark {
	if n := len(all); name == 0 || (n > 0 && all[n-1].name == name && metres(all[n-1].spot, spot) < sameDoor/2) {
		return all
	}
	return append(all, landmark{spot, name})
}

// landmarksOf leaves out the names that have a boundary: whatever still lacks a name is outside them all.
func (b *builder) landmarksOf(all []landmark) *landmarks {
	all = slices.DeleteFunc(all, func(l landmark) bool { return b.bounded[l.name] })
	geo.SortAlongCurve(all, func(l landmark) geo.Spot { return l.spot })
	return &landmarks{all, geo.Pack(len(all), func(i int) geo.Area { return geo.AreaOf(all[i].spot) })}
}

// fill gives a name that is still unknown that of the nearest landmark within a radius.
func (l *landmarks) fill(name *mapfile.Text, s geo.Spot, radius float64) {
	if *name != 0 || len(l.all) == 0 {
		return
	}
	plane := geo.PlaneAt(s)
	if i := nearest(l.tree, len(l.all), plane, radius, func(i int) float64 { return plane.To(l.all[i].spot) }); i >= 0 {
		*name = l.all[i].name
	}
}

// How far, in metres, a town or a postcode is borrowed from a neighbour, and a town from its centre.
const (
	neighbourly = 300
	townReach   = 15_000
)

// surroundings are what a house or a way that does not say where it is can go by.
type surroundings struct{ centres, towns, postcodes *landmarks }

func (b *builder) surroundings(identities []string) surroundings {
	towns, postcodes := make([]landmark, 0, b.gathered), make([]landmark, 0, b.gathered)
	for _, identity := range identities {
		for _, p := range b.namesakes[identity].parts {
			towns, postcodes = appendLandmark(towns, p.spot, p.town), appendLandmark(postcodes, p.spot, p.postcode)
		}
	}
	return surroundings{b.landmarksOf(b.centres), b.landmarksOf(towns), b.landmarksOf(postcodes)}
}

// complete gives a town and a postcode to the parts of a street that lack them. The street's own houses count first.
func (b *builder) complete(parts []part, s surroundings) {
	var towns, postcodes []landmark
	for _, p := range parts {
		towns, postcodes = appendLandmark(towns, p.spot, cmp.Or(p.municipality, p.town)), appendLandmark(postcodes, p.spot, p.postcode)
	}
	ownTowns, ownPostcodes := b.landmarksOf(towns), b.landmarksOf(postcodes)
	for i := range parts {
		p := &parts[i]
		ownTowns.fill(&p.town, p.spot, districtReach)
		s.towns.fill(&p.town, p.spot, neighbourly)
		s.centres.fill(&p.town, p.spot, townReach)
		s.towns.fill(&p.town, p.spot, districtReach)
		ownPostcodes.fill(&p.postcode, p.spot, neighbourly)
		s.postcodes.fill(&p.postcode, p.spot, neighbourly)
	}
}
