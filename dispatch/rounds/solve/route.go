package solve

// gap is where a stop could be added: before each visit of a route, and before its end.
type gap struct {
	from, to int32 // places
	leg      Time
	leave    Time // the soonest that the driver can leave from
	early    Time // the visit at to begins no sooner
	latest   Time // and no later, or it or something after it is late
	service  Time
	load     Load // on board
}

// tour is a route's visits, with what follows from them.
type tour struct {
	visits []Visit
	gaps   []gap
	cost   Time
	jobs   int
}

func (t *tour) copyFrom(other *tour) {
	t.jobs = other.jobs
	t.visits, t.gaps, t.cost = append(t.visits[:0], other.visits...), append(t.gaps[:0], other.gaps...), other.cost
}

type route struct {
	tour
	*Driver
	index int
	twin  *route // the first driver who is just like this one

	before  tour // as it was when this step began, if changed
	changed bool
	cut     int // where its string was taken out
	mark    int // the latest search that has looked at it
}

// retime works out the gaps, and reports whether the route keeps every rule.
// Even taking a stop out can break one, since on roads a detour may be quicker than the way that was measured.
func (r *route) retime(p *Problem) bool {
	var load Load
	for _, v := range r.visits {
		if job := &p.Jobs[v.Job()]; job.Pickup == nil {
			load = load.Plus(job.Load)
		}
	}
	r.gaps, r.cost, r.jobs = r.gaps[:0], 0, 0
	here, now, sound := r.Start, r.Break.opens(r.From), true
	for _, v := range r.visits {
		stop := p.Stop(v)
		g := gap{int32(here), int32(stop.Place), r.Travel.Between(here, stop.Place), now, r.Break.opens(stop.Early), r.Break.closes(stop.Late), stop.Service, load}
		now = max(now+g.leg, g.early)
		sound = sound && now <= g.latest && load.Within(r.Capacity)
		r.gaps, r.cost, here, now = append(r.gaps, g), r.cost+g.leg, stop.Place, now+stop.Service
		if v.Pickup() {
			load = load.Plus(p.Jobs[v.Job()].Load)
		} else {
			load, r.jobs = load.minus(p.Jobs[v.Job()].Load), r.jobs+1
		}
	}
	last := gap{from: int32(here), to: int32(r.End), leave: now, latest: r.Break.closes(r.Until)}
	if len(r.visits) > 0 { // a driver with no stops stays at home
		last.leg = r.Travel.Between(here, r.End)
		sound = sound && now+last.leg <= last.latest
	}
	r.gaps, r.cost = append(r.gaps, last), r.cost+last.leg
	for i := len(r.visits) - 1; i >= 0; i-- {
		g, next := &r.gaps[i], &r.gaps[i+1]
		g.latest = min(g.latest, next.latest-next.leg-g.service)
	}
	return sound
}
