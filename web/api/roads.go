package api

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"strings"

	"reparto/geo"
	"reparto/geo/addresses"
	"reparto/geo/roads"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/page"
)

type routeQuery struct {
	From     string      `query:"from" required:"true" maxLength:"100" doc:"LAT,LON"`
	To       string      `query:"to" required:"true" maxLength:"100" doc:"LAT,LON"`
	Vehicle  geo.Vehicle `query:"vehicle" enum:"foot,bicycle,moped,car,van" default:"car"`
	Geometry bool        `query:"geometry" doc:"Add the line to follow"`
}

type trip struct {
	Seconds  float64      `json:"duration_s" doc:"In clear traffic"`
	Metres   float64      `json:"distance_m"`
	Source   roads.Source `json:"source" enum:"roads,straight_line"`
	Geometry *lineString  `json:"geometry,omitempty" doc:"GeoJSON"`
}

type lineString struct {
	Type        string       `json:"type" enum:"LineString"`
	Coordinates [][2]float64 `json:"coordinates" nullable:"false" doc:"Each is longitude, then latitude"`
}

type matrixPoint struct {
	Lat float64 `json:"lat" minimum:"-90" maximum:"90"`
	Lon float64 `json:"lon" minimum:"-180" maximum:"180"`
}

type matrixQuery struct {
	Vehicle geo.Vehicle   `json:"vehicle,omitempty" enum:"foot,bicycle,moped,car,van" default:"car"`
	From    []matrixPoint `json:"from" nullable:"false" minItems:"1" maxItems:"1000"`
	To      []matrixPoint `json:"to" nullable:"false" minItems:"1" maxItems:"1000"`
}

// matrix has a row for each point of from. Whole numbers take a third of the time to write.
type matrix struct {
	Seconds [][]int          `json:"durations_s" nullable:"false"`
	Metres  [][]int          `json:"distances_m" nullable:"false"`
	Sources [][]roads.Source `json:"sources" nullable:"false" doc:"Each is roads or straight_line"`
}

type reverseQuery struct {
	Lat float64 `query:"lat" required:"true" minimum:"-90" maximum:"90"`
	Lon float64 `query:"lon" required:"true" minimum:"-180" maximum:"180"`
}

func (a *api) roads() {
	list(a, route{http.MethodGet, "/v1/route", "get-route", "Find the fastest way between two points", partiesToAnOrder, 0}, anyCaller(a.findRoute))
	create(a, route{http.MethodPost, "/v1/matrix", "get-matrix", "Time the trips from each of some points to each of others", staff, 0}, anyCaller(a.findMatrix))
	list(a, route{http.MethodGet, "/v1/reports/eta", "report-eta", "Report how far out the ETAs have been", staff, 0}, anyCaller(a.ETAs.Report))

	list(a, route{http.MethodGet, "/v1/geocode", "geocode", "Find an address", partiesToAnOrder, 0},
		func(ctx context.Context, caller auth.Caller, q addresses.Query) (page.Of[addresses.Candidate], error) {
			return a.Addresses.Search(ctx, caller.Merchant, q)
		})
	list(a, route{http.MethodGet, "/v1/geocode/reverse", "reverse-geocode", "Name what is at a point", partiesToAnOrder, 0},
		func(_ context.Context, _ auth.Caller, q reverseQuery) (page.Of[addresses.Candidate], error) {
			if !geo.Point(q).Valid() {
				return page.Of[addresses.Candidate]{}, fault.Invalid("lat", "give the latitude and longitude as numbers")
			}
			return a.Addresses.Reverse(geo.Point(q)), nil
		})
	list(a, route{http.MethodGet, "/v1/addresses", "list-addresses", "List the address book's corrected pins", staffOrMerchant, 0}, a.Addresses.Book)
	get(a, route{http.MethodDelete, "/v1/addresses/{id}", "forget-address", "Forget a corrected pin", staffOrMerchant, 0}, a.Addresses.Forget)
}

func parsePoint(field, text string) (p geo.Point, err error) {
	lat, lon, _ := strings.Cut(text, ",")
	if p.Lat, err = strconv.ParseFloat(strings.TrimSpace(lat), 64); err == nil {
		p.Lon, err = strconv.ParseFloat(strings.TrimSpace(lon), 64)
	}
	if err != nil || !p.Valid() {
		return p, fault.Invalid(field, "give a point as LAT,LON, such as 37.3891,-5.9945")
	}
	return p, nil
}

func (a *api) findRoute(_ context.Context, q routeQuery) (answer trip, err error) {
	from, err := parsePoint("from", q.From)
	if err != nil {
		return answer, err
	}
	to, err := parsePoint("to", q.To)
	if err != nil {
		return answer, err
	}
	found, line := a.Atlas.Map().Roads.Path(q.Vehicle, from, to)
	answer = trip{Seconds: math.Round(found.Seconds*10) / 10, Metres: math.Round(found.Metres*10) / 10, Source: found.Source}
	if q.Geometry {
		answer.Geometry = &lineString{"LineString", make([][2]float64, len(line))}
		for i, p := range line {
			answer.Geometry.Coordinates[i] = [2]float64{p.Lon, p.Lat}
		}
	}
	return answer, nil
}

func (a *api) findMatrix(ctx context.Context, q matrixQuery) (m matrix, err error) {
	points := func(given []matrixPoint) (points []geo.Point) {
		for _, p := range given {
			points = append(points, geo.Point(p))
		}
		return points
	}
	rows, err := a.Atlas.Map().Roads.Matrix(ctx, q.Vehicle, points(q.From), points(q.To))
	for _, row := range rows {
		seconds, metres, sources := make([]int, len(row)), make([]int, len(row)), make([]roads.Source, len(row))
		for i, t := range row {
			seconds[i], metres[i], sources[i] = int(t.Seconds+0.5), int(t.Metres+0.5), t.Source
		}
		m = matrix{append(m.Seconds, seconds), append(m.Metres, metres), append(m.Sources, sources)}
	}
	return m, err
}
