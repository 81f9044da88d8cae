package api

import (
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
	"github.com/labstack/echo/v4"

	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/fault"
)

// nearbyQuery only describes its route. The search takes less time than a map of the query and a reflected answer would.
type nearbyQuery struct {
	Lat    float64 `query:"lat" required:"true" minimum:"-90" maximum:"90"`
	Lon    float64 `query:"lon" required:"true" minimum:"-180" maximum:"180"`
	Radius float64 `query:"radius_m" minimum:"0" doc:"By default there is no bound"`
	Limit  int     `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

func readNearbyQuery(query string) (nearbyQuery, error) {
	numbers := [...]struct {
		name               string
		value, least, most float64
	}{{"lat", math.NaN(), -90, 90}, {"lon", math.NaN(), -180, 180}, {"radius_m", 1e9, 0, 1e9}, {"limit", 100, 1, 1000}}
	for pair := range strings.SplitSeq(query, "&") {
		name, text, _ := strings.Cut(pair, "=")
		for i := range numbers {
			if n := &numbers[i]; n.name == name && text != "" {
				text, _ = url.QueryUnescape(text)
				var err error
				if n.value, err = strconv.ParseFloat(text, 64); err != nil {
					n.value = math.NaN()
				}
			}
		}
	}
	for _, n := range &numbers {
		if !(n.value >= n.least && n.value <= n.most) {
			return nearbyQuery{}, fault.Invalid(n.name, "give a number from %.0f to %.0f", n.least, n.most)
		}
	}
	return nearbyQuery{numbers[0].value, numbers[1].value, numbers[2].value, int(numbers[3].value)}, nil
}

func (a *api) nearby(c echo.Context, _ auth.Caller) error {
	q, err := readNearbyQuery(c.Request().URL.RawQuery)
	if err != nil {
		return err
	}
	w := jx.GetWriter()
	defer jx.PutWriter(w)
	w.RawStr(`{"items":[`)
	text := w.Buf
	for i, near := range a.Fleet.Nearby(geo.Point{Lat: q.Lat, Lon: q.Lon}, q.Radius, q.Limit, nil) {
		if i > 0 {
			text = append(text, ',')
		}
		spot := near.Spot()
		text = append(append(text, `{"driver_id":"`...), near.Driver...) // the server makes ids, of letters and digits
		text = appendDegrees(append(text, `","lat":`...), spot.Lat)
		text = appendDegrees(append(text, `,"lon":`...), spot.Lon)
		text = append(appendFraction(append(text, `,"distance_m":`...), int64(near.Distance*100+0.5), 100), '}')
	}
	text = append(text, "]}\n"...)
	w.Buf = text
	return c.JSONBlob(http.StatusOK, text)
}
