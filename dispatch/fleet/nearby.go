package fleet

import (
	"maps"
	"slices"
	"strings"

	"reparto/geo"
	"reparto/internal/ids"
)

// Neighbour is a driver who could take an order.
type Neighbour struct {
	Driver ids.Driver `json:"driver_id"`
	geo.Point
	Distance float64 `json:"distance_m"`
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
		found[i] = Neighbour{ids.Driver(names.String()[i*idLength:]), hit.Point, hit.Distance}
	}
	return found
}

// Of a fleet larger than wholeFleet, the matcher gets only the nearest with room to each door, beside those who hold orders.
const (
	wholeFleet     = 10_000
	driversPerDoor = 50
)

// Candidate is a driver who is on shift and fresh.
type Candidate struct {
	Driver  ids.Driver
	Version int64
	geo.Point
}

// Candidates lists those who may be weighed for orders at some doors, in the order of their slots.
func (f *Fleet) Candidates(doors []geo.Point, radius float64) (found []Candidate) {
	if len(doors) == 0 {
		return nil
	}
	since := f.settings.Get().FreshSince(f.clock())
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	add := func(slot geo.Slot, live *geo.Live) {
		if m := &f.roster.members[slot]; m.onShift && live.Fix.At != 0 && live.Vouched >= since {
			found = append(found, Candidate{m.id(), m.version, live.Fix.Point()})
		}
	}
	if len(f.roster.members) <= wholeFleet {
		f.index.Each(add)
		return found
	}
	slots, seen := slices.Collect(maps.Keys(f.roster.holders)), map[geo.Point]bool{}
	var hits []geo.Hit
	for _, door := range doors {
		if !seen[door] {
			seen[door], hits = true, f.index.Nearest(hits[:0], geo.Query{Point: door, Radius: radius, Limit: driversPerDoor, FreshSince: since})
			for _, hit := range hits {
				slots = append(slots, hit.Slot)
			}
		}
	}
	slices.Sort(slots)
	for _, slot := range slices.Compact(slots) {
		add(slot, new(f.index.Live(slot)))
	}
	return found
}
