// Package match chooses which driver is offered which orders, and when. It is
// pure: data and travel times in, decisions out, with no clock, database or map of its own.
//
// A round plans for all the orders that will soon be ready and all the drivers
// who are or will be free, as one minimum-cost assignment. Only what cannot wait
// is offered. The rest is planned again by the next round, which knows more.
package match

import (
	"time"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Order is an order that waits for a driver. A time of zero sets no bound.
type Order struct {
	ID                ids.Order
	Pickup, Dropoff   geo.Point
	Sender            string // orders share an offer only if this is the same, and so is their pickup
	Ready, PickupBy   clock.Time
	DropAfter, DropBy clock.Time
	Vehicles          []geo.Vehicle // that can carry it; none means any
	Refused           []ids.Driver  // in this lap
	LastRefusal       clock.Time
	Unwanted          bool // every candidate has refused it before
}

// Driver is a driver who could be sent an offer.
type Driver struct {
	ID             ids.Driver
	Vehicle        geo.Vehicle
	At             geo.Point  // where they will be when they are free
	Free           clock.Time // when they will have made the stops that they have
	ShiftEnd       clock.Time // zero if none is planned
	Capacity, Held int        // orders
	IdleSince      clock.Time // their last offer
}

// Travel gives times in seconds. It is called from several goroutines at once.
type Travel interface {
	Between(v geo.Vehicle, from, to geo.Point) float64
	ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) []float64
}

// Rules are the company's.
type Rules struct {
	Radius                  float64       // metres; a driver farther from the pickup is no candidate
	Lead                    time.Duration // an offer goes out this long before its driver has to leave
	Pause                   time.Duration // between one lap of refusals and the next
	PickupTime, DropoffTime time.Duration // at the door; the goods change hands half-way through
	Overtime                bool          // only the pickup, and not the drop-offs, must fall within the shift
}

// Weights say what a plan costs, in seconds of one recipient's delay.
type Weights struct {
	Approach  float64 `json:"approach" doc:"For each second of the way to the pickup"`
	Carrying  float64 `json:"carrying" doc:"For each second from there to the last door"`
	Scarcity  float64 `json:"scarcity" doc:"Added to both, times the orders for each driver, up to one"`
	Lateness  float64 `json:"lateness" doc:"For each second past the end of a window"`
	Unserved  float64 `json:"unserved_s" doc:"For an order that the plan leaves without a driver"`
	Ageing    float64 `json:"ageing" doc:"Added to that for each second that the order has been ready"`
	Doubt     float64 `json:"doubt" doc:"For each such second, against a driver who is still busy"`
	Fairness  float64 `json:"fairness_s" doc:"The most that is taken off for a driver who has gone long without an offer"`
	Horizon   float64 `json:"horizon_s" doc:"An order counts for less the later it is ready, and for nothing beyond this"`
	MaxBundle int     `json:"max_bundle" doc:"Orders from one pickup in one offer"`
}

// DefaultWeights are the server's.
func DefaultWeights() Weights {
	return Weights{Approach: 0.02, Carrying: 0.02, Scarcity: 0.12, Lateness: 4, Unserved: 1800, Ageing: 0.3, Doubt: 0.1, Fairness: 10, Horizon: 1800, MaxBundle: 3}
}

// Round is one decision to be made.
type Round struct {
	Now     clock.Time
	Orders  []Order
	Drivers []Driver
	Travel  Travel
	Rules
	Weights
}

// Due is when an order is treated as ready. Collecting it long before its drop-off's window would only keep the driver waiting.
func (r *Rules) Due(o *Order) clock.Time {
	if o.DropAfter == 0 {
		return o.Ready
	}
	return max(o.Ready, o.DropAfter.Add(-r.PickupTime)-clock.Time(2000*geo.Distance(o.Pickup, o.Dropoff)/guessSpeed))
}

// Offer is to go out now.
type Offer struct {
	Driver  ids.Driver
	Orders  []ids.Order // in the order of their drop-offs
	Reasons Reasons
}

// Plan has each order either in an offer or waiting.
type Plan struct {
	Offers  []Offer // the districts take turns, so that the first few are not all a crowd's
	Waiting map[ids.Order]Wait
}

// Decide gives the same plan for the same round.
func Decide(r Round) Plan {
	p := &planner{Round: r, plan: Plan{Waiting: make(map[ids.Order]Wait, len(r.Orders))}}
	p.gather()
	p.findCandidates()
	p.assign()
	for size := 1; size < r.MaxBundle && p.bundle(); size++ {
		p.assign()
	}
	for _, t := range p.inTurn() {
		p.conclude(t)
	}
	return p.plan
}

// planner keeps times as seconds from now.
type planner struct {
	Round
	sites  []*site
	trips  []*trip
	prices []float64 // by driver: what the other trips would give to have them
	load   float64   // orders for each driver, up to one
	plan   Plan
}

func (p *planner) seconds(t clock.Time) float64 { return float64(t-p.Now) / 1000 }

func (p *planner) time(seconds float64) clock.Time { return p.Now + clock.Time(seconds*1000) }
