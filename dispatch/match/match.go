// Package match chooses which driver is offered which order. It is pure: data
// in, decisions out, with no clock, database or index of its own.
package match

import (
	"slices"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Order is an order that waits for a driver.
type Order struct {
	ID          ids.Order
	Pickup      geo.Point
	Refused     []ids.Driver // in this lap
	LastRefusal clock.Time
}

// Driver is a driver who could take an order now.
type Driver struct {
	ID ids.Driver
	At geo.Point
}

// Round is one decision to be made.
type Round struct {
	Now     clock.Time
	Orders  []Order // those that have waited longest first
	Drivers []Driver
	Radius  float64       // metres; a driver farther from the pickup is no candidate
	Pause   time.Duration // between one lap of refusals and the next
}

// Decision is what to do with one order.
type Decision struct {
	Order    ids.Order
	Driver   ids.Driver // empty if the order must wait
	Distance float64    // metres to the pickup
	NewLap   bool       // every candidate had refused, and the pause is over
}

// Decide gives each order in turn the nearest driver that is left and has not
// refused it. It returns one decision for each order.
func Decide(r Round) []Decision {
	free := slices.Clone(r.Drivers)
	decisions := make([]Decision, len(r.Orders))
	for i, order := range r.Orders {
		decision := Decision{Order: order.ID}
		best, distance := nearest(free, order.Pickup, r.Radius, order.Refused)
		if best < 0 && len(order.Refused) > 0 && r.Now >= order.LastRefusal.Add(r.Pause) {
			best, distance = nearest(free, order.Pickup, r.Radius, nil)
			decision.NewLap = best >= 0
		}
		if best >= 0 {
			decision.Driver, decision.Distance = free[best].ID, distance
			free = slices.Delete(free, best, best+1)
		}
		decisions[i] = decision
	}
	return decisions
}

func nearest(drivers []Driver, to geo.Point, radius float64, except []ids.Driver) (best int, distance float64) {
	best = -1
	for i, driver := range drivers {
		if d := geo.Distance(driver.At, to); d <= radius && (best < 0 || d < distance) && !slices.Contains(except, driver.ID) {
			best, distance = i, d
		}
	}
	return best, distance
}
