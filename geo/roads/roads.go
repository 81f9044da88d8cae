// Package roads owns travel times. They come from the streets of an imported
// map, or from a straight line where there is none, and each says which.
package roads

import (
	"context"
	"log/slog"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"reparto/geo"
	"reparto/geo/mapfile"
)

// Source says how a trip was worked out.
type Source string

// The sources.
const (
	ByRoad       Source = "roads"
	StraightLine Source = "straight_line"
)

// Trip is the fastest way from one point to another, in clear traffic.
type Trip struct {
	Seconds float64
	Metres  float64
	Source  Source
}

// Network answers for any points, from any number of goroutines. A nil one has no streets.
type Network struct {
	graphs map[geo.Vehicle]func() *graph
}

// Open reads a vehicle's streets when they are first wanted, since few companies use all five.
func Open(r *mapfile.Reader) *Network {
	n, spots := &Network{graphs: map[geo.Vehicle]func() *graph{}}, mapfile.Get[geo.Spot](r, spotsName)
	for _, vehicle := range geo.Vehicles() {
		n.graphs[vehicle] = sync.OnceValue(func() *graph {
			g, err := readGraph(r.Fork(), vehicle, spots)
			if err != nil {
				slog.Error("the map cannot be read, so travel times are straight lines; import it again", "vehicle", vehicle, "error", err)
			}
			return g
		})
	}
	return n
}

func (n *Network) graph(v geo.Vehicle) *graph {
	if n == nil {
		return nil
	}
	return n.graphs[v]()
}

// Route returns the trip between two points.
func (n *Network) Route(v geo.Vehicle, from, to geo.Point) Trip { return n.route(v, from, to, nil) }

// Path is Route with the line to follow, which starts and ends at the points given.
func (n *Network) Path(v geo.Vehicle, from, to geo.Point) (Trip, []geo.Point) {
	var streets []geo.Point
	trip := n.route(v, from, to, &streets)
	line := slices.Compact(slices.Concat([]geo.Point{from}, streets, []geo.Point{to}))
	if len(line) == 1 {
		line = append(line, to)
	}
	return trip, line
}

func (n *Network) route(v geo.Vehicle, from, to geo.Point, line *[]geo.Point) Trip {
	g := n.graph(v)
	start, goal := g.origin(from), g.destination(to)
	if start.off() || goal.off() {
		return straight(v, from, to)
	}
	s := g.newSearch(&g.forward)
	defer s.release()
	s.aim(&goal)
	s.run(&start, []end{goal})
	found := s.best(&goal)
	if line != nil && found.ticks != unreached && !onFoot(&start, &goal) {
		*line = s.line(found)
	}
	return s.trip(v, found, &goal)
}

// ToOne returns the trip from each of many points to one.
func (n *Network) ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) []Trip {
	if len(from) == 0 {
		return nil
	}
	g, trips := n.graph(v), make([]Trip, len(from))
	goal := g.destination(to).reversed()
	g.spread(v, true, &goal, ends(from, func(p geo.Point) end { return g.origin(p).reversed() }), func(i int, trip Trip) { trips[i] = trip })
	return trips
}

// Matrix returns a row of trips for each point of from. It fails only when ctx ends.
func (n *Network) Matrix(ctx context.Context, v geo.Vehicle, from, to []geo.Point) ([][]Trip, error) {
	g, rows := n.graph(v), make([][]Trip, len(from))
	for i := range rows {
		rows[i] = make([]Trip, len(to))
	}
	// There is one search for each point on the shorter side.
	starts, goals, backward := ends(from, g.origin), ends(to, g.destination), len(to) < len(from)
	if backward {
		starts, goals = ends(goals, end.reversed), ends(starts, end.reversed)
	}
	var searches errgroup.Group
	searches.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(starts) && ctx.Err() == nil; i++ {
		searches.Go(func() error {
			g.spread(v, backward, &starts[i], goals, func(j int, trip Trip) {
				if backward {
					rows[j][i] = trip
				} else {
					rows[i][j] = trip
				}
			})
			return ctx.Err()
		})
	}
	_ = searches.Wait()
	return rows, ctx.Err()
}

func ends[T any](items []T, snap func(T) end) []end {
	snapped := make([]end, len(items))
	for i, item := range items {
		snapped[i] = snap(item)
	}
	return snapped
}

// spread searches outward from one end until it has reached all the others.
func (g *graph) spread(v geo.Vehicle, backward bool, start *end, goals []end, found func(goal int, trip Trip)) {
	if start.off() {
		for i := range goals {
			found(i, straight(v, start.point, goals[i].point))
		}
		return
	}
	links := &g.forward
	if backward {
		links = &g.backward
	}
	s := g.newSearch(links)
	defer s.release()
	s.run(start, goals)
	for i := range goals {
		found(i, s.trip(v, s.best(&goals[i]), &goals[i]))
	}
}

// detour is about how much longer than the straight line a trip through a town is.
const detour = 1.35

func straight(v geo.Vehicle, from, to geo.Point) Trip {
	metres := geo.Distance(from, to) * detour
	return Trip{metres / (profileOf(v).townSpeed * kmh), metres, StraightLine}
}
