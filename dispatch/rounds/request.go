package rounds

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/place"
)

const (
	// The matrix grows with the square of the doors: at this many it takes 100 MB for each kind of vehicle.
	maxOrders, maxDoors = 2500, 3500
	maxDrivers          = 200
	usualShift          = 8 * time.Hour
)

// Hours are when a round is driven.
type Hours struct {
	StartsAt clock.Time    `json:"starts_at,omitempty" doc:"By default now"`
	EndsAt   clock.Time    `json:"ends_at,omitempty" doc:"By default the end of the shift or of the running round, or else after 8 hours"`
	Break    *clock.Period `json:"break,omitempty"`
	OpenEnd  bool          `json:"open_end,omitempty" doc:"The round ends at its last stop"`
}

// Shift is a driver who is to get a round.
type Shift struct {
	Driver ids.Driver `json:"driver_id" minLength:"1" maxLength:"100"`
	Start  *geo.Point `json:"start,omitempty" doc:"By default the depot, or during the day the driver's position"`
	End    *geo.Point `json:"end,omitempty" doc:"By default the depot"`
	Hours
	MaxParcels int `json:"max_parcels,omitempty" minimum:"1" maximum:"100000" doc:"By default the driver's own"`
	MaxWeight  int `json:"max_weight_g,omitempty" minimum:"1" maximum:"100000000"`
}

// Search says how the solver is to work.
type Search struct {
	Even         bool    `json:"even,omitempty" doc:"Share the orders out among all the drivers, rather than drive least"`
	KeepSequence bool    `json:"keep_sequence,omitempty" doc:"Only put the orders in their best places; no present stop moves"`
	Seconds      float64 `json:"seconds,omitempty" minimum:"0.1" maximum:"300" doc:"By default 8 ms an order, from 0.2 to 8 s"`
	Steps        int     `json:"steps,omitempty" minimum:"1" maximum:"10000000" doc:"In place of seconds; the same seed then gives the same plan"`
	Seed         uint32  `json:"seed,omitempty"`
}

// Request asks for a plan. The drivers' present stops are always in it, and stay theirs.
type Request struct {
	Orders  *[]ids.Order             `json:"order_ids,omitempty" maxItems:"2500" uniqueItems:"true" doc:"By default all that wait for a round that day; none with keep_sequence or a rescue"`
	Drivers []Shift                  `json:"drivers,omitempty" maxItems:"200" doc:"By default everyone on shift"`
	Pins    map[ids.Order]ids.Driver `json:"pins,omitempty" maxProperties:"2500" doc:"Orders that only one driver may take"`
	Hours
	Search
	Rescue   ids.Driver `json:"rescue_driver_id,omitempty" maxLength:"100" doc:"This driver's stops go to the others"`
	RescueAt *geo.Point `json:"rescue_at,omitempty" doc:"Where their vehicle is; by default their position"`
}

// gather reads all that a plan needs, so that solving and adjusting it depend on nothing else but the map.
func (p *Planner) gather(ctx context.Context, caller auth.Caller, r Request) (*draft, error) {
	d := &draft{Search: r.Search, Seen: map[ids.Order]dispatch.Footing{}}
	d.Content = Content{Unplanned: []Unplanned{}, Details: map[ids.Order]Detail{}, Changed: []dispatch.Changed{}}
	shifts, err := p.shifts(ctx, r)
	if err != nil {
		return nil, err
	}
	first := clock.Forever
	for i, shift := range shifts {
		if err := p.addRound(ctx, caller, d, shift, r); err != nil {
			if f := fault.As(err); f != nil && f.Final() && len(r.Drivers) > 0 && (shift.Hours != Hours{} || f.Field != "ends_at" && f.Field != "break") {
				err = fault.Invalid(fmt.Sprintf("drivers[%d].%s", i, cmp.Or(f.Field, "driver_id")), "%s", f.Message)
			}
			return nil, err
		}
		first = min(first, d.Rounds[i].StartsAt)
	}
	d.Pace = p.paceAt(first)
	var tonight clock.Time
	d.Today, tonight = p.settings.Get().Day(first)
	if err := cmp.Or(p.addRescue(ctx, caller, d, r), p.addOrders(ctx, caller, d, r, tonight)); err != nil {
		return nil, err
	}
	for id, driver := range r.Pins {
		detail, known := d.Details[id]
		if !known || d.round(driver) == nil || detail.HeldBy != "" && detail.HeldBy != driver {
			return nil, fault.Invalid("pins", "order %s and driver %s must both be in the plan, and nobody else may hold the order", id, driver)
		}
		detail.PinnedTo = driver
		d.Details[id] = detail
	}
	d.Orders, d.Drivers = len(d.Details), len(d.Rounds)
	if d.Orders == 0 {
		return nil, fault.Invalid("order_ids", "no order is waiting for a round on that day").WithCode("nothing_to_plan")
	}
	if doors := len(d.chart(d.Rounds, d.plannable()).doors); d.Orders > maxOrders || doors > maxDoors {
		return nil, fault.Invalid("order_ids", "a plan takes up to %d orders at %d different doors; plan one district at a time", maxOrders, maxDoors)
	}
	return d, nil
}

