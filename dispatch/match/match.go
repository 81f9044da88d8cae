// Package match chooses which driver is offered which order. It is pure: data
// and travel times in, decisions out, with no clock, database or map of its own.
package match

import (
	"slices"
	"time"

	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Order is an order that waits for a driver.
type Order struct {
	Refused     []ids.Driver // in this lap
	LastRefusal clock.Time
}

// Rules are what holds for every order.
type Rules struct {
	Now   clock.Time
	Pause time.Duration // between one lap of refusals and the next
}

// Decision is what to do with one order.
type Decision struct {
	Driver ids.Driver // empty if the order must wait
	NewLap bool       // every candidate had refused, and the pause is over
}

// Decide gives an order to the candidate who would be at its pickup soonest, of those who have not refused it.
// seconds returns the travel time of each driver that it is given.
func Decide(r Rules, o Order, candidates []ids.Driver, seconds func([]ids.Driver) []float64) (d Decision) {
	willing := slices.DeleteFunc(slices.Clone(candidates), func(id ids.Driver) bool { return slices.Contains(o.Refused, id) })
	if len(willing) == 0 && len(candidates) > 0 && r.Now >= o.LastRefusal.Add(r.Pause) {
		willing, d.NewLap = candidates, true
	}
	if len(willing) > 0 {
		times := seconds(willing)
		d.Driver = willing[slices.Index(times, slices.Min(times))]
	}
	return d
}
