package dispatch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/eta"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/sketch"
)

func TestDriverAcrossTheRiverIsNearerAndLoses(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	across, walker, thisBank := c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(0, 400), JSON{"vehicle": "foot"}), c.HireAt(company.Near(0, -900))
	require.Equal(t, []ids.Driver{across.ID, walker.ID, thisBank.ID}, c.Nearby(company.Near(0, 0)))

	c.NewOrder(along(0, 100))
	reasons := company.Read[match.Reasons](c.Get("/v1/offers/" + string(thisBank.Offer().ID) + "/reasons")).Candidates
	assert.Equal(t, []ids.Driver{thisBank.ID, walker.ID, across.ID}, []ids.Driver{reasons[0].Driver, reasons[1].Driver, reasons[2].Driver})
	assert.InDelta(t, 6.1*kilometre, reasons[2].Approach, 10)
}

// along is an order between two points of the river's south bank.
func along(from, to float64) JSON {
	return JSON{"pickup": pinAt(company.Near(0, from)), "dropoff": pinAt(company.Near(0, to))}
}

// kilometre is the seconds that a moped is expected to take over one, before any trip has been learnt from.
const kilometre = 1000 / (35 / 3.6) * 1.3

func TestETACoversEveryStopBeforeItAndFollowsTheDriver(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	c.Patch("/v1/settings", JSON{"pickup_time_s": 60, "dropoff_time_s": 180}).OK()
	d := c.HireAt(company.Near(0, -1000))
	later, ready := along(2000, 1000), c.Now().Add(20*time.Minute)
	later["pickup"].(JSON)["after"] = ready
	first, second := c.OrderFor(d, along(0, 1000)), c.OrderFor(d, later)
	in := func(a *eta.Arrival) float64 { return a.Expected.Sub(c.Now()).Seconds() }

	a, b := c.Order(first).ETA, c.Order(second).ETA
	assert.InDeltaSlice(t, []float64{kilometre, 2*kilometre + 60, 1200, 1260 + kilometre}, []float64{in(a.Pickup), in(a.Dropoff), in(b.Pickup), in(b.Dropoff)}, 1)
	assert.Equal(t, roads.ByRoad, a.Dropoff.Source)
	assert.IsIncreasing(t, []int64{int64(c.Now()), int64(a.Dropoff.Earliest), int64(a.Dropoff.Expected), int64(a.Dropoff.Latest)})
	assert.Equal(t, ready, b.Pickup.Earliest)
	assert.Equal(t, b, d.Agenda().Orders[1].ETA)

	editPickup := JSON{"version": c.Order(second).Version, "pickup": JSON{"after": nil}}
	c.Patch(company.OrderPath(second, ""), editPickup).OK()
	assert.InDelta(t, 3*kilometre+60+180, in(c.Order(second).ETA.Pickup), 1)

	c.Wait(time.Minute)
	d.Act(first, "pickup", nil).OK()
	d.MoveTo(company.Near(0, 500))
	assert.Nil(t, c.Order(first).ETA.Pickup)
	assert.InDelta(t, kilometre/2, in(c.Order(first).ETA.Dropoff), 1)
	c.Wait(time.Minute)
	d.MoveTo(company.Near(-1000, 500))
	assert.Equal(t, roads.StraightLine, c.Order(second).ETA.Dropoff.Source)
	d.Act(first, "deliver", nil).OK()
	assert.Nil(t, c.Order(first).ETA)
	assert.Nil(t, c.Order(c.OrderFor(c.Hire())).ETA, "nobody knows where that driver is")
}

func TestETAsLearnEachVehiclesPaceByTheHourAndReportTheirError(t *testing.T) {
	c := start(t)
	c.ImportMap(sketch.Riverside())
	c.Patch("/v1/settings", JSON{"shift_max_s": 604800}).OK()
	const unhindered, slow = 1000 / (35 / 3.6), 2.5
	d, began := c.Hire(), c.Now()
	deliver := func(by company.Caller, took float64) {
		d.MoveTo(company.Near(0, 0))
		order := c.OrderFor(d, along(0, 1000))
		by.Act(order, "pickup", nil).OK()
		c.Clock.Advance(time.Duration(took+120) * time.Second)
		by.Act(order, "deliver", nil).OK()
	}
	expected := func(vehicle geo.Vehicle) float64 {
		order := c.OrderFor(c.HireAt(company.Near(0, -1000), JSON{"vehicle": vehicle}), along(0, 1000))
		return c.Order(order).ETA.Pickup.Expected.Sub(c.Now()).Seconds()
	}
	for range 12 {
		deliver(d.Caller, slow*unhindered)
	}
	deliver(d.Caller, 3600) // lunch
	deliver(c.Caller, 30)   // as the office heard of it
	require.NoError(t, c.Server.ETAs.Learn(t.Context()))
	c.Restart()

	otherHour := expected(geo.Moped)
	c.Clock.Advance(began.Add(24 * time.Hour).Sub(c.Now()))
	assert.IsIncreasing(t, []float64{1.5 * kilometre, otherHour, expected(geo.Moped), slow*unhindered + 1})
	assert.InDelta(t, kilometre, expected(geo.Car), 1)

	report := company.Read[eta.Report](c.Get("/v1/reports/eta"))
	assert.Equal(t, 13, report.Overall.Trips)
	assert.InDelta(t, slow, report.Overall.Pace, 0.02)
	assert.IsIncreasing(t, []float64{0, report.Overall.Bias, (slow*unhindered - kilometre) / 2}, "they were late, but ever less so")
	require.Len(t, report.ByVehicle, 1)
	assert.Equal(t, geo.Moped, report.ByVehicle[0].Vehicle)
	require.Len(t, report.ByHour, 2)
	assert.Equal(t, 13, report.ByHour[0].Trips+report.ByHour[1].Trips)
	assert.Zero(t, company.Read[eta.Report](c.Get("/v1/reports/eta?from="+c.Now().String())).Overall.Trips)

	c.Clock.Advance(91 * 24 * time.Hour)
	require.NoError(t, c.Server.ETAs.Expire(t.Context()))
	assert.Zero(t, company.Read[eta.Report](c.Get("/v1/reports/eta?from="+began.String())).Overall.Trips)
}
