package solve

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Options say how long to search. With neither Steps nor Budget, each job is only put in its best place.
type Options struct {
	Steps    int           // gives the same answer every time, for one Seed
	Budget   time.Duration // used if there are no Steps
	Seed     uint64
	Start    [][]Visit           // routes to begin from; one that breaks a rule is dropped
	Progress func(share float64) // optional
}

// The temperature falls between these, as shares of a typical leg.
const hottest, coldest = 3.0, 0.012

// The cost of leaving a job out is beyond that of any route.
const absence, urgentAbsence Time = 1 << 36, 1 << 49

type search struct {
	*Problem
	random   *rand.Rand
	restless bool // whether it may cut corners and overlook places, since it will come back
	near     [][]int32

	routes  []*route
	routeOf []*route // by job
	idle    []*route
	working int   // how many routes have stops
	absent  []int // the jobs that could be served, and are not
	cost    Time

	// Of the step under way.
	changed []*route
	loose   []int
	mark    int
	least   []Time
	tail    []Visit
}

// Solve returns the best solution that it finds. It fails only if ctx ends.
func Solve(ctx context.Context, p *Problem, o Options) (Solution, error) {
	began := time.Now()
	s := &search{Problem: p, random: rand.New(rand.NewPCG(o.Seed, 1)), routeOf: make([]*route, len(p.Jobs))}
	best := Solution{Routes: make([][]Visit, len(p.Drivers)), Unserved: s.build(o.Start)}
	lowest := s.cost
	s.keep(&best)
	if (o.Steps > 0 || o.Budget > 0) && len(best.Unserved) < len(p.Jobs) {
		s.findNeighbours()
		s.restless = true
		leg, temperature := s.typicalLeg(), 0.0
		for ; o.Steps == 0 || best.Steps < o.Steps; best.Steps++ {
			if best.Steps%64 == 0 {
				share := float64(best.Steps) / float64(o.Steps)
				if o.Steps == 0 {
					share = float64(time.Since(began)) / float64(o.Budget)
				}
				if share >= 1 || ctx.Err() != nil {
					break
				}
				if temperature = leg * hottest * math.Pow(coldest/hottest, share); o.Progress != nil {
					o.Progress(share)
				}
			}
			if s.step(Time(temperature * s.random.ExpFloat64())); s.cost < lowest {
				lowest = s.cost
				s.keep(&best)
			}
		}
	}
	for job := range p.Jobs {
		best.Unserved[job] = cmp.Or(best.Unserved[job], NoRoom)
	}
	for _, visits := range best.Routes {
		for _, v := range visits {
			delete(best.Unserved, v.Job())
		}
	}
	return best, ctx.Err()
}

// build makes the first routes, and returns the jobs that nobody can serve.
func (s *search) build(start [][]Visit) map[int]Reason {
	twins, hopeless := map[Driver]*route{}, map[int]Reason{}
	for i := range s.Drivers {
		r := &route{Driver: &s.Drivers[i], index: i}
		twins[*r.Driver] = cmp.Or(twins[*r.Driver], r)
		r.twin, s.routes = twins[*r.Driver], append(s.routes, r)
		r.retime(s.Problem)
	}
	for job := range s.Jobs {
		if reason := s.obstacle(&s.Jobs[job]); reason != "" {
			hopeless[job] = reason
		}
	}
	for i, visits := range start {
		r := s.routes[i]
		if r.visits = slices.Clone(visits); !r.retime(s.Problem) {
			r.visits = nil
			r.retime(s.Problem)
		}
		for _, v := range r.visits {
			s.routeOf[v.Job()] = r
			delete(hopeless, v.Job())
		}
		s.cost += r.cost
	}
	for job := range s.Jobs {
		if s.routeOf[job] == nil && hopeless[job] == "" {
			s.loose = append(s.loose, job)
		}
	}
	// The hardest to place go first.
	slices.SortStableFunc(s.loose, func(i, j int) int {
		a, b := &s.Jobs[i], &s.Jobs[j]
		return cmp.Or(cmp.Compare(b.absence(), a.absence()), cmp.Compare(a.Dropoff.Late-a.Dropoff.Early, b.Dropoff.Late-b.Dropoff.Early))
	})
	s.findIdle()
	for _, job := range s.loose {
		if !s.place(job) {
			s.cost += s.Jobs[job].absence()
		}
	}
	s.accept(s.travelAdded())
	return hopeless
}

