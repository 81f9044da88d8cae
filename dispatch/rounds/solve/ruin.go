package solve

import (
	"cmp"
	"slices"
)

// One set of parameters serves every problem.
const (
	meanRemoved   = 15.0 // stops in a step
	longestString = 10.0
	splitGrowth   = 0.9 // the chance that a string spares one stop more
	neighbours    = 100
	// Above this many jobs, one is first tried only in the routes of so many of its neighbours.
	large, nearRoutes = 200, 25
	crossEvery        = 4  // one step in so many also swaps the ends of two routes
	mostRetried       = 10 // of the jobs that are left out, in a step
)

// findNeighbours lists for each job the nearest by their drop-offs, itself among them.
func (s *search) findNeighbours() {
	travel, keys := s.Drivers[0].Travel, make([]int64, len(s.Jobs))
	s.near = make([][]int32, len(s.Jobs))
	for i := range s.Jobs {
		in, out := travel.around(s.Jobs[i].Dropoff.Place)
		for j := range s.Jobs {
			place := s.Jobs[j].Dropoff.Place
			// Counting on from i lets each of many jobs at one door be in some list.
			keys[j] = int64(min(in[place], out[place]))<<32 | int64((j-i+len(keys))%len(keys))
		}
		slices.Sort(keys)
		for _, key := range keys[:min(neighbours, len(keys))] {
			s.near[i] = append(s.near[i], int32((int(int32(key))+i)%len(keys)))
		}
	}
}

// ruin takes strings of stops out of the routes near one job, and reports whether what is left keeps the rules.
func (s *search) ruin() bool {
	longest := min(longestString, float64(len(s.Jobs))/float64(max(1, s.working)))
	strings := int(s.random.Float64()*(4*meanRemoved/(1+longest)-1)) + 1
	seed := s.random.IntN(len(s.Jobs))
	if len(s.absent) > 0 && s.random.IntN(2) == 0 {
		seed = s.absent[s.random.IntN(len(s.absent))]
	}
	for _, job := range s.near[seed] {
		if r := s.routeOf[job]; r != nil && !r.changed {
			length := int(s.random.Float64()*min(float64(len(r.visits)), longest)) + 1
			s.removeString(r, slices.Index(r.visits, DropoffOf(int(job))), length)
			if len(s.changed) >= strings {
				break
			}
		}
	}
	if slices.ContainsFunc(s.changed, func(r *route) bool { return !r.retime(s.Problem) }) {
		return false
	}
	if len(s.changed) > 1 && s.random.IntN(crossEvery) == 0 {
		s.cross(s.changed[0], s.changed[1])
	}
	return true
}

// cross swaps what follows the cut in two routes, if that keeps the rules. Moving jobs one at a time would hardly ever do that.
func (s *search) cross(a, b *route) {
	if !s.mayTakeTail(a, b) || !s.mayTakeTail(b, a) {
		return
	}
	swap := func() bool {
		s.tail = append(s.tail[:0], a.visits[a.cut:]...)
		a.visits, b.visits = append(a.visits[:a.cut], b.visits[b.cut:]...), append(b.visits[:b.cut], s.tail...)
		sound := true
		for _, r := range []*route{a, b} {
			sound = r.retime(s.Problem) && sound && (r.MostJobs == 0 || r.jobs <= r.MostJobs)
			for _, v := range r.visits[r.cut:] {
				s.routeOf[v.Job()] = r
			}
		}
		return sound
	}
	if !swap() {
		swap()
	}
}

func (s *search) mayTakeTail(taker, from *route) bool {
	open := 0
	for _, v := range from.visits[from.cut:] {
		switch job := &s.Jobs[v.Job()]; {
		case !job.allows(taker.index):
			return false
		case v.Pickup():
			open++
		case job.Pickup != nil:
			open--
		}
	}
	return open == 0
}

// removeString takes out stops around one of them, half the time sparing some in their midst.
func (s *search) removeString(r *route, around, length int) {
	spared, sparedAt := 0, 0
	if length > 1 && length < len(r.visits) && s.random.IntN(2) == 0 {
		for spared = 1; length+spared < len(r.visits) && s.random.Float64() < splitGrowth; {
			spared++
		}
		sparedAt = 1 + s.random.IntN(length-1)
	}
	span := length + spared
	lowest, highest := max(0, around-span+1), min(around, len(r.visits)-span)
	first := lowest + s.random.IntN(highest-lowest+1)
	s.change(r)
	for i, v := range r.visits[first : first+span] {
		if (i < sparedAt || i >= sparedAt+spared) && s.routeOf[v.Job()] != nil {
			s.routeOf[v.Job()], s.loose = nil, append(s.loose, v.Job())
		}
	}
	r.cut = 0
	for _, v := range r.visits[:around] {
		if s.routeOf[v.Job()] != nil {
			r.cut++
		}
	}
	r.visits = slices.DeleteFunc(r.visits, func(v Visit) bool { return s.routeOf[v.Job()] == nil })
}

// sortLoose chooses the order in which jobs go back. Each suits some kind of problem, so they take turns.
func (s *search) sortLoose() {
	s.random.Shuffle(len(s.loose), func(i, j int) { s.loose[i], s.loose[j] = s.loose[j], s.loose[i] })
	home := &s.Drivers[0]
	var key func(*Job) Time
	switch turn := s.random.IntN(17); {
	case turn < 4:
		return
	case turn < 8:
		key = func(j *Job) Time { return -j.Load.Parcels }
	case turn < 10:
		key = func(j *Job) Time { return -home.Travel.Between(home.Start, j.Dropoff.Place) }
	case turn < 11:
		key = func(j *Job) Time { return home.Travel.Between(home.Start, j.Dropoff.Place) }
	case turn < 13:
		key = func(j *Job) Time { return j.Dropoff.Late - j.Dropoff.Early }
	case turn < 15:
		key = func(j *Job) Time { return j.Dropoff.Early }
	default:
		key = func(j *Job) Time { return -j.Dropoff.Late }
	}
	slices.SortStableFunc(s.loose, func(a, b int) int { return cmp.Compare(key(&s.Jobs[a]), key(&s.Jobs[b])) })
}
