package api_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

// legsOf tells an order's route as "driver from-to fixes metres", in seconds since a time.
func legsOf(c *company.Company, order ids.Order, since clock.Time, query string) (told []string) {
	type route struct {
		Legs []struct {
			fleet.Leg
			Lines [][]fleet.Position `json:"lines"`
		}
	}
	for _, leg := range company.Read[route](c.Get(company.OrderPath(order, "/route"+query))).Legs {
		end, fixes := "", 0
		if leg.To != 0 {
			end = fmt.Sprint(leg.To.Sub(since).Seconds())
		}
		for _, line := range leg.Lines {
			fixes += len(line)
		}
		told = append(told, fmt.Sprintf("%s %v-%s %d %vm", leg.Name, leg.From.Sub(since).Seconds(), end, fixes, leg.Distance))
	}
	return told
}

func TestOrdersRouteHasALegForEachHolderWhileTheyHeldIt(t *testing.T) {
	c := start(t)
	began, order := c.Now(), c.ManualOrder()
	ana, ben := c.Hire(JSON{"name": "Ana"}), c.Hire(JSON{"name": "Ben"})
	drive := func(tens int) {
		for range tens {
			c.Clock.Advance(10 * time.Second)
			for _, d := range []company.Driver{ana, ben} {
				d.MoveTo(company.Near(10*c.Now().Sub(began).Seconds(), 0))
			}
		}
	}
	ben.Answer(c.OfferTo(ben, order), "decline").OK()
	assert.JSONEq(t, `{"distance_m":0,"legs":[]}`, string(c.Get(company.OrderPath(order, "/route")).OK().Body))
	drive(1)
	ben.Answer(c.OfferTo(ben, order), "accept").OK()
	drive(1)
	ben.Act(order, "unassign", nil).OK()
	drive(1)
	c.Act(order, "assign", JSON{"driver_id": ana.ID}).OK()
	ana.Act(order, "pickup", nil).OK()
	drive(2)
	c.Act(order, "assign", JSON{"driver_id": ben.ID}).OK()
	ben.Act(order, "fail", JSON{"reason": "nobody_home"}).OK()
	ben.Act(order, "retry", nil).OK()
	drive(4)
	ben.Act(order, "deliver", JSON{"occurred_at": began.Add(80 * time.Second)}).OK()

	assert.Equal(t, []string{"Ben 10-20 2 100m", "Ana 30-50 3 200m", "Ben 50-80 4 300m"}, legsOf(c, order, began, ""))
	narrowed := fmt.Sprintf("?from=%s&to=%s", began.Add(40*time.Second), began.Add(45*time.Second))
	assert.Equal(t, []string{"Ana 40-45 1 0m"}, legsOf(c, order, began, narrowed))

	c.Act(order, "correct", JSON{"state": "picked_up", "reason": "mis-tap"}).OK()
	drive(1)
	assert.Equal(t, []string{"Ben 50- 6 500m"}, legsOf(c, order, began, "")[2:])
	ben.Act(order, "fail", JSON{"reason": "refused"}).OK()
	ben.Act(order, "retry", JSON{"handed_in": "sender"}).OK()
	drive(1)
	assert.Equal(t, []string{"Ben 50-100 6 500m"}, legsOf(c, order, began, "")[2:])
}

func TestDownloadsHoldTheLineAndKeepANameAsText(t *testing.T) {
	c := start(t)
	const name = `=1+1;@A1,"<b>&Lucía`
	d, from, to := c.Hire(JSON{"name": name}), geo.Point{Lat: 0.0000001, Lon: -5.5}, geo.Point{Lat: 0.001, Lon: -5.5}
	d.Report(company.Fix(from, c.Now()-10_000, JSON{"accuracy_m": 8.5, "speed_mps": 0}), company.Fix(to, c.Now()))
	const first, second = "2027-03-15T09:59:50.000Z", "2027-03-15T10:00:00.000Z"
	download := func(format, contentType string) []byte {
		answer := c.Get(d.Path("/route?format=" + format)).OK()
		assert.Equal(t, contentType, answer.Header.Get("Content-Type"))
		assert.Equal(t, fmt.Sprintf("attachment; filename=route-%s.%s", d.ID, format), answer.Header.Get("Content-Disposition"))
		return answer.Body
	}

	rows, err := csv.NewReader(bytes.NewReader(download("csv", "text/csv; charset=utf-8"))).ReadAll()
	require.NoError(t, err)
	const defused = `'=1+1;'@A1,"<b>&Lucía`
	assert.Equal(t, [][]string{
		{"driver_id", "driver_name", "line", "recorded_at", "lat", "lon", "accuracy_m", "speed_mps"},
		{string(d.ID), defused, "1", first, "0.0000001", "-5.5", "8.5", "0"},
		{string(d.ID), defused, "1", second, "0.001", "-5.5", "", ""},
	}, rows)

	type point struct {
		Lat  string `xml:"lat,attr"`
		Lon  string `xml:"lon,attr"`
		Time string `xml:"time"`
	}
	var gpx struct {
		XMLName xml.Name `xml:"http://www.topografix.com/GPX/1/1 gpx"`
		Name    string   `xml:"trk>name"`
		Points  []point  `xml:"trk>trkseg>trkpt"`
	}
	require.NoError(t, xml.Unmarshal(download("gpx", "application/gpx+xml"), &gpx))
	assert.Equal(t, name, gpx.Name)
	assert.Equal(t, []point{{"0.0000001", "-5.5", first}, {"0.001", "-5.5", second}}, gpx.Points)

	assert.JSONEq(t, fmt.Sprintf(`{"type":"FeatureCollection","features":[{"type":"Feature",
		"properties":{"driver_id":%q,"driver_name":%q,"from":"2027-03-14T23:00:00.000Z","distance_m":111,"times":[[%q,%q]]},
		"geometry":{"type":"MultiLineString","coordinates":[[[-5.5,0.0000001],[-5.5,0.001]]]}}]}`, d.ID, name, first, second),
		string(download("geojson", "application/geo+json")))
}

func TestGeoJSONStaysValidWithOneFixOrNone(t *testing.T) {
	c := start(t)
	d := c.Hire()
	geometry := func() JSON {
		return company.Read[struct{ Features []struct{ Geometry JSON } }](d.Get("/v1/drivers/me/route?format=geojson")).Features[0].Geometry
	}
	assert.Nil(t, geometry())
	d.MoveTo(geo.Point{Lat: 37, Lon: -5})
	assert.Equal(t, []any{[]any{[]any{-5.0, 37.0}, []any{-5.0, 37.0}}}, geometry()["coordinates"])
}
