package mdrp

import (
	"fmt"
)

// Trip is orders from one restaurant, in the order of their drop-offs.
type Trip struct {
	Courier    string   `json:"courier"`
	AssignedAt int      `json:"assigned_at"`
	Orders     []string `json:"orders"`
}

// Solution lists each courier's trips in order.
type Solution struct {
	Trips []Trip `json:"trips"`
}

// courier is where a courier is, or will be, free.
type courier struct {
	Courier
	free float64
}

// outcome is how a trip goes.
type outcome struct {
	pickup, free, driving float64
	dropoffs              []float64
	at                    XY
}

// drive applies the rules: a courier leaves when both assigned and free, and half of a service falls on each side of its instant.
func (d *Day) drive(c *courier, assigned int, orders []*Order) outcome {
	o := outcome{driving: d.minutes(c.At, orders[0].From), at: orders[0].From}
	o.pickup = max(float64(assigned), c.free) + o.driving + d.Pickup/2
	for _, order := range orders {
		o.pickup = max(o.pickup, float64(order.Ready))
	}
	o.free = o.pickup + d.Pickup/2
	for _, order := range orders {
		leg := d.minutes(o.at, order.To)
		o.dropoffs = append(o.dropoffs, o.free+leg+d.Dropoff/2)
		o.free, o.driving, o.at = o.free+leg+d.Dropoff, o.driving+leg, order.To
	}
	return o
}

// Score is in minutes, over the orders that were delivered.
type Score struct {
	Orders, Undelivered, Bundled int
	ClickToDoor, Driving         float64
}

// Score fails on a solution that breaks a rule.
func (d *Day) Score(s Solution) (score Score, err error) {
	couriers, left := map[string]*courier{}, map[string]*Order{}
	for _, c := range d.Couriers {
		couriers[c.ID] = &courier{c, float64(c.On)}
	}
	for i := range d.Orders {
		left[d.Orders[i].ID] = &d.Orders[i]
	}
	for _, trip := range s.Trips {
		var orders []*Order
		for _, id := range trip.Orders {
			o := left[id]
			if o == nil || o.Placed > trip.AssignedAt || len(orders) > 0 && o.Restaurant != orders[0].Restaurant {
				return score, fmt.Errorf("%v: %s is taken twice, before it is placed, or from another restaurant", trip, id)
			}
			orders = append(orders, o)
			delete(left, id)
		}
		c := couriers[trip.Courier]
		went := d.drive(c, trip.AssignedAt, orders)
		if went.pickup > float64(c.Off) {
			return score, fmt.Errorf("%v: the pickup is after the courier's shift", trip)
		}
		c.At, c.free, score.Driving = went.at, went.free, score.Driving+went.driving
		for i, o := range orders {
			score.ClickToDoor += went.dropoffs[i] - float64(o.Placed)
		}
		if len(orders) > 1 {
			score.Bundled += len(orders)
		}
	}
	delivered := float64(max(1, len(d.Orders)-len(left)))
	score.Orders, score.Undelivered, score.ClickToDoor, score.Driving = len(d.Orders), len(left), score.ClickToDoor/delivered, score.Driving/delivered
	return score, nil
}
