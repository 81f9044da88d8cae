package rounds_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/rounds"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/sketch"
)

type JSON = company.JSON

// office has its depot where orders start from.
type office struct {
	*company.Company
	t *testing.T
}

func start(t *testing.T) office {
	t.Parallel()
	c := company.Start(t)
	c.Patch("/v1/settings", JSON{"depot": company.Near(0, 0), "position_max_age_s": 86400}).OK()
	return office{c, t}
}

func (c office) van() company.Driver { return c.HireAt(company.Near(0, 0), JSON{"vehicle": "van"}) }

// parcel goes to a door some metres north and east of the depot.
func (c office) parcel(north, east float64, door JSON, fields ...JSON) ids.Order {
	at := company.Near(north, east)
	dropoff := JSON{"lat": at.Lat, "lon": at.Lon}
	maps.Copy(dropoff, door)
	return c.ManualOrder(append(fields, JSON{"dropoff": dropoff})...)
}

func path(p rounds.Plan, more string) string { return "/v1/plans/" + string(p.ID) + more }

func (c office) plan(request JSON) rounds.Plan {
	c.t.Helper()
	request["steps"] = 1500
	p := company.Read[rounds.Plan](c.Post("/v1/plans", request).Is(http.StatusAccepted))
	testkit.Eventually(c.t, "the plan is solved", func() bool {
		p = company.Read[rounds.Plan](c.Get(path(p, "")))
		return p.State != rounds.Planning
	})
	require.Equal(c.t, rounds.Draft, p.State)
	return p
}

func (c office) publish(p rounds.Plan) rounds.Plan {
	c.t.Helper()
	return company.Read[rounds.Plan](c.Post(path(p, "/publish"), JSON{"version": p.Version}))
}

func drops(r *rounds.Round) (orders []ids.Order) {
	for _, s := range r.Stops {
		if s.Kind == fleet.Dropoff {
			orders = append(orders, s.Order)
		}
	}
	return orders
}

func dropsOf(d company.Driver) (orders []ids.Order) {
	for _, s := range d.Agenda().Stops {
		if s.Kind == fleet.Dropoff {
			orders = append(orders, s.Order)
		}
	}
	return orders
}

func TestMorningIsPlannedAndWhatCannotBeServedSaysWhy(t *testing.T) {
	c := start(t)
	d := c.van()
	in := func(minutes int) clock.Time { return c.Now().Add(time.Duration(minutes) * time.Minute) }
	far, near, last := c.parcel(2000, 0, JSON{"before": in(15)}), c.parcel(1000, 50, JSON{"extra_time_s": 600}), c.parcel(500, 0, JSON{"after": in(40)})
	overdue := c.parcel(100, 0, JSON{"before": in(-24 * 60)})
	c.parcel(0, 900, JSON{"after": in(24 * 60)})
	unplanned := []rounds.Unplanned{
		{c.ManualOrder(JSON{"dropoff": JSON{"address": "Nowhere 1"}}), "no_pin"}, {c.parcel(0, 1, nil, JSON{"weight_g": 2_000_000}), "too_big"},
		{c.parcel(9000, 0, JSON{"before": in(3)}), "out_of_time"}, {c.parcel(0, 1, nil, JSON{"vehicles": []string{"bicycle"}}), "no_driver"},
	}
	p := c.plan(JSON{"break": JSON{"starts_at": in(35), "ends_at": in(65)}})
	assert.ElementsMatch(t, unplanned, p.Unplanned)
	r := p.Rounds[0]
	require.Equal(t, []ids.Order{far, near, last}, slices.DeleteFunc(drops(r), func(id ids.Order) bool { return id == overdue }))
	assert.Equal(t, []any{4, false, false}, []any{r.Parcels, r.Overtime, r.Overloaded})
	assert.InDelta(t, 4000*1.35, r.Distance, 30)

	c.publish(p)
	assert.Equal(t, drops(r), dropsOf(d), "although that is more than the driver's capacity of 3")
	for _, s := range r.Stops[4:] {
		assert.InDelta(t, int64(s.At), int64(c.Order(s.Order).ETA.Dropoff.Expected), 1000, "the recipient's ETA is the plan's, break and all")
		assert.Equal(t, s.Order == overdue, s.Late > 0)
	}
	assert.Equal(t, in(65), c.Order(last).ETA.Dropoff.Expected)
	c.Post(path(p, "/publish"), JSON{"version": p.Version}).Conflict("invalid_state")
}

