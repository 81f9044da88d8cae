package sheet

import (
	"math"
	"regexp"
	"strings"
)

var (
	degrees = regexp.MustCompile(`^([-+−]?)(\d{0,3}(?:[.,]\d+)?) ?[°º]? ?([NSEWO]?)$`)
	pair    = regexp.MustCompile(`^\(?(?:([^,;]+),([^,;]+?)|(.+?)(?:;|, )(.+?)|(\S+) (\S+?)|([^,]+,\d+),([^,]+,\d+))\)?$`)
)

// splitCoordinates parts "37.39, -5.99". What is not a pair has no longitude.
func splitCoordinates(both value) (lat, lon value) {
	lat, lon = both, both
	m := pair.FindStringSubmatch(both.Text)
	for i := 1; i < len(m); i += 2 {
		if m[i] != "" && !isDigits(m[i]+m[i+1]) { // "37,39" is one number
			lat.Text, lon.Text = strings.TrimSpace(m[i]), strings.TrimSpace(m[i+1])
			return lat, lon
		}
	}
	lon.Text = ""
	return lat, lon
}

// coordinates reads a pin, and reports whether the row tried to give one. Exports write 0, 0 for none.
func (r *reader) coordinates(latCell, lonCell value, s side) (lat, lon *float64, given bool) {
	if latCell.Text == "" && lonCell.Text == "" {
		return nil, nil, false
	}
	lat = r.coordinate(latCell, s.lat, "latitude", 90, "NS")
	lon = r.coordinate(lonCell, s.lon, "longitude", 180, "EWO")
	if lat != nil && lon != nil && *lat == 0 && *lon == 0 {
		return nil, nil, false
	}
	return lat, lon, true
}

// coordinate reads degrees. The first of points is the positive direction.
func (r *reader) coordinate(v value, field Field, name string, limit float64, points string) *float64 {
	if v.Text == "" {
		r.fail(r.headerOf(field, LatLon), CodeBadCoordinate, "the %s is missing; give both coordinates, or neither", name)
		return nil
	}
	if m := degrees.FindStringSubmatch(v.Text); m != nil && strings.Contains(points, m[3]) {
		n := atof(m[2])
		if m[1] != "" && m[1] != "+" || m[3] != "" && m[3] != points[:1] {
			n = 0 - n
		}
		if m[2] != "" && math.Abs(n) <= limit {
			return &n
		}
	}
	r.fail(v.header, CodeBadCoordinate, "%v is not a %s; write degrees from -%v to %v, such as 37.3919", v, name, limit, limit)
	return nil
}
