package match

import (
	"math"
	"slices"

	"reparto/geo"
	"reparto/internal/clock"
)

// In seconds.
const (
	soon = 5 * 60
	// No order is put behind more work than this, which may be a whole round, or a pickup tomorrow.
	longestQueue = 60 * 60
)

// trip is one or more orders from one door, in the order of their drop-offs.
type trip struct {
	site     *site
	jobs     []*job
	ready    float64
	weight   float64
	rides    []ride  // by the site's options
	unserved float64 // the cost of having no driver
	chosen   int     // among the rides, or -1
}

// ride is how a trip would go with one driver.
type ride struct {
	option
	free, leave, pickup, done float64
	cost, weighed             float64 // before fairness, and as the assignment sees it
	ruledOut                  Verdict // or empty
}

func (p *planner) newTrip(s *site, jobs ...*job) *trip {
	t := &trip{site: s, jobs: jobs, chosen: -1, rides: make([]ride, len(s.options))}
	for _, j := range jobs {
		t.ready, t.weight = max(t.ready, j.ready), max(t.weight, j.weight)
	}
	var vehicle geo.Vehicle
	legs := make([]float64, len(jobs))
	for i, o := range s.options {
		if d := &p.Drivers[o.driver]; d.Vehicle != vehicle {
			vehicle = d.Vehicle
			for k, from := 0, s.at; k < len(jobs); k, from = k+1, jobs[k].Dropoff {
				legs[k] = p.between(s, vehicle, from, jobs[k].Dropoff)
			}
		}
		t.rides[i] = p.ride(t, o, legs)
	}
	// Going without costs what the quickest ride would if it started much later.
	for _, j := range jobs {
		quickest := math.Inf(1)
		for i, o := range s.options {
			if v := p.Drivers[o.driver].Vehicle; i == 0 || v != p.Drivers[s.options[i-1].driver].Vehicle {
				quickest = min(quickest, p.between(s, v, s.at, j.Dropoff))
			}
		}
		if len(s.options) > 0 {
			t.unserved += j.weight*(p.Unserved+p.Ageing*j.waited+quickest*(1+p.Carrying+p.Scarcity*p.load)) + p.urgency(j, quickest)
		}
	}
	for i := range t.rides {
		t.rides[i].weighed = p.weigh(t, &t.rides[i])
	}
	// Once the pause is over, those who refused may be asked again, unless someone else can be asked now or soon.
	askable := func(r ride) bool {
		return r.possible() && (r.free <= soon || p.Drivers[r.driver].Held < p.Drivers[r.driver].Capacity)
	}
	if len(jobs) == 1 && p.Now >= jobs[0].LastRefusal.Add(p.Pause) && !slices.ContainsFunc(t.rides, askable) {
		for i := range t.rides {
			if t.rides[i].ruledOut == Declined {
				t.rides[i].ruledOut = ""
			}
		}
	}
	return t
}

func (r ride) possible() bool { return r.ruledOut == "" }

// urgency is the lateness that being left for later would bring.
func (p *planner) urgency(j *job, ride float64) float64 {
	return j.weight * (p.late(j.ready+p.Unserved, j.PickupBy) + p.late(j.ready+p.Unserved+ride, j.DropBy))
}

func (p *planner) late(at float64, by clock.Time) float64 {
	if by == 0 {
		return 0
	}
	// What is already lost is the same for every driver.
	return p.Lateness * max(0, at-max(0, p.seconds(by)))
}

func (p *planner) ride(t *trip, o option, legs []float64) ride {
	d, halfPickup, halfDropoff := &p.Drivers[o.driver], p.PickupTime.Seconds()/2, p.DropoffTime.Seconds()/2
	r := ride{option: o, free: max(0, p.seconds(d.Free))}
	r.pickup = max(r.free+o.approach+halfPickup, t.ready)
	r.leave, r.done = r.pickup-halfPickup-o.approach, r.pickup
	for k, j := range t.jobs {
		before := halfDropoff
		if k == 0 {
			before = halfPickup
		}
		if r.done += before + legs[k] + halfDropoff; j.DropAfter != 0 {
			r.done = max(r.done, p.seconds(j.DropAfter))
		}
		late := p.late(r.pickup, j.PickupBy) + p.late(r.done, j.DropBy)
		r.cost += j.weight * (r.done - j.ready - halfPickup - halfDropoff + late)
		if r.free > 0 { // so that a driver who never finishes cannot hold an order for ever
			r.cost += p.Doubt * j.waited
		}
		switch {
		case !j.suits(d):
			r.ruledOut = WrongVehicle
		case late > 0 && len(t.jobs) > 1: // a bundle never breaks a window
			r.ruledOut = Slower
		case r.ruledOut == "" && slices.Contains(j.Refused, d.ID):
			r.ruledOut = Declined
		}
	}
	busy := p.Scarcity * p.load
	r.cost += t.weight * ((p.Approach+busy)*o.approach + (p.Carrying+busy)*(r.done-r.pickup+halfPickup+halfDropoff))

	last := r.done
	if p.Overtime {
		last = r.pickup
	}
	switch {
	case d.ShiftEnd != 0 && last > p.seconds(d.ShiftEnd):
		r.ruledOut = ShiftEnds
	case len(t.jobs) > d.Capacity || r.free > t.ready+longestQueue:
		r.ruledOut = NoRoom
	}
	return r
}

// weigh favours the driver who has gone longer without work. However dear a ride is, it is a little better than none.
func (p *planner) weigh(t *trip, r *ride) float64 {
	idle := max(0, -p.seconds(p.Drivers[r.driver].IdleSince))
	cost := r.cost - t.weight*p.Fairness*idle/(idle+600)
	if ceiling := t.unserved - 1; cost > ceiling {
		return t.unserved - 1/(1+(cost-ceiling)/1000)
	}
	return cost
}
