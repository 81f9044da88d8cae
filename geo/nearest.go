package geo

import (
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

// firstWindow is in metres. The boxes that it meets reach farther, and in a crowd they hold enough.
const firstWindow = 40

// search is the memory that one takes.
type search struct {
	ranking
	slots []Slot
	gaps  []gap
	whole bool // the window was one box, so no slot is there twice
}

// Nearest appends to hits exactly what sorting every fresh, available driver by
// great-circle distance would give. It searches a window that grows until the
// farthest driver wanted lies inside it.
func (ix *Index) Nearest(hits []Hit, q Query) []Hit {
	if !q.Point.Valid() || !(q.Radius >= 0) || q.Limit < 1 {
		return hits
	}
	s, _ := ix.searches.Get().(*search)
	if s == nil {
		s = &search{}
	}
	defer ix.searches.Put(s)
	s.ranking = ranking{limit: q.Limit, bound: gapOf(q.Radius), found: s.found[:0]}
	ix.lockTree(q.FreshSince)
	defer ix.mu.RUnlock()

	centre := q.Point.vector()
	for window := min(firstWindow, q.Radius); ; {
		ix.scan(s, &q, centre, window)
		needed := min(s.bound.metres(), q.Radius)
		if window >= needed || len(s.slots) >= ix.tree.Len() && s.whole {
			break
		}
		// Guess from the density so far how wide a window holds enough drivers.
		growth := 1.2 * math.Sqrt(float64(q.Limit)/float64(len(s.found)))
		window = min((window+2*firstWindow)*max(1.5, min(growth, 4)), needed)
	}
	for _, r := range s.found {
		hits = append(hits, Hit{r.slot, ix.drivers[r.slot].Fix.Point(), r.gap.metres()})
	}
	return hits
}

// scan ranks the drivers whose boxes meet a window. Their distances are taken in
// a loop of their own, so that the cache misses overlap.
func (ix *Index) scan(s *search, q *Query, centre vector, window float64) {
	s.slots, s.gaps = s.slots[:0], s.gaps[:0]
	boxes, n := windows(q.Point, window)
	for _, b := range boxes[:n] {
		ix.tree.Search(b.min, b.max, func(_, _ [2]float32, slot Slot) bool {
			s.slots = append(s.slots, slot)
			return true
		})
	}
	s.whole = n == 1
	s.gaps = slices.Grow(s.gaps, len(s.slots))[:len(s.slots)]
	for i, slot := range s.slots {
		s.gaps[i] = centre.gap(ix.drivers[slot].vector)
	}
	for i, slot := range s.slots {
		if s.gaps[i] <= s.bound && ix.drivers[slot].Vouched >= q.FreshSince && (q.Skip == nil || !q.Skip(slot)) {
			s.add(ranked{s.gaps[i], slot})
		}
	}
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
	at, end := 0, len(r.found)
	for at < end { // slices.BinarySearchFunc would cost a call for each step
		if mid := (at + end) / 2; r.found[mid].gap < candidate.gap || r.found[mid].gap == candidate.gap && r.found[mid].slot < candidate.slot {
			at = mid + 1
		} else {
			end = mid
		}
	}
	if at < len(r.found) && r.found[at] == candidate { // met in an earlier window
		return
	}
	r.found = slices.Insert(r.found, at, candidate)
	if len(r.found) >= r.limit {
		r.found = r.found[:r.limit]
		r.bound = r.found[r.limit-1].gap
	}
}
