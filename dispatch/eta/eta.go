// Package eta owns arrival times. It turns the map's clear-road times into a
// range for each of a driver's stops, by what the company's own trips have shown.
package eta

import (
	"context"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/geo/roads"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

const (
	// SameDoor is how many metres apart stops can be, and be made in one visit.
	SameDoor = 15
	// No arrival is certain to the minute.
	leastMargin = time.Minute
	// A round's legs stay the same while only the first one changes with each fix.
	rememberedLegs = 50_000
)

// Estimator is safe for concurrent use.
type Estimator struct {
	db       *db.DB
	clock    clock.Clock
	settings *settings.Store
	atlas    *atlas.Atlas
	legs     *lru.Cache[leg, roads.Trip]

	mu         sync.RWMutex
	experience map[travel]*experience
	departures map[ids.Driver]departure
	unlearnt   []finished
}

type leg struct {
	mapID    string
	vehicle  geo.Vehicle
	from, to geo.Point
}

// Open loads what recent trips have shown.
func Open(ctx context.Context, d *db.DB, now clock.Clock, s *settings.Store, a *atlas.Atlas) (*Estimator, error) {
	legs, err := lru.New[leg, roads.Trip](rememberedLegs)
	if err != nil {
		return nil, err
	}
	e := &Estimator{db: d, clock: now, settings: s, atlas: a, legs: legs, experience: map[travel]*experience{}, departures: map[ids.Driver]departure{}}
	return e, e.recall(ctx)
}

// Stop is somewhere that a driver has to go.
type Stop struct {
	At     geo.Point
	After  clock.Time    // the driver waits until then
	Extra  clock.Seconds // beyond the usual time at a door
	Pickup bool
}

// Arrival is when a stop is expected to begin: when the driver is there and it is ready.
type Arrival struct {
	Earliest clock.Time   `json:"earliest"`
	Expected clock.Time   `json:"expected"`
	Latest   clock.Time   `json:"latest"`
	Source   roads.Source `json:"source" enum:"roads,straight_line" doc:"straight_line if any leg on the way is"`
}

// Forecast returns an arrival for each stop, for a driver who sets out from a point now, and may have a break planned.
func (e *Estimator) Forecast(v geo.Vehicle, from geo.Point, stops []Stop, pause *clock.Period) []Arrival {
	now, arrivals := e.clock(), make([]Arrival, len(stops))
	a := Arrival{now, now, now, roads.ByRoad}
	for i, stop := range stops {
		trip := e.route(v, from, stop.At)
		p := e.pace(travel{v, trip.Source}, a.Expected)
		seconds := trip.Seconds * p.factor
		if i > 0 && (geo.Distance(from, stop.At) > SameDoor || stops[i-1].Pickup != stop.Pickup) {
			seconds += e.door(stops[i-1])
		} else if i > 0 {
			seconds += float64(stops[i-1].Extra)
		}
		after := func(t clock.Time, ratio float64) clock.Time {
			there := t + clock.Time(seconds*ratio*1000)
			if pause != nil && t < pause.EndsAt && max(there, stop.After) >= pause.StartsAt {
				there = pause.EndsAt + max(0, there-max(t, pause.StartsAt))
			}
			return max(stop.After, there)
		}
		a.Earliest, a.Expected, a.Latest = after(a.Earliest, p.low), after(a.Expected, 1), after(a.Latest, p.high)
		if trip.Source == roads.StraightLine {
			a.Source = trip.Source
		}
		arrivals[i], from = Arrival{writable(a.Earliest), writable(a.Expected), writable(max(a.Latest, a.Expected.Add(leastMargin))), a.Source}, stop.At
	}
	return arrivals
}

// writable keeps a wait until the end of the year 9999 from giving a time that no client can read.
func writable(t clock.Time) clock.Time { return clock.Of(t.UTC()) }

// Free returns when a driver who sets out from a point now is expected to have made some stops.
func (e *Estimator) Free(v geo.Vehicle, from geo.Point, stops []Stop) clock.Time {
	last := len(stops) - 1
	return e.Forecast(v, from, stops, nil)[last].Expected + clock.Time(e.door(stops[last])*1000)
}

// Between returns the seconds that a trip would take now.
func (e *Estimator) Between(v geo.Vehicle, from, to geo.Point) float64 {
	return e.paced(v, e.route(v, from, to))
}

// ToOne is Between from each of many points.
func (e *Estimator) ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) []float64 {
	seconds := make([]float64, len(from))
	for i, trip := range e.atlas.Map().Roads.ToOne(v, from, to) {
		seconds[i] = e.paced(v, trip)
	}
	return seconds
}

// Pace is how many times as long as the map says a trip is expected to take, at some time of day.
func (e *Estimator) Pace(v geo.Vehicle, source roads.Source, at clock.Time) float64 {
	return e.pace(travel{v, source}, at).factor
}

func (e *Estimator) paced(v geo.Vehicle, trip roads.Trip) float64 {
	return trip.Seconds * e.Pace(v, trip.Source, e.clock())
}

func (e *Estimator) route(v geo.Vehicle, from, to geo.Point) roads.Trip {
	m := e.atlas.Map()
	key := leg{m.Info.ID, v, from, to}
	trip, known := e.legs.Get(key)
	if !known {
		trip = m.Roads.Route(v, from, to)
		e.legs.Add(key, trip)
	}
	return trip
}

// door is the seconds spent at a stop.
func (e *Estimator) door(stop Stop) float64 {
	if stop.Pickup {
		return float64(e.settings.Get().PickupTime + stop.Extra)
	}
	return float64(e.settings.Get().DropoffTime + stop.Extra)
}
