package rounds

import (
	"cmp"
	"context"
	"slices"
	"time"

	"reparto/dispatch/fleet"
	"reparto/dispatch/rounds/solve"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/ids"
)

// arrangement puts some of a draft's orders into some of its rounds. Those on the rounds already must be among them.
type arrangement struct {
	*draft
	streets *roads.Network
	rounds  []*Round
	orders  []ids.Order
	search  Search
	bound   func(ids.Order) ids.Driver // who has to serve an order, however late or heavy

	problem solve.Problem
	start   [][]solve.Visit
}

// matrixShare is about how much of the wait is for the travel times.
const matrixShare = 0.25

// run fills the rounds, and returns the orders that it could not.
func (a *arrangement) run(ctx context.Context, progress func(float64)) (left []Unplanned, err error) {
	c := a.chart(a.rounds, a.orders)
	travels, err := a.travels(ctx, c, func(share float64) { progress(matrixShare * share) })
	if err != nil {
		return nil, err
	}
	if a.pose(c, travels, a.commonStart()); a.needsSecondTrips(ctx) {
		a.pose(c, travels, nil)
	}
	o := solve.Options{Seed: uint64(a.search.Seed), Progress: func(share float64) { progress(matrixShare + (1-matrixShare)*share) }}
	if !a.search.KeepSequence {
		o.Steps, o.Budget = a.search.Steps, time.Duration(cmp.Or(a.search.Seconds, min(max(0.008*float64(len(a.orders)), 0.2), 8))*float64(time.Second))
		if err := a.settleUrgent(ctx); err != nil {
			return nil, err
		}
	}
	a.excusePresentFaults()
	solution, err := a.solve(ctx, o, 0)
	for job, id := range a.orders {
		if reason, unserved := solution.Unserved[job]; unserved {
			left = append(left, Unplanned{id, reason})
		}
	}
	return left, err
}

// solve searches, and fills the rounds. Evenness gives way before an order is left out. Then windows do, for
// what drivers already have; and last, its holder's hours and room. After each of those it searches for some more steps.
func (a *arrangement) solve(ctx context.Context, o solve.Options, more int) (solve.Solution, error) {
	o.Start = a.start
	solution, err := solve.Solve(ctx, &a.problem, o)
	for _, relent := range []func(map[int]solve.Reason){a.forgetEvenness, a.forgetWindows, a.forgetLimits} {
		if why := solution.Unserved; err == nil && len(why) > 0 {
			relent(why)
			solution, err = solve.Solve(ctx, &a.problem, solve.Options{Start: solution.Routes, Steps: more})
			for job := range solution.Unserved {
				solution.Unserved[job] = cmp.Or(why[job], solve.NoRoom)
			}
		}
	}
	a.start = solution.Routes
	for i := 0; i < len(a.rounds) && err == nil; i++ {
		a.fill(a.rounds[i], solution.Routes[i])
	}
	return solution, err
}

// settleUrgent first finds the best that can be done for what drivers already have, so that new orders get only the time that is left.
func (a *arrangement) settleUrgent(ctx context.Context) error {
	if !slices.ContainsFunc(a.problem.Jobs, func(j solve.Job) bool { return j.Urgent }) {
		return nil
	}
	whole := a.problem
	defer func() { a.problem = whole }()
	a.problem = solve.Problem{Jobs: slices.Clone(whole.Jobs), Drivers: slices.Clone(whole.Drivers)}
	for i := range a.problem.Jobs {
		if job := &a.problem.Jobs[i]; !job.Urgent {
			job.Drivers = []int{}
		}
	}
	const steps = 2000
	_, err := a.solve(ctx, solve.Options{Steps: steps}, steps)
	return err
}

