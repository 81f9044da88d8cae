package dispatch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/match"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

func TestOrderIsOfferedUnaskedToTheNearestFreshFreeDriver(t *testing.T) {
	c := start(t)
	c.HireAt(company.Near(10, 0))
	c.Wait(3 * time.Minute)
	c.OrderFor(c.HireAt(company.Near(20, 0), JSON{"capacity": 1}), JSON{"dropoff": company.Near(9000, 0)})
	second, first := c.HireAt(company.Near(0, 700)), c.HireAt(company.Near(600, 0))
	abroad := c.HireAt(company.Near(26_000, 0))

	manual, a := c.ManualOrder(), c.NewOrder()
	testkit.Eventually(t, "the order is offered", func() bool { return len(first.Agenda().Offers) == 1 })
	b := c.NewOrder()
	assert.Equal(t, []ids.Order{a}, first.Offer().Orders)
	assert.Equal(t, []ids.Order{b}, second.Offer().Orders)
	unlucky := c.NewOrder()
	c.Settle()
	assert.Empty(t, abroad.Agenda().Offers)

	first.Answer(first.Offer(), "accept").OK()
	assert.Equal(t, []ids.Order{unlucky}, first.Offer().Orders)
	assert.Equal(t, dispatch.Pending, c.Order(manual).State)
}

func TestOrderIsOfferedWhenItsDriverHasToLeaveAndSaysWhyItWaits(t *testing.T) {
	c := start(t)
	shop, at, ready := c.NewKey(auth.Merchant, "Bar Estrella"), company.Near(0, 0), c.Now().Add(time.Hour)
	d, order := c.Hire(), shop.NewOrder(JSON{"pickup": JSON{"lat": at.Lat, "lon": at.Lon, "after": ready}})
	after := func(wait time.Duration) *match.Wait {
		c.Clock.Advance(wait)
		d.MoveTo(company.Near(0, 26_000/1.35/6)) // ten minutes away
		c.Settle()
		return c.Order(order).Waiting
	}
	assert.Equal(t, match.NotDue, after(0).Cause)
	wait := after(47 * time.Minute)
	assert.Equal(t, []any{match.TooEarly, d.ID}, []any{wait.Cause, wait.Driver})
	assert.InDelta(t, int64(ready.Add(-12*time.Minute)), int64(wait.OfferAt), 2000, "the way, half the time at the door, and a minute to answer")
	assert.Empty(t, shop.Order(order).Waiting.Driver)
	assert.Equal(t, *wait, *watch(t, c).outlooks[order].Waiting)
	assert.Nil(t, after(65*time.Second))
	assert.Equal(t, []ids.Order{order}, d.Offer().Orders)
	assert.Equal(t, dispatch.ByHand, c.Order(c.ManualOrder()).Waiting.Cause)
}

func TestOrderWaitsForADriverWhoIsAboutToBeFreeButNotForEver(t *testing.T) {
	c := start(t)
	finishing, far := c.HireAt(company.Near(0, 0), JSON{"capacity": 1}), c.HireAt(company.Near(0, 5000))
	carried := c.OrderFor(finishing, JSON{"dropoff": company.Near(50, 0)})
	finishing.Act(carried, "pickup", nil).OK()
	order := c.NewOrder()
	c.Settle()
	assert.Equal(t, match.DriverFinishing, c.Order(order).Waiting.Cause)
	finishing.Act(carried, "deliver", nil).OK()
	finishing.Answer(finishing.Offer(), "accept").OK()

	next := c.NewOrder()
	c.Clock.Advance(2 * time.Hour)
	finishing.MoveTo(company.Near(0, 0))
	far.MoveTo(company.Near(0, 5000))
	assert.Equal(t, []ids.Order{next}, far.Offer().Orders)
}

func TestBundleGoesOutAsOneLeaseToAVehicleThatSuitsIt(t *testing.T) {
	c := start(t)
	large := func(north float64) ids.Order {
		return c.NewOrder(JSON{"vehicles": []string{"van"}, "dropoff": company.Near(north, 0)})
	}
	moped, farther, nearer := c.HireAt(company.Near(0, 0)), large(900), large(500)
	c.Settle()
	assert.Equal(t, match.NoneSuitable, c.Order(nearer).Waiting.Cause)
	van := c.HireAt(company.Near(0, 900), JSON{"vehicle": "van"})
	offer := van.Offer()
	assert.Equal(t, []ids.Order{nearer, farther}, offer.Orders)
	assert.Empty(t, moped.Agenda().Offers)

	path := "/v1/offers/" + string(offer.ID) + "/reasons"
	assert.Equal(t, match.WrongVehicle, company.Read[match.Reasons](c.Get(path)).Candidates[1].Verdict)
	assert.NotContains(t, string(van.Get(path).OK().Body), moped.ID)
}

func TestWorkIsSpreadAmongDriversAtOneCorner(t *testing.T) {
	c := start(t)
	drivers, got := []company.Driver{c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(0, 100))}, map[ids.Driver]int{}
	c.Wait(10 * time.Second)
	for range 6 {
		order := c.NewOrder()
		c.Settle() // so that the offer is made before the clock moves, and no two have the same time
		c.Wait(10 * time.Second)
		got[company.List[dispatch.Offer](c.Caller, "/v1/offers")[0].Driver]++
		c.Act(order, "cancel", nil).OK()
	}
	assert.Equal(t, map[ids.Driver]int{drivers[0].ID: 2, drivers[1].ID: 2, drivers[2].ID: 2}, got)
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
	orders := []ids.Order{c.NewOrder(), c.NewOrder(), c.NewOrder(), c.NewOrder()}
	d := c.HireAt(company.Near(0, 0), JSON{"capacity": 1})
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
