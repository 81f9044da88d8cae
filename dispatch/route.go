package dispatch

import (
	"cmp"
	"context"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// Route returns the way that an order's holders went while they held it. A period only narrows it.
func (d *Desk) Route(ctx context.Context, caller auth.Caller, id ids.Order, q fleet.RouteQuery) (fleet.Route, error) {
	tx := d.db.Reader(ctx)
	if _, err := readOrder(tx, caller, id); err != nil {
		return fleet.Route{}, err
	}
	if err := q.Check(); err != nil {
		return fleet.Route{}, err
	}
	events, err := db.All(tx, (*Event).fields, `SELECT `+eventColumns+` FROM events WHERE order_id = $1 ORDER BY seq`, id)
	if err != nil {
		return fleet.Route{}, err
	}
	legs := legsOf(events)
	for i := range legs {
		leg := &legs[i]
		leg.From = max(leg.From, q.From.Time)
		if q.To.Time != 0 {
			leg.To = min(cmp.Or(leg.To, clock.Forever), q.To.Time)
		}
	}
	legs = slices.DeleteFunc(legs, func(leg fleet.Leg) bool { return leg.To != 0 && leg.To < leg.From })
	return d.fleet.Trace(ctx, legs, q.Tolerance)
}

// legsOf says who held an order, and from when until when.
func legsOf(events []Event) (legs []fleet.Leg) {
	var holder ids.Driver
	for _, e := range events {
		next := e.holderAfter(holder)
		if next == holder {
			continue
		}
		last := len(legs) - 1
		if holder != "" {
			legs[last].To = max(e.OccurredAt, legs[last].From) // a phone's clock may be behind
		}
		switch {
		case next == "":
		case e.Type == OrderCorrected && last >= 0 && legs[last].Driver == next:
			legs[last].To = 0 // the end was a mis-tap, so the driver held it all along
		default:
			legs = append(legs, fleet.Leg{Driver: next, From: e.OccurredAt})
		}
		holder = next
	}
	return legs
}

// holderAfter is who holds the order once a stored event has happened.
func (e *Event) holderAfter(before ids.Driver) ids.Driver {
	for _, t := range transitions {
		// An event that can lead to several states names the one that it led to.
		if state, named := e.Data["state"]; t.event != e.Type || named && state != string(t.to) {
			continue
		}
		if t.to.held() {
			return e.Driver
		}
		return ""
	}
	return before
}
