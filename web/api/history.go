package api

import (
	"bufio"
	"context"
	"mime"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/semaphore"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
)

const (
	// routesAtOnce bounds the memory that routes take. Further requests wait their turn.
	routesAtOnce = 4
	// A route of more fixes than this keeps its turn until it has been sent.
	largeRoute = 100_000
)

type routeInput[ID ~string] struct {
	ID ID `path:"id"`
	fleet.RouteQuery
	Format string `query:"format" enum:"json,gpx,geojson,csv" default:"json" doc:"All but json are downloads"`
}

// format is one way to write a route.
type format struct {
	contentType string
	write       func(*bufio.Writer, fleet.Route) error
}

func formats() map[string]format {
	return map[string]format{
		"json":    {"application/json", writeJSON},
		"geojson": {"application/geo+json", writeGeoJSON},
		"gpx":     {"application/gpx+xml", writeGPX},
		"csv":     {"text/csv; charset=utf-8", writeCSV},
	}
}

func (a *api) history() {
	turns := semaphore.NewWeighted(routesAtOnce)
	export(a, route{http.MethodGet, "/v1/drivers/{id}/route", "get-driver-route", "Read or download the way that a driver went", staffOrDriver, 0}, turns, a.Fleet.Route)
	export(a, route{http.MethodGet, "/v1/orders/{id}/route", "get-order-route", "Read or download the way that an order's holders went", staff, 0}, turns, a.Desk.Route)
}

// export makes a handler of a method that returns a fleet.Route.
func export[ID ~string](a *api, r route, turns *semaphore.Weighted, trace func(context.Context, auth.Caller, ID, fleet.RouteQuery) (fleet.Route, error)) {
	formats := formats()
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *routeInput[ID]) (func(huma.Context), error) {
		if err := turns.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		release := sync.OnceFunc(func() { turns.Release(1) })
		context.AfterFunc(ctx, release) // the request's context ends with it, however that happens
		traced, err := trace(ctx, caller, in.ID, in.RouteQuery)
		if traced.Fixes() <= largeRoute {
			release()
		}
		return func(out huma.Context) {
			out.SetHeader("Content-Type", formats[in.Format].contentType)
			if in.Format != "json" {
				name := "route-" + string(in.ID) + "." + in.Format
				out.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
			}
			w := bufio.NewWriterSize(out.BodyWriter(), 64<<10)
			if formats[in.Format].write(w, traced) == nil {
				_ = w.Flush() // writing fails only when the caller has gone
			}
		}, err
	})

	content := map[string]*huma.MediaType{}
	for _, f := range formats {
		content[f.contentType] = &huma.MediaType{}
	}
	content["application/json"].Schema = a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[fleet.Route](), true, "")
	a.huma.OpenAPI().Paths[r.path].Get.Responses["200"].Content = content
}
