package dispatch

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/ids"
)

const (
	// A cell with fewer orders is never named, so that a hint points at no one order.
	busyOrders = 3
	// A driver in a cell next to a busy one already serves it.
	servedMetres = cellMetres
	hintMetres   = 4000
	// A driver takes about this many of the orders that half an hour brings.
	ordersPerDriver = 2
)

// Advice is for an idle driver. Nothing records whether it is followed.
type Advice struct {
	Hint *Hint `json:"hint,omitempty" doc:"Absent for a driver who holds work, has no fresh position or is well placed"`
}

// Hint is the centre of a busier cell.
type Hint struct {
	geo.Point
	Label    string  `json:"label,omitempty" doc:"What the map has there"`
	Distance float64 `json:"distance_m" doc:"In a straight line"`
	Orders   int     `json:"orders" doc:"Those waiting there, or those of the last 30 minutes if they are more"`
}

// Advise says where a driver might better wait.
func (d *Desk) Advise(ctx context.Context, caller auth.Caller, id ids.Driver) (Advice, error) {
	driver, err := d.fleet.Get(ctx, caller, id)
	if err != nil || !driver.OnShift || driver.Held > 0 {
		return Advice{}, err
	}
	s, err := d.survey(ctx)
	if err != nil {
		return Advice{}, err
	}
	at, sent := s.hints()[driver.ID]
	if !sent {
		return Advice{}, nil
	}
	hint := &Hint{Point: at.centre(), Orders: s.tallies[at].orders()}
	hint.Distance = math.Round(geo.Distance(d.fleet.Live(driver.ID).Fix.Point(), hint.Point))
	if found := d.addresses.Reverse(hint.Point).Items; len(found) > 0 {
		hint.Label = found[0].Label
	}
	return Advice{hint}, nil
}

// orders does not add the two counts, since most waiting orders are recent too.
func (t tally) orders() int { return max(t.waiting, t.recent) }

// spread shares out the idle drivers. Each busy cell, busiest first, keeps or calls only as many as it has work for, nearest first.
func (s *survey) spread() map[ids.Driver]square {
	var busy []square
	wanted := map[square]int{}
	for at, t := range s.tallies {
		if t.orders() >= busyOrders {
			busy, wanted[at] = append(busy, at), max(t.waiting, t.recent/ordersPerDriver)
		}
	}
	slices.SortFunc(busy, func(a, b square) int { return cmp.Or(s.tallies[b].orders()-s.tallies[a].orders(), a.compare(b)) })

	placed, hints := map[ids.Driver]bool{}, map[ids.Driver]square{}
	claim := func(at square, drivers []fleet.Neighbour) []fleet.Neighbour {
		drivers = slices.DeleteFunc(drivers, func(n fleet.Neighbour) bool { return placed[n.Driver] })
		centre := at.centre()
		for i := range drivers {
			drivers[i].Distance = geo.Distance(drivers[i].Point, centre)
		}
		slices.SortFunc(drivers, func(a, b fleet.Neighbour) int {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Driver, b.Driver))
		})
		drivers = drivers[:min(len(drivers), wanted[at])]
		wanted[at] -= len(drivers)
		for _, n := range drivers {
			placed[n.Driver] = true
		}
		return drivers
	}
	for _, at := range busy {
		claim(at, s.idleAround(at, servedMetres))
	}
	for _, at := range busy {
		if wanted[at] == 0 {
			continue
		}
		// Nobody is called away from an order that waits beside them.
		free := slices.DeleteFunc(s.idleAround(at, hintMetres), func(n fleet.Neighbour) bool {
			here := s.tallies[squareOf(n.Point)]
			return here.waiting >= len(here.idle) || here.orders() >= s.tallies[at].orders()
		})
		for _, n := range claim(at, free) {
			hints[n.Driver] = at
		}
	}
	return hints
}
