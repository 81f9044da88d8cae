package tiles_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/maptile"
	"github.com/paulmach/orb/planar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/geo/tiles"
	"reparto/internal/testkit/sketch"
)

const top = tiles.MaxZoom

// through takes metres north and east, in pairs.
func through(metres ...float64) (points []geo.Point) {
	for pair := range slices.Chunk(metres, 2) {
		points = append(points, sketch.At(pair[0], pair[1]))
	}
	return points
}

// square runs anticlockwise.
func square(north, east, half float64) []geo.Point {
	s, w, n, e := north-half, east-half, north+half, east+half
	return through(s, w, s, e, n, e, n, w, s, w)
}

// viewer decodes tiles, and holds each to the specification and to Layers.
type viewer struct {
	*testing.T
	set *tiles.Set
}

func view(t *testing.T, x *extract.Extract) viewer {
	return viewer{t, sketch.Built(t, x, tiles.Build, tiles.Open)}
}

// at returns a layer of the tile that holds a point, and where in the tile the point is.
func (v viewer) at(name string, z int, p geo.Point) (features []*geojson.Feature, where orb.Point) {
	v.Helper()
	f := maptile.Fraction(orb.Point{p.Lon, p.Lat}, maptile.Zoom(z))
	data, err := v.set.Tile(z, int(f[0]), int(f[1]))
	require.NoError(v, err)
	layers, err := mvt.Unmarshal(data)
	require.NoError(v, err)
	for _, layer := range layers {
		v.check(layer, z)
		if extent := float64(layer.Extent); layer.Name == name {
			features, where = layer.Features, orb.Point{math.Mod(f[0], 1) * extent, math.Mod(f[1], 1) * extent}
		}
	}
	return features, where
}

func (v viewer) check(layer *mvt.Layer, z int) {
	described := tiles.Layers()[slices.IndexFunc(tiles.Layers(), func(l tiles.Layer) bool { return l.ID == layer.Name })]
	require.GreaterOrEqual(v, z, described.MinZoom, layer.Name)
	extent := float64(layer.Extent)
	buffered := orb.Bound{Max: orb.Point{extent, extent}}.Pad(extent / 64)
	for _, f := range layer.Features {
		require.Equal(v, buffered, buffered.Union(f.Geometry.Bound()), "clipped")
		for field := range f.Properties {
			require.Contains(v, described.Fields, field)
		}
		// The decoder takes a hole that is wound wrongly for a second polygon.
		require.NotEqual(v, "MultiPolygon", f.Geometry.GeoJSONType())
		if polygon, is := f.Geometry.(orb.Polygon); is {
			require.Equal(v, orb.CCW, polygon[0].Orientation(), "clockwise, since y points down")
		}
	}
}

func (v viewer) fields(layer string, z int) (all []geojson.Properties) {
	features, _ := v.at(layer, z, sketch.At(0, 0))
	for _, f := range features {
		all = append(all, f.Properties)
	}
	return all
}

func (v viewer) covers(layer string, z int, p geo.Point) bool {
	features, where := v.at(layer, z, p)
	return slices.ContainsFunc(features, func(f *geojson.Feature) bool { return planar.PolygonContains(f.Geometry.(orb.Polygon), where) })
}

func TestDetailArrivesWithZoom(t *testing.T) {
	type fields = geojson.Properties
	for _, c := range []struct {
		tags, layer string
		zoom        int
		want        fields
	}{
		{"highway=motorway|ref=A-4", "streets", 5, fields{"class": "motorway", "name": "A-4", "oneway": true}},
		{"highway=primary_link|bridge=viaduct", "streets", 12, fields{"class": "primary", "bridge": true}},
		{"highway=residential|name=Calle Sol|tunnel=yes|bridge=no", "streets", 12, fields{"class": "minor", "name": "Calle Sol", "tunnel": true}},
		{"highway=tertiary|junction=roundabout|oneway=no", "streets", 11, fields{"class": "tertiary"}},
		{"highway=steps", "streets", 14, fields{"class": "path"}},
		{"railway=rail|name=Línea 1", "railways", 10, fields{"class": "rail"}},
		{"waterway=river|name=Guadaíra", "waterways", 8, fields{"class": "river", "name": "Guadaíra"}},
	} {
		var m sketch.Map
		m.Way(c.tags, through(0, -3000, 0, 3000)...)
		v := view(t, m.Extract(t))
		assert.Empty(t, v.fields(c.layer, c.zoom-1), c.tags)
		assert.Len(t, v.fields(c.layer, c.zoom), 1, c.tags)
		assert.Equal(t, []fields{c.want}, v.fields(c.layer, top), c.tags)
	}
}

func TestWhatIsNotDrawnLeavesTheTileEmpty(t *testing.T) {
	var m sketch.Map
	for _, tags := range []string{"highway=proposed", "highway=footway|footway=sidewalk", "railway=subway|tunnel=yes", "building=no", "landuse=retail"} {
		m.Way(tags, square(0, 0, 20)...)
	}
	m.Way("leisure=park", through(0, 0, 0, 50, 50, 50, 50, 0)...) // never closed
	m.Node(sketch.At(0, 0), "place=city")
	v, origin := view(t, m.Extract(t)), sketch.At(0, 0)
	for z := range top + 2 {
		tile := maptile.At(orb.Point{origin.Lon, origin.Lat}, maptile.Zoom(z))
		data, err := v.set.Tile(z, int(tile.X), int(tile.Y))
		require.NoError(t, err)
		assert.Nil(t, data)
	}
}

