package atlas_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/maptile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/geo/roads"
	"reparto/internal/client"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/sketch"
)

type JSON = company.JSON

func start(t *testing.T) *company.Company {
	t.Parallel()
	return company.Start(t)
}

type trip struct {
	Seconds  float64 `json:"duration_s"`
	Metres   float64 `json:"distance_m"`
	Source   roads.Source
	Geometry struct{ Coordinates [][2]float64 }
}

func routePath(from, to geo.Point) string {
	return fmt.Sprintf("/v1/route?from=%v,%v&to=%v,%v", from.Lat, from.Lon, to.Lat, to.Lon)
}

// across is the trip from one bank of the river to the other.
func across(c *company.Company, more string) trip {
	return company.Read[trip](c.Get(routePath(sketch.At(0, 0), sketch.At(100, 0)) + more))
}

func info(c *company.Company) atlas.Info { return company.Read[atlas.Info](c.Get("/v1/map")) }

func TestUploadedMapGivesRoutesAndOutlivesARestart(t *testing.T) {
	c := start(t)
	assert.Equal(t, roads.StraightLine, across(c, "").Source)
	assert.JSONEq(t, `{"imported": false}`, string(c.Get("/v1/map").OK().Body))

	c.ImportMap(sketch.Riverside())
	c.Restart()
	got := across(c, "&vehicle=bicycle&geometry=true")
	assert.Equal(t, roads.ByRoad, got.Source)
	assert.InDelta(t, 6100, got.Metres, 2)
	assert.Greater(t, got.Seconds, across(c, "").Seconds)
	require.Len(t, got.Geometry.Coordinates, 4)
	assert.Equal(t, [2]float64{sketch.At(0, 3000).Lon, sketch.At(0, 3000).Lat}, got.Geometry.Coordinates[1])
	assert.Equal(t, []int{13, 20}, []int{info(c).StreetKM[geo.Car], info(c).Addresses})

	matrix := company.Read[struct {
		Metres  [][]float64 `json:"distances_m"`
		Sources [][]roads.Source
	}](c.Post("/v1/matrix", JSON{"from": []geo.Point{sketch.At(0, 0), sketch.At(-2000, 0)}, "to": []geo.Point{sketch.At(100, 0), sketch.At(0, 500)}}))
	assert.InDeltaSlice(t, []float64{6100, 500}, matrix.Metres[0], 2)
	assert.Equal(t, [][]roads.Source{{roads.ByRoad, roads.ByRoad}, {roads.StraightLine, roads.StraightLine}}, matrix.Sources)

	c.Get("/v1/route?from=37.4&to=37.4,-6").Blames("from")
	c.Get("/v1/route?from=37.4,-6&to=NaN,-6").Blames("to")
	c.Get("/v1/route?from=37.4,-6&to=37.4,-6&vehicle=horse").Blames("vehicle")
	c.Post("/v1/matrix", JSON{"from": []JSON{{"lat": 37.4}}, "to": []geo.Point{{}}}).Is(http.StatusUnprocessableEntity)
}

