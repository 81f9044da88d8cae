package roads

import (
	"math"
	"slices"
)

const (
	unreached ticks = math.MaxUint32
	// started marks a label's from as the number of a foothold of the start, not a lane.
	started lane = 1 << 31
	// The queue sorts by time only this coarsely. A lane that is reached sooner
	// within its bucket is visited again, so the answer is still exact.
	bucketBits = 3
	// horizon is about 39 days. A search goes no further, so that its buckets stay small and its sums cannot overflow.
	horizon ticks = 1 << 25
)

// search is Dijkstra's algorithm over lanes, or A* once it is aimed. It runs
// alike forward and backward: a label is the time up to where its lane begins.
type search struct {
	g      *graph
	links  *links
	start  *end
	aimed  bool
	target landmarkGoal

	labels  []label
	entries []entry  // entry 0 ends a bucket's list
	buckets []uint32 // each one's latest entry
	bucket  int      // the one being emptied
}

type label struct {
	ticks ticks
	from  lane
}

type entry struct {
	lane  lane
	ticks ticks
	next  uint32
}

func (g *graph) newSearch(links *links) *search {
	s, _ := g.searches.Get().(*search)
	if s == nil {
		s = &search{g: g, labels: slices.Repeat([]label{{ticks: unreached}}, int(links.count())), entries: make([]entry, 1)}
	}
	s.links, s.aimed = links, false
	return s
}

func (s *search) release() {
	for _, e := range s.entries[1:] {
		s.labels[e.lane].ticks = unreached
	}
	clear(s.buckets)
	s.entries, s.buckets, s.bucket = s.entries[:1], s.buckets[:0], 0
	s.g.searches.Put(s)
}

// run goes on until every goal's time is known. With no goals it visits every lane that it can reach.
func (s *search) run(start *end, goals []end) {
	s.start = start
	for i, f := range start.footholds {
		s.leave(f.lane, started|lane(i), s.part(f.lane, 1-f.share))
	}
	for all := len(goals) == 0; s.bucket < len(s.buckets); s.bucket++ {
		if s.buckets[s.bucket] == 0 {
			continue
		}
		for floor := ticks(s.bucket) << bucketBits; len(goals) > 0 && (goals[0].off() || s.best(&goals[0]).ticks <= floor); {
			goals = goals[1:]
		}
		if len(goals) == 0 && !all {
			return
		}
		for s.buckets[s.bucket] != 0 {
			e := s.entries[s.buckets[s.bucket]]
			if s.buckets[s.bucket] = e.next; e.ticks == s.labels[e.lane].ticks {
				s.leave(e.lane, e.lane, e.ticks+s.links.lanes[e.lane].ticks)
			}
		}
	}
}

// leave takes every turn at the end of a lane.
func (s *search) leave(l, from lane, at ticks) {
	for _, t := range s.links.of(l) {
		to, arrival := t.to(), at+t.cost()
		if arrival >= s.labels[to].ticks {
			continue
		}
		bucket := int(arrival >> bucketBits)
		if s.aimed {
			bucket = max(s.bucket, int((arrival+s.g.landmarks.atLeast(to, &s.target))>>bucketBits))
		}
		if bucket >= len(s.buckets) {
			if bucket >= int(horizon>>bucketBits) {
				continue
			}
			s.buckets = slices.Grow(s.buckets, bucket+1-len(s.buckets))[:bucket+1]
		}
		s.labels[to] = label{arrival, from}
		s.entries = append(s.entries, entry{to, arrival, s.buckets[bucket]})
		s.buckets[bucket] = uint32(len(s.entries) - 1)
	}
}

// part is the time for a share of a lane.
func (s *search) part(l lane, share float32) ticks {
	return ticks(float32(s.links.lanes[l].ticks)*share + 0.5)
}

// arrival is the best way to a goal so far.
type arrival struct {
	ticks  ticks
	at     foothold
	direct *foothold // of the start, if the trip never leaves one lane
}

func (s *search) best(goal *end) arrival {
	best := arrival{ticks: unreached}
	for _, f := range goal.footholds {
		if begins := s.labels[f.lane].ticks; begins != unreached && begins+s.part(f.lane, f.share) < best.ticks {
			best = arrival{begins + s.part(f.lane, f.share), f, nil}
		}
		for i := range s.start.footholds {
			if from := &s.start.footholds[i]; from.lane == f.lane && from.share <= f.share && s.part(f.lane, f.share-from.share) <= best.ticks {
				best = arrival{s.part(f.lane, f.share-from.share), f, from}
			}
		}
	}
	return best
}
