package places

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// builder fills an index from an extract.
type builder struct {
	Index
	source *extract.Extract

	namesakes  map[string]*namesakes // by identity
	bySpelling map[string]*namesakes
	numbers    map[string][]mappedNumber
	bearing    map[string][]uint32 // the streets that go by each name
	wholes     uint32
	gathered   int // houses, before copies are merged

	areaNames  map[areaName]mapfile.Text
	tagged     map[areaName]*tally
	centres    []landmark            // of towns
	bounded    map[mapfile.Text]bool // the names of boundaries
	boundaries []boundary
}

// Build writes the index of an extract.
func Build(x *extract.Extract, w *mapfile.Writer) {
	b := &builder{
		Index: Index{texts: &mapfile.Texts{}, bounds: []geo.Area{geo.AreaOf(x.Spots...)}}, source: x,
		namesakes: map[string]*namesakes{}, bySpelling: map[string]*namesakes{}, numbers: map[string][]mappedNumber{},
		bearing: map[string][]uint32{}, areaNames: map[areaName]mapfile.Text{}, tagged: map[areaName]*tally{},
		bounded: map[mapfile.Text]bool{},
	}
	b.gatherAreas()
	b.gatherStreets()
	b.gatherHouses()
	identities := slices.Sorted(maps.Keys(b.namesakes))
	around := b.surroundings(identities)
	b.houses = make([]house, 0, b.gathered)
	for _, identity := range identities {
		for _, whole := range b.namesakes[identity].connected() {
			b.addWhole(identity, whole, around)
		}
		*b.namesakes[identity] = namesakes{}
	}
	b.finishAreas()
	b.indexNames()
	b.indexSpots()
	b.write(w)
}

func (b *builder) indexNames() {
	for _, text := range slices.Sorted(maps.Keys(b.bearing)) {
		first := uint32(len(b.bearers))
		b.bearers = append(b.bearers, b.bearing[text]...)
		words := split(text)
		if len(words) == 0 {
			continue
		}
		for _, key := range slices.Compact([]string{readName(words).core.text, literal(words).text}) {
			b.clues = append(b.clues, cluesTo(key, uint32(len(b.forms)))...)
			b.forms = append(b.forms, form{b.texts.Add(key), b.texts.Add(text), first, uint32(len(b.bearers))})
		}
	}
	slices.SortFunc(b.clues, func(p, q clue) int { return cmp.Or(cmp.Compare(p.hash, q.hash), cmp.Compare(p.form, q.form)) })
}

func (b *builder) indexSpots() {
	b.nearHouses = make([]uint32, len(b.houses))
	for i := range b.nearHouses {
		b.nearHouses[i] = uint32(i)
	}
	geo.SortAlongCurve(b.nearHouses, func(i uint32) geo.Spot { return b.houses[i].spot })
	b.houseTree = geo.Pack(len(b.houses), func(i int) geo.Area { return geo.AreaOf(b.houses[b.nearHouses[i]].spot) })
	geo.SortAlongCurve(b.segments, func(s segment) geo.Spot { return s.from })
	b.segmentTree = geo.Pack(len(b.segments), func(i int) geo.Area { return geo.AreaOf(b.segments[i].from, b.segments[i].to) })
}

// namesIn returns every name of an element, in every language, under keys such as name and name:sv.
func namesIn(tags extract.Tags, keys ...string) (names []string) {
	for _, tag := range tags {
		if !slices.ContainsFunc(keys, func(key string) bool {
			language, found := strings.CutPrefix(tag.Key, key)
			return found && (language == "" || (language[0] == ':' && len(language) <= 4))
		}) {
			continue
		}
		names = append(names, tag.Value)
		for _, between := range []string{";", "/", " - "} { // two languages in one tag
			if parts := strings.Split(tag.Value, between); len(parts) > 1 && !slices.ContainsFunc(parts, func(p string) bool { return len(p) < 4 }) {
				names = append(names, parts...)
			}
		}
	}
	return names
}

func allNames(tags extract.Tags) []string {
	return namesIn(tags, "name", "alt_name", "official_name", "old_name", "short_name", "loc_name")
}

// outlineOf is the area that the nodes of a way or the members of a relation cover.
func (b *builder) outlineOf(nodes []extract.Ref, members []extract.Member) geo.Area {
	outline := geo.Nowhere()
	for _, ref := range nodes {
		if ref != extract.Missing {
			outline = outline.Union(geo.AreaOf(b.source.Spots[ref]))
		}
	}
	for _, m := range members {
		switch {
		case m.Ref == extract.Missing:
		case m.IsWay:
			outline = outline.Union(b.outlineOf(b.source.Ways[m.Ref].Nodes, nil))
		default:
			outline = outline.Union(geo.AreaOf(b.source.Spots[m.Ref]))
		}
	}
	return outline
}
