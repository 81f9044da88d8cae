package dispatch_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/geo"
	"reparto/geo/addresses"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/place"
	"reparto/internal/settings"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/sketch"
)

func to(address string) JSON { return JSON{"dropoff": JSON{"address": address}} }

func pinOf(t *testing.T, p place.Place) geo.Point {
	t.Helper()
	require.True(t, p.Pinned(), p.Address)
	return geo.Point{Lat: *p.Lat, Lon: *p.Lon}
}

func editDropoff(c company.Caller, id ids.Order, fields JSON) dispatch.Order {
	return company.Read[dispatch.Order](c.Patch(company.OrderPath(id, ""), JSON{"version": c.Order(id).Version, "dropoff": fields}))
}

func pinAt(p geo.Point) JSON { return JSON{"lat": p.Lat, "lon": p.Lon} }

func TestAddressAloneIsPinnedAndThePinFollowsItsCorrection(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	id := c.ManualOrder(to("c/ betis nº 12, 3º B"))
	order := c.Order(id)
	assert.Equal(t, company.Near(-10, 1200), pinOf(t, order.Dropoff))
	assert.Equal(t, place.ByMap, order.Dropoff.LocatedBy)
	assert.Empty(t, order.Attention)
	assert.Contains(t, c.Events(id)[0].Data["dropoff_match"], "Calle Betis")

	assert.Equal(t, company.Near(-10, 300), pinOf(t, editDropoff(c.Caller, id, JSON{"address": "Calle Betis 3"}).Dropoff))
	order = editDropoff(c.Caller, id, JSON{"address": "Calle Inventada 3"})
	assert.False(t, order.Dropoff.Pinned(), "the old address's pin would mislead")
	assert.Equal(t, []dispatch.Flag{dispatch.NoPin}, order.Attention)
	assert.Empty(t, company.List[addresses.Entry](c.Caller, "/v1/addresses"), "nobody has placed a pin")

	depot := company.Read[settings.Settings](c.Patch("/v1/settings", JSON{"depot": JSON{"address": "Betis 1"}})).Depot
	assert.Equal(t, company.Near(-10, 100), pinOf(t, *depot))
	c.Patch("/v1/settings", JSON{"depot": JSON{"address": "Calle Inventada 3"}}).Blames("depot.lat")
	c.Post("/v1/orders", company.OrderBody(to(" "))).Blames("dropoff.lat")
}

func TestDoubtfulAddressWaitsForAPinWhichIsRemembered(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	d := c.HireAt(company.Near(0, 0))
	first, second, streetOnly := c.NewOrder(to("Calle Betis 99")), c.ManualOrder(to("99 Calle Betis, 2º A")), c.NewOrder(to("Paseo de Colón"))
	c.Settle()
	assert.Empty(t, d.Agenda().Offers)
	for _, id := range []ids.Order{first, second, streetOnly} {
		assert.Equal(t, []dispatch.Flag{dispatch.NoPin}, c.Order(id).Attention)
		assert.False(t, c.Order(id).Dropoff.Pinned())
	}

	door, rough := company.Near(5, 2500), c.ManualOrder(to("Calle Betis 99"))
	c.Patch(company.OrderPath(rough, ""), JSON{"version": 1, "dropoff": pinAt(company.Near(0, 0)), "approximate": []string{"dropoff"}}).OK()
	assert.Empty(t, company.List[addresses.Entry](c.Caller, "/v1/addresses"))
	assert.Empty(t, editDropoff(c.Caller, first, pinAt(door)).Attention)
	assert.Equal(t, []ids.Order{first}, d.Offer().Orders)
	require.NoError(t, c.Server.Desk.FindPins(t.Context()))
	assert.Equal(t, door, pinOf(t, c.Order(second).Dropoff), "one that was already waiting gets it too")
	assert.Contains(t, c.Story(second), "order.located")

	c.Restart()
	next := c.Order(c.ManualOrder(to("C/ BETIS, 99"))).Dropoff
	assert.Equal(t, door, pinOf(t, next))
	assert.Equal(t, place.ByAddressBook, next.LocatedBy)
	assert.Equal(t, company.Near(-10, 300), pinOf(t, editDropoff(c.Caller, first, JSON{"address": "Calle Betis 3"}).Dropoff), "the pin was for the old address")
	assert.Empty(t, company.Read[dispatch.Order](c.Act(streetOnly, "cancel", nil)).Attention)
}

