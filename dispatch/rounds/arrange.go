package rounds

import (
	"cmp"
	"context"
	"math"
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
	if err := a.pose(ctx, func(share float64) { progress(matrixShare * share) }); err != nil {
		return nil, err
	}
	o := solve.Options{Start: a.start, Seed: uint64(a.search.Seed), Progress: func(share float64) { progress(matrixShare + (1-matrixShare)*share) }}
	if a.search.KeepSequence {
		a.excusePresentFaults()
	} else {
		o.Steps, o.Budget = a.search.Steps, time.Duration(cmp.Or(a.search.Seconds, min(max(0.008*float64(len(a.orders)), 0.2), 8))*float64(time.Second))
	}
	solution, err := solve.Solve(ctx, &a.problem, o)
	// Evenness gives way before an order is left out. Then windows do, for what drivers already have; and last, its holder's hours and room.
	for _, relent := range []func(map[int]solve.Reason){a.forgetEvenness, a.forgetWindows, a.forgetLimits} {
		if err == nil && len(solution.Unserved) > 0 {
			relent(solution.Unserved)
			var next solve.Solution
			next, err = solve.Solve(ctx, &a.problem, solve.Options{Start: solution.Routes})
			for job := range next.Unserved {
				next.Unserved[job] = solution.Unserved[job]
			}
			solution = next
		}
	}
	if err != nil {
		return nil, err
	}
	for i, r := range a.rounds {
		a.fill(r, solution.Routes[i])
	}
	for job, id := range a.orders {
		if reason, unserved := solution.Unserved[job]; unserved {
			left = append(left, Unplanned{id, reason})
		}
	}
	return left, nil
}

func (a *arrangement) pose(ctx context.Context, progress func(float64)) error {
	c, depot := a.chart(a.rounds, a.orders), a.commonStart()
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

	travels := map[geo.Vehicle]*solve.Travel{}
	for _, r := range a.rounds {
		travels[r.Vehicle] = nil
	}
	done := 0.0
	for _, r := range a.rounds {
		if travels[r.Vehicle] == nil {
			travel, err := c.travel(ctx, a.streets, a.Pace, r.Vehicle, func(share float64) { progress((done + share) / float64(len(travels))) })
			if err != nil {
				return err
			}
			travels[r.Vehicle], done = travel, done+1
		}
		driver, visits := r.driver(), []solve.Visit{}
		driver.Travel, driver.Start, driver.End = travels[r.Vehicle], c.number(door{at: r.Start}), c.number(r.endDoor())
		if loading {
			driver.Start = c.number(door{at: r.Start, kind: fleet.Pickup})
		}
		if a.search.Even {
			driver.MostJobs = int(math.Ceil(1.03 * float64(len(a.orders)) / float64(len(a.rounds))))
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
	return nil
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
	only := cmp.Or(a.bound(id), detail.PinnedTo)
	for i, r := range a.rounds {
		if only == r.Driver || only == "" && detail.suits(r) {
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
		for n, visit := range a.start[i] {
			stop := a.problem.Stop(visit)
			stop.Late = max(stop.Late, solve.Time(r.Stops[n].At)+rounding)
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
