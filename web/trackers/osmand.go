package trackers

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// decodeOsmAnd reads the protocol that OsmAnd began and Traccar Client took up.
// The body's first character tells JSON from a form, whatever it was labelled.
func decodeOsmAnd(r *http.Request, body []byte) []message {
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("{")) {
		return decodeTraccarJSON(body)
	}
	fields, _ := url.ParseQuery(string(body) + "&" + r.URL.RawQuery) // it keeps the pairs that it can read
	field := func(name string) value { return value(fields.Get(name)) }
	m := message{
		lat: field("lat"), lon: field("lon"), time: field("timestamp"), accuracy: field("accuracy"),
		speed: field("speed"), speedUnit: knot, heading: cmp.Or(field("bearing"), field("heading")),
	}
	if location := fields.Get("location"); location != "" {
		lat, lon, _ := strings.Cut(location, ",")
		m.lat, m.lon = value(lat), value(lon)
	}
	if r.Method == http.MethodGet && m.time.inMilliseconds() { // OsmAnd itself
		m.speedUnit, m.accuracy = metreASecond, cmp.Or(m.accuracy, field("hdop"))
	}
	switch {
	case m.lat != "" || m.lon != "":
		m.kind = position
	case m.time != "" || r.Method == http.MethodPost && fields.Has("id"): // a GET with only an id is the set-up link, opened in a browser
		m.kind = heartbeat
	}
	return []message{m}
}
