package fleet_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

func start(t *testing.T) *company.Company {
	t.Parallel()
	return company.Start(t)
}

func points(track []fleet.Position) (line []geo.Point) {
	for _, p := range track {
		line = append(line, p.Point)
	}
	return line
}

func codes(r fleet.Receipt) map[int]fleet.Reason {
	found := map[int]fleet.Reason{}
	for _, rejection := range r.Rejected {
		found[rejection.Index] = rejection.Code
	}
	return found
}

func TestLateFixJoinsHistoryAndDoesNotMoveTheDriver(t *testing.T) {
	c := start(t)
	d := c.Hire()
	c.Wait(time.Minute)
	here, before := company.Near(0, 0), company.Near(-100, 0)
	d.MoveTo(here)

	assert.Equal(t, 1, d.Report(company.Fix(before, c.Now().Add(-10*time.Second), JSON{"seq": 999})).Accepted)
	assert.Equal(t, here, d.Record().Position.Point)
	assert.Equal(t, c.Now(), d.Record().LastSeen)
	assert.Equal(t, []geo.Point{before, here}, points(d.Track()))
}

func TestSeqOnlyBreaksTies(t *testing.T) {
	c := start(t)
	d := c.Hire()
	a, b := company.Near(0, 0), company.Near(10, 0)
	d.Report(company.Fix(a, c.Now(), JSON{"seq": 7}), company.Fix(b, c.Now(), JSON{"seq": 8}), company.Fix(a, c.Now(), JSON{"seq": 7}))
	assert.Equal(t, b, d.Record().Position.Point)
	assert.Equal(t, []geo.Point{b}, points(d.Track()))

	c.Wait(time.Second)
	d.Report(company.Fix(a, c.Now(), JSON{"seq": 1}))
	assert.Equal(t, a, d.Record().Position.Point, "a reinstalled app counts from 1 again")
}

func TestStaleDriverDropsOutAndComesBack(t *testing.T) {
	c := start(t)
	shop := company.Near(0, 0)
	d := c.HireAt(shop)
	c.Wait(120 * time.Second)
	assert.Equal(t, []ids.Driver{d.ID}, c.Nearby(shop))
	c.Wait(time.Millisecond)
	assert.Empty(t, c.Nearby(shop))

	c.Wait(time.Minute)
	c.Restart()
	assert.Empty(t, c.Nearby(shop))
	c.Patch("/v1/settings", JSON{"position_max_age_s": 600}).OK()
	assert.Equal(t, []ids.Driver{d.ID}, c.Nearby(shop), "a longer limit applies at once")
	c.Patch("/v1/settings", JSON{"position_max_age_s": 1}).OK()
	assert.Empty(t, c.Nearby(shop))
	d.MoveTo(shop)
	assert.Equal(t, []ids.Driver{d.ID}, c.Nearby(shop))
}

func TestNearbyListsOnlyThoseWhoCouldTakeAnOrder(t *testing.T) {
	c := start(t)
	far, near := c.HireAt(company.Near(0, 900)), c.HireAt(company.Near(300, 0))
	full, home := c.HireAt(company.Near(10, 0), JSON{"capacity": 1}), c.HireAt(company.Near(20, 0))
	c.Hire()
	order := c.OrderFor(full)
	home.Put("/v1/drivers/me/shift", JSON{"on": false}).OK()
	shop := company.Near(0, 0)
	assert.Equal(t, []ids.Driver{near.ID, far.ID}, c.Nearby(shop))

	c.Act(order, "cancel", nil).OK()
	c.Restart()
	search := fmt.Sprintf("/v1/drivers/nearby?lat=%v&lon=%v", shop.Lat, shop.Lon)
	found := company.Read[page.Of[fleet.Neighbour]](c.Get(search + "&radius_m=500")).Items
	require.Len(t, found, 2)
	assert.Equal(t, full.ID, found[0].Driver)
	assert.Equal(t, company.Near(300, 0), found[1].Point)
	assert.InDelta(t, 300, found[1].Distance, 0.02)
	assert.Len(t, company.Read[page.Of[fleet.Neighbour]](c.Get(search+"&limit=1")).Items, 1)

	for query, field := range map[string]string{"lon=1": "lat", "lat=1&lon=": "lon", "lat=NaN&lon=1": "lat", "lat=1&lon=181": "lon", "lat=1&lon=1&radius_m=-1": "radius_m", "lat=1&lon=1&limit=1001": "limit"} {
		c.Get("/v1/drivers/nearby?" + query).Blames(field)
	}
}