func TestRoundsGoByRoadsAndComeBackForMore(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	c.HireAt(company.Near(0, 0), JSON{"vehicle": "car", "max_parcels": 2})
	for east := range 3 {
		c.parcel(0, float64(100+100*east), nil)
	}
	r := c.plan(JSON{"open_end": true}).Rounds[0]
	assert.Equal(t, []any{3, 2}, []any{len(drops(r)), r.Parcels})
	assert.InDelta(t, 500, r.Distance, 10)
}

func TestPinsAndEvenness(t *testing.T) {
	c := start(t)
	c.van()
	second := c.van()
	var order ids.Order
	for i := range 8 {
		order = c.parcel(1000, float64(50*i), nil)
	}
	sizes := func(p rounds.Plan) []int {
		return slices.Sorted(slices.Values([]int{len(drops(p.Rounds[0])), len(drops(p.Rounds[1]))}))
	}
	assert.Equal(t, []int{0, 8}, sizes(c.plan(JSON{})))
	assert.Equal(t, []int{4, 4}, sizes(c.plan(JSON{"even": true})))
	assert.Contains(t, drops(c.plan(JSON{"pins": JSON{string(order): second.ID}}).Rounds[1]), order)
}

func TestMovedStopShowsWhatItBreaks(t *testing.T) {
	c := start(t)
	a, b := c.van(), c.HireAt(company.Near(0, 0), JSON{"max_parcels": 1})
	urgent, other := c.parcel(1000, 0, JSON{"before": c.Now().Add(8 * time.Minute)}), c.parcel(-3000, 0, nil)
	p := c.plan(JSON{"pins": JSON{string(urgent): a.ID, string(other): a.ID}})
	move := func(m JSON) company.Answer {
		m["version"] = cmp.Or(m["version"], any(p.Version))
		answer := c.Post(path(p, "/move"), m)
		if answer.Refusal() == nil {
			p = company.Read[rounds.Plan](answer)
		}
		return answer
	}
	move(JSON{"order_id": urgent, "driver_id": a.ID, "index": 4}).OK()
	assert.Equal(t, []ids.Order{other, urgent}, drops(p.Rounds[0]))
	assert.Positive(t, p.Rounds[0].Stops[3].Late)
	move(JSON{"order_id": urgent, "driver_id": a.ID, "index": 0}).Blames("index")
	move(JSON{"order_id": urgent, "version": 2}).Conflict("version_mismatch")
	move(JSON{"order_id": urgent, "driver_id": a.ID}).OK()
	assert.Equal(t, []ids.Order{urgent, other}, drops(p.Rounds[0]))

	move(JSON{"order_id": urgent, "driver_id": b.ID, "index": 0}).OK()
	move(JSON{"order_id": other, "driver_id": b.ID, "index": 1}).OK()
	assert.Equal(t, []any{0, true}, []any{p.Rounds[0].Distance, p.Rounds[1].Overloaded})
	c.Post(path(p, "/publish"), JSON{"version": p.Version}).Conflict("over_capacity")
	assert.Equal(t, dispatch.Pending, c.Order(urgent).State)
	c.Post(path(p, "/publish"), JSON{"version": p.Version, "force": true}).OK()
	assert.Equal(t, []ids.Order{other, urgent}, dropsOf(b))
}

func TestNoSeriesOfMovesLosesOrDoublesAStop(t *testing.T) {
	c := start(t)
	random, drivers := rand.New(rand.NewPCG(5, 5)), []ids.Driver{c.van().ID, c.van().ID, ""}
	var orders []ids.Order
	for range 6 {
		orders = append(orders, c.parcel(random.Float64()*2000, 0, nil, JSON{"pickup": company.Near(0, float64(random.IntN(3)*500))}))
	}
	p, moved := c.plan(JSON{}), 0
	for range 60 {
		m := JSON{"version": p.Version, "order_id": orders[random.IntN(6)], "driver_id": drivers[random.IntN(3)], "kind": []string{"pickup", "dropoff"}[random.IntN(2)]}
		if random.IntN(4) > 0 {
			m["index"] = random.IntN(4)
		}
		if answer := c.Post(path(p, "/move"), m); answer.Status != http.StatusUnprocessableEntity {
			p, moved = company.Read[rounds.Plan](answer), moved+1
		}
		var found []ids.Order
		for _, r := range p.Rounds {
			var aboard []ids.Order
			for _, s := range r.Stops {
				require.Equal(t, s.Kind == fleet.Dropoff, slices.Contains(aboard, s.Order))
				aboard = append(aboard, s.Order)
			}
			require.Len(t, aboard, 2*len(drops(r)))
			found = append(found, drops(r)...)
		}
		for _, u := range p.Unplanned {
			found = append(found, u.Order)
		}
		require.ElementsMatch(t, orders, found)
	}
	assert.Greater(t, moved, 30)
}

