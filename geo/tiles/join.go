package tiles

import (
	"slices"

	"reparto/geo/extract"
)

// join links pieces that end at the same node, until each chain closes or can go
// no further. Unless they are directed, it turns pieces round to fit.
func join(pieces [][]extract.Ref, directed bool) (chains [][]extract.Ref) {
	if len(pieces) < 2 {
		return pieces
	}
	// Each maps a node to the pieces that start, or end, there.
	starts, ends := map[extract.Ref][]int{}, map[extract.Ref][]int{}
	for i, piece := range pieces {
		if first, last := piece[0], piece[len(piece)-1]; first != last {
			starts[first], ends[last] = append(starts[first], i), append(ends[last], i)
		}
	}
	used := make([]bool, len(pieces))
	take := func(from map[extract.Ref][]int, node extract.Ref) []extract.Ref {
		for _, i := range from[node] {
			if !used[i] {
				used[i] = true
				return pieces[i]
			}
		}
		return nil
	}
	grow := func(chain []extract.Ref, along, against map[extract.Ref][]int) []extract.Ref {
		for tip := chain[len(chain)-1]; tip != chain[0]; tip = chain[len(chain)-1] {
			next := take(along, tip)
			if next == nil && !directed {
				next = take(against, tip)
			}
			if next == nil {
				break
			}
			if next[0] != tip {
				next = reversed(next)
			}
			chain = append(chain, next[1:]...)
		}
		return chain
	}
	for i, piece := range pieces {
		if !used[i] {
			used[i] = true
			chain := grow(reversed(piece), ends, starts)
			slices.Reverse(chain)
			chains = append(chains, grow(chain, starts, ends))
		}
	}
	return chains
}

func reversed[S ~[]E, E any](s S) S {
	s = slices.Clone(s)
	slices.Reverse(s)
	return s
}
