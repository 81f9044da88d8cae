package fleet_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/testkit/company"
)

// route is a fleet.Route as a client reads it.
type route struct {
	Distance float64 `json:"distance_m"`
	Legs     []struct{ Lines [][]fleet.Position }
}

// driveNorth sends a fix every 10 s, at each of some metres north.
func driveNorth(c *company.Company, d company.Driver, metres ...float64) {
	for _, north := range metres {
		c.Clock.Advance(10 * time.Second)
		d.MoveTo(company.Near(north, 0))
	}
}

func TestTrackMarksFilteredFixesWhereverAPageStarts(t *testing.T) {
	c := start(t)
	d := c.Hire()
	driveNorth(c, d, 0, 100, 50_000, 200)
	d.Report(company.Fix(company.Near(900, 0), c.Now()-1, JSON{"accuracy_m": 1500}))
	for _, limit := range []string{"1", "2", "100"} {
		var marks []string
		for _, p := range company.List[fleet.Position](d.Caller, "/v1/drivers/me/track?limit="+limit) {
			marks = append(marks, p.Filtered)
		}
		assert.Equal(t, []string{"", "", "jump", "inaccurate", ""}, marks, "in pages of %s", limit)
	}

	r := company.Read[route](d.Get("/v1/drivers/me/route"))
	assert.Equal(t, [][]fleet.Position{slices.DeleteFunc(d.Track(), func(p fleet.Position) bool { return p.Filtered != "" })}, r.Legs[0].Lines)
	assert.InDelta(t, 200, r.Distance, 1)
}

func TestNeitherTheWayBetweenShiftsNorAJumpIsDriven(t *testing.T) {
	c := start(t)
	d := c.Hire()
	driveNorth(c, d, 0, 100)
	d.Put(d.Path("/shift"), JSON{"on": false}).OK()
	c.Wait(time.Hour)
	d.Put(d.Path("/shift"), JSON{"on": true}).OK()
	driveNorth(c, d, 5000, 5200, 90_000, 90_100, 90_200, 90_600)

	r := company.Read[route](c.Get(d.Path("/route")))
	assert.Len(t, r.Legs[0].Lines, 3)
	assert.InDelta(t, 100+200+400, r.Distance, 1)
}

// record stores fixes that end now and head north at 5 m/s, without the cost of writing them as JSON.
func record(t *testing.T, c *company.Company, d company.Driver, count int, every time.Duration) {
	fixes := make([]fleet.Incoming, count)
	for i := range fixes {
		since := time.Duration(i) * every
		fixes[i].Fix = geo.Fix{At: c.Now().Add(since), Spot: company.Near(5*since.Seconds(), 0).Spot()}
	}
	c.Clock.Advance(time.Duration(count) * every)
	for batch := range slices.Chunk(fixes, 50_000) {
		receipt, err := c.Server.Fleet.Record(t.Context(), auth.Caller{Driver: d.ID}, fleet.Batch{Fixes: batch})
		require.NoError(t, err)
		require.Equal(t, len(batch), receipt.Accepted)
	}
}

func TestPagesOfADenseTrackMissNoFix(t *testing.T) {
	c := start(t)
	d := c.Hire()
	record(t, c, d, 3500, 107*time.Millisecond)
	track := d.Track()
	assert.Len(t, track, 3500)
	assert.Equal(t, track, company.Read[route](c.Get(d.Path("/route"))).Legs[0].Lines[0])
}

func TestDayOf16000FixesOpensInOneRequestAndHoldsNobodyUp(t *testing.T) {
	c := start(t)
	chatty, other := c.Hire(), c.Hire()
	record(t, c, chatty, 16_000, 2*time.Second)

	// The answer is left unread while another driver works.
	response, err := c.Client().HTTP.Do(requestFor(t, c, chatty.Path("/route")))
	require.NoError(t, err)
	defer response.Body.Close()
	other.MoveTo(company.Near(0, 0))
	assert.Contains(t, c.Nearby(company.Near(0, 0)), other.ID)
	assert.Len(t, company.Read[route](other.Get("/v1/drivers/me/route")).Legs[0].Lines[0], 1)

	whole, thinned := company.Read[route](c.Get(chatty.Path("/route"))), company.Read[route](c.Get(chatty.Path("/route?tolerance_m=5")))
	assert.Len(t, whole.Legs[0].Lines[0], 16_000)
	assert.Less(t, len(thinned.Legs[0].Lines[0]), 100)
	assert.InDelta(t, 159_990, whole.Distance, 1)
	assert.InDelta(t, whole.Distance, thinned.Distance, 0)
}

func requestFor(t *testing.T, c *company.Company, path string) *http.Request {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.Server.PublicURL+path, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	return request
}

func TestRoutePastItsLimitsIsRefused(t *testing.T) {
	c := start(t)
	d := c.Hire()
	since := func(from clock.Time) company.Answer {
		return c.Get(d.Path("/route?tolerance_m=10&from=" + from.String()))
	}
	since(1000).OK() // the default retention fits
	c.Patch("/v1/settings", JSON{"position_retention_days": 365}).OK()
	since(c.Now().Add(-62 * 24 * time.Hour)).OK()
	since(c.Now().Add(-63 * 24 * time.Hour)).Blames("from")
	c.Get(d.Path("/route?from=2027-03-15T00:00:00Z&to=2027-03-14T00:00:00Z")).Blames("to")
	c.Get(d.Path("/route?tolerance_m=-1")).Blames("tolerance_m")
	c.Get(d.Path("/route?format=kml")).Blames("format")

	first := c.Now()
	record(t, c, d, 1_000_001, 10*time.Millisecond)
	since(first).Blames("to")
	since(first + 1).OK()
}
