package api_test

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/webhooks"
	"reparto/internal/auth"
	"reparto/internal/sample"
	"reparto/internal/testkit/company"
	"reparto/photos"
	"reparto/web"
)

type JSON = company.JSON

func start(t *testing.T) *company.Company {
	t.Parallel()
	return company.Start(t)
}

const (
	anyone  = "nobody admin dispatcher merchant driver gateway tracker"
	staff   = "admin dispatcher"
	senders = staff + " merchant"
	parties = staff + " merchant driver"
)

// permitted says who may call each route. A route that is missing here fails the test.
var permitted = merged(messageRoutes, reportRoutes, map[string]string{
	"GET /healthz": anyone, "GET /openapi.json": anyone, "POST /v1/enrol": anyone,

	"GET /": anyone, "GET /static/*": anyone, "GET /console": anyone, "GET /console/*": anyone,
	"POST /v1/setup": anyone, "POST /v1/password": anyone, "POST /v1/sessions": anyone,
	"GET /v1/sessions": senders, "DELETE /v1/sessions/:id": senders, "PUT /v1/password": senders, "GET /v1/company": parties,
	"GET /v1/staff": "admin", "POST /v1/staff": "admin", "PATCH /v1/staff/:id": "admin", "POST /v1/staff/:id/link": "admin",

	"GET /v1/settings": "admin", "PATCH /v1/settings": "admin",
	"GET /v1/keys": "admin", "POST /v1/keys": "admin", "DELETE /v1/keys/:id": "admin merchant",

	"GET /v1/merchants": staff, "POST /v1/merchants": staff, "GET /v1/merchants/:id": senders, "PATCH /v1/merchants/:id": senders,
	"GET /v1/merchants/:id/keys": "admin merchant", "POST /v1/merchants/:id/keys": "admin merchant",
	"GET /v1/imports": senders, "POST /v1/imports": senders, "POST /v1/imports/:id/cancel": senders, "POST /v1/orders/batch": senders, "GET /v1/labels": senders,
	"POST /v1/scans": staff + " driver", "POST /v1/orders/:id/pin": staff + " driver",
	"POST /v1/orders/:id/follow-up": parties, "GET /v1/orders/:id/signature": parties,

	"GET /v1/drivers": staff, "POST /v1/drivers": staff, "GET /v1/drivers/nearby": staff,
	"GET /v1/drivers/:id": staff + " driver", "PATCH /v1/drivers/:id": staff,
	"GET /v1/drivers/:id/agenda": staff + " driver", "PUT /v1/drivers/:id/stops": staff + " driver",
	"POST /v1/drivers/:id/enrolment": staff, "DELETE /v1/drivers/:id/devices": staff + " driver",
	"PUT /v1/drivers/:id/shift": staff + " driver", "GET /v1/drivers/:id/shifts": staff + " driver",
	"PATCH /v1/drivers/:id/shifts/:shift_id": staff,
	"GET /v1/drivers/:id/track":              staff + " driver", "POST /v1/positions": "admin driver gateway tracker",
	"GET /v1/drivers/:id/socket": staff + " driver", "GET /v1/drivers/stream": staff, "POST /v1/drivers/batch": staff,
	"GET /v1/drivers/:id/route": staff + " driver", "GET /v1/orders/:id/route": staff,
	"POST /v1/drivers/:id/tracker": staff + " driver", "GET /track/osmand/:secret": "tracker",
	"POST /track/osmand/:secret": "tracker", "POST /track/owntracks/:secret": "tracker",

	"GET /v1/orders": parties, "POST /v1/orders": staff + " merchant",
	"GET /v1/orders/:id": parties, "PATCH /v1/orders/:id": staff + " merchant", "GET /v1/orders/:id/events": parties,
	"POST /v1/orders/:id/assign": staff, "POST /v1/orders/:id/correct": staff, "POST /v1/orders/:id/acknowledge": staff,
	"POST /v1/orders/:id/cancel": staff + " merchant", "POST /v1/orders/:id/unassign": staff + " driver",
	"POST /v1/orders/:id/pickup": staff + " driver", "POST /v1/orders/:id/deliver": staff + " driver",
	"POST /v1/orders/:id/fail": staff + " driver", "POST /v1/orders/:id/retry": staff + " driver",
	"POST /v1/orders/:id/return": staff + " driver", "POST /v1/orders/:id/photos": staff + " driver",

	"GET /v1/plans": staff, "POST /v1/plans": staff, "GET /v1/plans/:id": staff,
	"POST /v1/plans/:id/move": staff, "POST /v1/plans/:id/publish": staff, "POST /v1/plans/:id/cancel": staff,

	"GET /v1/cash": parties, "GET /v1/cash/entries": parties, "POST /v1/cash/entries": staff, "POST /v1/cash/entries/:id/reverse": staff,
	"POST /v1/orders/:id/cash": staff, "GET /v1/days/:id": staff, "POST /v1/days/:id/close": staff,
	"GET /v1/webhooks": "admin merchant", "POST /v1/webhooks": "admin merchant", "GET /v1/webhooks/:id": "admin merchant", "DELETE /v1/webhooks/:id": "admin merchant",
	"GET /v1/webhooks/:id/deliveries": "admin merchant", "POST /v1/webhooks/:id/replay": "admin merchant",

	"GET /v1/offers": staff + " driver", "POST /v1/offers": staff, "GET /v1/offers/:id": staff + " driver",
	"POST /v1/offers/:id/accept": "driver", "POST /v1/offers/:id/decline": "driver", "POST /v1/offers/:id/withdraw": staff,

	"GET /v1/board": staff, "GET /v1/policy": staff + " driver", "GET /v1/offers/:id/reasons": staff + " driver", "POST /v1/drivers/:id/handover": staff, "GET /v1/push": "driver", "PUT /v1/drivers/:id/push": "driver", "DELETE /v1/drivers/:id/push": "driver",
	"GET /v1/tracking/:token": anyone, "GET /v1/tracking/:token/photo": anyone, "GET /t/:token": anyone,
	"GET /driver": anyone, "GET /driver/": anyone, "GET /driver/worker.js": anyone, "GET /driver/manifest.webmanifest": anyone,

	"POST /v1/quotes": staff + " merchant", "GET /v1/demand": staff, "GET /v1/drivers/:id/hint": staff + " driver",

	"GET /v1/map": parties, "GET /v1/tiles.json": anyone, "GET /v1/tiles/:z/:x/:y": anyone,
	"POST /v1/map/imports": "admin", "GET /v1/map/imports": "admin", "GET /v1/map/imports/:id": "admin",
	"GET /v1/route": parties, "POST /v1/matrix": staff, "GET /v1/reports/eta": staff,
	"GET /v1/geocode": parties, "GET /v1/geocode/reverse": parties,
	"GET /v1/addresses": staff + " merchant", "DELETE /v1/addresses/:id": staff + " merchant",

	"GET /v1/photos/:id": parties, "GET /v1/photos/:id/image": parties, "GET /v1/photos/:id/thumbnail": parties,
	"GET /v1/photos": staff, "POST /v1/photos/:id/retry": staff, "GET /v1/queues/photos/minutes": staff,
	"GET /v1/queues/photos": staff, "PATCH /v1/queues/photos": staff,
})