func TestPublishingNamesWhatChangedAndNeverMakesASecondHolder(t *testing.T) {
	c := start(t)
	d, other := c.van(), c.van()
	taken, cancelled, renamed, moved, same := c.parcel(100, 0, nil), c.parcel(200, 0, nil), c.parcel(300, 0, nil), c.parcel(400, 0, nil), c.parcel(500, 0, nil)
	p, rival := c.plan(JSON{"drivers": []JSON{{"driver_id": d.ID}}}), c.plan(JSON{"drivers": []JSON{{"driver_id": other.ID}}})
	c.Act(taken, "assign", JSON{"driver_id": other.ID}).OK()
	c.Act(cancelled, "cancel", nil).OK()
	c.Patch(company.OrderPath(renamed, ""), JSON{"version": 1, "reference": "R"}).OK()
	c.Patch(company.OrderPath(moved, ""), JSON{"version": 1, "dropoff": company.Near(0, 5000)}).OK()
	meal := c.OrderFor(d)

	changed := []dispatch.Changed{{Order: taken, LeftOut: true}, {Order: cancelled, LeftOut: true}, {Order: renamed, Reference: "R"}, {Order: moved, LeftOut: true}}
	assert.ElementsMatch(t, changed, company.Read[rounds.Plan](c.Get(path(p, ""))).Changed)
	first := c.Once("publish").Post(path(p, "/publish"), JSON{"version": p.Version}).OK()
	assert.ElementsMatch(t, changed, company.Read[rounds.Plan](first).Changed)
	assert.JSONEq(t, string(first.Body), string(c.Once("publish").Post(path(p, "/publish"), JSON{"version": p.Version}).Body))
	c.publish(rival)
	assert.Equal(t, meal, dropsOf(d)[0])
	assert.ElementsMatch(t, []ids.Order{meal, renamed, same}, dropsOf(d))
	assert.Equal(t, []ids.Order{taken}, dropsOf(other))
}

func TestRoundIsOfferedWhole(t *testing.T) {
	c := start(t)
	d := c.van()
	held := c.parcel(250, 0, nil)
	c.Act(held, "assign", JSON{"driver_id": d.ID}).OK()
	for i := range 5 {
		c.parcel(float64(100+100*i), 0, JSON{"name": "Carmen"})
	}
	offerAll := func() (rounds.Plan, dispatch.Offer) {
		p := c.plan(JSON{"open_end": true, "break": JSON{"starts_at": c.Now(), "ends_at": c.Now().Add(time.Hour)}})
		c.Post(path(p, "/publish"), JSON{"version": p.Version, "offer": true}).OK()
		c.Patch(d.Path(""), JSON{"name": "Ana"}).OK() // which reviews her offer
		return p, d.Offer()
	}
	_, offer := offerAll()
	assert.Equal(t, []any{true, 5, ""}, []any{offer.Round, len(offer.Orders), offer.Stops[9].Name})
	d.Answer(offer, "decline").OK()
	assert.Nil(t, d.Agenda().Break)
	assert.Equal(t, []dispatch.Flag{dispatch.Unaccepted}, c.Order(offer.Orders[0]).Attention)
	p, offer := offerAll()
	d.Answer(offer, "accept").OK()
	assert.Equal(t, drops(p.Rounds[0]), dropsOf(d))
	assert.Equal(t, held, dropsOf(d)[2])
	assert.NotNil(t, d.Agenda().Break)
}

// underWay has a driver with parcels on board for these doors, in this order.
func (c office) underWay(norths ...float64) (d company.Driver, orders []ids.Order) {
	d = c.van()
	for _, north := range norths {
		id := c.parcel(north, 0, JSON{"before": c.Now().Add(time.Minute)}) // which is already too soon
		c.Act(id, "assign", JSON{"driver_id": d.ID, "force": true}).OK()
		d.Act(id, "pickup", nil).OK()
		orders = append(orders, id)
	}
	return d, orders
}

func TestRunningRoundTakesANewOrderAndIsReordered(t *testing.T) {
	c := start(t)
	d, on := c.underWay(3000, 1000, 2000)
	c.underWay(-3000)
	extra := c.parcel(1000, 900, nil, JSON{"pickup": company.Near(1900, 0)})
	c.publish(c.plan(JSON{"order_ids": []ids.Order{extra}, "keep_sequence": true}))
	assert.Equal(t, append(slices.Clone(on), extra), dropsOf(d), "it makes no late stop later")

	c.Act(extra, "cancel", nil).OK()
	p := c.plan(JSON{"order_ids": []ids.Order{}, "drivers": []JSON{{"driver_id": d.ID, "open_end": true}}})
	assert.Empty(t, p.Unplanned, "what is on board is never dropped for being late")
	d.Act(on[1], "deliver", nil).OK()
	c.publish(p)
	assert.Equal(t, []ids.Order{on[2], on[0]}, dropsOf(d))
}

