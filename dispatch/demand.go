package dispatch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

const (
	// demandSpan is how far demand looks back, and ahead.
	demandSpan = 30 * time.Minute
	// surveyLife is how long one count serves everybody who asks.
	surveyLife = 3 * time.Second
)

// Demand is orders and idle drivers by map cell.
type Demand struct {
	CellMetres int          `json:"cell_m" doc:"About how long a cell's side is"`
	Cells      []DemandCell `json:"cells" nullable:"false" doc:"Only those that hold anything"`
}

// DemandCell is one cell. Its point is its centre.
type DemandCell struct {
	South float64 `json:"south"`
	West  float64 `json:"west"`
	North float64 `json:"north"`
	East  float64 `json:"east"`
	geo.Point
	Waiting int `json:"waiting" doc:"Automatic orders that nobody holds yet and that are ready within 30 minutes"`
	Recent  int `json:"recent" doc:"Orders created in the last 30 minutes with their pickup here"`
	Drivers int `json:"drivers" doc:"Drivers who are on shift and fresh, and hold nothing"`
}

// survey is a count at one moment. Nothing changes it once it is taken.
type survey struct {
	at      clock.Time
	tallies map[square]tally
	hints   func() map[ids.Driver]square
}

type tally struct {
	waiting, recent int
	idle            []fleet.Neighbour
}

type surveys struct {
	sync.Mutex
	latest *survey
}

// Demand is at most a few seconds old.
func (d *Desk) Demand(ctx context.Context) (Demand, error) {
	s, err := d.survey(ctx)
	if err != nil {
		return Demand{}, err
	}
	cells := make([]DemandCell, 0, len(s.tallies))
	for _, at := range slices.SortedFunc(maps.Keys(s.tallies), square.compare) {
		t, low, high := s.tallies[at], at.point(0, 0), at.point(1, 1)
		cells = append(cells, DemandCell{low.Lat, low.Lon, high.Lat, high.Lon, at.centre(), t.waiting, t.recent, len(t.idle)})
	}
	return Demand{cellMetres, cells}, nil
}

func (d *Desk) survey(ctx context.Context) (*survey, error) {
	d.surveys.Lock()
	defer d.surveys.Unlock()
	now := d.clock()
	if s := d.surveys.latest; s != nil && now.Sub(s.at).Abs() < surveyLife {
		return s, nil
	}
	s := &survey{at: now, tallies: map[square]tally{}}
	if err := s.countOrders(d.db.Reader(ctx)); err != nil {
		return nil, err
	}
	busy := map[ids.Driver]bool{}
	for _, holder := range d.fleet.Holders() {
		busy[holder.Driver] = true
	}
	// Only a huge fleet is narrowed to those near the doors. With no door at all, nobody would be listed.
	doors := []geo.Point{{}}
	for at := range s.tallies {
		doors = append(doors, at.centre())
	}
	for _, c := range d.fleet.Candidates(doors, hintMetres) {
		if !busy[c.Driver] {
			s.count(c.Point, func(t *tally) { t.idle = append(t.idle, fleet.Neighbour{Driver: c.Driver, Point: c.Point}) })
		}
	}
	s.hints = sync.OnceValue(s.spread)
	d.surveys.latest = s
	return s, nil
}

// countOrders goes through an index for each part, so old orders cost nothing.
func (s *survey) countOrders(tx *db.Tx) error {
	var o Order
	var waiting bool
	return tx.Each([]any{&waiting, db.JSON(&o.Pickup), db.JSON(&o.HandedInAt)}, func() error {
		switch p := o.place(fleet.Pickup); {
		case !p.Pinned():
		case waiting:
			s.count(pointOf(p), func(t *tally) { t.waiting++ })
		default:
			s.count(pointOf(p), func(t *tally) { t.recent++ })
		}
		o = Order{}
		return nil
	}, `
		SELECT TRUE, pickup, handed_in_at FROM orders WHERE dispatch = 'auto' AND state = 'pending' AND ready_at <= $1
		UNION ALL SELECT TRUE, pickup, handed_in_at FROM orders WHERE dispatch = 'auto' AND state = 'offered' AND ready_at <= $1
		UNION ALL SELECT FALSE, pickup, 'null' FROM orders WHERE updated_at >= $2 AND created_at >= $2`,
		s.at.Add(demandSpan), s.at.Add(-demandSpan))
}

func (s *survey) count(p geo.Point, add func(*tally)) {
	at := squareOf(p)
	t := s.tallies[at]
	add(&t)
	s.tallies[at] = t
}

// idleAround lists the idle drivers within about some metres of a square.
func (s *survey) idleAround(at square, metres int) (idle []fleet.Neighbour) {
	for near := range at.around(metres) {
		idle = append(idle, s.tallies[near].idle...)
	}
	return idle
}
