package dispatch_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/prices"
	"reparto/internal/auth"
	"reparto/internal/testkit/company"
)

func startWithCard(t *testing.T) *company.Company {
	t.Parallel()
	c := company.Start(t)
	c.Patch("/v1/settings", JSON{"price_base": 400, "price_per_km": 100, "price_included_m": 500, "price_per_parcel": 50, "price_large": 300}).OK()
	return c
}

func quote(c company.Caller, fields ...JSON) dispatch.Quote {
	return company.Read[dispatch.Quote](c.Post("/v1/quotes", company.OrderBody(fields...)).Is(http.StatusCreated))
}

func TestQuotedOrderKeepsItsPrice(t *testing.T) {
	c := startWithCard(t)
	shop, job := c.NewKey(auth.Merchant, "Bar Estrella"), JSON{"parcels": 3, "size": "large"}
	q := quote(shop, job)
	assert.Equal(t, prices.Lines{Base: 400, Distance: dispatch.Money(q.Distance-500+5) / 10, Parcels: 100, Size: 300}, q.Lines)
	assert.Equal(t, q.Lines.Total(), q.Price)
	assert.Equal(t, c.Now().Add(15*time.Minute), q.ExpiresAt)
	assert.Equal(t, &q.Price, shop.Order(shop.ManualOrder(job)).Price, "an order with no quote costs the same")

	c.Patch("/v1/settings", JSON{"price_base": 900}).OK()
	c.Restart()
	id := c.As(shop.Key).ManualOrder(job, JSON{"quote_id": q.ID})
	c.Patch(company.OrderPath(id, ""), JSON{"version": 1, "parcels": 9}).OK()
	assert.Equal(t, &q.Price, c.Order(id).Price)

	c.As(shop.Key).Patch(company.OrderPath(id, ""), JSON{"version": 2, "price": 1}).Blames("price")
	c.Patch(company.OrderPath(id, ""), JSON{"version": 2, "price": 1500}).OK()
	assert.EqualValues(t, 1500, *c.Order(id).Price)
}

func TestQuoteWithNoRateCardIsFreeAndOrdersHaveNoPrice(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	assert.Zero(t, quote(c.Caller).Price)
	assert.Nil(t, c.Order(c.ManualOrder()).Price)
	c.Post("/v1/quotes", company.OrderBody(JSON{"dropoff": JSON{"address": "Nowhere 1"}})).Blames("dropoff.address")
}

func TestQuoteServesOnlyTheOrderThatItWasFor(t *testing.T) {
	c := startWithCard(t)
	shop := c.NewKey(auth.Merchant, "Bar Estrella")
	with := JSON{"quote_id": quote(shop, JSON{"size": "medium"}).ID}
	for field, other := range map[string]any{"pickup": company.Near(0, 200), "dropoff": JSON{"address": "Nowhere 1"}, "parcels": 2, "size": "large"} {
		answer := shop.Post("/v1/orders", company.OrderBody(with, JSON{field: other}))
		answer.Refused(http.StatusUnprocessableEntity, "quote_mismatch")
		assert.Contains(t, string(answer.Body), `"field":"`+field+`"`)
	}
	c.Post("/v1/orders", company.OrderBody(with)).Refused(http.StatusUnprocessableEntity, "quote_mismatch")
	c.NewKey(auth.Merchant, "Casa Paco").Post("/v1/orders", company.OrderBody(with)).Refused(http.StatusUnprocessableEntity, "quote_unknown")

	first := shop.Once("a").Post("/v1/orders", company.OrderBody(with)).Is(http.StatusCreated)
	shop.Post("/v1/orders", company.OrderBody(with)).Conflict("quote_used")
	late := JSON{"quote_id": quote(shop).ID}
	c.Wait(15 * time.Minute)
	shop.Post("/v1/orders", company.OrderBody(late)).Conflict("quote_expired")

	c.Wait(25 * time.Hour)
	require.NoError(t, c.Server.Desk.PruneQuotes(t.Context()))
	shop.Post("/v1/orders", company.OrderBody(late)).Refused(http.StatusUnprocessableEntity, "quote_unknown")
	assert.Contains(t, string(first.Body), `"price"`)
	assert.Equal(t, first.Body, shop.Once("a").Post("/v1/orders", company.OrderBody(with)).Body)
}

func TestQuoteGoesToOneOfRacingOrders(t *testing.T) {
	c := startWithCard(t)
	body := company.OrderBody(JSON{"quote_id": quote(c.Caller).ID})
	var racing sync.WaitGroup
	for range 8 {
		racing.Go(func() {
			assert.Contains(t, []int{http.StatusCreated, http.StatusConflict}, c.Post("/v1/orders", body).Status)
		})
	}
	racing.Wait()
	assert.Len(t, company.List[dispatch.Order](c.Caller, "/v1/orders"), 1)
}

