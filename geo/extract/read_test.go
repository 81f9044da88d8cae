package extract_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"reparto/geo"
	"reparto/geo/extract"
)

type element struct {
	kind     string
	id       int64
	lat, lon float64
	tags     []string
	nodes    []int64
	members  []member
	extra    string // attributes, in XML
}

type member struct {
	kind string
	id   int64
	role string
}

// village has its ids moved by shift. Node 6, way 12 and relation 21 are not in it.
func village(shift int64) []element {
	return []element{
		{kind: "node", id: shift + 1, lat: 37.1, lon: -5.1},
		{kind: "node", id: shift + 2, lat: 37.2, lon: -5.2, tags: []string{"barrier=gate", "source=survey"}},
		{kind: "node", id: shift + 3, lat: 37.9, lon: -5.3, tags: []string{"created_by=JOSM"}},
		{kind: "node", id: shift + 4, lat: 37.4, lon: -5.4},
		{kind: "node", id: shift + 5, lat: 37.5000001, lon: -5.5},
		{kind: "way", id: shift + 10, nodes: []int64{shift + 1, shift + 2, shift + 3, shift + 4, shift + 5}, tags: []string{"highway=residential", "name=Peña & Cía"}},
		{kind: "way", id: shift + 11, nodes: []int64{shift + 3, shift + 6}},
		{kind: "relation", id: shift + 20, tags: []string{"type=restriction"}, members: []member{
			{"way", shift + 11, "from"}, {"node", shift + 3, "via"}, {"way", shift + 12, "to"}, {"relation", shift + 21, "other"},
		}},
		{kind: "relation", id: shift + 22, tags: []string{"type=route"}, members: []member{{"way", shift + 10, ""}}},
	}
}

func villageExtract() *extract.Extract {
	return &extract.Extract{
		Spots: []geo.Spot{{Lat: 371e6, Lon: -51e6}, {Lat: 372e6, Lon: -52e6}, {Lat: 379e6, Lon: -53e6}, {Lat: 374e6, Lon: -54e6}, {Lat: 375e6 + 1, Lon: -55e6}},
		Nodes: []extract.Node{{Ref: 1, Tags: extract.Tags{{"barrier", "gate"}}}},
		Ways: []extract.Way{
			{Nodes: []extract.Ref{0, 1, 2, 3, 4}, Tags: extract.Tags{{"highway", "residential"}, {"name", "Peña & Cía"}}},
			{Nodes: []extract.Ref{2, extract.Missing}},
		},
		Relations: []extract.Relation{{
			Members: []extract.Member{{"from", true, 1}, {"via", false, 2}, {"to", true, extract.Missing}},
			Tags:    extract.Tags{{"type", "restriction"}},
		}},
	}
}

func xml(elements []element) []byte {
	text := bytes.NewBufferString("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n<bounds minlat='0'/>\n")
	for _, e := range elements {
		fmt.Fprintf(text, "<%s id='%d' %s", e.kind, e.id, e.extra)
		if e.kind == "node" {
			fmt.Fprintf(text, " lat='%v' lon='%v'", e.lat, e.lon)
		}
		text.WriteString(">\n")
		for _, id := range e.nodes {
			fmt.Fprintf(text, " <nd ref='%d'/>\n", id)
		}
		for _, m := range e.members {
			fmt.Fprintf(text, " <member type='%s' ref='%d' role='%s'/>\n", m.kind, m.id, m.role)
		}
		for _, tag := range e.tags {
			key, value, _ := strings.Cut(tag, "=")
			fmt.Fprintf(text, " <tag k='%s' v='%s'/>\n", key, html.EscapeString(value))
		}
		fmt.Fprintf(text, "</%s>\n", e.kind)
	}
	return append(text.Bytes(), "</osm>"...)
}

func gzipped(t *testing.T, file []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(file)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.Bytes()
}

func read(t *testing.T, file []byte, area geo.Area) (*extract.Extract, error) {
	return extract.Read(t.Context(), bytes.NewReader(file), area, func(int64) {})
}

