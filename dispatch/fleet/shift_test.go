package fleet_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/testkit/company"
)

func shifts(d company.Driver) []fleet.Shift {
	return company.List[fleet.Shift](d.Caller, "/v1/drivers/me/shifts")
}

func TestFixesAreStoredOnlyOnShift(t *testing.T) {
	c := start(t)
	d := c.Hire(JSON{"on_shift": false})
	at := func(t clock.Time) JSON { return company.Fix(company.Near(0, 0), t) }
	assert.Equal(t, map[int]fleet.Reason{0: fleet.OffShift}, codes(d.Report(at(c.Now()))))

	work := func() (from, to clock.Time) {
		from = c.Now()
		assert.True(t, company.Read[fleet.Driver](d.Put("/v1/drivers/me/shift", JSON{"on": true})).OnShift)
		c.Wait(time.Hour)
		d.Put("/v1/drivers/me/shift", JSON{"on": true}).OK()
		d.Put("/v1/drivers/me/shift", JSON{"on": false}).OK()
		to = c.Now()
		c.Wait(time.Hour)
		d.Put("/v1/drivers/me/shift", JSON{"on": false}).OK()
		return from, to
	}
	from1, to1 := work()
	from2, to2 := work()
	receipt := d.Report(at(from1-60_001), at(from1-60_000), at(to1), at(to1+1), at(from2-60_001), at(from2-60_000), at(to2), at(to2+1))
	assert.Equal(t, map[int]fleet.Reason{0: fleet.OffShift, 3: fleet.OffShift, 4: fleet.OffShift, 7: fleet.OffShift}, codes(receipt))
	assert.Len(t, d.Track(), 4)

	all := shifts(d)
	require.Len(t, all, 2)
	assert.Equal(t, []clock.Time{from2, to2, from1, to1}, []clock.Time{all[0].StartedAt, all[0].EndedAt, all[1].StartedAt, all[1].EndedAt})
}

func TestShiftLeftOpenEndsItself(t *testing.T) {
	c := start(t)
	began := c.Now()
	forgetful, planned := c.Hire(), c.Hire()
	planned.Put("/v1/drivers/me/shift", JSON{"on": true, "ends_at": began.Add(16 * time.Hour)}).OK()
	planned.Put("/v1/drivers/me/shift", JSON{"on": true, "ends_at": began}).Blames("ends_at")

	c.Wait(14*time.Hour - time.Millisecond)
	require.True(t, forgetful.Record().OnShift)
	c.Wait(time.Hour)
	assert.False(t, forgetful.Record().OnShift)
	assert.Equal(t, began.Add(14*time.Hour), shifts(forgetful)[0].EndedAt)
	assert.True(t, shifts(forgetful)[0].Forgotten)
	assert.Equal(t, map[int]fleet.Reason{0: fleet.OffShift}, codes(forgetful.Report(company.Fix(company.Near(0, 0), c.Now()))))

	require.True(t, planned.Record().OnShift)
	c.Wait(2 * time.Hour)
	assert.Equal(t, began.Add(16*time.Hour), shifts(planned)[0].EndedAt)
	assert.False(t, shifts(planned)[0].Forgotten)
}

func TestCorrectingAShiftErasesTheFixesOutsideIt(t *testing.T) {
	c := start(t)
	d := c.Hire()
	began := c.Now()
	for i := range 5 {
		d.MoveTo(company.Near(float64(i), 0))
		c.Wait(time.Hour)
	}
	path := d.Path("/shifts/" + string(shifts(d)[0].ID))
	c.Patch(path, JSON{"ended_at": began - 1}).Blames("ended_at")
	c.Patch(path, JSON{"ended_at": c.Now() + 1}).Blames("ended_at")
	c.Patch(path, JSON{"started_at": began.Add(-30 * 24 * time.Hour)}).Blames("started_at")
	d.Report(company.Fix(company.Near(5, 0), c.Now().Add(45*time.Second)))
	require.Len(t, d.Track(), 6)

	corrected := company.Read[fleet.Shift](c.Patch(path, JSON{"started_at": began.Add(time.Hour), "ended_at": began.Add(2 * time.Hour), "reason": "went home"}))
	require.Len(t, corrected.Corrections, 1)
	assert.Equal(t, fleet.ShiftTimes{StartedAt: began, Reason: "went home"}, corrected.Corrections[0].ShiftTimes)
	for range 2 {
		assert.Equal(t, []geo.Point{company.Near(1, 0), company.Near(2, 0)}, points(d.Track()))
		assert.False(t, d.Record().OnShift)
		assert.Nil(t, d.Record().Position, "the live position was taken at home")
		assert.Zero(t, d.Report(company.Fix(company.Near(3, 0), began.Add(3*time.Hour))).Accepted)
		c.Restart()
	}

	d.Put("/v1/drivers/me/shift", JSON{"on": true}).OK()
	c.Patch(d.Path("/shifts/"+string(shifts(d)[0].ID)), JSON{"started_at": began.Add(90 * time.Minute)}).Blames("started_at")
	c.Patch(c.Hire().Path("/shifts/"+string(corrected.ID)), JSON{"ended_at": c.Now()}).Refused(http.StatusNotFound, "not_found")
}

func TestFixesAreKeptForTheRetentionPeriod(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	first := company.Fix(company.Near(0, 0), c.Now())
	c.Wait(60 * 24 * time.Hour)
	require.Len(t, d.Track(), 1)
	c.Wait(time.Millisecond)
	assert.Empty(t, d.Track())
	assert.Equal(t, map[int]fleet.Reason{0: fleet.TooOld}, codes(d.Report(first)))

	require.NoError(t, c.Server.Fleet.Expire(t.Context()))
	c.Patch("/v1/settings", JSON{"position_retention_days": 365}).OK()
	c.Restart()
	assert.Empty(t, d.Track(), "deleted, not just hidden")
	assert.Nil(t, d.Record().Position)
	assert.Len(t, shifts(d), 1)
}

func TestShiftSwitchedOfflineCountsFromTheTap(t *testing.T) {
	c := start(t)
	d, began := c.Hire(JSON{"on_shift": false}), c.Now()
	const fast = 3 * time.Hour // the phone's clock
	tapped := func(on bool, after time.Duration) {
		d.Put("/v1/drivers/me/shift", JSON{"on": on, "occurred_at": began.Add(after + fast), "sent_at": c.Now().Add(fast)}).OK()
	}
	c.Wait(2 * time.Hour)
	tapped(true, 0)
	assert.Empty(t, d.Report(company.Fix(company.Near(0, 0), began.Add(10*time.Minute))).Rejected)
	tapped(false, time.Hour)
	shift := company.List[fleet.Shift](d.Caller, "/v1/drivers/me/shifts")[0]
	assert.Equal(t, []clock.Time{began, began.Add(time.Hour)}, []clock.Time{shift.StartedAt, shift.EndedAt})
}
