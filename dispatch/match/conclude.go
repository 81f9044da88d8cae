package match

import (
	"cmp"
	"math"
	"slices"

	"reparto/geo"
)

// candidatesKept is how many of those weighed stay on an offer's record.
const candidatesKept = 6

// districtGrid is in spots, about 500 m.
const districtGrid = 50_000

// inTurn returns the first trip of each district, then the second of each, and so on.
func (p *planner) inTurn() []*trip {
	counts, turns := map[geo.Spot]int{}, make(map[*trip]int, len(p.trips))
	for _, t := range p.trips {
		if district := squareOf(t.site.at, districtGrid); t.chosen >= 0 {
			turns[t] = counts[district]
			counts[district]++
		}
	}
	slices.SortStableFunc(p.trips, func(a, b *trip) int { return cmp.Compare(turns[a], turns[b]) })
	return p.trips
}

// conclude offers a trip when its driver has room, and either has to leave or it is ready. Otherwise it says why its orders wait.
func (p *planner) conclude(t *trip) {
	var wait Wait
	if t.chosen < 0 {
		wait = p.withoutDriver(t)
	} else {
		r := &t.rides[t.chosen]
		d := &p.Drivers[r.driver]
		if d.Held+len(t.jobs) <= d.Capacity && (r.leave < p.Lead.Seconds() || t.ready == 0) {
			offer := Offer{Driver: d.ID, Reasons: p.explain(t)}
			for _, j := range t.jobs {
				offer.Orders = append(offer.Orders, j.ID)
			}
			p.plan.Offers = append(p.plan.Offers, offer)
			return
		}
		if wait = (Wait{TooEarly, d.ID, p.time(max(0, r.leave-p.Lead.Seconds()))}); r.leave <= r.free || r.leave < p.Lead.Seconds() {
			wait.Cause = DriverFinishing
		}
	}
	for _, j := range t.jobs {
		p.plan.Waiting[j.ID] = wait
	}
}

func (p *planner) withoutDriver(t *trip) Wait {
	some := func(v Verdict) bool {
		return slices.ContainsFunc(t.rides, func(r ride) bool { return r.ruledOut == v })
	}
	switch {
	case len(t.rides) == 0:
		return Wait{Cause: NoDriver}
	case some(""):
		return Wait{Cause: AllTaken}
	case some(Declined):
		return Wait{Cause: AllDeclined, OfferAt: t.jobs[0].LastRefusal.Add(p.Pause)}
	case some(NoRoom):
		return Wait{Cause: AllTaken}
	default:
		return Wait{Cause: NoneSuitable}
	}
}

func (p *planner) explain(t *trip) Reasons {
	won := &t.rides[t.chosen]
	others := slices.Delete(slices.Clone(t.rides), t.chosen, t.chosen+1)
	slices.SortStableFunc(others, func(a, b ride) int { return cmp.Compare(a.cost, b.cost) })
	reasons := Reasons{len(t.rides), []Candidate{p.candidate(won, Best)}}
	for i := range others {
		r, verdict := &others[i], cmp.Or(others[i].ruledOut, Slower)
		switch winner := &reasons.Candidates[0]; {
		case !r.possible():
		case r.weighed < won.weighed:
			verdict, winner.Verdict = NeededElsewhere, BestOverall
		case r.cost <= won.cost && winner.Verdict == Best && p.Drivers[r.driver].IdleSince > p.Drivers[won.driver].IdleSince:
			verdict, winner.Verdict = WorkedLater, LongestIdle
		}
		if len(reasons.Candidates) < candidatesKept {
			reasons.Candidates = append(reasons.Candidates, p.candidate(r, verdict))
		}
	}
	return reasons
}

func (p *planner) candidate(r *ride, verdict Verdict) Candidate {
	d, whole := &p.Drivers[r.driver], func(seconds float64) int { return int(math.Round(seconds)) }
	return Candidate{d.ID, d.Vehicle, verdict, whole(r.free), whole(r.approach), p.time(r.pickup), p.time(r.done), whole(r.cost)}
}
