package roads

import (
	"math"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// Summary describes the streets that were built.
type Summary struct {
	Bounds geo.Area
	Centre geo.Point // the junction amid them
	Metres map[geo.Vehicle]float64
}

// street is a stretch of a way that has no node missing.
type street struct {
	way   extract.Ref
	class class
	nodes []extract.Ref
	first uint32 // in the spots
}

// Build writes every vehicle's graph, and calls done after each.
func Build(x *extract.Extract, w *mapfile.Writer, done func()) Summary {
	var streets []street
	var spots []geo.Spot
	for i := range x.Ways {
		way := &x.Ways[i]
		c, known := classOf(way.Tags.Get("highway"))
		if !known {
			continue
		}
		for nodes := range way.Pieces() {
			streets = append(streets, street{extract.Ref(i), c, nodes, uint32(len(spots))})
			for _, node := range nodes {
				spots = append(spots, x.Spots[node])
			}
		}
	}
	mapfile.Put(w, spotsName, spots)
	summary := Summary{Bounds: geo.Nowhere(), Metres: map[geo.Vehicle]float64{}}
	for _, vehicle := range geo.Vehicles() {
		b := &builder{x: x, profile: profileOf(vehicle), graph: &graph{spots: spots}}
		b.split(streets)
		b.join()
		b.restrict()
		b.survey(b.connect())
		b.tree = geo.Pack(len(b.edges), b.areaOf)
		b.write(w, vehicle)
		summary.add(vehicle, b.graph)
		done()
	}
	return summary
}

func (g *graph) areaOf(i int) geo.Area {
	if !g.open(lane(2*i)) && !g.open(lane(2*i+1)) {
		return geo.Nowhere()
	}
	return geo.AreaOf(g.spots[g.edges[i].first : g.edges[i].last+1]...)
}

func (s *Summary) add(v geo.Vehicle, g *graph) {
	var lat, lon, count float64
	for i, e := range g.edges {
		if g.open(lane(2*i)) || g.open(lane(2*i+1)) {
			at := g.spots[e.first].Point()
			lat, lon, count, s.Metres[v] = lat+at.Lat, lon+at.Lon, count+1, s.Metres[v]+float64(e.metres)
		}
	}
	if count == 0 {
		return
	}
	s.Bounds = s.Bounds.Union(g.tree.Bounds())
	plane, nearest := geo.PlaneAt(geo.Point{Lat: lat / count, Lon: lon / count}.Spot()), math.Inf(1)
	g.tree.Around(len(g.edges), plane, &nearest, func(i int) {
		if at := g.spots[g.edges[i].first]; plane.To(at) < nearest && g.areaOf(i) != geo.Nowhere() {
			s.Centre, nearest = at.Point(), plane.To(at)
		}
	})
}

// builder makes one vehicle's graph.
type builder struct {
	*graph
	x       *extract.Extract
	profile *profile

	drafts    []draft // by edge
	barriers  map[extract.Ref]bool
	firstExit []uint32 // by node, into exits
	exits     []lane   // every lane, open or not, by the node where it begins
	rules     rules
}

// draft is an edge with what only building needs. Its pairs are by the direction of the lane.
type draft struct {
	edge
	way     extract.Ref
	from    [2]extract.Ref
	ticks   [2]ticks
	heading [2]float32 // on leaving from, in degrees
	local   [2]bool
	rank    uint8
}

// longestLane keeps a lane well inside a search's horizon whatever a file holds.
const longestLane = 48 * 3600 * ticksPerSecond

// split cuts the streets that the vehicle may use wherever two of them meet.
func (b *builder) split(streets []street) {
	b.barriers = map[extract.Ref]bool{}
	meetings, waits := make([]uint8, len(b.x.Spots)), make([]uint8, len(b.x.Spots))
	for _, node := range b.x.Nodes {
		if waits[node.Ref] = uint8(b.profile.wait(node.Tags)); b.profile.blockedBy(node.Tags) {
			b.barriers[node.Ref], meetings[node.Ref] = true, 2
		}
	}
	uses := make([][2]access, len(streets))
	for i, s := range streets {
		if uses[i] = b.profile.mayUse(b.x.Ways[s.way].Tags, s.class); uses[i] != [2]access{closed, closed} {
			for _, node := range s.nodes {
				meetings[node] = min(2, meetings[node]+1)
			}
		}
	}
	for i, s := range streets {
		for start, end := 0, 1; end < len(s.nodes) && uses[i] != [2]access{closed, closed}; end++ {
			if meetings[s.nodes[end]] > 1 || end == len(s.nodes)-1 {
				b.drafts = append(b.drafts, b.draw(street{s.way, s.class, s.nodes[start : end+1], s.first + uint32(start)}, uses[i], waits))
				start = end
			}
		}
	}
	// Lanes that are near on the map are then near in memory.
	geo.SortAlongCurve(b.drafts, func(d draft) geo.Spot { return geo.AreaOf(b.spots[d.first], b.spots[d.last]).Centre() })
	b.edges = make([]edge, len(b.drafts))
	for i := range b.drafts {
		b.edges[i] = b.drafts[i].edge
	}
}

func (b *builder) draw(s street, may [2]access, waits []uint8) draft {
	last, tags := len(s.nodes)-1, b.x.Ways[s.way].Tags
	line := b.spots[s.first:][:last+1]
	d := draft{
		edge: edge{first: s.first, last: s.first + uint32(last), metres: float32(max(0.01, length(line)))},
		way:  s.way, rank: s.class.rank,
		from:    [2]extract.Ref{s.nodes[0], s.nodes[last]},
		heading: [2]float32{heading(line[0], line[1]), heading(line[last], line[last-1])},
	}
	// Nobody is collected from these, nor rides on one with a street beside it.
	if highway := tags.Get("highway"); highway == "motorway" || highway == "motorway_link" || tags.Get("tunnel") == "yes" || may[0] == pushed {
		d.shyness = 40
	}
	// The wait at a junction is shared between the lane into it and the lane out.
	waited := -float64(waits[s.nodes[0]]+waits[s.nodes[last]]) / 2
	for _, node := range s.nodes {
		waited += float64(waits[node])
	}
	for direction, allowed := range may {
		if allowed != closed {
			seconds := float64(d.metres)/(b.profile.speed(tags, s.class, allowed)*kmh) + waited
			d.ticks[direction], d.local[direction] = ticks(min(max(1, math.Round(seconds*ticksPerSecond)), longestLane)), allowed == local
		}
	}
	return d
}

func heading(from, to geo.Spot) float32 {
	return float32(math.Atan2(geo.PlaneAt(from).Offset(to)) * 180 / math.Pi)
}

// join lists the lanes that begin at each node.
func (b *builder) join() {
	b.firstExit, b.exits = make([]uint32, len(b.x.Spots)+1), make([]lane, 2*len(b.drafts))
	for l := range lane(len(b.exits)) {
		b.firstExit[b.begins(l)]++
	}
	for node := range b.x.Spots {
		b.firstExit[node+1] += b.firstExit[node]
	}
	for l := range lane(len(b.exits)) {
		b.firstExit[b.begins(l)]--
		b.exits[b.firstExit[b.begins(l)]] = l
	}
}

func (b *builder) begins(l lane) extract.Ref { return b.drafts[l/2].from[l%2] }

func (b *builder) passable(l lane) bool { return b.drafts[l/2].ticks[l%2] != 0 }

// maxExits keeps the turns from growing with the square of a damaged file.
const maxExits = 32

func (b *builder) exitsAt(node extract.Ref) []lane {
	exits := b.exits[b.firstExit[node]:b.firstExit[node+1]]
	return exits[:min(len(exits), maxExits)]
}
