package match

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"

	"reparto/geo"
)

const (
	// Pickups in one square of this many spots, about 20 m, are one door.
	doorGrid = 2000
	// Of a crowd at one door, a round plans only the most urgent so many. The next round, a moment later, has the rest.
	maxPerSite = 24
	// Each door weighs at least so many drivers, and in a small round up to so many.
	fewestCandidates, mostCandidates = 10, 50
	candidatesPerRound               = 2500
	// guessSpeed, in metres a second, only chooses whose travel time is worth asking for.
	guessSpeed = 5
)

// job is an order in the plan.
type job struct {
	*Order
	ready  float64 // never in the past
	waited float64 // since it was ready, or last refused by all
	weight float64
}

// site is a door with orders, and the drivers who are weighed for them.
type site struct {
	at      geo.Point
	jobs    []*job
	options []option
	trips   []*trip
	legs    map[leg]float64
}

type option struct {
	driver   int
	approach float64
}

type leg struct {
	vehicle  geo.Vehicle
	from, to geo.Point
}

func (p *planner) between(s *site, v geo.Vehicle, from, to geo.Point) float64 {
	seconds, known := s.legs[leg{v, from, to}]
	if !known {
		seconds = p.Travel.Between(v, from, to)
		s.legs[leg{v, from, to}] = seconds
	}
	return seconds
}

// gather puts the orders that are due at their doors, the most urgent first.
func (p *planner) gather() {
	var jobs []*job
	for i := range p.Orders {
		o := &p.Orders[i]
		ready := p.seconds(p.Due(o))
		// An order that everyone has refused goes to the back, or two such could keep a driver from ever seeing a third.
		waited := max(0, -ready)
		if o.Unwanted && o.LastRefusal != 0 {
			waited = min(waited, -p.seconds(o.LastRefusal))
		}
		if planned := p.Horizon + p.Lead.Seconds(); ready >= planned {
			p.plan.Waiting[o.ID] = Wait{Cause: NotDue}
		} else {
			jobs = append(jobs, &job{o, max(0, ready), waited, 1 - max(0, ready)/planned})
		}
	}
	slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(a.ready-a.waited, b.ready-b.waited) })
	doors := map[geo.Spot]*site{}
	for _, j := range jobs {
		door := squareOf(j.Pickup, doorGrid)
		if doors[door] == nil {
			doors[door] = &site{at: j.Pickup, legs: map[leg]float64{}}
			p.sites = append(p.sites, doors[door])
		}
		// Orders that no driver here may take must not fill the places for good.
		if s := doors[door]; len(s.jobs) < maxPerSite || len(s.jobs) < 2*maxPerSite && len(j.Vehicles) == 0 && slices.ContainsFunc(s.jobs, (*job).choosy) {
			s.jobs = append(s.jobs, j)
		} else {
			p.plan.Waiting[j.ID] = Wait{Cause: AllTaken}
		}
	}
	p.load = min(1, float64(len(jobs))/float64(max(1, len(p.Drivers))))
}

func squareOf(p geo.Point, side int32) geo.Spot {
	spot := p.Spot()
	return geo.Spot{Lat: spot.Lat / side, Lon: spot.Lon / side}
}

func (j *job) choosy() bool { return len(j.Vehicles) > 0 }

func (j *job) suits(d *Driver) bool { return !j.choosy() || slices.Contains(j.Vehicles, d.Vehicle) }

// index finds the drivers who could be somewhere soonest, by a straight line.
type index struct {
	*planner
	order []int // drivers, along a curve
	spots []geo.Spot
	tree  geo.Packed
}

type guess struct {
	driver int
	metres float64
}

