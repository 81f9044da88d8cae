package dispatch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

func TestOrderIsOfferedUnaskedToTheNearestFreshFreeDriver(t *testing.T) {
	c := start(t)
	c.HireAt(company.Near(10, 0))
	c.Wait(3 * time.Minute)
	c.OrderFor(c.HireAt(company.Near(20, 0), JSON{"capacity": 1}))
	second, first := c.HireAt(company.Near(0, 700)), c.HireAt(company.Near(600, 0))
	abroad := c.HireAt(company.Near(26_000, 0))

	manual, a := c.ManualOrder(), c.NewOrder()
	testkit.Eventually(t, "the order is offered", func() bool { return len(first.Agenda().Offers) == 1 })
	b, unlucky := c.NewOrder(), c.NewOrder()
	assert.Equal(t, []ids.Order{a}, first.Offer().Orders)
	assert.Equal(t, []ids.Order{b}, second.Offer().Orders)
	assert.Empty(t, abroad.Agenda().Offers)

	first.Answer(first.Offer(), "accept").OK()
	assert.Equal(t, []ids.Order{unlucky}, first.Offer().Orders)
	assert.Equal(t, dispatch.Pending, c.Order(manual).State)
}

func TestOrderIsOfferedShortlyBeforeItIsReady(t *testing.T) {
	c := start(t)
	d, shop := c.Hire(), company.Near(0, 0)
	order := c.NewOrder(JSON{"pickup": JSON{"lat": shop.Lat, "lon": shop.Lon, "after": c.Now().Add(time.Hour)}})
	c.Wait(50*time.Minute - time.Millisecond)
	d.MoveTo(shop)
	c.Settle()
	assert.Equal(t, []string{"order.created"}, c.Story(order))
	c.Wait(time.Millisecond)
	assert.Equal(t, []ids.Order{order}, d.Offer().Orders)
}

func TestRefusedOrderGoesRoundAgainAfterAPauseAndIsFlagged(t *testing.T) {
	c := start(t)
	near, far := c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(900, 0))
	order := c.NewOrder()
	near.Answer(near.Offer(), "decline").OK()
	far.Offer()
	assert.Empty(t, c.Order(order).Attention)

	c.Wait(lease)
	c.Restart()
	c.Wait(30*time.Second - time.Millisecond)
	assert.Equal(t, dispatch.Pending, c.Order(order).State)
	flagged := company.List[dispatch.Order](c.Caller, "/v1/orders?attention=true")
	require.Len(t, flagged, 1)
	assert.Equal(t, []dispatch.Flag{dispatch.Unaccepted}, flagged[0].Attention)

	c.Wait(time.Millisecond)
	near.Answer(near.Offer(), "decline").OK()
	far.Answer(far.Offer(), "accept").OK()
	assert.Empty(t, c.Order(order).Attention)
}

func TestOrderWithNoDriverIsFlaggedAndOfferedWhenOneAppears(t *testing.T) {
	c := start(t)
	order := c.NewOrder()
	c.Wait(time.Minute)
	assert.Equal(t, []dispatch.Flag{dispatch.Unaccepted}, c.Order(order).Attention)
	assert.Equal(t, []ids.Order{order}, c.HireAt(company.Near(0, 0)).Offer().Orders)
}

func TestOrdersThatNobodyCanReachHoldUpNoOthers(t *testing.T) {
	c := start(t)
	for range 120 {
		c.NewOrder(JSON{"pickup": JSON{"lat": 40.4, "lon": -3.7}})
	}
	order := c.NewOrder()
	assert.Equal(t, []ids.Order{order}, c.HireAt(company.Near(0, 0)).Offer().Orders)
}

func TestReleasedOrderGoesToSomeoneElse(t *testing.T) {
	c := start(t)
	near, far := c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(900, 0))
	order := c.NewOrder()
	near.Answer(near.Offer(), "accept").OK()
	near.Act(order, "unassign", JSON{"reason": "flat tyre"}).OK()
	assert.Equal(t, []ids.Order{order}, far.Offer().Orders)
	assert.Empty(t, stops(near))
}

func TestDriverWhoLeavesLosesTheOfferAndKeepsFlaggedOrders(t *testing.T) {
	for flag, scenario := range map[dispatch.Flag]struct {
		leave, comeBack func(*company.Company, company.Driver)
	}{
		dispatch.DriverSilent: {
			func(c *company.Company, _ company.Driver) { c.Wait(121 * time.Second) },
			func(_ *company.Company, d company.Driver) { d.MoveTo(company.Near(0, 0)) },
		},
		dispatch.DriverOffShift: {
			func(_ *company.Company, d company.Driver) { d.Put(d.Path("/shift"), JSON{"on": false}).OK() },
			func(_ *company.Company, d company.Driver) { d.Put(d.Path("/shift"), JSON{"on": true}).OK() },
		},
	} {
		t.Run(string(flag), func(t *testing.T) {
			c := start(t)
			c.Patch("/v1/settings", JSON{"offer_ttl_s": 600}).OK()
			d := c.HireAt(company.Near(0, 0))
			held := c.OrderFor(d)
			offer := c.OfferTo(d, c.ManualOrder())

			scenario.leave(c, d)
			d.Answer(offer, "accept").Conflict("offer_withdrawn")
			assert.Equal(t, string(flag), c.Events(offer.Orders[0])[2].Data["cause"])
			assert.Equal(t, d.ID, c.Order(held).Driver)
			assert.Equal(t, []dispatch.Flag{flag}, c.Order(held).Attention)

			moved := c.OrderFor(d)
			c.Settle()
			assert.Equal(t, []dispatch.Flag{flag}, c.Order(moved).Attention)
			c.Act(moved, "assign", JSON{"driver_id": c.Hire().ID}).OK()
			assert.Empty(t, c.Order(moved).Attention)

			scenario.comeBack(c, d)
			c.Restart()
			c.Settle()
			assert.Empty(t, c.Order(held).Attention)
		})
	}
}

func TestUnwantedOrdersDoNotKeepADriverFromTheOthers(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	orders := []ids.Order{c.NewOrder(), c.NewOrder(), c.NewOrder(), c.NewOrder()}
	for _, order := range append(orders, orders[0]) {
		assert.Equal(t, []ids.Order{order}, d.Offer().Orders)
		d.MoveTo(company.Near(0, 0))
		c.Wait(lease)
	}
}

func TestOrderWithNoDeadlineIsOffered(t *testing.T) {
	c := start(t)
	shop := company.Near(0, 0)
	c.NewOrder(JSON{"pickup": JSON{"lat": shop.Lat, "lon": shop.Lon, "after": "0000-01-01T00:00:00+05:00", "before": "9999-12-31T23:59:59-05:00"}})
	assert.Equal(t, "9999-12-31T23:59:59.999Z", c.HireAt(shop).Offer().Stops[0].Before.String())
}