func merged(tables ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

func TestEveryRouteAdmitsExactlyItsRoles(t *testing.T) {
	c := start(t)
	var mounted []string
	for _, r := range web.New(c.Server.Services).Handler.(*echo.Echo).Routes() {
		mounted = append(mounted, r.Method+" "+r.Path)
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(permitted)), mounted)

	callers := map[string]company.Caller{"nobody": c.As(""), "driver": c.Hire().Caller}
	for _, role := range []auth.Role{auth.Admin, auth.Dispatcher, auth.Merchant, auth.Gateway} {
		callers[string(role)] = c.NewKey(role, "test")
	}
	callers["tracker"] = c.As(company.Read[fleet.Tracker](callers["driver"].Post("/v1/drivers/me/tracker", nil)).Secret)
	for route, roles := range permitted {
		method, path, _ := strings.Cut(route, " ")
		if path == "/v1/drivers/stream" || path == "/v1/board" {
			path += "?south=%00" // a valid request would never end
		}
		for role, caller := range callers {
			switch answer := caller.Do(method, strings.Replace(path, ":secret", cmp.Or(caller.Key, "none"), 1), nil); {
			case slices.Contains(strings.Fields(roles), role):
				assert.Contains(t, []int{http.StatusOK, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity}, answer.Status, "%s as %s", route, role)
			case role == "nobody" || strings.Contains(path, ":secret"):
				answer.Refused(http.StatusUnauthorized, "unauthenticated")
				c.As("rk_GUESS").Do(method, path, nil).Refused(http.StatusUnauthorized, "unauthenticated")
			default:
				answer.Refused(http.StatusForbidden, "forbidden")
			}
		}
	}
}

