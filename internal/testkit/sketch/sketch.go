// Package sketch draws small OpenStreetMap files for tests, in metres north and east of one point in Seville.
package sketch

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// At returns the point some metres north and east of the origin.
func At(north, east float64) geo.Point {
	return geo.Point{Lat: 37.3891, Lon: -5.9845}.Moved(north, east).Spot().Point()
}

// Map is a file being drawn. Ways that pass through the same point share a node.
// Tags are written as "highway=residential|name=Calle Sol".
type Map struct {
	points    []geo.Point
	ids       map[geo.Point]int
	nodeTags  map[int]string
	ways      []string
	relations []string
}

// Element names a node or a way, for a relation.
type Element struct {
	kind string
	id   int
}

// Node adds a node, or gives tags to the one that is there.
func (m *Map) Node(at geo.Point, tags string) Element {
	if m.ids == nil {
		m.ids, m.nodeTags = map[geo.Point]int{}, map[int]string{}
	}
	if m.ids[at] == 0 {
		m.points = append(m.points, at)
		m.ids[at] = len(m.points)
	}
	m.nodeTags[m.ids[at]] += tagsXML(tags)
	return Element{"node", m.ids[at]}
}

// Way adds a way.
func (m *Map) Way(tags string, through ...geo.Point) Element {
	var nodes strings.Builder
	for _, p := range through {
		fmt.Fprintf(&nodes, `<nd ref="%d"/>`, m.Node(p, "").id)
	}
	m.ways = append(m.ways, nodes.String()+tagsXML(tags))
	return Element{"way", len(m.ways)}
}

// As gives an element its role.
func (e Element) As(role string) string {
	return fmt.Sprintf(`<member type="%s" ref="%d" role="%s"/>`, e.kind, e.id, role)
}

// Relation adds a relation of elements in their roles.
func (m *Map) Relation(tags string, members ...string) {
	m.relations = append(m.relations, strings.Join(members, "")+tagsXML(tags))
}

func tagsXML(tags string) string {
	var text strings.Builder
	for tag := range strings.SplitSeq(tags, "|") {
		if key, value, given := strings.Cut(tag, "="); given {
			fmt.Fprintf(&text, `<tag k="%s" v="%s"/>`, html.EscapeString(key), html.EscapeString(value))
		}
	}
	return text.String()
}

// XML returns the file, with each element on its own line.
func (m *Map) XML() []byte {
	text := bytes.NewBufferString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\">\n")
	for i, p := range m.points {
		fmt.Fprintf(text, "<node id=\"%d\" lat=\"%.7f\" lon=\"%.7f\">%s</node>\n", i+1, p.Lat, p.Lon, m.nodeTags[i+1])
	}
	for i, way := range m.ways {
		fmt.Fprintf(text, "<way id=\"%d\">%s</way>\n", i+1, way)
	}
	for i, relation := range m.relations {
		fmt.Fprintf(text, "<relation id=\"%d\">%s</relation>\n", i+1, relation)
	}
	return append(text.Bytes(), "</osm>\n"...)
}

// Extract reads the file.
func (m *Map) Extract(t testing.TB) *extract.Extract {
	t.Helper()
	x, err := extract.Read(t.Context(), bytes.NewReader(m.XML()), geo.Everywhere(), func(int64) {})
	require.NoError(t, err)
	return x
}

// Built returns what build writes to a map file, as open reads it back.
func Built[T any](t testing.TB, x *extract.Extract, build func(*extract.Extract, *mapfile.Writer), open func(*mapfile.Reader) T) T {
	t.Helper()
	var file bytes.Buffer
	w := mapfile.NewWriter(&file)
	build(x, w)
	require.NoError(t, w.Close())
	r, err := mapfile.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	opened := open(r)
	require.NoError(t, r.Err())
	return opened
}

// Riverside has a street along each bank of a river, 100 m apart, and one bridge 3 km to the east.
// The origin is on the south bank, Calle Betis, whose number n is 100n m to the east.
func Riverside() *Map {
	var m Map
	m.Way("highway=residential|name=Calle Betis", At(0, -3000), At(0, 3000))
	m.Way("highway=residential|name=Paseo de Colón", At(100, -3000), At(100, 3000))
	m.Way("highway=residential|name=Puente de Triana|bridge=yes", At(0, 3000), At(100, 3000))
	m.Way("waterway=river|name=Guadalquivir", At(50, -3000), At(50, 3100))
	for n := range 20 {
		m.Node(At(-10, float64(n+1)*100), fmt.Sprintf("addr:street=Calle Betis|addr:housenumber=%d", n+1))
	}
	return &m
}