func TestEveryFormOfAMapGivesTheSameExtract(t *testing.T) {
	plain := xml(village(0))
	recoded := func(label string, to encoding.Encoding) []byte {
		file, err := to.NewEncoder().Bytes(bytes.Replace(plain, []byte("UTF-8"), []byte(label), 1))
		require.NoError(t, err)
		return file
	}
	inOrder := func(places ...int) (elements []element) {
		for _, i := range places {
			elements = append(elements, village(0)[i])
		}
		return elements
	}
	waysFirst, mixed := inOrder(7, 8, 5, 6, 4, 2, 0, 3, 1), inOrder(3, 0, 5, 7, 4, 6, 1, 8, 2)
	for name, file := range map[string][]byte{
		"XML":                       plain,
		"XML, ways before nodes":    xml(waysFirst),
		"XML, ways among nodes":     xml(mixed),
		"XML, negative ids":         xml(village(-100)),
		"XML, elements repeated":    xml(inOrder(0, 1, 2, 3, 4, 5, 6, 1, 2, 5, 7)),
		"gzip":                      gzipped(t, plain),
		"gzip, ways before nodes":   gzipped(t, xml(waysFirst)),
		"UTF-16, little-endian":     recoded("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16, big-endian":        recoded("utf-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Latin-1":                   recoded("ISO-8859-1", charmap.ISO8859_1),
		"CRLF and byte order mark":  bytes.ReplaceAll(recoded("UTF-8", unicode.UTF8BOM), []byte("\n"), []byte("\r\n")),
		"PBF, dense":                pbf(village(0), true, true),
		"PBF, dense, large ids":     pbf(village(1<<40), true, false),
		"PBF, plain":                pbf(village(0), false, true),
		"PBF, plain, negative ids":  pbf(village(-100), false, false),
		"PBF, ways before nodes":    pbf(waysFirst, false, true),
		"PBF, with a foreign block": append(pbf(village(0), true, true), blob("Index", []byte{0xff}, false)...),
	} {
		t.Run(name, func(t *testing.T) {
			x, err := read(t, file, geo.Everywhere())
			require.NoError(t, err)
			assert.Equal(t, villageExtract(), x)
		})
	}
}

func TestDeletedElementsVanish(t *testing.T) {
	x, err := read(t, xml(append(village(0),
		element{kind: "node", id: 6, lat: 37, lon: -5, extra: "action='delete'"},
		element{kind: "way", id: 12, nodes: []int64{1, 2}, extra: "visible='false'"},
		element{kind: "relation", id: 23, tags: []string{"type=multipolygon"}, members: []member{{"way", 10, "outer"}}, extra: "action='delete'"},
	)), geo.Everywhere())
	require.NoError(t, err)
	assert.Equal(t, villageExtract(), x)
}

func TestAreaCutsWaysIntoPieces(t *testing.T) {
	for _, file := range [][]byte{xml(village(0)), pbf(village(0), true, true)} {
		x, err := read(t, file, geo.Area{Min: geo.Spot{Lat: 371e6, Lon: -60e6}, Max: geo.Spot{Lat: 376e6, Lon: -50e6}})
		require.NoError(t, err)
		require.Len(t, x.Ways, 1, "the other has no node left")
		assert.Equal(t, []extract.Ref{0, 1, extract.Missing, 2, 3}, x.Ways[0].Nodes)
		assert.Equal(t, [][]extract.Ref{{0, 1}, {2, 3}}, slices.Collect(x.Ways[0].Pieces()))
		assert.Empty(t, x.Relations)
	}
}

func TestLoneNodeIsNoPiece(t *testing.T) {
	way := extract.Way{Nodes: []extract.Ref{extract.Missing, 1, extract.Missing, 2, 3, extract.Missing, 4}}
	assert.Equal(t, [][]extract.Ref{{2, 3}}, slices.Collect(way.Pieces()))
}

func TestProgressReachesTheEnd(t *testing.T) {
	file, last := pbf(village(0), true, true), int64(0)
	_, err := extract.Read(t.Context(), bytes.NewReader(file), geo.Everywhere(), func(n int64) { last = n })
	require.NoError(t, err)
	assert.Equal(t, int64(len(file)), last)
}

func TestCancellingIsNotBlamedOnTheFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, file := range [][]byte{xml(village(0)), gzipped(t, xml(village(0))), pbf(village(0), true, true)} {
		_, err := extract.Read(ctx, bytes.NewReader(file), geo.Everywhere(), func(int64) {})
		assert.ErrorIs(t, err, context.Canceled)
	}
}
