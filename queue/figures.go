package queue

import (
	"fmt"
	"math"
	"time"
)

const minutesADay = 24 * 60

// Load is what a feature has seen of its own work.
type Load struct {
	Unfinished int
	Oldest     time.Duration // how long the oldest unfinished job has waited
	Idle       time.Duration // since a job last finished
	Work       time.Duration // that one job takes a worker, lately; zero if none has run yet

	LastMinute  Flow
	DayArrivals int // in the last 24 hours
}

// Flow counts jobs over some period.
type Flow struct {
	Arrived   int `json:"arrived"`
	Processed int `json:"processed"`
}

// Outlook says in one word where a backlog is heading.
type Outlook string

// The outlooks.
const (
	Clear    Outlook = "clear"    // nothing waits for long
	Draining Outlook = "draining" // the workers are faster than the arrivals
	Peak     Outlook = "peak"     // they are slower now, but a day's arrivals fit in a day
	Growing  Outlook = "growing"  // a day's arrivals do not
	Paused   Outlook = "paused"
	Stalled  Outlook = "stalled" // jobs wait, and none is finishing
)

// stalledAfter is longer than any job may run.
const stalledAfter = jobTimeout + time.Minute

// Backlog is a queue's status, explained. A queue lets each side work at its own
// pace but makes no work faster, so the point is to say when it needs more workers.
type Backlog struct {
	Status
	ArrivalsPerMin  int      `json:"arrivals_per_min" doc:"In the last 60 seconds"`
	ProcessedPerMin int      `json:"processed_per_min" doc:"In the last 60 seconds"`
	OldestAge       float64  `json:"oldest_age_s" doc:"How long the oldest unfinished one has waited"`
	PerWorkerPerMin *float64 `json:"per_worker_per_min" doc:"What one worker can do, from the latest jobs. Null, like the figures made from it, until one has run"`
	DrainETA        *float64 `json:"drain_eta_s" doc:"Working time until those that wait now are done"`
	EmptyETA        *float64 `json:"empty_eta_s" doc:"Working time until none waits, if they go on arriving as in the last minute; null for never"`
	WorkersForNow   *int     `json:"workers_for_now" doc:"How many would keep up with the last minute"`
	WorkersForDay   *int     `json:"workers_for_day" doc:"How many would do the last 24 hours' arrivals in 24 hours"`
	Outlook         Outlook  `json:"outlook" enum:"clear,draining,peak,growing,paused,stalled"`
	Advice          string   `json:"advice"`
}

// Explain works out the figures.
func Explain(s Status, l Load) Backlog {
	b := Backlog{Status: s, ArrivalsPerMin: l.LastMinute.Arrived, ProcessedPerMin: l.LastMinute.Processed, OldestAge: l.Oldest.Seconds()}
	if l.Work > 0 {
		each := float64(time.Minute) / float64(l.Work)
		capacity, arrivals := each*float64(s.Workers+s.WorkersElsewhere), float64(l.LastMinute.Arrived)
		workersFor := func(perMinute float64) *int { return new(max(1, int(math.Ceil(perMinute/each)))) }
		secondsAt := func(perMinute float64) *float64 { return new(math.Ceil(float64(l.Unfinished) * 60 / perMinute)) }
		b.PerWorkerPerMin, b.DrainETA = new(math.Round(each*10)/10), secondsAt(capacity)
		b.WorkersForNow, b.WorkersForDay = workersFor(arrivals), workersFor(float64(l.DayArrivals)/minutesADay)
		if capacity > arrivals {
			b.EmptyETA = secondsAt(capacity - arrivals)
		}
	}
	if l.Unfinished == 0 {
		b.DrainETA, b.EmptyETA = new(0.0), new(0.0)
	}
	b.Outlook, b.Advice = b.judge(l)
	return b
}

func (b *Backlog) judge(l Load) (Outlook, string) {
	workers := b.Workers + b.WorkersElsewhere
	switch {
	case b.Paused:
		return Paused, "The queue is paused. Nothing is lost, and nothing is processed until it is resumed."
	case min(l.Oldest, l.Idle) > stalledAfter:
		return Stalled, "Jobs are waiting and none is finishing. More workers will not help; the server's log gives the cause."
	case l.Unfinished <= workers:
		return Clear, "The workers are keeping up."
	case b.PerWorkerPerMin == nil:
		return Draining, "No job has finished yet, so it is too soon to say how long this will take."
	case *b.WorkersForDay > workers:
		return Growing, fmt.Sprintf("A day brings more than the workers can do in a day, so the backlog will grow every day. It needs at least %d workers.", *b.WorkersForDay)
	case b.EmptyETA == nil:
		return Peak, fmt.Sprintf("Jobs are arriving faster than they are done, but the workers can do a whole day's, so this should pass. To keep up now takes %d workers.", *b.WorkersForNow)
	default:
		return Draining, fmt.Sprintf("The backlog is shrinking, and will be gone in about %.0f min.", math.Ceil(*b.EmptyETA/60))
	}
}