func TestMerchantsPinMisleadsNoOtherAndTheOfficesHoldsForAll(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	shop, rival := c.NewKey(auth.Merchant, "Bar Estrella"), c.NewKey(auth.Merchant, "Casa Paco")
	pinFor := func(sender company.Caller) geo.Point {
		return pinOf(t, sender.Order(sender.ManualOrder(to("Calle Betis 7"))).Dropoff)
	}
	mapped, shops, offices := company.Near(-10, 700), company.Near(0, 720), company.Near(0, 740)

	editDropoff(shop, shop.ManualOrder(to("Calle Betis 7")), pinAt(shops))
	assert.Equal(t, []geo.Point{shops, mapped, mapped}, []geo.Point{pinFor(shop), pinFor(rival), pinFor(c.Caller)})
	entry := company.List[addresses.Entry](shop, "/v1/addresses")[0]
	assert.Empty(t, company.List[addresses.Entry](rival, "/v1/addresses"))
	rival.Do(http.MethodDelete, "/v1/addresses/"+string(entry.ID), nil).Refused(http.StatusNotFound, "not_found")

	editDropoff(c.Caller, shop.ManualOrder(to("Calle Betis 7, 4º D")), pinAt(offices))
	assert.Equal(t, []geo.Point{offices, offices}, []geo.Point{pinFor(shop), pinFor(rival)})
	assert.NotContains(t, string(rival.Get("/v1/geocode?q=Calle+Betis+7").OK().Body), "4º D")
	for _, entry := range company.List[addresses.Entry](c.Caller, "/v1/addresses") {
		c.Do(http.MethodDelete, "/v1/addresses/"+string(entry.ID), nil).OK()
	}
	assert.Equal(t, mapped, pinFor(shop))
}

func TestOrderWithNoMapCanBeDeliveredByHandOrPinnedByALaterMap(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	byHand, waiting := c.OrderFor(d, to("Calle Betis 4")), c.ManualOrder(to("Calle Betis 5"))
	assert.NotNil(t, c.Order(byHand).ETA.Pickup)
	assert.Nil(t, c.Order(byHand).ETA.Dropoff)
	d.Act(byHand, "pickup", nil).OK()
	assert.Empty(t, company.Read[dispatch.Order](d.Act(byHand, "deliver", nil)).Attention)

	c.ImportMap(sketch.Riverside())
	testkit.Eventually(t, "the order is pinned", func() bool { return len(c.Order(waiting).Attention) == 0 })
	assert.Equal(t, company.Near(-10, 500), pinOf(t, c.Order(waiting).Dropoff))
}

func TestOutsideGeocoderPinsOnlyWhatItIsSureOfAndNeverHoldsUpAnOrder(t *testing.T) {
	c := start(t)
	house := func(number string, p geo.Point) string {
		return fmt.Sprintf(`{"lat": "%v", "lon": "%v", "display_name": "Feria", "address": {"house_number": %q, "road": "Feria"}}`, p.Lat, p.Lon, number)
	}
	answers := map[string]string{
		"Feria 8":  house("8", company.Near(900, 0)),
		"Feria 9":  house("9", company.Near(900, 0)) + "," + house("9", company.Near(9000, 0)),
		"Feria 10": house("100", company.Near(900, 0)),
		"Feria 11": house("", company.Near(900, 0)),
	}
	var asked atomic.Int64
	release := make(chan struct{})
	geocoder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-release
		asked.Add(1)
		assert.Equal(t, []string{"/search", "secret", "es"}, []string{r.URL.Path, r.FormValue("key"), r.FormValue("countrycodes")})
		fmt.Fprintf(w, "[%s]", answers[r.FormValue("q")])
	}))
	defer geocoder.Close()
	c.GeocoderURL = geocoder.URL + "?key=secret"
	c.Restart()

	orders := map[string]ids.Order{}
	for address := range answers {
		orders[address] = c.ManualOrder(to(address))
	}
	close(release)
	require.NoError(t, c.Server.Desk.FindPins(t.Context()))
	for address, id := range orders {
		assert.Equal(t, address == "Feria 8", c.Order(id).Dropoff.LocatedBy == place.ByGeocoder, address)
	}
	assert.Len(t, company.List[addresses.Candidate](c.Caller, "/v1/geocode?q=Feria+9"), 2)
	assert.Empty(t, company.List[addresses.Candidate](c.Caller, "/v1/geocode?q=Feria+12&local=true"))
	assert.EqualValues(t, len(answers), asked.Load(), "each address is asked about once")
}
