package roads

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/internal/testkit/sketch"
)

const side = 12

// tangle is a warped grid with every kind of street, barrier and restriction thrown in.
func tangle(random *rand.Rand) *sketch.Map {
	var m sketch.Map
	var corners [side][side]geo.Point
	for i := range side * side {
		corners[i/side][i%side] = sketch.At(float64(i/side)*150+random.Float64()*80, float64(i%side)*150+random.Float64()*80)
	}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	ways := map[[2]geo.Point]sketch.Element{}
	for i := range 2 * side * side {
		row, column, north := i/2/side, i/2%side, i%2
		if row+north == side || column+1-north == side || random.IntN(10) == 0 {
			continue
		}
		a, b := corners[row][column], corners[row+north][column+1-north]
		bend := a.Toward(b, 0.4).Moved(9, 9).Spot().Point()
		ways[[2]geo.Point{a, b}] = m.Way("highway="+pick("residential", "residential", "primary", "tertiary", "service", "cycleway", "footway")+
			pick("", "", "", "|oneway=yes", "|oneway=-1")+pick("", "", "", "", "", "", "", "|access=destination"), a, bend, b)
		m.Node(bend, pick("", "", "", "", "", "", "", "", "", "barrier=bollard", "highway=traffic_signals"))
	}
	for range 60 {
		row, column := random.IntN(side-2), random.IntN(side-2)
		a, b, c, d := corners[row][column], corners[row+1][column], corners[row+1][column+1], corners[row+2][column+1]
		first, second, third := ways[[2]geo.Point{a, b}], ways[[2]geo.Point{b, c}], ways[[2]geo.Point{c, d}]
		switch kind := "type=restriction|restriction=" + pick("no_right_turn", "no_right_turn", "only_right_turn"); {
		case slices.Contains([]sketch.Element{first, second, third}, sketch.Element{}):
		case random.IntN(2) == 0:
			m.Relation(kind, first.As("from"), m.Node(b, "").As("via"), second.As("to"))
		default:
			m.Relation(kind, first.As("from"), second.As("via"), third.As("to"))
		}
	}
	return &m
}

// dijkstra is the textbook algorithm, with no queue, landmarks or early end.
func dijkstra(g *graph, start, goal *end) ticks {
	part := (&search{links: &g.forward}).part
	times, done := slices.Repeat([]ticks{unreached}, int(g.forward.count())), make([]bool, g.forward.count())
	leave := func(l lane, at ticks) {
		for _, t := range g.forward.of(l) {
			times[t.to()] = min(times[t.to()], at+t.cost())
		}
	}
	for _, f := range start.footholds {
		leave(f.lane, part(f.lane, 1-f.share))
	}
	for {
		next := -1
		for l := range times {
			if !done[l] && times[l] != unreached && (next < 0 || times[l] < times[next]) {
				next = l
			}
		}
		if next < 0 {
			break
		}
		done[next] = true
		leave(lane(next), times[next]+g.forward.lanes[next].ticks)
	}
	best := unreached
	for _, to := range goal.footholds {
		if times[to.lane] != unreached {
			best = min(best, times[to.lane]+part(to.lane, to.share))
		}
		for _, from := range start.footholds {
			if from.lane == to.lane && from.share <= to.share {
				best = min(best, part(to.lane, to.share-from.share))
			}
		}
	}
	return best
}

func TestEverySearchEqualsPlainDijkstra(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 1))
		x := tangle(random).Extract(t)
		n := sketch.Built(t, x, func(x *extract.Extract, w *mapfile.Writer) { Build(x, w, func() {}) }, Open)
		require.NotEmpty(t, n.graph(geo.Car).copies)
		for _, v := range geo.Vehicles() {
			points := make([]geo.Point, 13)
			for i := range points {
				// A third are exactly on a junction or a bend, and the rest are just off one.
				points[i] = x.Spots[random.IntN(len(x.Spots))].Point().Moved(float64(i%3)*7, float64(i%3)*-5)
			}
			from, to := points[:6], points[5:]
			forward, err := n.Matrix(t.Context(), v, from, to)
			require.NoError(t, err)
			backward, err := n.Matrix(t.Context(), v, points, to)
			require.NoError(t, err)
			for j := range to {
				toOne := n.ToOne(v, from, to[j])
				for i := range from {
					name, g := fmt.Sprint("seed ", seed, v, from[i], to[j]), n.graph(v)
					start, goal := g.origin(from[i]), g.destination(to[j])
					if start.off() || goal.off() || onFoot(&start, &goal) {
						continue
					}
					want := dijkstra(g, &start, &goal)
					require.NotEqual(t, unreached, want, "%s: a point was put on an island", name)
					walk := (max(0, start.gap-freeGap) + max(0, goal.gap-freeGap)) / (walking * kmh)
					trip, line := n.Path(v, from[i], to[j])
					for _, got := range []Trip{trip, forward[i][j], backward[i][j], toOne[i]} {
						// Dijkstra's total includes a reluctance for each last resort, and a trip's time does not.
						require.InDelta(t, 0, math.Remainder(float64(want)+(walk-got.Seconds)*ticksPerSecond, float64(reluctance)), 1.1, name)
					}
					var drawn float64
					for k := 1; k < len(line); k++ {
						drawn += geo.Distance(line[k-1], line[k])
					}
					require.InDelta(t, trip.Metres+min(start.gap, freeGap)+min(goal.gap, freeGap), drawn, 1.5, name)
				}
			}
		}
	}
}

func TestMatrixStopsWhenItsCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := (*Network)(nil).Matrix(ctx, geo.Car, make([]geo.Point, 3), make([]geo.Point, 3))
	require.ErrorIs(t, err, context.Canceled)
}
