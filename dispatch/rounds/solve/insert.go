package solve

import "slices"

// blinkEvery is how seldom a better place is overlooked, which keeps the same jobs from always going back the same way.
const blinkEvery = 100

// insertion is the best place found so far for a job.
type insertion struct {
	route           *route
	pickup, dropoff int // gaps
	cost            Time
}

func (s *search) blinks() bool { return s.restless && s.random.Uint32()%blinkEvery == 0 }

// consider looks through a route for a better place than best.
func (s *search) consider(r *route, job *Job, best *insertion) {
	if r.MostJobs > 0 && r.jobs >= r.MostJobs {
		return
	}
	if job.Pickup != nil {
		s.considerPair(r, job, best)
		return
	}
	room, stop := r.Capacity.minus(job.Load), &job.Dropoff
	in, out := r.Travel.around(stop.Place)
	early, late := r.Break.opens(stop.Early), r.Break.closes(stop.Late)
	for i := range r.gaps {
		g := &r.gaps[i]
		if g.leave > late || !g.load.Within(room) {
			return
		}
		if g.latest < early+stop.Service {
			continue
		}
		there, on := Time(in[g.from]), Time(out[g.to])
		if cost := there + on - g.leg; cost < best.cost {
			if begin := max(g.leave+there, early); begin <= late && begin+stop.Service+on <= g.latest && !s.blinks() {
				*best = insertion{r, 0, i, cost}
			}
		}
	}
}

func (s *search) considerPair(r *route, job *Job, best *insertion) {
	room, from, to := r.Capacity.minus(job.Load), job.Pickup, &job.Dropoff
	inFrom, outFrom := r.Travel.around(from.Place)
	inTo, outTo := r.Travel.around(to.Place)
	earlyFrom, lateFrom, earlyTo, lateTo := r.Break.opens(from.Early), r.Break.closes(from.Late), r.Break.opens(to.Early), r.Break.closes(to.Late)

	// The least that the drop-off adds in any later gap rules out most pickups at once.
	s.least = slices.Grow(s.least[:0], len(r.gaps))[:len(r.gaps)]
	least := s.least
	least[len(least)-1] = Never
	for i := len(r.gaps) - 1; i > 0; i-- {
		if g := &r.gaps[i]; g.leave <= lateTo && earlyTo <= g.latest {
			least[i-1] = min(least[i], Time(inTo[g.from])+Time(outTo[g.to])-g.leg)
		} else {
			least[i-1] = least[i]
		}
	}
	try := func(pickup, dropoff int, leave, there, cost Time) {
		g := &r.gaps[dropoff]
		on := Time(outTo[g.to])
		if cost += there + on - g.leg; cost < best.cost {
			if begin := max(leave+there, earlyTo); begin <= lateTo && begin+to.Service+on <= g.latest && !s.blinks() {
				*best = insertion{r, pickup, dropoff, cost}
			}
		}
	}
	for i := range r.gaps {
		g := &r.gaps[i]
		there := Time(inFrom[g.from])
		now := max(g.leave+there, earlyFrom)
		if now > lateFrom || !g.load.Within(room) {
			continue
		}
		now += from.Service
		try(i, i, now, Time(outFrom[to.Place]), there)
		leg := Time(outFrom[g.to])
		cost := there + leg - g.leg
		for j := i; cost+least[j] < best.cost && j+1 < len(r.gaps); j++ {
			g, next := &r.gaps[j], &r.gaps[j+1]
			if now = max(now+leg, g.early); now > g.latest || now > lateTo || !next.load.Within(room) {
				break
			}
			now, leg = now+g.service, next.leg
			try(i, j+1, now, Time(inTo[next.from]), cost)
		}
	}
}

// place puts a job where it adds least, and reports whether there was anywhere.
func (s *search) place(index int) bool {
	job, best := &s.Jobs[index], insertion{cost: Never}
	s.mark++
	look := func(r *route) {
		if r != nil && r.mark != s.mark {
			r.mark = s.mark
			s.consider(r, job, &best)
		}
	}
	if job.Drivers != nil {
		for _, driver := range job.Drivers {
			look(s.routes[driver])
		}
		return s.insert(index, best)
	}
	// In a large problem the best place is nearly always beside a near job, or where one has just been.
	if len(s.Jobs) > large && s.restless {
		for _, near := range s.near[index][:nearRoutes] {
			look(s.routeOf[near])
		}
		for _, r := range s.changed {
			look(r)
		}
	}
	if best.route == nil {
		for _, r := range s.routes {
			if len(r.visits) > 0 {
				look(r)
			}
		}
	}
	for _, r := range s.idle {
		look(r)
	}
	return s.insert(index, best)
}

func (s *search) insert(job int, at insertion) bool {
	r := at.route
	if r == nil {
		return false
	}
	s.change(r)
	first := len(r.visits) == 0
	if r.visits = slices.Insert(r.visits, at.dropoff, DropoffOf(job)); s.Jobs[job].Pickup != nil {
		r.visits = slices.Insert(r.visits, at.pickup, PickupOf(job))
	}
	s.routeOf[job] = r
	if r.retime(s.Problem); first {
		s.findIdle()
	}
	return true
}

// findIdle lists one driver with no stops of each kind.
func (s *search) findIdle() {
	s.idle = s.idle[:0]
	for _, r := range s.routes {
		if len(r.visits) == 0 && !slices.ContainsFunc(s.idle, func(other *route) bool { return other.twin == r.twin }) {
			s.idle = append(s.idle, r)
		}
	}
}

// obstacle is why a job could not be served even if it were the only one. Every route must be empty.
func (s *search) obstacle(job *Job) Reason {
	reason := NoDriver
	for _, r := range s.routes {
		best := insertion{cost: Never}
		switch {
		case !job.allows(r.index):
		case job.Load.Within(r.Capacity):
			if s.consider(r, job, &best); best.route != nil {
				return ""
			}
			reason = OutOfTime
		case reason == NoDriver:
			reason = TooBig
		}
	}
	return reason
}
