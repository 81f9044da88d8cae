package fleet_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

func TestWildJumpDoesNotMoveTheMarker(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	for _, east := range []float64{40_000, -40_000, 40_000, -40_000} {
		c.Wait(4 * time.Second)
		for range 3 {
			d.MoveTo(company.Near(0, east))
		}
	}
	record := d.Record()
	assert.Equal(t, company.Near(0, 0), record.Position.Point)
	assert.Equal(t, []any{fleet.Reason("jump"), 4, c.Now()}, []any{record.Dropping.Code, record.Dropping.Count, record.Dropping.At})

	c.Wait(4 * time.Second)
	d.MoveTo(company.Near(1100, 0)) // 200 km/h for 20 s
	assert.Equal(t, company.Near(1100, 0), d.Record().Position.Point)
	assert.Nil(t, d.Record().Dropping)
	assert.Len(t, d.Track(), 6, "history keeps them all")
}

func TestMarkerRecoversWhenTheDriverReallyIsElsewhere(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(900_000, 0))
	for i := range 3 {
		require.Empty(t, company.List[fleet.Neighbour](c.Caller, "/v1/drivers/nearby?lat=37.39&lon=-5.98&radius_m=5000"))
		c.Wait(4 * time.Second)
		d.MoveTo(company.Near(float64(30*i), 0))
	}
	c.Restart()
	assert.Equal(t, company.Near(60, 0), d.Record().Position.Point)
}

func TestInaccurateFixDoesNotMoveTheMarkerAndVouchesOnlyIfItAgrees(t *testing.T) {
	c := start(t)
	shop := company.Near(0, 0)
	indoors, away := c.HireAt(shop), c.HireAt(shop)
	for range 3 {
		c.Wait(time.Minute)
		assert.Equal(t, 1, indoors.Report(company.Fix(company.Near(300, 0), c.Now(), JSON{"accuracy_m": 900})).Accepted)
		away.Report(company.Fix(company.Near(2000, 0), c.Now(), JSON{"accuracy_m": 900}))
	}
	assert.Equal(t, []ids.Driver{indoors.ID}, c.Nearby(shop))
	assert.Equal(t, shop, away.Record().Position.Point)
	assert.Equal(t, c.Now(), away.Record().LastSeen)
	assert.Equal(t, fleet.Reason("inaccurate"), away.Record().Dropping.Code)
}

func TestHeartbeatKeepsARecentFixFreshAndRevivesNoOldOne(t *testing.T) {
	c := start(t)
	shop := company.Near(0, 0)
	waiting, back, unplaced := c.HireAt(shop), c.HireAt(shop), c.Hire()
	beat := func(d company.Driver) { d.Post("/v1/positions", JSON{"heartbeat_at": c.Now()}).OK() }
	for range 20 {
		c.Wait(time.Minute)
		beat(waiting)
		beat(unplaced)
	}
	beat(back)
	for range 2 {
		assert.Equal(t, []ids.Driver{waiting.ID}, c.Nearby(shop))
		assert.Equal(t, c.Now(), back.Record().LastSeen)
		assert.Len(t, waiting.Track(), 1)
		require.NoError(t, c.Server.Fleet.History().Compact(t.Context()))
		c.Restart()
	}
}

func TestDriverWhoseFixesAreRejectedShowsWhy(t *testing.T) {
	c := start(t)
	d := c.Hire(JSON{"on_shift": false})
	for range 2 {
		d.Report(company.Fix(company.Near(0, 0), c.Now()))
	}
	assert.Equal(t, &fleet.Dropping{Code: fleet.OffShift, Message: fleet.OffShift.Message(), Count: 2, At: c.Now()}, d.Record().Dropping)
	d.Put(d.Path("/shift"), JSON{"on": true}).OK()
	d.MoveTo(company.Near(0, 0))
	assert.Nil(t, d.Record().Dropping)
	d.Report(company.Fix(company.Near(0, 0), c.Now().Add(time.Hour)))
	assert.Equal(t, []any{fleet.FutureTime, 1}, []any{d.Record().Dropping.Code, d.Record().Dropping.Count})
}
