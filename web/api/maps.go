package api

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"reparto/geo/atlas"
	"reparto/geo/tiles"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/page"
)

const tileType = "application/vnd.mapbox-vector-tile"

// mapTransferTime lets a region through at a slow office's upload speed.
const mapTransferTime = time.Hour

type mapUploadInput struct {
	Area string `query:"bbox" doc:"Keep only what lies within west,south,east,north"`
}

type tileInput struct {
	Z int    `path:"z"`
	X int    `path:"x"`
	Y string `path:"y" doc:"The row, then .mvt"`
}

type tileJSON struct {
	Version     string        `json:"tilejson"`
	Tiles       []string      `json:"tiles" nullable:"false"`
	MinZoom     int           `json:"minzoom"`
	MaxZoom     int           `json:"maxzoom"`
	Attribution string        `json:"attribution"`
	Centre      [3]float64    `json:"center"`
	Layers      []tiles.Layer `json:"vector_layers" nullable:"false"`
}

func (a *api) maps() {
	handle(a, route{http.MethodGet, "/v1/map", "get-map", "Describe the imported map", partiesToAnOrder, 0},
		func(context.Context, auth.Caller, *struct{}) (atlas.Info, error) { return a.Atlas.Map().Info, nil })
	handleRaw[mapUploadInput, atlas.Upload](a,
		route{http.MethodPost, "/v1/map/imports", "import-map", "Store an OpenStreetMap extract and queue its import", admins, http.StatusAccepted},
		a.importMap, takesFile("application/octet-stream"))
	handle(a, route{http.MethodGet, "/v1/map/imports", "list-map-imports", "List the last 20 uploaded maps, newest first", admins, 0},
		func(ctx context.Context, _ auth.Caller, _ *struct{}) (page.Of[atlas.Upload], error) {
			return a.Uploads.Latest(ctx)
		})
	get(a, route{http.MethodGet, "/v1/map/imports/{id}", "get-map-import", "Read how far an uploaded map has got", admins, 0}, anyCaller(a.Uploads.Get))

	handle(a, route{http.MethodGet, "/v1/tiles.json", "describe-tiles", "Describe the vector tiles, as TileJSON", anyone, 0}, a.describeTiles)
	handleRaw[tileInput, []byte](a, route{http.MethodGet, "/v1/tiles/{z}/{x}/{y}", "get-tile", "Download a vector tile", anyone, 0}, a.serveTile, givesFile(tileType))
}

func (a *api) importMap(c echo.Context, caller auth.Caller) error {
	area, err := atlas.ParseArea(c.QueryParam("bbox"))
	if err != nil {
		return err
	}
	ctx, err := a.keyed(c.Request().Context(), c, caller, area)
	if err != nil {
		return err
	}
	file, err := uploadedFile(c, atlas.MaxUpload, mapTransferTime)
	if err != nil {
		return err
	}
	upload, err := a.Uploads.Receive(ctx, file, area)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, upload)
}

func (a *api) describeTiles(context.Context, auth.Caller, *struct{}) (tileJSON, error) {
	info := a.Atlas.Map().Info
	if !info.Imported {
		return tileJSON{}, fault.New(fault.KindNotFound, "there is no map; import one with `reparto map import FILE`")
	}
	return tileJSON{
		Version: "3.0.0", Tiles: []string{a.PublicURL + "/v1/tiles/{z}/{x}/{y}.mvt?map=" + info.ID}, MaxZoom: tiles.MaxZoom,
		Attribution: tiles.Attribution, Centre: [3]float64{info.Centre.Lon, info.Centre.Lat, 13}, Layers: tiles.Layers(),
	}, nil
}

func (a *api) serveTile(c echo.Context, _ auth.Caller) error {
	number := func(text string) int {
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		return -1
	}
	m := a.Atlas.Map()
	tile, err := m.Tile(c.Request().Context(), number(c.Param("z")), number(c.Param("x")), number(strings.TrimSuffix(c.Param("y"), ".mvt")))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Vary", "Accept-Encoding")
	header.Set("Access-Control-Allow-Origin", "*")
	if c.QueryParam("map") == m.Info.ID {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	var body io.Reader = bytes.NewReader(tile)
	switch {
	case tile == nil:
		return c.NoContent(http.StatusNoContent)
	case strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip"):
		header.Set("Content-Encoding", "gzip")
	default:
		if body, err = gzip.NewReader(body); err != nil {
			return err
		}
	}
	return c.Stream(http.StatusOK, tileType, body)
}
