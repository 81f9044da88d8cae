package geo

import (
	"cmp"
	"math"
	"slices"

	"reparto/internal/clock"
)

// Query asks for the available drivers nearest to a point.
type Query struct {
	Point      Point
	Radius     float64 // metres
	Limit      int
	FreshSince clock.Time
	Skip       func(Slot) bool // optional; must not use the index
}

// Hit is a driver that a search found.
type Hit struct {
	Slot     Slot
	Point    Point
	Distance float64 // metres
}

// firstWindow is about as wide as a padded box: a smaller one would meet as many boxes.
const firstWindow = 200

// Nearest returns exactly what sorting every fresh, available driver by
// great-circle distance would. It searches a window that grows until the
// farthest driver wanted lies inside it.
func (ix *Index) Nearest(q Query) []Hit {
	if !q.Point.Valid() || !(q.Radius >= 0) || q.Limit < 1 {
		return nil
	}
	ix.lockTree(q.FreshSince)
	defer ix.mu.RUnlock()

	centre := q.Point.vector()
	best := ranking{limit: q.Limit, bound: gapOf(q.Radius), found: make([]ranked, 0, min(q.Limit, ix.tree.Len())+1)}
	visit := func(_, _ [2]float32, slot Slot) bool {
		d := &ix.drivers[slot]
		if g := centre.gap(d.vector); g <= best.bound && d.Vouched >= q.FreshSince && (q.Skip == nil || !q.Skip(slot)) {
			best.add(ranked{g, slot})
		}
		return true
	}
	for window := min(firstWindow, q.Radius); ; {
		boxes, n := windows(q.Point, window)
		for _, b := range boxes[:n] {
			ix.tree.Search(b.min, b.max, visit)
		}
		needed := min(best.bound.metres(), q.Radius)
		if window >= needed || len(best.found) == ix.tree.Len() {
			break
		}
		// Guess from the density so far how wide a window holds enough drivers.
		growth := 1.2 * math.Sqrt(float64(q.Limit)/float64(len(best.found)))
		window = min(window*max(2, min(growth, 4)), needed)
	}

	hits := make([]Hit, len(best.found))
	for i, r := range best.found {
		hits[i] = Hit{r.slot, ix.drivers[r.slot].Fix.Point(), r.gap.metres()}
	}
	return hits
}

// Any reports whether a search could find anyone, anywhere.
func (ix *Index) Any(freshSince clock.Time, skip func(Slot) bool) (found bool) {
	ix.lockTree(freshSince)
	defer ix.mu.RUnlock()
	ix.tree.Scan(func(_, _ [2]float32, slot Slot) bool {
		found = ix.drivers[slot].Vouched >= freshSince && !skip(slot)
		return !found
	})
	return found
}

// lockTree takes the read lock on a tree that holds every fresh, available driver.
func (ix *Index) lockTree(freshSince clock.Time) {
	ix.mu.RLock()
	for freshSince < ix.floor { // the age limit was raised since the last sweep
		ix.mu.RUnlock()
		ix.Sweep(freshSince)
		ix.mu.RLock()
	}
}

type ranked struct {
	gap  gap
	slot Slot
}

// ranking keeps the nearest drivers seen so far, in order.
type ranking struct {
	limit int
	bound gap // nobody farther than this can get in
	found []ranked
}

func (r *ranking) add(candidate ranked) {
	at, known := slices.BinarySearchFunc(r.found, candidate, func(a, b ranked) int {
		if a.gap != b.gap {
			return cmp.Compare(a.gap, b.gap)
		}
		return cmp.Compare(a.slot, b.slot)
	})
	if known {
		return
	}
	r.found = slices.Insert(r.found, at, candidate)
	if len(r.found) >= r.limit {
		r.found = r.found[:r.limit]
		r.bound = r.found[r.limit-1].gap
	}
}