func TestAnotherPartysRecordDoesNotExist(t *testing.T) {
	c := start(t)
	shop, d := c.NewKey(auth.Merchant, "Bar Estrella"), c.HireAt(company.Near(0, 0))
	order := shop.ManualOrder()
	c.Act(order, "assign", JSON{"driver_id": d.ID}).OK()
	photo := company.Read[photos.Photo](d.Act(order, "photos", sample.Photo(1, 64, 48)))
	offer := c.OfferTo(d, shop.ManualOrder()) // the last event, so that the webhook is sent none
	hook := company.Read[webhooks.Webhook](shop.Post("/v1/webhooks", JSON{"url": "https://shop.invalid"}))
	records := strings.NewReplacer("webhooks/:id", "webhooks/"+string(hook.ID), "drivers/:id", "drivers/"+string(d.ID), "orders/:id", "orders/"+string(order),
		"offers/:id", "offers/"+string(offer.ID), "photos/:id", "photos/"+string(photo.ID),
		"merchants/:id", "merchants/"+string(shop.Order(order).Merchant))
	bodies := map[string]any{
		"PATCH /v1/orders/:id": JSON{"version": 2, "cash_due": 1}, "POST /v1/orders/:id/fail": JSON{"reason": "refused"},
		"POST /v1/offers/:id/accept": JSON{"version": 1}, "POST /v1/orders/:id/photos": sample.Photo(2, 64, 48),
		"PUT /v1/drivers/:id/shift": JSON{"on": false}, "PUT /v1/drivers/:id/stops": JSON{"stops": []any{}},
		"POST /v1/merchants/:id/keys": JSON{"name": "till"}, "POST /v1/orders/:id/pin": JSON{"pin": "1234"}, "POST /v1/orders/:id/follow-up": JSON{"return": true},
		"PUT /v1/drivers/:id/push": JSON{"endpoint": "", "keys": JSON{"p256dh": "", "auth": "sixteen bytes or more"}},
	}
	before := c.Story(order)
	for role, stranger := range map[string]company.Caller{"merchant": c.NewKey(auth.Merchant, "Casa Paco"), "driver": c.Hire().Caller} {
		for route, roles := range permitted {
			if method, path, _ := strings.Cut(route, " "); strings.Contains(roles, role) && strings.Contains(path, ":id") {
				stranger.Do(method, records.Replace(path), bodies[route]).Refused(http.StatusNotFound, "not_found")
			}
		}
		assert.Empty(t, company.List[dispatch.Order](stranger, "/v1/orders?driver_id="+string(d.ID)))
		assert.Empty(t, company.List[dispatch.Order](stranger, "/v1/orders?updated_since=2020-01-01T00:00:00Z"))
	}
	assert.Equal(t, before, c.Story(order))
	assert.Len(t, company.List[dispatch.Order](shop, "/v1/orders"), 2)
}

func TestMerchantsOrdersOutliveItsKey(t *testing.T) {
	c := start(t)
	newKey := func(body JSON) auth.Key {
		return company.Read[auth.Key](c.Post("/v1/keys", body).Is(http.StatusCreated))
	}
	old := newKey(JSON{"role": "merchant", "name": "till", "merchant": "Bar Estrella"})
	order := c.As(old.Secret).ManualOrder()
	byStaff := c.ManualOrder(JSON{"merchant_id": old.Merchant})
	c.Do(http.MethodDelete, "/v1/keys/"+string(old.ID), nil).OK()
	c.As(old.Secret).Get("/v1/orders").Refused(http.StatusUnauthorized, "unauthenticated")

	fresh := c.As(newKey(JSON{"role": "merchant", "name": "new till", "merchant": "bar estrella"}).Secret)
	assert.Equal(t, old.Merchant, fresh.Order(order).Merchant)
	assert.Equal(t, old.Merchant, fresh.Order(byStaff).Merchant)
	c.NewKey(auth.Merchant, "Casa Paco").Post("/v1/orders", company.OrderBody(JSON{"merchant_id": old.Merchant})).Blames("merchant_id")
	assert.NotContains(t, string(c.Get("/v1/keys").OK().Body), "rk_")
}

func TestMerchantIsNotToldWhoDeclined(t *testing.T) {
	c := start(t)
	shop, d := c.NewKey(auth.Merchant, "Bar Estrella"), c.Hire()
	order := shop.ManualOrder()
	d.Answer(c.OfferTo(d, order), "decline").OK()
	path := company.OrderPath(order, "/events")
	assert.Contains(t, string(c.Get(path).OK().Body), d.ID)
	assert.NotContains(t, string(shop.Get(path).OK().Body), d.ID)
}
