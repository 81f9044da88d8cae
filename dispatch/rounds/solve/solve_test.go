package solve_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/rounds/solve"
)

// randomProblem has every feature, and travel times that obey no geometry.
func randomProblem(random *rand.Rand, jobs int) *solve.Problem {
	p, places := &solve.Problem{}, 2+random.IntN(jobs+2)
	travels := []*solve.Travel{solve.NewTravel(places), solve.NewTravel(places)}
	for _, travel := range travels {
		for i := range places * places {
			if i/places != i%places {
				travel.Set(i/places, i%places, random.Int64N(60))
			}
		}
	}
	for range 1 + random.IntN(3+jobs/10) {
		d := solve.Driver{Travel: travels[random.IntN(2)], Start: random.IntN(2), End: random.IntN(2), From: random.Int64N(2) * 50, Until: 600, Capacity: solve.Load{Parcels: 12, Grams: 40}}
		if random.IntN(2) == 0 {
			d.Until, d.MostJobs, d.Capacity.Parcels = 200+random.Int64N(600), random.IntN(9), random.Int64N(20)
			d.Break = solve.Break{Start: random.Int64N(400), Length: random.Int64N(90)}
		}
		p.Drivers = append(p.Drivers, d)
	}
	stop := func() solve.Stop {
		s := solve.Stop{Place: random.IntN(places), Late: solve.Never, Service: random.Int64N(8)}
		if random.IntN(2) == 0 {
			s.Early = random.Int64N(500)
			s.Late = s.Early + random.Int64N(150)
		}
		return s
	}
	for range jobs {
		job := solve.Job{Dropoff: stop(), Load: solve.Load{Parcels: 1 + random.Int64N(4), Grams: random.Int64N(15)}, Urgent: random.IntN(9) == 0}
		if random.IntN(2) == 0 {
			job.Pickup = new(stop())
		}
		if random.IntN(5) == 0 {
			job.Drivers = random.Perm(len(p.Drivers))[:random.IntN(2)]
		}
		p.Jobs = append(p.Jobs, job)
	}
	return p
}

// drive plays a route tick by tick on the wall clock, which the solver never does.
func drive(t *testing.T, p *solve.Problem, driver int, visits []solve.Visit) (travel solve.Time) {
	d := p.Drivers[driver]
	here, now, jobs := d.Start, d.From, 0
	rest := func() {
		for now >= d.Break.Start && now < d.Break.Start+d.Break.Length {
			now++
		}
	}
	work := func(ticks solve.Time) {
		for rest(); ticks > 0; ticks-- {
			now++
			rest()
		}
	}
	var aboard solve.Load
	carry := func(l solve.Load, sign int64) {
		aboard.Parcels, aboard.Grams = aboard.Parcels+sign*l.Parcels, aboard.Grams+sign*l.Grams
		require.True(t, aboard.Parcels <= d.Capacity.Parcels && aboard.Grams <= d.Capacity.Grams, "overloaded")
	}
	for _, v := range visits {
		if job := p.Jobs[v.Job()]; job.Pickup == nil {
			carry(job.Load, 1)
		}
	}
	var stops []solve.Stop
	var legs, times []solve.Time
	for i, v := range visits {
		job, stop := p.Jobs[v.Job()], *p.Stop(v)
		require.True(t, job.Drivers == nil || slices.Contains(job.Drivers, driver))
		stops, legs = append(stops, stop), append(legs, d.Travel.Between(here, stop.Place))
		work(legs[i])
		now = max(now, stop.Early)
		rest()
		require.LessOrEqual(t, now, stop.Late)
		here, times = stop.Place, append(times, now)
		work(stop.Service)
		if v.Pickup() {
			carry(job.Load, 1)
			continue
		}
		carry(job.Load, -1)
		jobs++
		require.Equal(t, job.Pickup != nil, slices.Contains(visits[:i], solve.PickupOf(v.Job())))
	}
	legs = append(legs, d.Travel.Between(here, d.End))
	work(legs[len(stops)])
	require.LessOrEqual(t, now, d.Until)
	require.True(t, d.MostJobs == 0 || jobs <= d.MostJobs)
	require.Zero(t, aboard)
	require.Equal(t, append(times, now), d.Timetable(stops, legs))
	for _, leg := range legs {
		travel += leg
	}
	return travel
}