func TestFixDatedAYearAheadDoesNotFreezeTheMarker(t *testing.T) {
	c := start(t)
	d := c.Hire()
	receipt := d.Report(company.Fix(company.Near(0, 0), c.Now().Add(365*24*time.Hour)), company.Fix(company.Near(5, 0), c.Now()))
	assert.Equal(t, map[int]fleet.Reason{0: fleet.FutureTime}, codes(receipt))
	c.Wait(4 * time.Second)
	d.MoveTo(company.Near(30, 0))
	assert.Equal(t, company.Near(30, 0), d.Record().Position.Point)

	assert.Equal(t, 1, d.Report(company.Fix(company.Near(40, 0), c.Now().Add(time.Minute))).Accepted)
	assert.Equal(t, c.Now(), d.Record().LastSeen, "never later than its arrival")
}

func TestBacklogFillsHistoryAndDoesNotMakeTheDriverPresent(t *testing.T) {
	c := start(t)
	d := c.Hire()
	var backlog []any
	for i := range 900 {
		backlog = append(backlog, company.Fix(company.Near(float64(i), 0), c.Now().Add(time.Duration(i)*4*time.Second)))
	}
	c.Wait(70 * time.Minute)
	slices.Reverse(backlog)
	for range 2 {
		assert.Equal(t, 900, d.Report(backlog...).Accepted)
	}
	track := d.Track()
	require.Len(t, track, 900)
	assert.Equal(t, track[899].RecordedAt, d.Record().LastSeen)
	assert.Empty(t, c.Nearby(company.Near(899, 0)))
}

func TestSentAtCorrectsThePhonesClockAndARepeatAppearsOnce(t *testing.T) {
	for _, wrong := range []time.Duration{3 * time.Hour, -3 * time.Hour} {
		t.Run(wrong.String(), func(t *testing.T) {
			c := start(t)
			d := c.Hire()
			c.Wait(time.Minute)
			taken := c.Now().Add(-5 * time.Second)
			send := func(jitter time.Duration) {
				batch := JSON{"sent_at": c.Now().Add(wrong + jitter), "positions": []any{company.Fix(company.Near(0, 0), taken.Add(wrong))}}
				require.Equal(t, 1, company.Read[fleet.Receipt](d.Post("/v1/positions", batch)).Accepted)
			}
			send(0)
			assert.Equal(t, taken, d.Record().Position.RecordedAt)
			c.Wait(10 * time.Minute)
			c.Restart()
			send(-700 * time.Millisecond)
			require.Len(t, d.Track(), 1)
			assert.Equal(t, taken, d.Record().Position.RecordedAt)
		})
	}
}

func TestRequestHeldUpOnItsWayDoesNotWin(t *testing.T) {
	c := start(t)
	d := c.Hire()
	batch := func(p geo.Point) JSON { return JSON{"sent_at": c.Now(), "positions": []any{company.Fix(p, c.Now())}} }
	inATunnel := batch(company.Near(0, 0))
	c.Wait(10 * time.Second)
	d.Post("/v1/positions", batch(company.Near(100, 0))).OK()
	for range 2 {
		c.Wait(10 * time.Second)
		d.Post("/v1/positions", inATunnel).OK()
		assert.Equal(t, company.Near(100, 0), d.Record().Position.Point)
		c.Restart()
	}
}

func TestBatchResentUnchangedDoesNotReviveAStaleDriver(t *testing.T) {
	c := start(t)
	d, here := c.Hire(), company.Near(0, 0)
	batch := JSON{"sent_at": c.Now(), "positions": []any{company.Fix(here, c.Now().Add(-5*time.Second)), company.Fix(here, c.Now())}}
	d.Post("/v1/positions", batch).OK()
	c.Wait(20 * time.Minute)
	d.Post("/v1/positions", batch).OK()
	assert.Empty(t, c.Nearby(here))
	assert.Len(t, d.Track(), 2)
}