func (p *Planner) shifts(ctx context.Context, r Request) ([]Shift, error) {
	shifts := slices.Clone(r.Drivers)
	if len(shifts) == 0 {
		present, err := p.fleet.List(ctx, fleet.Filter{OnShift: "true", Request: page.Request{Limit: maxDrivers + 1}})
		if err != nil {
			return nil, err
		}
		for _, driver := range present.Items {
			if driver.ID != r.Rescue {
				shifts = append(shifts, Shift{Driver: driver.ID})
			}
		}
	}
	if len(shifts) == 0 || len(shifts) > maxDrivers {
		return nil, fault.Invalid("drivers", "%d drivers are on shift; name from 1 to %d", len(shifts), maxDrivers)
	}
	return shifts, nil
}

func (d *draft) round(driver ids.Driver) *Round {
	if i := slices.IndexFunc(d.Rounds, func(r *Round) bool { return r.Driver == driver }); i >= 0 {
		return d.Rounds[i]
	}
	return nil
}

func (p *Planner) addRound(ctx context.Context, caller auth.Caller, d *draft, s Shift, request Request) error {
	usual := request.Hours
	driver, err := p.fleet.Get(ctx, caller, s.Driver)
	if err != nil {
		return err
	}
	if d.round(driver.ID) != nil {
		return fault.Invalid("driver_id", "this driver is named twice")
	}
	r := &Round{
		Driver: driver.ID, Name: driver.Name, Vehicle: driver.Vehicle, StartsAt: max(cmp.Or(s.StartsAt, usual.StartsAt), p.clock()), Stops: []Stop{},
		MaxParcels: cmp.Or(s.MaxParcels, driver.MaxParcels), MaxWeight: cmp.Or(s.MaxWeight, driver.MaxWeight),
	}
	var depot *geo.Point
	if at := p.desk.Depot(); at != nil {
		depot = new(pointOf(*at))
	}
	running, start := fleet.Schedule{End: depot}, cmp.Or(s.Start, depot, positionOf(driver))
	if len(driver.Stops) > 0 || request.Rescue != "" || request.KeepSequence {
		start = cmp.Or(s.Start, positionOf(driver), depot)
	}
	if len(driver.Stops) > 0 && driver.Schedule.EndsAt > r.StartsAt {
		if running = driver.Schedule; s.StartsAt == 0 && usual.StartsAt == 0 && driver.Stops[0].Kind == fleet.Pickup {
			r.StartsAt = max(r.StartsAt, running.StartsAt)
		}
	}
	if driver.OnShift && driver.ShiftEnd > r.StartsAt {
		running.EndsAt = min(cmp.Or(running.EndsAt, driver.ShiftEnd), driver.ShiftEnd)
	}
	if s.OpenEnd || usual.OpenEnd {
		running.End = nil
	}
	r.EndsAt, r.End, r.Break = cmp.Or(s.EndsAt, usual.EndsAt, running.EndsAt, r.StartsAt.Add(usualShift)), cmp.Or(s.End, running.End), cmp.Or(s.Break, usual.Break, running.Break)
	switch {
	case start == nil:
		return fault.Invalid("start", "%s has no position to start from; give one, or set the company's depot", driver.Name)
	case !start.Valid() || r.End != nil && !r.End.Valid():
		return fault.Invalid("start", "the start or the end is not on the earth")
	case r.EndsAt <= r.StartsAt:
		return fault.Invalid("ends_at", "the round would end before it starts")
	case r.Break != nil && r.Break.EndsAt <= r.Break.StartsAt:
		return fault.Invalid("break", "the break would end before it starts")
	}
	r.Start, d.Rounds = *start, append(d.Rounds, r)

	agenda, err := p.desk.Agenda(ctx, caller, driver.ID)
	for _, o := range agenda.Orders {
		if _, twice := d.Details[o.ID]; twice {
			return errChangedHands()
		}
		if len(o.Visits()) > 0 {
			d.add(o, func(detail *Detail) {
				if detail.HeldBy = driver.ID; o.Dispatch == dispatch.Auto && o.Dropoff.Before == 0 {
					detail.Dropoff.Before = p.promised(o)
				}
			})
		}
	}
	for _, visit := range agenda.Stops {
		if d.Details[visit.Order].pinned() {
			r.Stops = append(r.Stops, Stop{Stop: visit.Stop})
		}
	}
	return err
}