func TestNoRuleIsBrokenAndNoJobLostOrDoubled(t *testing.T) {
	served, reasons := 0, map[solve.Reason]bool{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		jobs := random.IntN(30)
		if seed%50 == 0 {
			jobs = 250 // enough for the search to look only at near routes
		}
		p := randomProblem(random, jobs)
		first, err := solve.Solve(t.Context(), p, solve.Options{})
		require.NoError(t, err)
		s, err := solve.Solve(t.Context(), p, solve.Options{Steps: 200, Seed: seed, Start: first.Routes})
		require.NoError(t, err)

		seen, travel := make([]int, jobs), solve.Time(0)
		for driver, visits := range s.Routes {
			for _, v := range visits {
				if !v.Pickup() {
					seen[v.Job()]++
					served++
				}
			}
			if len(visits) > 0 {
				travel += drive(t, p, driver, visits)
			}
		}
		for job, reason := range s.Unserved {
			seen[job]++
			reasons[reason] = true
		}
		require.Equal(t, slices.Repeat([]int{1}, jobs), seen, "seed %d", seed)
		require.Equal(t, travel, s.Travel, "seed %d", seed)
	}
	assert.Greater(t, served, 2000)
	assert.Len(t, reasons, 4)
}

// ring has its places in a circle that is quick clockwise and slow the other way, with a job at each, in no order.
func ring(places int) *solve.Problem {
	travel := solve.NewTravel(places)
	p := &solve.Problem{Drivers: slices.Repeat([]solve.Driver{{Travel: travel, Until: solve.Never, Capacity: solve.Load{Parcels: 1000}}}, 3)}
	for _, from := range rand.New(rand.NewPCG(1, 1)).Perm(places) {
		for to := range places {
			travel.Set(from, to, solve.Time(min(10*((to-from+places)%places), 30*((from-to+places)%places))))
		}
		p.Jobs = append(p.Jobs, solve.Job{Dropoff: solve.Stop{Place: from, Late: solve.Never}, Load: solve.Load{Parcels: 1}})
	}
	return p
}

func TestOneWayRingIsDrivenTheRightWayOnce(t *testing.T) {
	s, err := solve.Solve(t.Context(), ring(40), solve.Options{Steps: 3000})
	require.NoError(t, err)
	assert.EqualValues(t, 400, s.Travel)
}

func TestSameSeedGivesSameRoutesAndBetterThanTheFirst(t *testing.T) {
	p := randomProblem(rand.New(rand.NewPCG(7, 7)), 60)
	run := func(steps int) solve.Solution {
		s, err := solve.Solve(t.Context(), p, solve.Options{Steps: steps, Seed: 3})
		require.NoError(t, err)
		return s
	}
	first := run(2000)
	assert.Equal(t, first, run(2000))
	assert.Less(t, len(first.Unserved), len(run(0).Unserved))
}

func TestUrgentJobTakesTheLastPlace(t *testing.T) {
	p := ring(9)
	p.Drivers = p.Drivers[:1]
	p.Drivers[0].Capacity.Parcels, p.Jobs[4].Load.Parcels, p.Jobs[4].Urgent = 3, 3, true
	s, err := solve.Solve(t.Context(), p, solve.Options{Steps: 500})
	require.NoError(t, err)
	assert.Equal(t, []solve.Visit{solve.DropoffOf(4)}, s.Routes[0])
}

func TestCancellingEndsALongSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := solve.Solve(ctx, ring(30), solve.Options{Budget: time.Hour, Progress: func(float64) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}