func TestNewMapReplacesTheOldWhileRoutesAreAnswered(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	done, asking := make(chan struct{}), sync.WaitGroup{}
	asking.Go(func() {
		for {
			got, err := client.Call[trip](t.Context(), c.Client(), http.MethodGet, routePath(sketch.At(0, 0), sketch.At(100, 0)), nil)
			if !assert.NoError(t, err) || !assert.Equal(t, roads.ByRoad, got.Source) {
				return
			}
			select {
			case <-done:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	bridged := sketch.Riverside()
	bridged.Way("highway=residential", sketch.At(0, 0), sketch.At(100, 0), sketch.At(100, 3000))
	bridged.Way("highway=residential", sketch.At(0, 0), sketch.At(0, 3000))
	c.ImportMap(bridged)
	close(done)
	asking.Wait()
	assert.InDelta(t, 100, across(c, "").Metres, 1)
}

func TestBadFileSaysWhyAndLeavesTheOldMap(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	before, whole := info(c), sketch.Riverside().XML()
	var noStreets sketch.Map
	noStreets.Way("building=yes", sketch.At(0, 0), sketch.At(0, 10))
	for cause, sent := range map[string]struct {
		file  []byte
		query string
	}{
		"<html>":           {[]byte("<html>Not found</html>"), ""},
		"not a whole":      {whole[:len(whole)/2], ""},
		"no streets":       {noStreets.XML(), ""},
		"west,south,east,": {whole, "?bbox=37.3,-6.1,37.5,-5.9"},
	} {
		upload := c.AwaitImport(company.Read[atlas.Upload](c.Post("/v1/map/imports"+sent.query, sent.file)))
		assert.Equal(t, "failed", upload.State)
		assert.Contains(t, upload.Cause, cause)
	}
	c.Post("/v1/map/imports?bbox=1,2,3", whole).Blames("bbox")
	c.Post("/v1/map/imports", []byte{}).Blames("body")
	assert.Len(t, company.List[atlas.Upload](c.Caller, "/v1/map/imports"), 5)

	c.Restart()
	assert.Equal(t, before, info(c))
	left, err := filepath.Glob(filepath.Join(atlas.Dir(c.Config.Dir), "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestRepeatedUploadIsImportedOnceAndCutToItsBox(t *testing.T) {
	c := start(t)
	m := sketch.Riverside()
	m.Way("highway=residential", sketch.At(0, 3000), sketch.At(-5000, 3000))
	southWest, northEast := sketch.At(-500, -4000), sketch.At(500, 4000)
	path := fmt.Sprintf("/v1/map/imports?bbox=%v,%v,%v,%v", southWest.Lon, southWest.Lat, northEast.Lon, northEast.Lat)
	first := company.Read[atlas.Upload](c.Once("k").Post(path, m.XML()))
	assert.Equal(t, first, company.Read[atlas.Upload](c.Once("k").Post(path, m.XML())))
	c.Once("k").Post(path, sketch.Riverside().XML()).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	assert.Equal(t, "done", c.AwaitImport(first).State)
	assert.Equal(t, 13, info(c).StreetKM[geo.Car])
	assert.Len(t, company.List[atlas.Upload](c.Caller, "/v1/map/imports"), 1)
}

func TestDamagedMapIsRefusedAndTheOneInUseStays(t *testing.T) {
	t.Parallel()
	dir, source := t.TempDir(), filepath.Join(t.TempDir(), "town.osm")
	require.NoError(t, os.WriteFile(source, sketch.Riverside().XML(), 0o600))
	var shares []float64
	_, err := atlas.Import(t.Context(), dir, source, geo.Everywhere(), func(p atlas.Progress) { shares = append(shares, p.Share) })
	require.NoError(t, err)
	assert.IsIncreasing(t, shares)
	assert.InDelta(t, 1, shares[len(shares)-1], 1e-9)
	a := atlas.New(dir)
	require.NoError(t, a.Refresh(t.Context()))

	path := filepath.Join(dir, "current.map")
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	file[strings.Index(string(file), "roads/van/edges")+20] ^= 1
	require.NoError(t, os.WriteFile(source, file, 0o600))
	require.NoError(t, os.Rename(source, path))
	require.ErrorContains(t, a.Refresh(t.Context()), "import it again")
	assert.InDelta(t, 6100, a.Map().Roads.Route(geo.Van, sketch.At(0, 0), sketch.At(100, 0)).Metres, 2)
}

func TestTilesNeedNoKeyAndCreditOpenStreetMap(t *testing.T) {
	c := start(t)
	visitor := c.As("")
	visitor.Get("/v1/tiles.json").Refused(http.StatusNotFound, "not_found")
	c.ImportMap(sketch.Riverside())
	described := company.Read[struct {
		Tiles       []string
		Attribution string
	}](visitor.Get("/v1/tiles.json"))
	assert.Contains(t, described.Attribution, "OpenStreetMap")

	tile := maptile.At(orb.Point{sketch.At(0, 0).Lon, sketch.At(0, 0).Lat}, 15)
	answer := visitor.Get(strings.NewReplacer(c.Server.PublicURL, "", "{z}", "15", "{x}", fmt.Sprint(tile.X), "{y}", fmt.Sprint(tile.Y)).Replace(described.Tiles[0])).OK()
	layers, err := mvt.Unmarshal(answer.Body)
	require.NoError(t, err)
	assert.NotEmpty(t, layers)
	assert.Contains(t, string(answer.Body), "Calle Betis")
	assert.Contains(t, answer.Header.Get("Cache-Control"), "immutable")
	visitor.Get("/v1/tiles/15/0/0.mvt").Is(http.StatusNoContent)
	for _, path := range []string{"3/8/0.mvt", "99/0/0.mvt", "-1/0/0.mvt", "3/a/0.mvt"} {
		visitor.Get("/v1/tiles/"+path).Refused(http.StatusNotFound, "not_found")
	}
}
