package trackers

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/clock"
)

// The apps' units of speed, in metres a second.
const (
	metreASecond    = 1
	knot            = 1852.0 / 3600
	kilometreAnHour = 1000.0 / 3600
)

// kind is what a message says.
type kind int

const (
	unreadable kind = iota
	position
	heartbeat
)

// message is one thing that an app said, in any dialect.
type message struct {
	kind                     kind
	lat, lon, time           value
	accuracy, speed, heading value
	speedUnit                float64
}

// batchOf counts a request with nothing to read as one dropped fix.
func batchOf(messages []message, now clock.Time) (batch fleet.Batch) {
	if len(messages) == 0 {
		messages = []message{{kind: unreadable}}
	}
	for _, m := range messages {
		var in fleet.Incoming
		at, point := m.time.instant(now), geo.Point{Lat: m.lat.number(), Lon: m.lon.number()}
		switch {
		case m.kind == unreadable:
			in.Fault = fleet.NotAPosition
		case at == 0:
			in.Fault = fleet.InvalidTime
		case m.kind == heartbeat:
			batch.Heartbeat = max(batch.Heartbeat, at)
			continue
		case !point.Valid():
			in.Fault = fleet.InvalidCoordinates
		default:
			in.Fix = geo.Fix{At: at, Spot: point.Spot(), Speed: geo.ReadingOf(m.speed.number() * m.speedUnit), Heading: geo.HeadingOf(m.heading.number())}
			if accuracy := m.accuracy.number(); accuracy > 0 { // the apps write 0 for "unknown"
				in.Fix.Accuracy = geo.ReadingOf(accuracy)
			}
		}
		batch.Fixes = append(batch.Fixes, in)
	}
	return batch
}

// value is a field as it was written, whether in a form, as a JSON number or as a JSON string.
type value string

// UnmarshalJSON takes any value, so that one odd field does not lose the fix.
func (v *value) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(v)) != nil {
		*v = value(text)
	}
	return nil
}

// number returns NaN for anything but a finite number.
func (v value) number() float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(string(v)), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

// inMilliseconds reports whether v is a Unix time too large to be in seconds.
func (v value) inMilliseconds() bool { return v.number() >= 1<<31 }

// instant returns now if there is no time, and zero for one that cannot be read.
func (v value) instant(now clock.Time) clock.Time {
	switch n := v.number(); {
	case v == "":
		return now
	case v.inMilliseconds():
		return clock.Time(min(n, float64(clock.Forever)))
	case n > 0:
		return clock.Time(math.Round(n * 1000))
	}
	text := string(v)
	if len(text) > len(time.DateOnly) {
		// In a query, the "+" of an offset arrives as a space.
		text = text[:len(time.DateOnly)] + "T" + strings.Replace(text[len(time.DateOnly)+1:], " ", "+", 1)
	}
	for _, zone := range []string{"Z07:00", "Z0700", "Z07", ""} {
		if t, err := time.Parse("2006-01-02T15:04:05"+zone, text); err == nil {
			return clock.Of(t)
		}
	}
	return 0
}
