package fleet

import (
	"strings"

	"reparto/geo"
	"reparto/internal/ids"
)

// Neighbour is a driver who could take an order.
type Neighbour struct {
	Driver ids.Driver `json:"driver_id"`
	geo.Point
	Distance float64     `json:"distance_m"`
	Vehicle  geo.Vehicle `json:"-"`
}

// Nearby returns the drivers who are on shift, fresh and have spare capacity,
// nearest first. It passes over those that skip, if given, is true of.
func (f *Fleet) Nearby(point geo.Point, radius float64, limit int, skip func(ids.Driver) bool) []Neighbour {
	query := geo.Query{Point: point, Radius: radius, Limit: limit, FreshSince: f.settings.Get().FreshSince(f.clock())}
	if skip != nil {
		query.Skip = func(slot geo.Slot) bool { return skip(f.roster.members[slot].id()) }
	}
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	var few [16]geo.Hit
	hits := f.index.Nearest(few[:0], query)
	geo.Warm(len(hits), func(i int) int64 { return f.roster.members[hits[i].Slot].version })
	var names strings.Builder // one allocation for all the ids
	names.Grow(len(hits) * idLength)
	found := make([]Neighbour, len(hits))
	for i, hit := range hits {
		names.Write(f.roster.members[hit.Slot].idText[:])
		found[i] = Neighbour{ids.Driver(names.String()[i*idLength:]), hit.Point, hit.Distance, geo.Vehicles()[f.roster.members[hit.Slot].vehicle]}
	}
	return found
}

// AnyAvailable reports whether Nearby could find anyone, anywhere.
func (f *Fleet) AnyAvailable(skip func(ids.Driver) bool) bool {
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	return f.index.Any(f.settings.Get().FreshSince(f.clock()), func(slot geo.Slot) bool { return skip(f.roster.members[slot].id()) })
}
