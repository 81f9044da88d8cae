package rounds

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
)

// Move puts a stop somewhere else in a draft. The order's other stop follows if it must.
type Move struct {
	Version int64          `json:"version"`
	Order   ids.Order      `json:"order_id" maxLength:"100"`
	Kind    fleet.StopKind `json:"kind,omitempty" enum:"pickup,dropoff" doc:"By default the drop-off"`
	Driver  ids.Driver     `json:"driver_id,omitempty" maxLength:"100" doc:"Without one, the order leaves the plan's rounds"`
	Index   *int           `json:"index,omitempty" minimum:"0" doc:"The stop of that round, as it now is, that it goes before; by default its best place"`
}

// Move adjusts a draft. What that makes late or too heavy is shown, and not refused.
func (p *Planner) Move(ctx context.Context, _ auth.Caller, id ID, m Move) (Plan, error) {
	d, err := read(p.db.Reader(ctx), id)
	if err != nil {
		return Plan{}, err
	}
	if d.State == Draft && d.Version == m.Version { // otherwise this is a retry, or is refused below
		if err := d.move(ctx, p.atlas.Map().Roads, m); err != nil {
			return Plan{}, err
		}
	}
	if _, err = once.Write(ctx, p.db, func(tx *db.Tx) (bool, error) { return true, d.save(tx, Draft, m.Version, Draft) }); err != nil {
		return Plan{}, err
	}
	return p.Plan(ctx, id)
}

func (d *draft) move(ctx context.Context, streets *roads.Network, m Move) error {
	detail, known := d.Details[m.Order]
	to, stop := d.round(m.Driver), Stop{Stop: fleet.Stop{Order: m.Order, Kind: cmp.Or(m.Kind, fleet.Dropoff)}}
	ofOrder := func(s Stop) bool { return s.Order == m.Order }
	switch {
	case !known || slices.Contains(d.Unplanned, Unplanned{m.Order, NotWaiting}) || !detail.pinned():
		return fault.Invalid("order_id", "only an order of this plan that has its pins, and was waiting, can be moved")
	case stop.Kind == fleet.Pickup && detail.Pickup == nil:
		return fault.Invalid("kind", "the goods are on board already")
	case detail.HeldBy != "" && detail.HeldBy != m.Driver:
		return fault.Invalid("driver_id", "a driver already holds this order; reassign it from the board")
	case m.Driver != "" && (to == nil || detail.HeldBy == "" && !detail.suits(to)):
		return fault.Invalid("driver_id", "choose a driver of this plan whose vehicle suits the order")
	case to != nil && m.Index != nil && *m.Index > len(to.Stops):
		return fault.Invalid("index", "the round has %d stops", len(to.Stops))
	}
	d.Unplanned = slices.DeleteFunc(d.Unplanned, func(u Unplanned) bool { return u.Order == m.Order })
	for _, r := range d.Rounds {
		if slices.ContainsFunc(r.Stops, ofOrder) && (r != to || m.Index == nil) {
			r.Stops = slices.DeleteFunc(r.Stops, ofOrder)
			d.retime(streets, r)
		}
	}
	switch {
	case to == nil:
		d.Unplanned = append(d.Unplanned, Unplanned{m.Order, ByHand})
		return nil
	case m.Index == nil:
		a := arrangement{draft: d, streets: streets, rounds: []*Round{to}, orders: []ids.Order{m.Order}, search: Search{KeepSequence: true}}
		for _, s := range to.Stops {
			if s.Kind == fleet.Dropoff {
				a.orders = append(a.orders, s.Order)
			}
		}
		a.bound = func(ids.Order) ids.Driver { return to.Driver }
		left, err := a.run(ctx, func(float64) {})
		d.Unplanned = append(d.Unplanned, left...)
		return err
	}
	err := d.put(to, stop, *m.Index)
	d.retime(streets, to)
	return err
}

// put places a stop by hand, and its partner where that is least out of the way, unless it is on the right side already.
func (d *draft) put(r *Round, stop Stop, index int) error {
	find := func(s fleet.Stop) int {
		return slices.IndexFunc(r.Stops, func(other Stop) bool { return other.Stop == s })
	}
	if was := find(stop.Stop); was >= 0 {
		if r.Stops = slices.Delete(r.Stops, was, was+1); was < index {
			index--
		}
	}
	r.Stops = slices.Insert(r.Stops, index, stop)
	if d.Details[stop.Order].Pickup == nil {
		return nil
	}
	partner, first, last := fleet.Stop{Order: stop.Order, Kind: fleet.Pickup}, 0, index
	if stop.Kind == fleet.Pickup {
		partner.Kind, first, last = fleet.Dropoff, index+1, len(r.Stops)
	}
	if at := find(partner); at >= first && at <= last {
		return nil
	} else if at >= 0 {
		return fault.Invalid("index", "the order would be dropped off before it is picked up; move its other stop first")
	}
	best, least, here := first, math.Inf(1), d.door(partner).at
	for i := first; i <= last; i++ {
		before := r.Start
		if i > 0 {
			before = d.door(r.Stops[i-1].Stop).at
		}
		detour := geo.Distance(before, here)
		if i < len(r.Stops) {
			after := d.door(r.Stops[i].Stop).at
			detour += geo.Distance(here, after) - geo.Distance(before, after)
		}
		if detour <= least+0.01 { // of equal places the latest, so that it is carried least
			best, least = i, detour
		}
	}
	r.Stops = slices.Insert(r.Stops, best, Stop{Stop: partner})
	return nil
}