func (p *planner) newIndex() *index {
	ix := &index{planner: p, order: make([]int, len(p.Drivers)), spots: make([]geo.Spot, len(p.Drivers))}
	for i := range ix.order {
		ix.order[i] = i
	}
	geo.SortAlongCurve(ix.order, func(i int) geo.Spot { return p.Drivers[i].At.Spot() })
	for i, driver := range ix.order {
		ix.spots[i] = p.Drivers[driver].At.Spot()
	}
	ix.tree = geo.Pack(len(ix.spots), func(i int) geo.Area { return geo.AreaOf(ix.spots[i]) })
	return ix
}

// soonest counts the time that a driver is still busy as distance.
func (ix *index) soonest(s *site, count int, wanted func(driver int) bool) []guess {
	plane, reach, found := geo.PlaneAt(s.at.Spot()), ix.Radius, make([]guess, 0, count+1)
	ix.tree.Around(len(ix.spots), plane, &reach, func(i int) {
		g := guess{ix.order[i], plane.To(ix.spots[i])}
		if g.metres > reach || !wanted(g.driver) {
			return
		}
		g.metres += guessSpeed * max(0, ix.seconds(ix.Drivers[g.driver].Free)-s.jobs[0].ready/2)
		at, _ := slices.BinarySearchFunc(found, g, func(a, b guess) int { return cmp.Compare(a.metres, b.metres) })
		if found = slices.Insert(found, at, g); len(found) >= count {
			found = found[:count]
			reach = math.Nextafter(min(reach, found[count-1].metres), 0)
		}
	})
	return found
}

// findCandidates gives each door its nearest drivers. It also gives each order one whom no other has been given
// and who has not refused it, so that in a crowd of doors, which all have the same nearest, each is still served.
func (p *planner) findCandidates() {
	ix, claimed, left := p.newIndex(), make([]bool, len(p.Drivers)), len(p.Drivers)
	count := min(max(candidatesPerRound/max(1, len(p.sites)), fewestCandidates), mostCandidates)
	for _, s := range p.sites {
		add := func(found []guess) {
			for _, g := range found {
				if !slices.ContainsFunc(s.options, func(o option) bool { return o.driver == g.driver }) {
					s.options = append(s.options, option{driver: g.driver})
				}
			}
		}
		add(ix.soonest(s, count, func(int) bool { return true }))
		for _, j := range s.jobs {
			willing := func(i int) bool { return j.suits(&p.Drivers[i]) && !slices.Contains(j.Refused, p.Drivers[i].ID) }
			var own []guess
			if left > 0 {
				own = ix.soonest(s, 1, func(i int) bool { return !claimed[i] && willing(i) })
			}
			if len(own) > 0 {
				claimed[own[0].driver], left = true, left-1
			} else if j.choosy() || len(j.Refused) > 0 {
				own = ix.soonest(s, 1, willing)
			}
			add(own)
		}
	}

	p.atEachSite(func(s *site) {
		p.timeApproaches(s)
		for _, j := range s.jobs {
			s.trips = append(s.trips, p.newTrip(s, j))
		}
	})
}

// atEachSite works on all cores. work may change its site alone.
func (p *planner) atEachSite(work func(*site)) {
	var running sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(p.sites))
	for worker := range workers {
		running.Go(func() {
			for i := worker; i < len(p.sites); i += workers {
				work(p.sites[i])
			}
		})
	}
	running.Wait()
}

func (p *planner) timeApproaches(s *site) {
	slices.SortStableFunc(s.options, func(a, b option) int { return cmp.Compare(p.Drivers[a.driver].Vehicle, p.Drivers[b.driver].Vehicle) })
	for rest := s.options; len(rest) > 0; {
		vehicle, from := p.Drivers[rest[0].driver].Vehicle, make([]geo.Point, 0, len(rest))
		for len(from) < len(rest) && p.Drivers[rest[len(from)].driver].Vehicle == vehicle {
			from = append(from, p.Drivers[rest[len(from)].driver].At)
		}
		for i, seconds := range p.Travel.ToOne(vehicle, from, s.at) {
			rest[i].approach = seconds
		}
		rest = rest[len(from):]
	}
}