func errChangedHands() error {
	return fault.New(fault.KindUnavailable, "an order changed hands while the plan was being read; ask again")
}

// promised is the deadline of an order that is wanted soon, such as a meal, and has no window: a round may hardly delay it.
func (p *Planner) promised(o *dispatch.Order) clock.Time {
	if o.ETA != nil && o.ETA.Dropoff != nil {
		return o.ETA.Dropoff.Expected.Add(5 * time.Minute)
	}
	return max(o.CreatedAt, o.Pickup.After, o.Dropoff.After).Add(p.settings.Get().LateAfter.Duration())
}

// positionOf is nil unless it is from the present shift.
func positionOf(d fleet.Driver) *geo.Point {
	if d.Position == nil || !d.InShift(d.Position.RecordedAt) {
		return nil
	}
	return &geo.Point{Lat: d.Position.Lat, Lon: d.Position.Lon}
}

func (d Detail) pinned() bool { return d.Dropoff.Pinned() && (d.Pickup == nil || d.Pickup.Pinned()) }

func (d *draft) add(o *dispatch.Order, adjust func(*Detail)) {
	detail := Detail{Reference: o.Reference, Dropoff: o.Dropoff, Parcels: o.Parcels, Weight: o.Weight, CashDue: o.CashDue, Vehicles: o.Vehicles}
	if visits := o.Visits(); len(visits) == 2 {
		detail.Pickup, detail.LeftWith = &visits[0].Place, o.LeftWith
	}
	for _, label := range o.Labels {
		detail.Barcodes = append(detail.Barcodes, label.Barcode)
	}
	adjust(&detail)
	d.Details[o.ID], d.Seen[o.ID] = detail, o.Footing()
	switch waiting := (o.State == dispatch.Pending || o.State == dispatch.Offered) && !o.Returning; {
	case !waiting && detail.HeldBy == "" && !detail.Rescued:
		d.Unplanned = append(d.Unplanned, Unplanned{o.ID, NotWaiting})
	case !detail.pinned():
		d.Unplanned = append(d.Unplanned, Unplanned{o.ID, NoPin})
	}
}

// plannable lists the orders that nothing has ruled out, in a fixed order.
func (d *draft) plannable() []ids.Order {
	left := maps.Clone(d.Details)
	for _, u := range d.Unplanned {
		delete(left, u.Order)
	}
	return slices.Sorted(maps.Keys(left))
}

func (p *Planner) addRescue(ctx context.Context, caller auth.Caller, d *draft, r Request) error {
	if r.Rescue == "" {
		return nil
	}
	driver, err := p.fleet.Get(ctx, caller, r.Rescue)
	if fault.As(err) != nil || d.round(r.Rescue) != nil {
		return fault.Invalid("rescue_driver_id", "name a driver who is not among those who get a round")
	}
	if err != nil {
		return err
	}
	agenda, err := p.desk.Agenda(ctx, caller, driver.ID)
	at := cmp.Or(r.RescueAt, positionOf(driver))
	for _, o := range agenda.Orders {
		if _, twice := d.Details[o.ID]; twice {
			return errChangedHands()
		}
		if o.State == dispatch.PickedUp && (at == nil || !at.Valid()) {
			return fault.Invalid("rescue_at", "say where %s's vehicle is, for the others to collect from", driver.Name)
		}
		if len(o.Visits()) > 0 {
			d.add(o, func(detail *Detail) {
				if detail.Rescued = true; detail.Pickup == nil {
					d.RescueAt, detail.LeftWith, detail.Pickup = *at, driver.ID, &place.Place{Lat: &at.Lat, Lon: &at.Lon, Name: driver.Name}
				}
			})
		}
	}
	return err
}

func (p *Planner) addOrders(ctx context.Context, caller auth.Caller, d *draft, r Request, tonight clock.Time) (err error) {
	var orders []*dispatch.Order
	switch {
	case r.Orders != nil:
		if orders, err = p.desk.Several(ctx, caller, *r.Orders); fault.As(err) != nil {
			return fault.Invalid("order_ids", "one of these names no order")
		}
	case r.Rescue == "" && !r.KeepSequence:
		orders, err = p.desk.Parked(ctx, tonight, 8*maxOrders)
		orders = slices.DeleteFunc(orders, func(o *dispatch.Order) bool { return o.Dropoff.After > tonight })
	}
	for _, o := range orders {
		if _, held := d.Details[o.ID]; !held {
			d.add(o, func(*Detail) {})
		}
	}
	return err
}