func TestOneWayStreetIsOneLineInTheDirectionOfTravel(t *testing.T) {
	var m sketch.Map
	m.Way("highway=residential|oneway=yes", through(0, 10, 0, 20)...)
	m.Way("highway=residential|oneway=-1", through(0, 30, 0, 20)...)
	m.Way("highway=residential|oneway=yes", through(0, 0, 0, 10)...)
	features, start := view(t, m.Extract(t)).at("streets", top, sketch.At(0, 0))
	require.Len(t, features, 1)
	line := features[0].Geometry.(orb.LineString)
	require.Len(t, line, 2, "points on a straight line are dropped")
	assert.Less(t, planar.Distance(start, line[0]), 1.0)
	assert.Greater(t, line[1][0], line[0][0])
}

func TestLinesAreSimplerFromAfar(t *testing.T) {
	var m sketch.Map
	var wiggle []geo.Point
	for i := range 2000 {
		wiggle = append(wiggle, sketch.At(float64(i%2*4), float64(i*10-10_000)))
	}
	m.Way("highway=trunk", wiggle...)
	v := view(t, m.Extract(t))
	far, _ := v.at("streets", 7, wiggle[0])
	for _, line := range far[0].Geometry.(orb.MultiLineString) {
		assert.Len(t, line, 2)
	}
	for i := 0; i < len(wiggle); i += 37 {
		near, where := v.at("streets", top, wiggle[i])
		assert.Less(t, planar.DistanceFrom(near[0].Geometry, where), 2.0)
	}
}

func TestBuildingsAndLabels(t *testing.T) {
	var m sketch.Map
	m.Way("building=yes|addr:housenumber=12", square(0, 0, 10)...)
	m.Way("building=shed", square(0, 20, 2)...)
	m.Node(sketch.At(1, 1), "name=Bar Pepe|addr:housenumber=12")
	m.Node(sketch.At(20, 0), "addr:housenumber=14A")
	m.Node(sketch.At(5, 5), "place=town|name=Écija")
	v := view(t, m.Extract(t))
	assert.Len(t, v.fields("buildings", top), 2)
	assert.Len(t, v.fields("buildings", top-1), 1, "the shed is too small")
	assert.Equal(t, []geojson.Properties{{"class": "town", "name": "Écija"}}, v.fields("places", 8))
	require.ElementsMatch(t, []geojson.Properties{{"number": "12"}, {"number": "14A"}}, v.fields("numbers", top))
	numbers, centre := v.at("numbers", top, sketch.At(0, 0))
	twelve := slices.IndexFunc(numbers, func(f *geojson.Feature) bool { return f.Properties["number"] == "12" })
	assert.Less(t, planar.Distance(numbers[twelve].Geometry.(orb.Point), centre), 2.0)
}

func TestCrowdedTileLeavesItsFinestDetailToTheNextZoom(t *testing.T) {
	x := &extract.Extract{}
	add := func(class string, north, east float64) {
		n := extract.Ref(len(x.Spots))
		x.Spots = append(x.Spots, sketch.At(north, east).Spot(), sketch.At(north, east+10).Spot())
		x.Ways = append(x.Ways, extract.Way{Nodes: []extract.Ref{n, n + 1}, Tags: extract.Tags{{Key: "highway", Value: class}}})
	}
	add("primary", 0, 0)
	for i := range 30_000 {
		add("residential", float64(i%20), float64(i%7))
	}
	assert.Equal(t, []geojson.Properties{{"class": "primary"}}, view(t, x).fields("streets", 12))
}

func TestBuildIsRepeatableAndLeavesTheExtractAlone(t *testing.T) {
	var m sketch.Map
	for i := range 20 {
		m.Way(fmt.Sprintf("highway=residential|oneway=-1|name=Calle %d", i%5), through(0, float64(i), 50, 0)...)
	}
	m.Relation("type=multipolygon|natural=water", m.Way("", through(0, 0, 0, 90, 90, 90)...).As("outer"), m.Way("", through(0, 0, 90, 0, 90, 90)...).As("outer"))
	x := m.Extract(t)
	var files [2]bytes.Buffer
	for i := range files {
		w := mapfile.NewWriter(&files[i])
		tiles.Build(x, w)
		require.NoError(t, w.Close())
	}
	assert.Equal(t, files[0].Bytes(), files[1].Bytes())
	assert.Equal(t, m.Extract(t), x)
}

func TestOpenLeavesItsErrorInTheReader(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, mapfile.NewWriter(&file).Close())
	r, err := mapfile.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	tiles.Open(r)
	assert.ErrorContains(t, r.Err(), "tiles/")
}

func TestLayersMarshalAsTileJSON(t *testing.T) {
	text, err := json.Marshal(tiles.Layers())
	require.NoError(t, err)
	assert.Contains(t, string(text), `{"id":"buildings","fields":{},"minzoom":14,"maxzoom":15}`)
}
