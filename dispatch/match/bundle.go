package match

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"reparto/geo"
)

// partners is how many of the trips at its door each one is tried with: those that end nearest to it.
const partners = 4

// assign gives the trips their drivers at the least total cost.
func (p *planner) assign() {
	p.trips = p.trips[:0]
	for _, s := range p.sites {
		p.trips = append(p.trips, s.trips...)
	}
	rows := make([]Row, len(p.trips))
	for i, t := range p.trips {
		rows[i] = Row{make([]Choice, 0, len(t.rides)), t.unserved}
		for k := range t.rides {
			if r := &t.rides[k]; r.possible() {
				rows[i].Choices = append(rows[i].Choices, Choice{r.driver, r.weighed})
			}
		}
	}
	var drivers []int
	drivers, p.prices = Assign(rows, len(p.Drivers))
	for i, t := range p.trips {
		t.chosen = slices.IndexFunc(t.rides, func(r ride) bool { return r.driver == drivers[i] })
	}
}

// worth is the least that a trip costs the whole plan, counting what other trips lose when it takes a driver.
func (p *planner) worth(t *trip) float64 {
	least := t.unserved
	for i := range t.rides {
		if r := &t.rides[i]; r.possible() {
			least = min(least, r.weighed+p.prices[r.driver])
		}
	}
	return least
}

// bundle joins trips from one door wherever that lowers the plan's cost, and reports whether it joined any.
func (p *planner) bundle() bool {
	var joined atomic.Bool
	p.atEachSite(func(s *site) {
		type merger struct {
			a, b, both *trip
			gain       float64
		}
		var mergers []merger
		for i, a := range s.trips {
			for _, b := range p.partnersOf(a, s.trips[i+1:]) {
				both := p.newTrip(s, p.sequence(s, slices.Concat(a.jobs, b.jobs))...)
				if gain := p.worth(a) + p.worth(b) - p.worth(both); gain > 1 {
					mergers = append(mergers, merger{a, b, both, gain})
				}
			}
		}
		slices.SortStableFunc(mergers, func(m, n merger) int { return cmp.Compare(n.gain, m.gain) })
		for _, m := range mergers {
			if a, b := slices.Index(s.trips, m.a), slices.Index(s.trips, m.b); a >= 0 && b >= 0 {
				s.trips[a] = m.both
				s.trips = slices.Delete(s.trips, b, b+1)
				joined.Store(true)
			}
		}
	})
	return joined.Load()
}

// partnersOf leaves out an order that everyone has refused, which would take its partner down with it.
func (p *planner) partnersOf(a *trip, others []*trip) []*trip {
	refused := func(t *trip) bool { return t.jobs[0].Unwanted }
	others = slices.DeleteFunc(slices.Clone(others), func(b *trip) bool {
		return len(a.jobs)+len(b.jobs) > p.MaxBundle || a.jobs[0].Sender != b.jobs[0].Sender || refused(a) || refused(b)
	})
	if len(others) <= partners {
		return others
	}
	plane := geo.PlaneAt(a.jobs[0].Dropoff.Spot())
	apart := func(b *trip) float64 {
		return plane.To(b.jobs[0].Dropoff.Spot()) + guessSpeed*math.Abs(a.ready-b.ready)
	}
	slices.SortStableFunc(others, func(b, c *trip) int { return cmp.Compare(apart(b), apart(c)) })
	return others[:partners]
}

// sequence returns the order of drop-offs that keeps the recipients waiting least, by straight lines.
func (p *planner) sequence(s *site, jobs []*job) (best []*job) {
	plane, least := geo.PlaneAt(s.at.Spot()), math.Inf(1)
	var try func(done int, from geo.Spot, at, total float64)
	try = func(done int, from geo.Spot, at, total float64) {
		if done == len(jobs) && total < least {
			best, least = slices.Clone(jobs), total
		}
		for i := done; i < len(jobs); i++ {
			jobs[done], jobs[i] = jobs[i], jobs[done]
			j := jobs[done]
			arrival := at + plane.Between(from, j.Dropoff.Spot())/guessSpeed
			if j.DropAfter != 0 {
				arrival = max(arrival, p.seconds(j.DropAfter))
			}
			try(done+1, j.Dropoff.Spot(), arrival+p.DropoffTime.Seconds(), total+arrival+p.late(arrival, j.DropBy))
			jobs[done], jobs[i] = jobs[i], jobs[done]
		}
	}
	try(0, s.at.Spot(), slices.MaxFunc(jobs, func(a, b *job) int { return cmp.Compare(a.ready, b.ready) }).ready, 0)
	return best
}
