// Package api owns the routes of the HTTP API and its OpenAPI description. A
// route names the roles that may call it, decodes, calls one method and encodes.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/dispatch/closing"
	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/intake"
	"reparto/dispatch/ledger"
	"reparto/dispatch/messages"
	"reparto/dispatch/notify"
	"reparto/dispatch/reports"
	"reparto/dispatch/rounds"
	"reparto/dispatch/webhooks"
	"reparto/geo"
	"reparto/geo/addresses"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/place"
	"reparto/internal/settings"
	"reparto/photos"
	"reparto/queue"
)

// Services are the features that the routes call.
type Services struct {
	PublicURL string // the base of every link
	Log       *slog.Logger
	Clock     clock.Clock
	Keys      *auth.Keys
	Settings  *settings.Store
	Fleet     *fleet.Fleet
	Desk      *dispatch.Desk
	Intake    *intake.Intake
	Planner   *rounds.Planner
	Ledger    *ledger.Book
	Closing   *closing.Office
	Hooks     *webhooks.Hooks
	Reports   *reports.Reports
	Post      *messages.Post
	Queue     *queue.Queue
	Photos    *photos.Store
	Atlas     *atlas.Atlas
	Uploads   *atlas.Uploads
	Addresses *addresses.Finder
	ETAs      *eta.Estimator
	Push      *notify.Push
	Streams   *Streams
}

type api struct {
	Services
	huma huma.API
}

// huma keeps these two choices in variables of its own.
var configureHuma = sync.OnceFunc(func() {
	huma.NewError = validationProblem
	huma.ValidateStrictCasing = true
})

// Mount adds the API to e.
func Mount(e *echo.Echo, services Services) {
	configureHuma()
	registry := huma.NewMapRegistry("#/components/schemas/", schemaName)
	for from, to := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[clock.Time]():       reflect.TypeFor[time.Time](),
		reflect.TypeFor[geo.Fix]():          reflect.TypeFor[fleet.Position](),
		reflect.TypeFor[place.Patch]():      reflect.TypeFor[place.Place](),
		reflect.TypeFor[settings.Changes](): reflect.TypeFor[settings.Settings](),
	} {
		registry.RegisterTypeAlias(from, to)
	}
	a := &api{services, humaecho.NewV4(e, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Reparto", Version: "1", Description: "Dispatch for a courier company: positions, orders, offers and photos."},
			Servers: []*huma.Server{{URL: services.PublicURL}},
			Components: &huma.Components{
				Schemas:         registry,
				SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:       huma.DefaultFormats,
		DefaultFormat: "application/json",
	})}
	a.company()
	a.staff()
	a.drivers()
	a.positions()
	a.views()
	a.trackers()
	a.history()
	a.merchants()
	a.orders()
	a.imports()
	a.offers()
	a.plans()
	a.cash()
	a.reports()
	a.messages()
	a.webhooks()
	a.tracking()
	a.photos()
	a.maps()
	a.roads()
	a.prices()

	type health struct {
		Status string `json:"status" enum:"ok"`
	}
	handle(a, route{http.MethodGet, "/healthz", "health", "Say that the server is up", anyone, 0},
		func(context.Context, auth.Caller, *struct{}) (health, error) { return health{"ok"}, nil })
	description := sync.OnceValues(a.huma.OpenAPI().MarshalJSON)
	e.GET("/openapi.json", func(c echo.Context) error {
		text, err := description()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, text)
	})
}

// schemaName spells out the type names that only make sense after their package's.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	switch t.PkgPath() {
	case "reparto/internal/page":
		return schemaName(t.Field(0).Type.Elem(), hint) + "Page"
	case "reparto/dispatch/intake", "reparto/dispatch/intake/sheet":
		return "Import" + strings.TrimPrefix(name, "Import")
	case "reparto/dispatch/rounds":
		return "Plan" + strings.TrimPrefix(name, "Plan")
	case "reparto/dispatch/ledger":
		return "Cash" + name
	case "reparto/dispatch/webhooks":
		return "Webhook" + strings.TrimPrefix(name, "Webhook")
	case "reparto/dispatch/reports":
		return "Report" + name
	case "reparto/dispatch/messages":
		return "Message" + strings.TrimPrefix(name, "Message")
	case "reparto/queue":
		return "Queue" + name
	case "reparto/geo/atlas", "reparto/geo/tiles":
		return "Map" + name
	case "reparto/geo/addresses":
		return "Address" + name
	case "reparto/dispatch/match":
		return "Match" + name
	case "reparto/dispatch/prices":
		return "Price" + name
	case "reparto/dispatch/eta":
		return "ETA" + name
	default:
		return name
	}
}
