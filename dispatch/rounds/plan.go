// Package rounds owns plans: drafts of drivers' rounds, which package solve works out, a dispatcher adjusts, and the desk gives out.
package rounds

import (
	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/rounds/solve"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// ID identifies a plan.
type ID string

// State is how far a plan has got.
type State string

// The states.
const (
	Planning  State = "planning"
	Draft     State = "draft"
	Published State = "published"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// Summary is a plan without its rounds.
type Summary struct {
	ID        ID         `json:"id"`
	Version   int64      `json:"version"`
	State     State      `json:"state" enum:"planning,draft,published,cancelled,failed"`
	Progress  *float64   `json:"progress,omitempty" doc:"From 0 to 1, while planning"`
	Cause     string     `json:"cause,omitempty" doc:"Why it failed"`
	Orders    int        `json:"orders"`
	Drivers   int        `json:"drivers"`
	CreatedAt clock.Time `json:"created_at"`
}

// Plan has each of its orders in exactly one round, or among the unplanned.
type Plan struct {
	Summary
	Content
}

// Content is what a plan proposes.
type Content struct {
	Rounds    []*Round             `json:"rounds" nullable:"false"`
	Unplanned []Unplanned          `json:"unplanned" nullable:"false"`
	Details   map[ids.Order]Detail `json:"details" doc:"Each order, as it was when the plan was asked for"`
	Changed   []dispatch.Changed   `json:"changed" nullable:"false" doc:"The orders in its rounds that have changed since"`
}

// Round is one driver's part of a plan.
type Round struct {
	Driver     ids.Driver    `json:"driver_id"`
	Name       string        `json:"name"`
	Vehicle    geo.Vehicle   `json:"vehicle" enum:"foot,bicycle,moped,car,van"`
	Start      geo.Point     `json:"start"`
	End        *geo.Point    `json:"end,omitempty"`
	StartsAt   clock.Time    `json:"starts_at"`
	EndsAt     clock.Time    `json:"ends_at"`
	Break      *clock.Period `json:"break,omitempty"`
	MaxParcels int           `json:"max_parcels"`
	MaxWeight  int           `json:"max_weight_g"`

	Stops      []Stop        `json:"stops" nullable:"false"`
	FinishesAt clock.Time    `json:"finishes_at"`
	Duration   clock.Seconds `json:"duration_s"`
	Distance   int           `json:"distance_m"`
	Parcels    int           `json:"parcels" doc:"The most on board at once"`
	Weight     int           `json:"weight_g" doc:"The most on board at once"`
	Overtime   bool          `json:"overtime"`
	Overloaded bool          `json:"overloaded"`
}

func (r *Round) limit() fleet.Load { return fleet.Load{Parcels: r.MaxParcels, Weight: r.MaxWeight} }

func (r *Round) sequence() []fleet.Stop {
	stops := make([]fleet.Stop, len(r.Stops))
	for i, s := range r.Stops {
		stops[i] = s.Stop
	}
	return stops
}

// Stop is a stop with its time.
type Stop struct {
	fleet.Stop
	At       clock.Time    `json:"at"`
	Distance int           `json:"distance_m" doc:"Of the leg that leads to it"`
	Late     clock.Seconds `json:"late_s,omitempty" doc:"How long after its window it begins"`
}

// Unplanned is an order that is in no round.
type Unplanned struct {
	Order  ids.Order    `json:"order_id"`
	Reason solve.Reason `json:"reason" enum:"no_pin,not_waiting,no_driver,too_big,out_of_time,no_room,by_hand"`
}

// The reasons that do not come from the solver.
const (
	NoPin      solve.Reason = "no_pin"
	NotWaiting solve.Reason = "not_waiting"
	ByHand     solve.Reason = "by_hand"
)

// Detail is what a plan knows of an order.
type Detail struct {
	Reference string         `json:"reference"`
	Pickup    *place.Place   `json:"pickup,omitempty" doc:"Absent if the goods are on board"`
	Dropoff   place.Place    `json:"dropoff"`
	Parcels   int            `json:"parcels"`
	Weight    int            `json:"weight_g,omitempty"`
	CashDue   dispatch.Money `json:"cash_due,omitempty"`
	Barcodes  []string       `json:"barcodes" nullable:"false"`
	Vehicles  []geo.Vehicle  `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van"`
	HeldBy    ids.Driver     `json:"held_by,omitempty" doc:"It cannot leave this driver's round"`
	PinnedTo  ids.Driver     `json:"pinned_to,omitempty"`
	LeftWith  ids.Driver     `json:"left_with,omitempty" doc:"The driver whose vehicle the pickup is, if it is one"`
	Rescued   bool           `json:"rescued,omitempty"`
}

func (d Detail) load() fleet.Load { return fleet.Load{Parcels: d.Parcels, Weight: d.Weight} }

func (d Detail) place(kind fleet.StopKind) place.Place {
	if kind == fleet.Pickup {
		return *d.Pickup
	}
	return d.Dropoff
}

func pointOf(p place.Place) geo.Point { return geo.Point{Lat: *p.Lat, Lon: *p.Lon} }

// draft is a plan with what only the server needs.
type draft struct {
	Plan
	Search   Search
	Pace     pace
	Today    clock.Time // the start of the day that it is for
	Seen     map[ids.Order]dispatch.Footing
	RescueAt geo.Point
}
