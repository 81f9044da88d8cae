package api_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/testkit/company"
)

// watch returns a function that reads a view's next event, and reports false at the stream's end.
func watch(t *testing.T, by company.Caller, query string) func() (fleet.Movement, bool) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, by.Client().URL+"/v1/drivers/stream?"+query, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+by.Key)
	response, err := by.Client().HTTP.Do(request) //nolint:bodyclose // it ends with the test's context
	require.NoError(t, err)
	require.Equal(t, "text/event-stream", response.Header.Get("Content-Type"))
	lines := bufio.NewReader(response.Body)
	return func() (m fleet.Movement, open bool) {
		for {
			line, err := lines.ReadString('\n')
			if data, ok := strings.CutPrefix(line, "data: "); err != nil || ok {
				return m, err == nil && assert.NoError(t, json.Unmarshal([]byte(data), &m))
			}
		}
	}
}

func TestViewFollowsTheDriversInsideIt(t *testing.T) {
	c := start(t)
	inside, outside := c.HireAt(company.Near(0, 0)), c.HireAt(company.Near(0, 600))
	desk := company.Read[auth.Key](c.Post("/v1/keys", JSON{"role": "dispatcher", "name": "desk"}))
	from, to := company.Near(-500, -500), company.Near(500, 500)
	next := watch(t, c.As(desk.Secret), fmt.Sprintf("south=%v&west=%v&north=%v&east=%v", from.Lat, from.Lon, to.Lat, to.Lon))
	expect := func(moved []ids.Driver, gone ...ids.Driver) fleet.Movement {
		m, _ := next()
		var got []ids.Driver
		for _, marker := range m.Drivers {
			got = append(got, marker.Driver)
		}
		require.Equal(t, moved, got)
		require.ElementsMatch(t, gone, m.Gone)
		return m
	}
	expect([]ids.Driver{inside.ID})

	c.Wait(time.Minute)
	outside.MoveTo(company.Near(0, 400))
	assert.Equal(t, company.Near(0, 400), expect([]ids.Driver{outside.ID}).Drivers[0].Point)
	c.OrderFor(outside)
	assert.Equal(t, 1, expect([]ids.Driver{outside.ID}).Drivers[0].Held)
	inside.MoveTo(company.Near(501, 0))
	expect(nil, inside.ID)
	outside.Put(outside.Path("/shift"), JSON{"on": false}).OK()
	expect(nil, outside.ID)

	c.Do(http.MethodDelete, "/v1/keys/"+string(desk.ID), nil).OK()
	_, open := next()
	assert.False(t, open)
	c.Get("/v1/drivers/stream?south=2&north=1").Blames("north")
}

func TestViewCrossesTheAntimeridian(t *testing.T) {
	c := start(t)
	for _, lon := range []float64{179.5, -179.5, 0} {
		c.HireAt(geo.Point{Lat: -17, Lon: lon})
	}
	for query, want := range map[string]int{"west=179&east=-179": 2, "west=0&east=0": 1, "": 3, "south=0": 0} {
		m, _ := watch(t, c.Caller, query)()
		assert.Len(t, m.Drivers, want, query)
	}
}

func TestReaderThatTakesNothingHoldsUpNoFix(t *testing.T) {
	c := start(t)
	drivers := company.Read[page.Of[fleet.Driver]](c.Post("/v1/drivers/batch", JSON{"items": slices.Repeat([]JSON{{"name": "A", "on_shift": true}}, 300)})).Items
	next := watch(t, c.Caller, "")
	for step := range 20 {
		c.Clock.Advance(time.Second)
		var fixes []any
		for _, d := range drivers {
			fixes = append(fixes, company.Fix(company.Near(float64(step), 0), c.Now(), JSON{"driver_id": d.ID}))
		}
		require.Equal(t, len(drivers), c.Report(fixes...).Accepted)
	}
	for behind := len(drivers); behind > 0; {
		m, open := next()
		require.True(t, open)
		for _, marker := range m.Drivers {
			if marker.RecordedAt == c.Now() {
				behind--
			}
		}
	}
}