// needsSecondTrips reports whether an order that was taken to be on board from the start finds a vehicle too full for it, and no other.
func (a *arrangement) needsSecondTrips(ctx context.Context) bool {
	first, _ := solve.Solve(ctx, &a.problem, solve.Options{}) // the next search will notice that ctx has ended
	for job, reason := range first.Unserved {
		if reason != solve.NoRoom || a.problem.Jobs[job].Pickup != nil || a.Details[a.orders[job]].Pickup == nil {
			continue
		}
		for i, visits := range first.Routes {
			load := a.problem.Jobs[job].Load
			for _, v := range visits {
				load = load.Plus(a.problem.Jobs[v.Job()].Load)
			}
			if !load.Within(a.problem.Drivers[i].Capacity) {
				return true
			}
		}
	}
	return false
}

func (a *arrangement) travels(ctx context.Context, c *chart, progress func(float64)) (map[geo.Vehicle]*solve.Travel, error) {
	travels, done := map[geo.Vehicle]*solve.Travel{}, 0.0
	for _, r := range a.rounds {
		travels[r.Vehicle] = nil
	}
	for vehicle := range travels {
		travel, err := c.travel(ctx, a.streets, a.Pace, vehicle, func(share float64) { progress((done + share) / float64(len(travels))) })
		if err != nil {
			return nil, err
		}
		travels[vehicle], done = travel, done+1
	}
	return travels, nil
}

// pose states the problem. What waits at depot, if that is given, is on board from the start.
func (a *arrangement) pose(c *chart, travels map[geo.Vehicle]*solve.Travel, depot *geo.Point) {
	a.problem, a.start = solve.Problem{}, nil
	numbers, loading := map[ids.Order]int{}, false
	for number, id := range a.orders {
		detail := a.Details[id]
		job := solve.Job{Dropoff: a.stop(detail.Dropoff), Load: loadOf(detail.load()), Drivers: a.takers(id), Urgent: a.bound(id) != "" || detail.Rescued}
		job.Dropoff.Place = c.number(a.door(fleet.Stop{Order: id, Kind: fleet.Dropoff}))
		if detail.Pickup != nil {
			pickup, at := a.stop(*detail.Pickup), a.door(fleet.Stop{Order: id, Kind: fleet.Pickup})
			misses := func(r *Round) bool {
				return pickup.Early > solve.Time(r.StartsAt) || pickup.Late < solve.Time(r.StartsAt) || pickup.Service > 0
			}
			if pickup.Place = c.number(at); depot == nil || *depot != at.at || slices.ContainsFunc(a.rounds, misses) {
				job.Pickup = &pickup
			}
			loading = loading || job.Pickup == nil
		}
		numbers[id], a.problem.Jobs = number, append(a.problem.Jobs, job)
	}

	for i, r := range a.rounds {
		driver, visits := r.driver(), []solve.Visit{}
		driver.Travel, driver.Start, driver.End = travels[r.Vehicle], c.number(door{at: r.Start}), c.number(r.endDoor())
		if loading {
			driver.Start = c.number(door{at: r.Start, kind: fleet.Pickup})
		}
		if a.search.Even {
			driver.MostJobs = max(1, (len(a.orders)+len(a.rounds)-1-i)/len(a.rounds))
		}
		for _, s := range r.Stops {
			visit := solve.DropoffOf(numbers[s.Order])
			if s.Kind == fleet.Pickup {
				visit = solve.PickupOf(numbers[s.Order])
			}
			visits = append(visits, visit)
		}
		a.problem.Drivers, a.start = append(a.problem.Drivers, driver), append(a.start, visits)
	}
}

// commonStart is where everyone sets out from, if they are all empty and have room for everything in one trip.
// What waits there is then simply on board, which is far quicker to solve. Otherwise its pickups are stops, and a driver can come back for more.
func (a *arrangement) commonStart() *geo.Point {
	var room, wanted fleet.Load
	for _, r := range a.rounds {
		if r.Start != a.rounds[0].Start || len(r.Stops) > 0 {
			return nil
		}
		room = fleet.Load{Parcels: room.Parcels + r.MaxParcels, Weight: room.Weight + r.MaxWeight}
	}
	for _, id := range a.orders {
		wanted = fleet.Load{Parcels: wanted.Parcels + a.Details[id].Parcels, Weight: wanted.Weight + a.Details[id].Weight}
	}
	if !wanted.Within(fleet.Load{Parcels: room.Parcels * 9 / 10, Weight: room.Weight * 9 / 10}) {
		return nil
	}
	return &a.rounds[0].Start
}