func (j *Job) absence() Time {
	if j.Urgent {
		return urgentAbsence
	}
	return absence
}

// typicalLeg is the mean leg, less the part that every leg has, such as the time at a door.
func (s *search) typicalLeg() float64 {
	total, legs, shortest := Time(0), 0, Never
	for _, r := range s.routes {
		for _, g := range r.gaps[:len(r.visits)] {
			if g.leg > 0 {
				total, legs, shortest = total+g.leg, legs+1, min(shortest, g.leg)
			}
		}
	}
	return max(1, float64(total)/float64(max(legs, 1))-float64(shortest))
}

// step ruins and recreates, and keeps the result if it is worse by no more than slack.
func (s *search) step(slack Time) {
	if !s.ruin() {
		s.undo()
		return
	}
	removed, added := len(s.loose), Time(0)
	for i := range min(len(s.absent), mostRetried) {
		j := i + s.random.IntN(len(s.absent)-i)
		s.absent[i], s.absent[j] = s.absent[j], s.absent[i]
		s.loose, added = append(s.loose, s.absent[i]), added-s.Jobs[s.absent[i]].absence()
	}
	retried := len(s.loose) - removed
	s.sortLoose()
	for i, job := range s.loose {
		if i == 0 && len(s.idle) > 0 && s.random.IntN(len(s.Jobs)+1) == 0 && s.begin(job) {
			continue
		}
		if !s.place(job) {
			added += s.Jobs[job].absence()
		}
		// Putting a job back hardly ever shortens a route, so there is no need to go on.
		if added+s.travelAdded() > slack {
			s.undo()
			return
		}
	}
	s.absent = s.absent[retried:]
	s.accept(added + s.travelAdded())
}

// begin starts a new route with a job. That is never the cheapest place for one job, but may be for those that follow it.
// It is tried the more seldom the more jobs there are, since a route is far easier to start than to empty.
func (s *search) begin(job int) bool {
	r, at := s.idle[s.random.IntN(len(s.idle))], insertion{cost: Never}
	if len(r.visits) == 0 && s.Jobs[job].allows(r.index) {
		s.consider(r, &s.Jobs[job], &at)
	}
	return s.insert(job, at)
}

// change keeps a route as it is now, for undo.
func (s *search) change(r *route) {
	if !r.changed {
		r.before.copyFrom(&r.tour)
		r.changed, s.changed = true, append(s.changed, r)
	}
}

func (s *search) travelAdded() (added Time) {
	for _, r := range s.changed {
		added += r.cost - r.before.cost
	}
	return added
}

func (s *search) accept(added Time) {
	s.cost += added
	for _, job := range s.loose {
		if s.routeOf[job] == nil {
			s.absent = append(s.absent, job)
		}
	}
	s.endStep()
}

func (s *search) undo() {
	for _, job := range s.loose {
		s.routeOf[job] = nil
	}
	for _, r := range s.changed {
		r.tour, r.before = r.before, r.tour
		for _, v := range r.visits {
			s.routeOf[v.Job()] = r
		}
	}
	s.endStep()
}

func (s *search) endStep() {
	recount := s.working == 0
	for _, r := range s.changed {
		r.changed, recount = false, recount || len(r.visits) == 0 || len(r.before.visits) == 0
	}
	s.changed, s.loose = s.changed[:0], s.loose[:0]
	if recount {
		s.findIdle()
		s.working = 0
		for _, r := range s.routes {
			s.working += min(1, len(r.visits))
		}
	}
}

func (s *search) keep(best *Solution) {
	best.Travel = 0
	for i, r := range s.routes {
		best.Routes[i], best.Travel = append(best.Routes[i][:0], r.visits...), best.Travel+r.cost
	}
}
