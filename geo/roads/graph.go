package roads

import (
	"slices"
	"sync"

	"reparto/geo"
	"reparto/geo/mapfile"
)

// graph is the streets of one vehicle. Its vertices are not junctions but
// lanes, and its arcs are the turns between them, so that a turn can have a
// cost or be missing.
type graph struct {
	spots []geo.Spot // shared by all vehicles
	edges []edge
	tree  geo.Packed // of the edges
	// A restriction that spans several streets depends on how a lane was reached,
	// so each such way of reaching it is a lane of its own. These come after the
	// plain lanes, and copies lists, in order, the plain lane that each stands for.
	copies            []lane
	forward, backward links
	landmarks         landmarks

	searches sync.Pool
}

// edge is a stretch of street between two junctions.
type edge struct {
	first, last uint32 // in spots
	metres      float32
	shyness     float32 // metres by which another street may be farther from a point, and still be where it is
}

// lane is an edge in one direction: twice the edge's number, plus one against the order of its spots.
type lane uint32

// ticks are tenths of a second.
type ticks uint32

const ticksPerSecond = 10

// links lists, for each lane, the turns out of it, or in a backward search the turns into it.
type links struct {
	lanes []laneLinks // and one more, which ends the last lane's turns
	turns []turn
}

type laneLinks struct {
	firstTurn uint32
	ticks     ticks // to travel the lane; 0 if it is closed
}

func (l *links) count() lane { return lane(len(l.lanes) - 1) }

func (l *links) of(from lane) []turn {
	return l.turns[l.lanes[from].firstTurn:l.lanes[from+1].firstTurn]
}

// turn is the lane that it leads to, and in the low bits its cost in half seconds.
type turn uint32

const (
	turnCostBits = 6
	lastResort   = 1<<turnCostBits - 1
	// reluctance is what a last resort weighs in the choice of a route. It is no part of the trip's time.
	reluctance ticks = 900 * ticksPerSecond
)

func newTurn(to lane, halfSeconds uint32) turn { return turn(uint32(to)<<turnCostBits | halfSeconds) }

func (t turn) to() lane { return lane(t >> turnCostBits) }

func (t turn) cost() ticks {
	if t&lastResort == lastResort {
		return reluctance
	}
	return ticks(t&lastResort) * ticksPerSecond / 2
}

// reversed returns the same turns, listed by the lane that they lead to.
func (l *links) reversed() links {
	r := links{make([]laneLinks, len(l.lanes)), make([]turn, len(l.turns))}
	for _, t := range l.turns {
		r.lanes[t.to()].firstTurn++
	}
	var end uint32
	for i := range r.lanes {
		end += r.lanes[i].firstTurn
		r.lanes[i] = laneLinks{end, l.lanes[i].ticks}
	}
	for from := range l.count() {
		for _, t := range l.of(from) {
			into := &r.lanes[t.to()].firstTurn
			*into--
			r.turns[*into] = newTurn(from, uint32(t&lastResort))
		}
	}
	return r
}

// plain returns the lane that l is a copy of, or l.
func (g *graph) plain(l lane) lane {
	if i := int(l) - 2*len(g.edges); i >= 0 {
		return g.copies[i]
	}
	return l
}

func (g *graph) edgeOf(l lane) *edge { return &g.edges[g.plain(l)/2] }

// copiesOf returns the range of the lanes that stand for l.
func (g *graph) copiesOf(l lane) (first, end lane) {
	i, _ := slices.BinarySearch(g.copies, l)
	j, _ := slices.BinarySearch(g.copies, l+1)
	return lane(2*len(g.edges) + i), lane(2*len(g.edges) + j)
}

func (g *graph) open(l lane) bool { return g.forward.lanes[l].ticks != 0 }

const spotsName = "roads/spots"

func (g *graph) write(w *mapfile.Writer, v geo.Vehicle) {
	name := "roads/" + string(v)
	mapfile.Put(w, name+"/edges", g.edges)
	mapfile.Put(w, name+"/tree", g.tree)
	mapfile.Put(w, name+"/copies", g.copies)
	mapfile.Put(w, name+"/lanes", g.forward.lanes)
	mapfile.Put(w, name+"/turns", g.forward.turns)
	mapfile.Put(w, name+"/landmarks", g.landmarks.rows)
	mapfile.Put(w, name+"/landmark-unit", []ticks{g.landmarks.unit})
}

func readGraph(r *mapfile.Reader, v geo.Vehicle, spots []geo.Spot) (*graph, error) {
	name := "roads/" + string(v)
	g := &graph{
		spots:     spots,
		edges:     mapfile.Get[edge](r, name+"/edges"),
		tree:      mapfile.Get[geo.Area](r, name+"/tree"),
		copies:    mapfile.Get[lane](r, name+"/copies"),
		forward:   links{mapfile.Get[laneLinks](r, name+"/lanes"), mapfile.Get[turn](r, name+"/turns")},
		landmarks: landmarks{rows: mapfile.Get[landmarkRow](r, name+"/landmarks")},
	}
	unit := mapfile.Get[ticks](r, name+"/landmark-unit")
	if err := r.Err(); err != nil {
		return nil, err
	}
	g.backward, g.landmarks.unit = g.forward.reversed(), unit[0]
	return g, nil
}