func TestQuotedAddressKeepsItsPin(t *testing.T) {
	c := startWithCard(t)
	door := company.Near(900, 0)
	c.ManualOrder(JSON{"dropoff": JSON{"lat": door.Lat, "lon": door.Lon, "address": "Calle Luna 3"}, "remember": []string{"dropoff"}})
	job := JSON{"dropoff": JSON{"address": "Calle Luna 3"}}
	q := quote(c.Caller, job)
	entry := company.List[JSON](c.Caller, "/v1/addresses")[0]
	c.Do(http.MethodDelete, "/v1/addresses/"+entry["id"].(string), nil).OK()
	o := c.Order(c.ManualOrder(job, JSON{"quote_id": q.ID}))
	assert.Equal(t, &q.Price, o.Price)
	assert.True(t, o.Dropoff.Pinned())
}

func TestPriceComesWithTheLastPin(t *testing.T) {
	c := startWithCard(t)
	id := c.ManualOrder(JSON{"dropoff": JSON{"address": "Nowhere 1"}})
	require.NoError(t, c.Server.Desk.PriceLocated(t.Context()))
	assert.Nil(t, c.Order(id).Price)
	c.Patch(company.OrderPath(id, ""), JSON{"version": 1, "dropoff": company.Near(800, 600)}).OK()
	require.NoError(t, c.Server.Desk.PriceLocated(t.Context()))
	assert.Equal(t, new(quote(c.Caller).Price), c.Order(id).Price)
}

func TestPriceIsNeverShownToDrivers(t *testing.T) {
	c := startWithCard(t)
	d, id := c.HireAt(company.Near(0, 0)), c.ManualOrder()
	c.Patch(company.OrderPath(id, ""), JSON{"version": 1, "price": 1500}).OK()
	for _, answer := range []company.Answer{
		d.Answer(c.OfferTo(d, id), "accept"), d.Get(company.OrderPath(id, "")), d.Get("/v1/orders"), d.Get("/v1/drivers/me/agenda"),
		d.Once("a").Act(id, "pickup", nil), d.Once("a").Act(id, "pickup", nil), d.Act(id, "deliver", nil), d.Get(company.OrderPath(id, "/events")),
	} {
		assert.NotContains(t, string(answer.OK().Body), `"price"`)
	}
	assert.EqualValues(t, 1500, *c.Order(id).Price)
}

func TestQuoteETACountsTheApproachTheWorkInHandAndTheReadyTime(t *testing.T) {
	c := startWithCard(t)
	assert.Nil(t, quote(c.Caller).ETA)
	c.HireAt(company.Near(3000, 0), JSON{"vehicle": "bicycle"})
	far := quote(c.Caller).ETA.Expected
	d := c.HireAt(company.Near(0, 0), JSON{"vehicle": "bicycle"})
	near := quote(c.Caller).ETA.Expected
	assert.Less(t, near, far)
	assert.Greater(t, near, c.Now().Add(2*time.Minute))
	assert.Nil(t, quote(c.Caller, JSON{"vehicles": []string{"van"}}).ETA)

	shop := company.Near(0, 0)
	later := quote(c.Caller, JSON{"pickup": JSON{"lat": shop.Lat, "lon": shop.Lon, "after": c.Now().Add(time.Hour)}})
	assert.InDelta(t, float64(near.Add(time.Hour)), float64(later.ETA.Expected), 1000)
	c.OrderFor(d)
	assert.Greater(t, quote(c.Caller).ETA.Expected, near)
}

func TestPriceRisesWithLoadSlowlyAndOnlyToItsCap(t *testing.T) {
	c := startWithCard(t)
	after := func(d time.Duration) dispatch.Quote {
		require.NoError(t, c.Server.Desk.ObserveLoad(t.Context()))
		c.Wait(d)
		return quote(c.Caller)
	}
	for range 10 {
		c.NewOrder()
	}
	c.Wait(5 * time.Second)
	calm := after(time.Hour)
	assert.InDelta(t, 1, calm.Multiplier, 0, "it is off by default")

	c.Patch("/v1/settings", JSON{"price_load_max_pct": 50}).OK()
	assert.InDelta(t, 1, after(0).Multiplier, 0)
	assert.InDelta(t, 1.09, after(time.Minute).Multiplier, 0)
	assert.InDelta(t, 1.09, after(0).Multiplier, 0, "asking moves nothing")
	peak := after(time.Hour)
	assert.InDelta(t, 1.5, peak.Multiplier, 0)
	assert.Equal(t, (calm.Price*3+1)/2, peak.Price)
	assert.InDelta(t, 1, quote(c.Caller, JSON{"pickup": company.Near(5000, 0)}).Multiplier, 0, "the rest of town is calm")
}