func TestOneBadFixNeverFailsTheOthers(t *testing.T) {
	c := start(t)
	d, off := c.Hire(), c.Hire(JSON{"on_shift": false})
	fix := func(fields string) string {
		return fmt.Sprintf(`{"driver_id":%q,"recorded_at":%q,%s}`, d.ID, c.Now(), fields)
	}
	scenarios := []struct {
		fix  string
		want fleet.Reason
	}{
		{fix(`"lat":null,"lon":1`), fleet.InvalidCoordinates},
		{fix(`"lat":1`), fleet.InvalidCoordinates},
		{fix(`"lat":"1","lon":1`), fleet.InvalidCoordinates},
		{fix(`"lat":90.1,"lon":1`), fleet.InvalidCoordinates},
		{fix(`"lat":1,"lon":-1e999`), fleet.InvalidCoordinates},
		{fix(`"lat":1,"lon":1,"recorded_at":"2027-03-15 10:00"`), fleet.InvalidTime},
		{fix(`"lat":1,"lon":1,"recorded_at":1805104800`), fleet.InvalidTime},
		{fix(`"lat":1,"lon":1,"speed_mps":"fast"`), fleet.InvalidFix},
		{fix(`"lat":1,"lon":1,"driver_id":"drv_nobody"`), fleet.UnknownDriver},
		{fix(`"lat":1,"lon":1,"driver_id":null`), fleet.UnknownDriver},
		{fix(`"lat":1,"lon":1,"driver_id":"` + string(off.ID) + `"`), fleet.OffShift},
		{`null`, fleet.InvalidFix},
		{`[1, 2]`, fleet.InvalidFix},
		{fix(`"lat":0,"lon":0,"recorded_at":"2027-03-15T11:00:00.5+01:00","accuracy_m":8.5,"speed_mps":null,"heading":360,"battery":{"level":[1]}`), ""},
	}
	var fixes []string
	want := map[int]fleet.Reason{}
	for i, s := range scenarios {
		if fixes = append(fixes, s.fix); s.want != "" {
			want[i] = s.want
		}
	}
	receipt := company.Read[fleet.Receipt](c.NewKey(auth.Gateway, "relay").Post("/v1/positions", []byte(`{"positions":[`+strings.Join(fixes, ",")+`]}`)))
	assert.Equal(t, want, codes(receipt))
	assert.Equal(t, 1, receipt.Accepted)
	assert.Equal(t, &fleet.Position{RecordedAt: c.Now() + 500, Accuracy: new(8.5), Heading: new(0.0)}, d.Record().Position)
}

func TestDriverReportsOnlyForThemselves(t *testing.T) {
	c := start(t)
	d, other := c.Hire(), c.Hire()
	named := func(id any) JSON { return company.Fix(company.Near(0, 0), c.Now(), JSON{"driver_id": id}) }
	assert.Equal(t, map[int]fleet.Reason{0: fleet.UnknownDriver}, codes(d.Report(named(other.ID), named("me"), named(d.ID))))
	assert.Nil(t, other.Record().Position)
}

func TestBadBatchIsRefusedWhole(t *testing.T) {
	c := start(t)
	d := c.Hire()
	good := company.Fix(company.Near(0, 0), c.Now())
	d.Post("/v1/positions", JSON{"positions": slices.Repeat([]any{good}, fleet.MaxBatch+1)}).Blames("positions")
	d.Post("/v1/positions", JSON{"positions": []any{good}, "sent_at": "noon"}).Blames("sent_at")
	d.Post("/v1/positions", JSON{"positions": good}).Blames("positions")
	for _, body := range []string{``, `[]`, `{"positions":[`, `{"positions":[]} {}`, `{"x":` + strings.Repeat("[", 100_000)} {
		d.Post("/v1/positions", []byte(body)).Blames("body")
	}
	d.Post("/v1/positions", make([]byte, 4<<20+1)).Refused(http.StatusRequestEntityTooLarge, "too_large")
	assert.Empty(t, d.Track())
	assert.Equal(t, fleet.MaxBatch, d.Report(slices.Repeat([]any{good}, fleet.MaxBatch)...).Accepted)
}

func TestTrackDefaultsToTheWorkingDay(t *testing.T) {
	c := start(t)
	d := c.Hire()
	midnight := c.Now().Add(13 * time.Hour) // in Seville
	c.Wait(13*time.Hour + time.Minute)
	d.Report(company.Fix(company.Near(0, 0), midnight-1), company.Fix(company.Near(1, 0), midnight), company.Fix(company.Near(2, 0), midnight+1))
	times := func(query string) (at []clock.Time) {
		for _, p := range company.List[fleet.Position](d.Caller, "/v1/drivers/me/track"+query) {
			at = append(at, p.RecordedAt-midnight)
		}
		return at
	}
	assert.Equal(t, []clock.Time{0, 1}, times(""))
	assert.Equal(t, []clock.Time{-1}, times("?to="+url.QueryEscape((midnight-1).String())))
	assert.Equal(t, []clock.Time{-1, 0}, times("?from=2027-03-15T23:00:00+01:00&to=2027-03-16T00:00:00%2B01:00"))

	first := company.Read[page.Of[fleet.Position]](d.Get("/v1/drivers/me/track?limit=1"))
	last := company.Read[page.Of[fleet.Position]](d.Get("/v1/drivers/me/track?limit=1&cursor=" + first.NextCursor))
	assert.Equal(t, []geo.Point{company.Near(1, 0), company.Near(2, 0)}, points(append(first.Items, last.Items...)))
	assert.Empty(t, last.NextCursor)
	d.Get("/v1/drivers/me/track?from=2027-03-16T00:00:00Z&to=2027-03-15T00:00:00Z").Blames("to")
	d.Get("/v1/drivers/me/track?from=yesterday").Blames("from")
}