func (d Detail) suits(r *Round) bool {
	return len(d.Vehicles) == 0 || slices.Contains(d.Vehicles, r.Vehicle)
}

func (a *arrangement) takers(id ids.Order) []int {
	detail, takers := a.Details[id], []int{}
	holder := a.bound(id)
	for i, r := range a.rounds {
		if holder == r.Driver || holder == "" && cmp.Or(detail.PinnedTo, r.Driver) == r.Driver && detail.suits(r) {
			takers = append(takers, i)
		}
	}
	if len(takers) == len(a.rounds) {
		return nil
	}
	return takers
}

// excusePresentFaults lets a round that is already late or full keep its sequence, while nothing added may make that worse.
func (a *arrangement) excusePresentFaults() {
	const rounding = 1000
	for i, r := range a.rounds {
		a.retime(a.streets, r)
		driver := &a.problem.Drivers[i]
		driver.Until = max(driver.Until, solve.Time(r.FinishesAt)+rounding)
		driver.Capacity = loadOf(fleet.Load{Parcels: max(r.MaxParcels, r.Parcels), Weight: max(r.MaxWeight, r.Weight)})
		loaded := len(r.Stops) - len(a.start[i])
		for n, visit := range a.start[i] {
			stop, now := a.problem.Stop(visit), r.Stops[loaded+n]
			if stop.Late = max(stop.Late, solve.Time(now.At)+rounding); now.Late > 0 && a.search.KeepSequence {
				stop.Late = solve.Time(now.At) + rounding // even if it was due on an earlier day
			}
		}
	}
}

func (a *arrangement) forgetEvenness(map[int]solve.Reason) {
	for i := range a.problem.Drivers {
		a.problem.Drivers[i].MostJobs = 0
	}
}

func (a *arrangement) forgetWindows(unserved map[int]solve.Reason) {
	for number := range unserved {
		if job := &a.problem.Jobs[number]; job.Urgent {
			if job.Dropoff.Late = solve.Never; job.Pickup != nil {
				job.Pickup = new(*job.Pickup)
				job.Pickup.Late = solve.Never
			}
		}
	}
}

func (a *arrangement) forgetLimits(unserved map[int]solve.Reason) {
	for number := range unserved {
		holder := slices.IndexFunc(a.rounds, func(r *Round) bool { return r.Driver == a.bound(a.orders[number]) })
		if holder < 0 {
			a.problem.Jobs[number].Drivers = []int{}
			continue
		}
		a.problem.Drivers[holder].Until, a.problem.Drivers[holder].Capacity = solve.Never, solve.Load{Parcels: solve.Never, Grams: solve.Never}
	}
}

// fill gives a round its stops, beginning with the pickups of what the solver took to be on board.
func (a *arrangement) fill(r *Round, visits []solve.Visit) {
	loading, stops := []Stop{}, []Stop{}
	for _, v := range visits {
		stop := fleet.Stop{Order: a.orders[v.Job()], Kind: fleet.Dropoff}
		if v.Pickup() {
			stop.Kind = fleet.Pickup
		} else if a.problem.Jobs[v.Job()].Pickup == nil && a.Details[stop.Order].Pickup != nil {
			loading = append(loading, Stop{Stop: fleet.Stop{Order: stop.Order, Kind: fleet.Pickup}})
		}
		stops = append(stops, Stop{Stop: stop})
	}
	r.Stops = append(loading, stops...) //nolint:gocritic // loading is done with
	a.retime(a.streets, r)
}
