// Package extract owns the reading of OpenStreetMap files: PBF, or XML that may
// be compressed, in any order and with any nodes missing. It keeps what lies in
// an area, and the tags that roads, addresses and tiles have a use for.
package extract

import (
	"iter"
	"strings"

	"reparto/geo"
)

// Extract is a piece of OpenStreetMap, with its references resolved.
type Extract struct {
	Spots     []geo.Spot // of every node, by Ref
	Nodes     []Node     // those that have tags
	Ways      []Way
	Relations []Relation
}

// Ref is a place in Spots or in Ways.
type Ref int32

// Missing stands for what the file does not hold, or holds outside the area.
const Missing Ref = -1

// Node is a point with tags.
type Node struct {
	Ref  Ref
	Tags Tags
}

// Way is a line through nodes, of which at least one is not Missing.
type Way struct {
	Nodes []Ref
	Tags  Tags
}

// Relation is a group of nodes and ways, of which at least one is not Missing.
type Relation struct {
	Members []Member
	Tags    Tags
}

// Member is a part of a relation. A relation inside another is left out.
type Member struct {
	Role  string
	IsWay bool
	Ref   Ref
}

// Pieces yields each stretch of two or more nodes that has none missing.
func (w *Way) Pieces() iter.Seq[[]Ref] {
	return func(yield func([]Ref) bool) {
		start := 0
		for end := 0; end <= len(w.Nodes); end++ {
			if end < len(w.Nodes) && w.Nodes[end] != Missing {
				continue
			}
			if end-start > 1 && !yield(w.Nodes[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// Tag is one thing said of an element.
type Tag struct{ Key, Value string }

// Tags are few enough to search one by one.
type Tags []Tag

// Get returns the value of a key, or the empty string.
func (tags Tags) Get(key string) string {
	for i := range tags {
		if tags[i].Key == key {
			return tags[i].Value
		}
	}
	return ""
}

// kept goes by the part of a key before any colon.
func kept(key string) bool {
	switch stem, _, _ := strings.Cut(key, ":"); stem {
	case "highway", "service", "junction", "area", "bridge", "tunnel", "layer", "surface", "tracktype", "motorroad", "crossing", "footway",
		"access", "vehicle", "motor_vehicle", "motorcar", "goods", "motorcycle", "moped", "bicycle", "foot", "oneway", "cycleway",
		"maxspeed", "maxheight", "maxweight", "maxwidth", "barrier", "locked", "type", "restriction", "except",
		"name", "alt_name", "official_name", "old_name", "short_name", "loc_name", "ref",
		"addr", "place", "boundary", "admin_level", "postal_code", "population",
		"building", "natural", "water", "waterway", "landuse", "leisure", "railway", "amenity":
		return true
	default:
		return false
	}
}

// asWritten reports whether the letter case of a key's value matters. Elsewhere, Yes is a slip for yes.
func asWritten(key string) bool {
	stem, _, _ := strings.Cut(key, ":")
	return strings.HasSuffix(stem, "name") || stem == "addr" || stem == "ref" || stem == "postal_code" || stem == "type"
}
