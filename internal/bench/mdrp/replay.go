package mdrp

import (
	"math/rand/v2"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

// Noise is how far a replay departs from a perfect day.
type Noise struct {
	ReadyError int     // each ready time is told wrong by this many minutes, early or late
	Declines   float64 // the share of offers
	Seed       uint64
}

// capacity is a new driver's on the server.
const capacity = 3

// The matcher works on the earth, so the plane is laid on the equator.
const metresPerDegree = 111_195

func (p XY) point() geo.Point {
	return geo.Point{Lat: p.Y / metresPerDegree, Lon: p.X / metresPerDegree}
}

// travel is the day's own travel times.
type travel struct {
	day    *Day
	places map[geo.Point]XY
}

func (t travel) Between(_ geo.Vehicle, from, to geo.Point) float64 {
	return 60 * t.day.minutes(t.places[from], t.places[to])
}

func (t travel) ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) []float64 {
	seconds := make([]float64, len(from))
	for i, p := range from {
		seconds[i] = t.Between(v, p, to)
	}
	return seconds
}

// at keeps minute 0 from being the time that means "none".
func at(minute float64) clock.Time { return clock.Time((minute + 1440) * 60_000) }

type replay struct {
	*Day
	noise    Noise
	random   *rand.Rand
	orders   map[ids.Order]*Order
	couriers map[ids.Driver]*working
	waiting  []match.Order
	solution Solution
}

type working struct {
	courier
	dropoffs  []float64
	lastOffer float64
}

// Replay runs a round each minute. The matcher hears of an order when it is placed, and of a courier when their shift begins.
// The rules are the server's defaults, but for the day's own times at the door and its leave to finish a trip after the shift.
func (d *Day) Replay(w match.Weights, noise Noise) Solution {
	r := &replay{Day: d, noise: noise, random: rand.New(rand.NewPCG(noise.Seed, 7)), orders: map[ids.Order]*Order{}, couriers: map[ids.Driver]*working{}, solution: Solution{[]Trip{}}}
	times, end := travel{d, map[geo.Point]XY{}}, 0
	for i, o := range d.Orders {
		r.orders[ids.Order(o.ID)], times.places[o.From.point()], times.places[o.To.point()] = &d.Orders[i], o.From, o.To
	}
	for _, c := range d.Couriers {
		r.couriers[ids.Driver(c.ID)], times.places[c.At.point()], end = &working{courier{c, float64(c.On)}, nil, float64(c.On)}, c.At, max(end, c.Off)
	}
	rules := dispatch.RulesOf(new(settings.Defaults()))
	rules.PickupTime, rules.DropoffTime, rules.Overtime = time.Duration(d.Pickup*float64(time.Minute)), time.Duration(d.Dropoff*float64(time.Minute)), true
	for minute := range end + 1 {
		if r.hear(minute); len(r.waiting) > 0 {
			round := match.Round{Now: at(float64(minute)), Orders: r.waiting, Drivers: r.onShift(minute), Travel: times, Rules: rules, Weights: w}
			for _, offer := range match.Decide(round).Offers {
				r.answer(offer, minute)
			}
		}
	}
	return r.solution
}

func (r *replay) hear(minute int) {
	for _, o := range r.Orders {
		if o.Placed == minute {
			told := max(o.Placed, o.Ready+r.noise.ReadyError*(1-2*r.random.IntN(2)))
			r.waiting = append(r.waiting, match.Order{ID: ids.Order(o.ID), Pickup: o.From.point(), Dropoff: o.To.point(), Sender: o.Restaurant, Ready: at(float64(told))})
		}
	}
}

func (r *replay) onShift(minute int) (drivers []match.Driver) {
	for _, listed := range r.Couriers {
		if c := r.couriers[ids.Driver(listed.ID)]; c.On <= minute && minute <= c.Off {
			c.dropoffs = slices.DeleteFunc(c.dropoffs, func(done float64) bool { return done <= float64(minute) })
			drivers = append(drivers, match.Driver{
				ID: ids.Driver(c.ID), Vehicle: geo.Moped, At: c.At.point(), Free: at(c.free), ShiftEnd: at(float64(c.Off)),
				Capacity: capacity, Held: len(c.dropoffs), IdleSince: at(c.lastOffer),
			})
		}
	}
	return drivers
}

// answer has the courier take the offer, unless they decline it, or the food turns out to be ready only after their shift.
func (r *replay) answer(offer match.Offer, minute int) {
	c, trip := r.couriers[offer.Driver], Trip{Courier: string(offer.Driver), AssignedAt: minute}
	var orders []*Order
	for _, id := range offer.Orders {
		orders, trip.Orders = append(orders, r.orders[id]), append(trip.Orders, string(id))
	}
	went, offered := r.drive(&c.courier, minute, orders), func(o match.Order) bool { return slices.Contains(offer.Orders, o.ID) }
	if c.lastOffer = float64(minute); r.random.Float64() < r.noise.Declines || went.pickup > float64(c.Off) {
		for i := range r.waiting {
			if o := &r.waiting[i]; offered(*o) {
				o.Refused, o.LastRefusal = append(o.Refused, offer.Driver), at(float64(minute))
			}
		}
		return
	}
	c.At, c.free, c.dropoffs = went.at, went.free, append(c.dropoffs, went.dropoffs...)
	r.waiting, r.solution.Trips = slices.DeleteFunc(r.waiting, offered), append(r.solution.Trips, trip)
}
