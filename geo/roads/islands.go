package roads

import "slices"

// A part of the streets that is cut off from the largest is an island, such as a
// gated estate or the stub of a road at the map's edge, unless it is a town in itself.
const (
	townMetres = 100_000 // of lanes
	townShare  = 0.02    // of the largest part
)

// connect lists the turns, closes the islands, and returns the lanes of the largest part.
func (b *builder) connect() (main []lane) {
	b.link(func(lane) bool { return false })
	before := b.parts()
	b.link(func(l lane) bool { return before[l] != before[b.plain(l)^1] })
	part := b.parts()

	metres := make([]float64, len(part)+1) // by part
	for l := range b.forward.count() {
		if slices.ContainsFunc(b.forward.of(l), func(t turn) bool { return part[t.to()] == part[l] }) {
			metres[part[l]] += float64(b.edgeOf(l).metres)
		}
	}
	most := slices.Max(metres)
	largest := lane(slices.Index(metres, most))
	kept := func(l lane) bool {
		return most > 0 && (part[l] == largest || metres[part[l]] >= max(townMetres, townShare*most))
	}

	// A lane that is only ever reached as a copy is still where a trip can start.
	goesTo := slices.Clone(part)
	for i, l := range b.copies {
		if copied := lane(2*len(b.edges) + i); kept(copied) && !kept(l) {
			goesTo[l] = part[copied]
		}
	}
	pruned := links{make([]laneLinks, 0, len(b.forward.lanes)), make([]turn, 0, len(b.forward.turns))}
	for l := range b.forward.count() {
		links := laneLinks{firstTurn: uint32(len(pruned.turns))}
		for _, t := range b.forward.of(l) {
			if part[t.to()] == goesTo[l] && kept(t.to()) {
				pruned.turns, links.ticks = append(pruned.turns, t), b.forward.lanes[l].ticks
			}
		}
		if pruned.lanes = append(pruned.lanes, links); links.ticks != 0 && goesTo[l] == largest {
			main = append(main, l)
		}
	}
	pruned.lanes = append(pruned.lanes, laneLinks{firstTurn: uint32(len(pruned.turns))})
	b.forward, b.backward = pruned, pruned.reversed()
	return main
}

// parts numbers the strongly connected components from 1, by Kosaraju's two passes.
func (g *graph) parts() []lane {
	type frame struct {
		lane lane
		next uint32 // turn
	}
	count := g.forward.count()
	seen, finished := make([]bool, count), make([]lane, 0, count)
	var stack []frame
	enter := func(l lane) {
		if !seen[l] {
			seen[l], stack = true, append(stack, frame{l, g.forward.lanes[l].firstTurn})
		}
	}
	for root := range count {
		for enter(root); len(stack) > 0; {
			if top := &stack[len(stack)-1]; top.next < g.forward.lanes[top.lane+1].firstTurn {
				top.next++
				enter(g.forward.turns[top.next-1].to())
			} else {
				finished, stack = append(finished, top.lane), stack[:len(stack)-1]
			}
		}
	}
	part := make([]lane, count)
	var queue []lane
	for _, root := range slices.Backward(finished) {
		if part[root] != 0 {
			continue
		}
		part[root], queue = root+1, append(queue[:0], root)
		for i := 0; i < len(queue); i++ {
			for _, t := range g.backward.of(queue[i]) {
				if part[t.to()] == 0 {
					part[t.to()], queue = root+1, append(queue, t.to())
				}
			}
		}
	}
	return part
}
