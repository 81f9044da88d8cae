package eta

import (
	"context"
	"slices"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

const (
	// A shorter trip, in modelled seconds, tells more of the door than of the road.
	shortestTrip = 60
	// A longer one spans a break or a night.
	longestTrip = 3 * time.Hour
	keptFor     = 90 * 24 * time.Hour
	recalled    = 50_000
	maxUnlearnt = 10_000
)

// departure is where and when a driver last set out. It is kept only in memory: a restart costs one trip's lesson.
type departure struct {
	from geo.Point
	at   clock.Time
}

type finished struct {
	departure
	vehicle geo.Vehicle
	stop    Stop
	doneAt  clock.Time
}

// trip is one leg, from setting out to finishing at the door, in seconds. It names no driver and no place.
type trip struct {
	travel
	hour                             int
	endedAt                          clock.Time
	modelled, door, expected, actual float64
	inRange                          bool
}

const tripColumns = `vehicle, source, hour, ended_at, modelled_s, door_s, expected_s, actual_s, in_range`

func (t *trip) fields() []any {
	return []any{&t.vehicle, &t.source, &t.hour, &t.endedAt, &t.modelled, &t.door, &t.expected, &t.actual, &t.inRange}
}

// SetOut notes that a driver has left a point.
func (e *Estimator) SetOut(driver ids.Driver, from geo.Point, at clock.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.departures[driver] = departure{from, at}
}

// LoseTrack notes that a driver's next trip starts from somewhere unknown.
func (e *Estimator) LoseTrack(driver ids.Driver) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.departures, driver)
}

// Finish notes that a driver has made a stop, by their own word. A trip that may have included a wait teaches nothing.
func (e *Estimator) Finish(driver ids.Driver, v geo.Vehicle, stop Stop, at clock.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if d, known := e.departures[driver]; known && stop.After <= d.at && at > d.at && at.Sub(d.at) < longestTrip && len(e.unlearnt) < maxUnlearnt {
		e.unlearnt = append(e.unlearnt, finished{d, v, stop, at})
	}
}

// Learn scores the trips that have finished against what would have been expected of them, and only then learns from them.
func (e *Estimator) Learn(ctx context.Context) error {
	e.mu.Lock()
	done := e.unlearnt
	e.unlearnt = nil
	e.mu.Unlock()

	var trips []trip
	for _, f := range done {
		route := e.route(f.vehicle, f.from, f.stop.At)
		if route.Seconds < shortestTrip {
			continue
		}
		t := trip{travel: travel{f.vehicle, route.Source}, hour: e.hour(f.at), endedAt: f.doneAt, modelled: route.Seconds, door: e.door(f.stop), actual: f.doneAt.Sub(f.at).Seconds()}
		p := e.pace(t.travel, f.at)
		t.expected = t.modelled*p.factor + t.door
		t.inRange = t.actual >= t.expected*p.low && t.actual <= max(t.expected*p.high, t.expected+leastMargin.Seconds())
		trips = append(trips, t)
		e.absorb(t)
	}
	if len(trips) == 0 {
		return nil
	}
	return e.db.Write(ctx, func(tx *db.Tx) error {
		for i := range trips {
			if err := tx.Exec(`INSERT INTO trips (`+tripColumns+`, id) VALUES (`+db.Marks(10)+`)`, append(trips[i].fields(), ids.New[string]("trp"))...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *Estimator) recall(ctx context.Context) error {
	trips, err := db.All(e.db.Reader(ctx), (*trip).fields, `SELECT `+tripColumns+` FROM trips ORDER BY id DESC LIMIT $1`, recalled)
	slices.Reverse(trips)
	e.absorb(trips...)
	return err
}

// Expire deletes old trips.
func (e *Estimator) Expire(ctx context.Context) error {
	return e.db.Drain(ctx, `DELETE FROM trips WHERE id IN (SELECT id FROM trips WHERE ended_at < $1 LIMIT 500)`, e.clock().Add(-keptFor))
}
