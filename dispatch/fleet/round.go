package fleet

import (
	"reparto/geo"
	"reparto/internal/clock"
)

// Load is parcels and their weight in grams.
type Load struct{ Parcels, Weight int }

// Within reports whether l is no more than a limit in either measure.
func (l Load) Within(limit Load) bool { return l.Parcels <= limit.Parcels && l.Weight <= limit.Weight }

// usualLimit is what a vehicle carries on a round, unless its driver's record says otherwise.
func usualLimit(v geo.Vehicle) Load {
	return map[geo.Vehicle]Load{geo.Foot: {10, 15_000}, geo.Bicycle: {15, 25_000}, geo.Moped: {25, 40_000}, geo.Car: {80, 300_000}, geo.Van: {200, 1_000_000}}[v]
}

// Schedule is the hours of a driver's latest round. Later plans and ETAs go by it until its end.
type Schedule struct {
	StartsAt clock.Time    `json:"starts_at,omitempty"`
	EndsAt   clock.Time    `json:"ends_at,omitempty"`
	End      *geo.Point    `json:"end,omitempty"`
	Break    *clock.Period `json:"break,omitempty"`
}
