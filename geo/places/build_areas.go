package places

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// areaName is a spelling or a key of an area.
type areaName struct {
	kind areaKind
	text string
}

// tally follows an area that addresses name.
type tally struct {
	name     mapfile.Text
	outline  geo.Area
	lat, lon int64
	count    int64
}

// nameArea returns the one text that stands for every spelling of an area's name.
func (b *builder) nameArea(kind areaKind, name string) mapfile.Text {
	key := areaKey(split(name))
	if key == "" || (kind == postcode && len(key) < 4) || (kind != postcode && !strings.ContainsFunc(key, unicode.IsLetter)) {
		return 0
	}
	if b.areaNames[areaName{kind, key}] == 0 {
		b.areaNames[areaName{kind, key}] = b.texts.Add(name)
	}
	return b.areaNames[areaName{kind, key}]
}

func (b *builder) addArea(kind areaKind, name string, aliases []string, spot geo.Spot, reach geo.Area) mapfile.Text {
	text := b.nameArea(kind, name)
	if text == 0 {
		return 0
	}
	for _, alias := range append(aliases, name) {
		for _, spelled := range spellings(alias) {
			if key := areaKey(split(spelled)); len(key) > 1 {
				b.areas = append(b.areas, area{b.texts.Add(key), text, kind, spot, reach})
			}
		}
	}
	return text
}

// provinceReach is how far, in metres, a city may lend its name to the province around it.
const provinceReach = 100_000

func (b *builder) gatherAreas() {
	addPlace := func(tags extract.Tags, outline geo.Area) {
		spot := outline.Centre()
		switch tags.Get("place") {
		case "city":
			outline = grown(outline, provinceReach)
			fallthrough
		case "town", "village":
			b.centres = appendLandmark(b.centres, spot, b.addArea(town, tags.Get("name"), allNames(tags), spot, outline))
		case "borough", "suburb", "quarter", "neighbourhood", "hamlet":
			b.addArea(district, tags.Get("name"), allNames(tags), spot, outline.Union(grown(geo.AreaOf(spot), districtReach)))
		}
	}
	for _, node := range b.source.Nodes {
		addPlace(node.Tags, geo.AreaOf(b.source.Spots[node.Ref]))
	}
	for i, way := range b.source.Ways {
		if way.Tags.Get("place") != "" {
			addPlace(way.Tags, b.outlineOf(way.Nodes, nil))
		}
		if len(way.Nodes) > 2 && way.Nodes[0] == way.Nodes[len(way.Nodes)-1] && way.Tags.Get("boundary") != "" {
			b.addBoundary(way.Tags, []extract.Member{{IsWay: true, Ref: extract.Ref(i)}})
		}
	}
	for _, relation := range b.source.Relations {
		b.addBoundary(relation.Tags, relation.Members)
	}
}

// municipalLevel is the admin_level of a town in most countries.
const municipalLevel = 8

func (b *builder) addBoundary(tags extract.Tags, members []extract.Member) {
	kind, name, aliases := postcode, tags.Get("postal_code"), []string(nil)
	level, _ := strconv.Atoi(tags.Get("admin_level"))
	switch sort := tags.Get("boundary"); {
	case sort == "postal_code":
	case sort != "administrative" || level == 0:
		return
	default:
		kind, name, aliases = district, tags.Get("name"), allNames(tags)
		switch {
		case level == 2:
			kind = country
		case level < municipalLevel:
			kind = region
		case level == municipalLevel:
			kind = town
		}
	}
	outline := b.outlineOf(nil, members)
	edges := b.closedEdges(members)
	reach := outline
	if edges == nil {
		reach = grown(outline, districtReach)
	}
	if text := b.addArea(kind, name, aliases, outline.Centre(), reach); text != 0 && edges != nil && (kind == town || kind == postcode) {
		b.boundaries, b.bounded[text] = append(b.boundaries, boundaryOf(kind, text, edges)), true
	}
}

// taggedLocality is where an address says it is, or else where the boundaries do.
func (b *builder) taggedLocality(tags extract.Tags, spot geo.Spot) locality {
	in := b.boundedLocality(spot)
	for _, tag := range slices.Backward(tags) { // the first of a key wins
		switch tag.Key {
		case "addr:city":
			in.town = cmp.Or(b.count(town, tag.Value, spot), in.town)
		case "addr:postcode":
			in.postcode = cmp.Or(b.count(postcode, tag.Value, spot), in.postcode)
		case "addr:suburb", "addr:district", "addr:subdistrict", "addr:quarter", "addr:hamlet":
			b.count(district, tag.Value, spot)
		case "addr:province", "addr:state":
			b.count(region, tag.Value, spot)
		case "addr:country":
			b.count(country, tag.Value, spot)
		}
	}
	return in
}

func (b *builder) count(kind areaKind, name string, spot geo.Spot) mapfile.Text {
	t := b.tagged[areaName{kind, name}]
	if t == nil {
		t = &tally{name: b.nameArea(kind, name), outline: geo.Nowhere()}
		b.tagged[areaName{kind, name}] = t
	}
	t.outline = t.outline.Union(geo.AreaOf(spot))
	t.lat, t.lon, t.count = t.lat+int64(spot.Lat), t.lon+int64(spot.Lon), t.count+1
	return t.name
}

// finishAreas adds the areas that only addresses name, and sorts them all.
func (b *builder) finishAreas() {
	var names []areaName
	for name := range b.tagged {
		names = append(names, name)
	}
	slices.SortFunc(names, func(p, q areaName) int { return cmp.Or(cmp.Compare(p.kind, q.kind), cmp.Compare(p.text, q.text)) })
	for _, name := range names {
		t := b.tagged[name]
		b.addArea(name.kind, name.text, nil, geo.Spot{Lat: int32(t.lat / t.count), Lon: int32(t.lon / t.count)}, grown(t.outline, neighbourly))
		if name.kind == country {
			b.areas = append(b.areas, area{key: b.texts.Add(anyCountry), kind: country})
		}
	}
	slices.SortStableFunc(b.areas, func(p, q area) int {
		return cmp.Or(strings.Compare(b.texts.At(p.key), b.texts.At(q.key)), cmp.Compare(p.kind, q.kind))
	})
	// A town is often a point, a boundary and a tag at once. The point came first, and is its real centre.
	b.areas = slices.CompactFunc(b.areas, func(p, q area) bool {
		return p.key == q.key && p.kind == q.kind && p.name == q.name && p.kind != district && metres(p.spot, q.spot) < townReach
	})
}
