package fleet

import (
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// MaxInView is the most drivers that one map view shows.
const MaxInView = 5000

// Bounds is a map view. A west edge greater than the east one crosses the antimeridian.
type Bounds struct {
	South float64 `query:"south" minimum:"-90" maximum:"90" default:"-90"`
	West  float64 `query:"west" minimum:"-180" maximum:"180" default:"-180"`
	North float64 `query:"north" minimum:"-90" maximum:"90" default:"90"`
	East  float64 `query:"east" minimum:"-180" maximum:"180" default:"180"`
}

// Marker is a driver on the map.
type Marker struct {
	Driver ids.Driver `json:"driver_id"`
	Position
	LastSeen clock.Time `json:"last_seen"`
	Held     int        `json:"held" doc:"How many orders the driver holds"`
}

// Movement is how a view has changed since it was last looked at.
type Movement struct {
	ServerTime clock.Time   `json:"server_time"`
	Drivers    []Marker     `json:"drivers" nullable:"false" doc:"Those who have come into view or changed"`
	Gone       []ids.Driver `json:"gone" nullable:"false" doc:"Those who have left the view or ended their shift"`
	Truncated  bool         `json:"truncated" doc:"More drivers are there than a view shows"`
}

// View is the drivers on shift within some bounds. It reads the index when
// asked and is told nothing, so however slow its reader is, ingest never waits.
type View struct {
	fleet                *Fleet
	southWest, northEast geo.Spot
	shown                map[geo.Slot]shown
}

type shown struct {
	at, seen clock.Time
	spot     geo.Spot
	version  int64
}

// View returns a view that has shown nobody yet.
func (f *Fleet) View(b Bounds) *View {
	return &View{fleet: f, southWest: geo.Point{Lat: b.South, Lon: b.West}.Spot(), northEast: geo.Point{Lat: b.North, Lon: b.East}.Spot()}
}

func (v *View) holds(s geo.Spot) bool {
	if s.Lat < v.southWest.Lat || s.Lat > v.northEast.Lat {
		return false
	}
	if v.southWest.Lon > v.northEast.Lon {
		return s.Lon >= v.southWest.Lon || s.Lon <= v.northEast.Lon
	}
	return s.Lon >= v.southWest.Lon && s.Lon <= v.northEast.Lon
}

// Look returns what has changed.
func (v *View) Look() Movement {
	m := Movement{ServerTime: v.fleet.clock(), Drivers: []Marker{}, Gone: []ids.Driver{}}
	before, roster := v.shown, &v.fleet.roster
	v.shown = make(map[geo.Slot]shown, len(before))
	roster.mu.RLock()
	defer roster.mu.RUnlock()
	v.fleet.index.Each(func(slot geo.Slot, live *geo.Live) {
		if live.Fix.At == 0 || !v.holds(live.Fix.Spot) {
			return
		}
		member := &roster.members[slot]
		if !member.onShift || !member.shift.admits(live.Fix.At) {
			return
		}
		if len(v.shown) == MaxInView {
			m.Truncated = true
			return
		}
		if v.shown[slot] = (shown{live.Fix.At, live.Seen, live.Fix.Spot, member.version}); v.shown[slot] != before[slot] {
			m.Drivers = append(m.Drivers, Marker{member.id(), positionOf(live.Fix), live.Seen, int(member.held)})
		}
	})
	for slot := range before {
		if _, still := v.shown[slot]; !still {
			m.Gone = append(m.Gone, roster.members[slot].id())
		}
	}
	return m
}
