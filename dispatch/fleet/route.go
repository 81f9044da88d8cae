package fleet

import (
	"cmp"
	"context"
	"math"
	"time"

	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// A route is held in memory whole. A month of a fix every 4 s, day and night, is 670,000 fixes.
const (
	maxRouteDays  = 62
	maxRouteFixes = 1_000_000
)

// RouteQuery asks for a route.
type RouteQuery struct {
	Period
	Tolerance float64 `query:"tolerance_m" minimum:"0" maximum:"100000" doc:"Leave out the fixes that a line this close to the true one does not need"`
}

// Route is the way that a driver or an order went.
type Route struct {
	Distance float64 `json:"distance_m" doc:"Driven, whatever the tolerance"`
	Legs     []Leg   `json:"legs" nullable:"false"`
}

// Leg is one driver's part of a route.
type Leg struct {
	Driver   ids.Driver `json:"driver_id"`
	Name     string     `json:"driver_name"`
	From     clock.Time `json:"from"`
	To       clock.Time `json:"to,omitempty" doc:"Absent while the leg has no end"`
	Distance float64    `json:"distance_m"`
	Lines    []geo.Line `json:"lines" nullable:"false" doc:"A new one starts with each shift, and after a jump that proved real"`
}

// Fixes counts the fixes of every leg.
func (r Route) Fixes() (count int) {
	for _, leg := range r.Legs {
		for _, line := range leg.Lines {
			count += len(line)
		}
	}
	return count
}

// Route returns the way that a driver went, as one leg.
func (f *Fleet) Route(ctx context.Context, caller auth.Caller, id ids.Driver, q RouteQuery) (Route, error) {
	id, err := caller.Resolve(id)
	if err != nil {
		return Route{}, err
	}
	from, _, err := f.bounds(q.Period)
	if err != nil {
		return Route{}, err
	}
	return f.Trace(ctx, []Leg{{Driver: id, From: from, To: q.To.Time}}, q.Tolerance)
}

// Trace completes legs, of which only the driver and the times are given.
func (f *Fleet) Trace(ctx context.Context, legs []Leg, tolerance float64) (Route, error) {
	now := f.clock()
	keptSince := f.settings.Get().KeptSince(now)
	var period time.Duration
	for _, leg := range legs {
		period += max(0, min(cmp.Or(leg.To, now), now).Sub(min(max(leg.From, keptSince), now)))
	}
	if period > maxRouteDays*24*time.Hour {
		return Route{}, fault.Invalid("from", "a route covers up to %d days; ask for a shorter period with from and to", maxRouteDays)
	}

	route, budget := Route{Legs: legs}, maxRouteFixes
	for i := range legs {
		leg := &legs[i]
		read, err := f.follow(ctx, leg, max(leg.From, keptSince), budget)
		if err != nil {
			return Route{}, err
		}
		budget -= read
		for j, line := range leg.Lines {
			leg.Distance += line.Driven()
			if tolerance > 0 {
				leg.Lines[j] = line.Thinned(tolerance)
			}
		}
		leg.Distance = math.Round(leg.Distance)
		route.Distance += leg.Distance
	}
	return route, nil
}

// follow fills in a leg's name and lines, and returns how many fixes that took.
func (f *Fleet) follow(ctx context.Context, leg *Leg, from clock.Time, budget int) (int, error) {
	tx, to := f.db.Reader(ctx), cmp.Or(leg.To, clock.Forever)
	d, err := Read(tx, leg.Driver)
	if err != nil {
		return 0, err
	}
	fixes, marker, err := f.readHistory(ctx, d.Slot, from, to, budget+1)
	if err != nil {
		return 0, err
	}
	if len(fixes) > budget {
		return 0, fault.Invalid("to", "a route holds up to %d fixes, which this one reaches at %s; end the period there", maxRouteFixes, fixes[budget].At-1)
	}
	shiftEnds, err := db.Values[clock.Time](tx,
		`SELECT ended_at FROM shifts WHERE driver_id = $1 AND ended_at >= $2 AND ended_at < $3 ORDER BY ended_at`, d.ID, from, to)
	leg.Name, leg.Lines = d.Name, marker.Lines(fixes, shiftEnds)
	return len(fixes), err
}
