// Package solve puts many jobs into drivers' routes, for the least travel time.
// It is pure: places are numbers, and times are whole numbers of any one unit.
//
// The method is slack induction by string removals (Christiaens and Vanden Berghe, 2020):
// take a few runs of stops out of neighbouring routes, put each job back where it costs
// least, and keep the result by simulated annealing. No route ever breaks a rule.
package solve

import "slices"

// Time is a moment or a duration.
type Time = int64

// Never is the end of a window that has none.
const Never Time = 1 << 50

// Load is what a vehicle carries.
type Load struct{ Parcels, Grams int64 }

// Plus adds two loads.
func (l Load) Plus(m Load) Load { return Load{l.Parcels + m.Parcels, l.Grams + m.Grams} }

func (l Load) minus(m Load) Load { return Load{l.Parcels - m.Parcels, l.Grams - m.Grams} }

// Within reports whether l is no more than a limit in either measure.
func (l Load) Within(limit Load) bool { return l.Parcels <= limit.Parcels && l.Grams <= limit.Grams }

// Stop must begin between Early and Late.
type Stop struct {
	Place                int
	Early, Late, Service Time
}

// Job is one order.
type Job struct {
	Pickup  *Stop // nil if the goods are on board from the start
	Dropoff Stop
	Load    Load
	Drivers []int // who may take it; nil for anyone
	Urgent  bool  // it is served in preference to any number of others
}

// Driver leaves Start no sooner than From, and reaches End by Until.
// For a route that may end anywhere, End is a place that is no way from any other.
type Driver struct {
	Travel      *Travel
	Start, End  int
	From, Until Time
	Break       Break
	Capacity    Load
	MostJobs    int // 0 for no limit
}

// Break is a time when the driver neither drives nor serves. The zero Break is none.
type Break struct{ Start, Length Time }

// Routes are timed on their driver's own clock, which stands still through the break. So nothing else need know of it.
func (b Break) opens(t Time) Time { return t - min(max(t-b.Start, 0), b.Length) }

func (b Break) closes(t Time) Time {
	if b.Length == 0 || t < b.Start {
		return t
	}
	return max(b.Start-1, t-b.Length)
}

func (b Break) wall(t Time) Time {
	if t < b.Start {
		return t
	}
	return t + b.Length
}

// Timetable returns when each of some stops begins, late or not, and then when the route ends. legs lead to each, and to the end.
func (d *Driver) Timetable(stops []Stop, legs []Time) []Time {
	times, now := make([]Time, 0, len(legs)), d.Break.opens(d.From)
	for i, stop := range stops {
		now = max(now+legs[i], d.Break.opens(stop.Early))
		times = append(times, d.Break.wall(now))
		now += stop.Service
	}
	return append(times, d.Break.wall(now+legs[len(stops)]))
}

// Travel holds the time from each place to each other, which need not be the same both ways.
type Travel struct {
	places  int
	out, in []int32 // by origin and by destination, so that either is a run of memory
}

// NewTravel returns one in which every time is 0.
func NewTravel(places int) *Travel {
	return &Travel{places, make([]int32, places*places), make([]int32, places*places)}
}

// Set records a time. One that is too long to hold becomes the longest that is not.
func (t *Travel) Set(from, to int, time Time) {
	time = min(time, 1<<31-1)
	t.out[from*t.places+to], t.in[to*t.places+from] = int32(time), int32(time)
}

// Between returns a time.
func (t *Travel) Between(from, to int) Time { return Time(t.out[from*t.places+to]) }

func (t *Travel) around(place int) (in, out []int32) {
	return t.in[place*t.places:][:t.places], t.out[place*t.places:][:t.places]
}

// Visit is one end of a job.
type Visit int32

// PickupOf is a job's first visit.
func PickupOf(job int) Visit { return Visit(2 * job) }

// DropoffOf is a job's last visit.
func DropoffOf(job int) Visit { return Visit(2*job + 1) }

// Job is the visit's job.
func (v Visit) Job() int { return int(v >> 1) }

// Pickup reports whether the visit is one.
func (v Visit) Pickup() bool { return v&1 == 0 }

// Problem is all that there is to plan.
type Problem struct {
	Jobs    []Job
	Drivers []Driver
}

// Stop returns where and when a visit is.
func (p *Problem) Stop(v Visit) *Stop {
	if v.Pickup() {
		return p.Jobs[v.Job()].Pickup
	}
	return &p.Jobs[v.Job()].Dropoff
}

func (j *Job) allows(driver int) bool { return j.Drivers == nil || slices.Contains(j.Drivers, driver) }

// Reason says why a job is not served.
type Reason string

// The reasons, from the most basic.
const (
	NoDriver  Reason = "no_driver"   // none may take it
	TooBig    Reason = "too_big"     // for any of those
	OutOfTime Reason = "out_of_time" // none can make its windows within their shift, even with nothing else to do
	NoRoom    Reason = "no_room"     // it could be served, in place of others
)

// Solution has each job in exactly one route, or in Unserved.
type Solution struct {
	Routes   [][]Visit // one for each driver
	Unserved map[int]Reason
	Travel   Time
	Steps    int
}