func TestBrokenDownDriversParcelsStayInTheirNameUntilCollected(t *testing.T) {
	c := start(t)
	broken, aboard := c.underWay(3000, 3100)
	uncollected, helper := c.OrderFor(broken, JSON{"pickup": company.Near(2500, 0), "dropoff": company.Near(2600, 0)}), c.van()
	c.Clock.Advance(10 * time.Minute)
	broken.MoveTo(company.Near(2000, 0))
	c.van() // at the depot, and so no use
	helper.MoveTo(company.Near(2050, 0))
	c.publish(c.plan(JSON{"rescue_driver_id": broken.ID}))
	assert.Empty(t, broken.Agenda().Orders)
	assert.ElementsMatch(t, append(slices.Clone(aboard), uncollected), dropsOf(helper))

	o := c.Order(aboard[0])
	assert.Equal(t, []any{dispatch.Accepted, helper.ID, dispatch.WithOtherDriver, broken.ID}, []any{o.State, o.Driver, o.Custody, o.LeftWith})
	assert.InDelta(t, company.Near(2000, 0).Lat, *o.HandedInAt.Lat, 1e-6)
	assert.Equal(t, dispatch.WithSender, c.Order(uncollected).Custody)
	assert.Equal(t, dispatch.WithDriver, company.Read[dispatch.Order](helper.Act(o.ID, "pickup", nil)).Custody)
	broken.Act(aboard[1], "deliver", nil).Conflict("not_holder")
}

func TestLongSearchShowsProgressAndIsCancelled(t *testing.T) {
	c := start(t)
	c.Post("/v1/plans", nil).Blames("drivers")
	d := c.van()
	c.Post("/v1/plans", nil).Refused(http.StatusUnprocessableEntity, "nothing_to_plan")
	c.parcel(100, 0, nil)
	c.Post("/v1/plans", JSON{"drivers": []JSON{{"driver_id": d.ID}}, "ends_at": c.Now()}).Blames("ends_at")
	c.Post("/v1/plans", JSON{"drivers": []JSON{{"driver_id": d.ID, "ends_at": c.Now()}}}).Blames("drivers[0].ends_at")
	p := company.Read[rounds.Plan](c.Post("/v1/plans", JSON{"seconds": 300}))
	testkit.Eventually(t, "it is under way", func() bool { return *company.Read[rounds.Plan](c.Get(path(p, ""))).Progress > 0 })
	assert.Equal(t, rounds.Cancelled, company.Read[rounds.Plan](c.Post(path(p, "/cancel"), nil)).State)
	c.plan(JSON{}) // which would otherwise wait for it

	c.Clock.Advance(31 * 24 * time.Hour)
	require.NoError(t, c.Server.Planner.Prune(t.Context()))
	assert.Empty(t, company.List[rounds.Summary](c.Caller, "/v1/plans"))
}

func TestWhatADriverHasComesBeforeNewOrders(t *testing.T) {
	c := start(t)
	late, _ := c.underWay(-4000, -5000)
	courier, meal := c.van(), c.NewOrder(JSON{"dropoff": company.Near(0, -600)})
	c.Act(meal, "assign", JSON{"driver_id": courier.ID}).OK()
	courier.Act(meal, "pickup", nil).OK()
	for i := range 40 {
		c.parcel(500, float64(30*i), nil)
	}
	for _, r := range c.plan(JSON{"ends_at": c.Now().Add(time.Hour)}).Rounds {
		assert.False(t, r.Overtime, r.Driver == late.ID)
		for _, s := range r.Stops {
			if s.Order == meal {
				assert.Less(t, s.At.Sub(c.Now()), 10*time.Minute)
			}
		}
	}
}

func TestLaterRoundOnASmallVehicle(t *testing.T) {
	c := start(t)
	c.van()
	c.HireAt(company.Near(0, 0), JSON{"vehicle": "bicycle", "max_parcels": 2})
	for i := range 3 {
		c.parcel(500, float64(30*i), nil, JSON{"vehicles": []string{"bicycle"}})
	}
	p := c.publish(c.plan(JSON{"starts_at": c.Now().Add(3 * time.Hour)}))
	assert.Empty(t, p.Unplanned, "the bicycle comes back for more, although the van has room")
	last := p.Rounds[1].Stops[5]
	assert.InDelta(t, int64(last.At), int64(c.Order(last.Order).ETA.Dropoff.Expected), 1000)
}
