package company

import (
	"fmt"
	"maps"
	"net/http"

	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/sketch"
)

// Near returns a point some metres north and east of the shop that orders start from, in Seville.
func Near(north, east float64) geo.Point { return sketch.At(north, east) }

func merged(base JSON, more []JSON) JSON {
	for _, fields := range more {
		maps.Copy(base, fields)
	}
	return base
}

// Driver calls as a driver.
type Driver struct {
	Caller
	ID ids.Driver
}

// Hire adds a driver who is on shift and has sent no fix.
func (c *Company) Hire(fields ...JSON) Driver {
	c.t.Helper()
	d := Read[fleet.Driver](c.Post("/v1/drivers", merged(JSON{"name": "Lucía", "on_shift": true}, fields)).Is(http.StatusCreated))
	return Driver{c.As(d.Token), d.ID}
}

// HireAt adds a driver who is on shift and at a point.
func (c *Company) HireAt(p geo.Point, fields ...JSON) Driver {
	c.t.Helper()
	d := c.Hire(fields...)
	d.MoveTo(p)
	return d
}

// Path is the driver's address in the API, with more after it.
func (d Driver) Path(more string) string { return "/v1/drivers/" + string(d.ID) + more }

// Fix is one item of a batch of positions.
func Fix(p geo.Point, at clock.Time, fields ...JSON) JSON {
	return merged(JSON{"lat": p.Lat, "lon": p.Lon, "recorded_at": at}, fields)
}

// Report sends fixes.
func (c Caller) Report(fixes ...any) fleet.Receipt {
	c.t.Helper()
	return Read[fleet.Receipt](c.Post("/v1/positions", JSON{"positions": fixes}))
}

// MoveTo sends a fix taken now.
func (d Driver) MoveTo(p geo.Point) {
	d.t.Helper()
	require.Empty(d.t, d.Report(Fix(p, d.company.Now())).Rejected)
}

// Record reads the driver.
func (d Driver) Record() fleet.Driver {
	d.t.Helper()
	return Read[fleet.Driver](d.company.Get(d.Path("")))
}

// Track reads all of the driver's history.
func (d Driver) Track() []fleet.Position {
	d.t.Helper()
	return List[fleet.Position](d.company.Caller, d.Path("/track?from=2000-01-01T00:00:00Z"))
}

// Agenda reads the driver's work.
func (d Driver) Agenda() dispatch.Agenda {
	d.t.Helper()
	return Read[dispatch.Agenda](d.Get("/v1/drivers/me/agenda"))
}

// Offer demands that the driver has an offer once dispatch has settled.
func (d Driver) Offer() dispatch.Offer {
	d.t.Helper()
	d.company.Settle()
	offers := d.Agenda().Offers
	require.Len(d.t, offers, 1)
	return offers[0]
}

// Answer accepts or declines an offer.
func (c Caller) Answer(offer dispatch.Offer, action string) Answer {
	c.t.Helper()
	return c.Post("/v1/offers/"+string(offer.ID)+"/"+action, JSON{"version": offer.Version})
}

// Nearby lists the drivers that a search around a point finds.
func (c *Company) Nearby(p geo.Point) (found []ids.Driver) {
	c.t.Helper()
	for _, near := range List[fleet.Neighbour](c.Caller, fmt.Sprintf("/v1/drivers/nearby?lat=%v&lon=%v", p.Lat, p.Lon)) {
		found = append(found, near.Driver)
	}
	return found
}

// OrderBody is a valid order from the shop to a door 1 km away.
func OrderBody(fields ...JSON) JSON {
	shop, door := Near(0, 0), Near(800, 600)
	return merged(JSON{
		"pickup":  JSON{"lat": shop.Lat, "lon": shop.Lon, "name": "Bar Estrella", "phone": "+34954000000"},
		"dropoff": JSON{"lat": door.Lat, "lon": door.Lon, "name": "Carmen Ruiz", "phone": "+34600111222", "address": "Calle Sol 12"},
	}, fields)
}

// NewOrder creates an order.
func (c Caller) NewOrder(fields ...JSON) ids.Order {
	c.t.Helper()
	return Read[dispatch.Order](c.Post("/v1/orders", OrderBody(fields...)).Is(http.StatusCreated)).ID
}

// ManualOrder creates an order that is never offered unasked.
func (c Caller) ManualOrder(fields ...JSON) ids.Order {
	c.t.Helper()
	return c.NewOrder(append(fields, JSON{"dispatch": "manual"})...)
}

// OrderFor creates an order and assigns it.
func (c *Company) OrderFor(d Driver, fields ...JSON) ids.Order {
	c.t.Helper()
	id := c.ManualOrder(fields...)
	c.Act(id, "assign", JSON{"driver_id": d.ID}).OK()
	return id
}

// OfferTo offers orders to a driver.
func (c *Company) OfferTo(d Driver, orders ...ids.Order) dispatch.Offer {
	c.t.Helper()
	return Read[dispatch.Offer](c.Post("/v1/offers", JSON{"driver_id": d.ID, "order_ids": orders}).Is(http.StatusCreated))
}

// OrderPath is an order's address in the API, with more after it.
func OrderPath(id ids.Order, more string) string { return "/v1/orders/" + string(id) + more }

// Act posts an action on an order.
func (c Caller) Act(id ids.Order, action string, body any) Answer {
	c.t.Helper()
	return c.Post(OrderPath(id, "/"+action), body)
}

// Order reads an order.
func (c Caller) Order(id ids.Order) dispatch.Order {
	c.t.Helper()
	return Read[dispatch.Order](c.Get(OrderPath(id, "")))
}

// Events reads an order's events.
func (c Caller) Events(id ids.Order) []dispatch.Event {
	c.t.Helper()
	return List[dispatch.Event](c, OrderPath(id, "/events"))
}

// Story lists the types of an order's events.
func (c Caller) Story(id ids.Order) (types []string) {
	c.t.Helper()
	for _, e := range c.Events(id) {
		types = append(types, string(e.Type))
	}
	return types
}

// ImportMap uploads a map, and returns once it is in use.
func (c *Company) ImportMap(m *sketch.Map) {
	c.t.Helper()
	upload := c.AwaitImport(Read[atlas.Upload](c.Post("/v1/map/imports", m.XML()).Is(http.StatusAccepted)))
	require.Equal(c.t, "done", upload.State, upload.Cause)
}

// AwaitImport returns an upload once its import has ended.
func (c *Company) AwaitImport(upload atlas.Upload) atlas.Upload {
	c.t.Helper()
	testkit.Eventually(c.t, "the import ends", func() bool {
		upload = Read[atlas.Upload](c.Get("/v1/map/imports/" + string(upload.ID)))
		return upload.State != "pending"
	})
	return upload
}
