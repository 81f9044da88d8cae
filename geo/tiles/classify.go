package tiles

import (
	"cmp"
	"strings"

	"reparto/geo/extract"
)

// kind is what an element's tags make of it. The zero one is not drawn.
type kind struct {
	layer          layerID
	class          string
	zoom, nameZoom uint8 // from which it, and its name, may show
}

const never = MaxZoom + 1

func (k kind) drawn() bool { return k != kind{} }

func has(tags extract.Tags, key string) bool {
	value := tags.Get(key)
	return value != "" && value != "no"
}

func lineKind(tags extract.Tags) kind {
	if tags.Get("area") == "yes" {
		return kind{}
	}
	if k := streetKind(tags); k.drawn() || structureOf(tags) == tunnel {
		return k // of what runs underground, only streets matter to a courier
	}
	switch class := tags.Get("waterway"); class {
	case "river", "canal":
		return kind{waterways, class, 8, 12}
	case "stream":
		return kind{waterways, class, 13, 14}
	}
	switch tags.Get("railway") {
	case "rail", "narrow_gauge":
		if has(tags, "service") {
			return kind{railways, "siding", 14, never}
		}
		return kind{railways, "rail", 10, never}
	case "tram", "light_rail", "subway", "funicular", "monorail":
		return kind{railways, "tram", 13, never}
	}
	return kind{}
}

func streetKind(tags extract.Tags) kind {
	var k kind
	class, link := strings.CutSuffix(tags.Get("highway"), "_link")
	switch class {
	case "motorway", "trunk":
		k = kind{streets, class, 5, 12}
	case "primary":
		k = kind{streets, class, 8, 12}
	case "secondary":
		k = kind{streets, class, 9, 13}
	case "tertiary":
		k = kind{streets, class, 11, 13}
	case "residential", "unclassified", "living_street", "road", "busway":
		k = kind{streets, "minor", 12, 14}
	case "pedestrian":
		k = kind{streets, class, 13, 14}
	case "service", "track", "cycleway":
		k = kind{streets, class, 14, 15}
	case "footway", "path", "bridleway", "steps":
		// A pavement only repeats the street beside it.
		if use := tags.Get("footway"); use != "sidewalk" && use != "crossing" {
			k = kind{streets, "path", 14, 15}
		}
	}
	if link && k.drawn() {
		k.zoom = max(k.zoom, 12)
	}
	return k
}

// onewayOf reports whether cars may go only one way, and whether that is against the order of the nodes.
func onewayOf(tags extract.Tags) (oneway, backward bool) {
	switch tags.Get("oneway") {
	case "yes", "true", "1":
		return true, false
	case "-1", "reverse":
		return true, true
	case "":
		junction := tags.Get("junction")
		return junction == "roundabout" || junction == "circular" || tags.Get("highway") == "motorway", false
	default:
		return false, false
	}
}

func structureOf(tags extract.Tags) structure {
	switch {
	case has(tags, "bridge"):
		return bridge
	case has(tags, "tunnel") && tags.Get("tunnel") != "building_passage":
		return tunnel
	default:
		return ground
	}
}

func areaKind(tags extract.Tags) kind {
	switch {
	case structureOf(tags) == tunnel || tags.Get("area") == "no":
		return kind{}
	case has(tags, "building"):
		if strings.HasPrefix(tags.Get("layer"), "-") { // as a metro station is
			return kind{}
		}
		return kind{buildings, "", 14, never}
	case tags.Get("highway") == "pedestrian" && (tags.Get("area") == "yes" || tags.Get("type") == "multipolygon"):
		return kind{squares, "", 14, 15}
	}
	for _, key := range [...]string{"natural", "waterway", "leisure", "landuse"} {
		switch tags.Get(key) {
		case "water", "riverbank", "dock", "reservoir":
			return kind{water, "inland", 4, never}
		case "wood", "forest", "scrub":
			return kind{green, "wood", 8, never}
		case "park", "garden", "recreation_ground", "village_green", "golf_course", "cemetery":
			return kind{green, "park", 10, never}
		case "grass", "grassland", "heath", "meadow", "allotments", "orchard", "vineyard", "pitch":
			return kind{green, "grass", 11, never}
		}
	}
	return kind{}
}

func placeKind(tags extract.Tags) kind {
	var zoom uint8
	class := tags.Get("place")
	switch class {
	case "city":
		zoom = 4
	case "town":
		zoom = 8
	case "village", "suburb":
		zoom = 11
	case "quarter", "hamlet":
		zoom = 13
	case "neighbourhood":
		zoom = 14
	}
	if zoom == 0 || tags.Get("name") == "" {
		return kind{}
	}
	return kind{places, class, zoom, zoom}
}

// nameOf falls back on a road's number, which is all that most motorways have.
func nameOf(tags extract.Tags) string { return cmp.Or(tags.Get("name"), tags.Get("ref")) }
