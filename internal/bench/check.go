package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/clock"
)

// exact allows for coordinates kept to seven decimals. It is in metres.
const exact = 0.02

// truth is where the available drivers are, by id.
type truth map[string]geo.Point

// truthOf takes one driver in so many as available.
func truthOf(ids []string, positions []geo.Point, oneIn int) truth {
	t := truth{}
	for driver := 0; driver < len(ids); driver += oneIn {
		t[ids[driver]] = positions[driver]
	}
	return t
}

// nearest returns the least distances within a radius, by brute force.
func (t truth) nearest(p geo.Point, radius float64) (distances []float64) {
	band := p.Moved(radius, 0).Lat - p.Lat
	for _, q := range t {
		if math.Abs(q.Lat-p.Lat) > band {
			continue
		}
		if d := geo.Distance(p, q); d <= radius {
			distances = append(distances, d)
		}
	}
	slices.Sort(distances)
	return distances[:min(searchLimit, len(distances))]
}

// check compares distances, not ids, so that drivers who tie may come in either order.
func (t truth) check(p geo.Point, found []string, tolerance float64) error {
	want := t.nearest(p, searchRadius+tolerance)
	least, _ := slices.BinarySearch(want, searchRadius-tolerance)
	if len(found) < least || len(found) > len(want) {
		return fmt.Errorf("the search from %v found %d drivers, not %d", p, len(found), len(want))
	}
	for i, id := range found {
		q, available := t[id]
		if !available || slices.Index(found, id) != i {
			return fmt.Errorf("the search from %v found %q, who is not available or is listed twice", p, id)
		}
		if d := geo.Distance(p, q); math.Abs(d-want[i]) > tolerance {
			return fmt.Errorf("the search from %v has in place %d a driver at %.2f m, not the one at %.2f m", p, i+1, d, want[i])
		}
	}
	return nil
}

// period is a query that covers all of a model's history up to now.
func (m *model) period() string {
	return fmt.Sprintf("from=%s&to=%s", clock.Of(m.epoch.Add(-time.Second)), clock.System())
}

// checkTrack fails unless a driver's history is exactly their share of the fleet's first so many fixes.
func (m *model) checkTrack(driver, fixes int, track []fleet.Position) error {
	if want := (fixes - driver + m.drivers() - 1) / m.drivers(); len(track) != want {
		return fmt.Errorf("the history of driver %d has %d fixes, and %d were sent", driver, len(track), want)
	}
	same := func(got *float64, want float64) bool { return got != nil && *got == want }
	for i, got := range track {
		want := m.fix(i*m.drivers() + driver)
		if got.RecordedAt != want.at || got.Point != want.Point || !same(got.Accuracy, want.accuracy) || !same(got.Speed, want.speed) {
			return fmt.Errorf("fix %d of driver %d came back as %+v, and was sent as %+v", i, driver, got, want)
		}
	}
	return nil
}

// eachTrack reads the whole history of so many drivers, evenly spread, and calls visit concurrently.
func (s *reparto) eachTrack(ctx context.Context, m *model, sample int, visit func(driver int, track []fleet.Position) error) error {
	return inParallel(ctx, 4, sample, func(_, n int) error {
		driver := n * m.drivers() / sample
		track, err := client.List[fleet.Position](ctx, s.Admin, "/v1/drivers/"+s.ids[driver]+"/track?"+m.period())
		if err != nil {
			return err
		}
		return visit(driver, track)
	})
}

// checkHistory fails if any of a sample of drivers has a fix lost, doubled or changed.
func (s *reparto) checkHistory(ctx context.Context, m *model, fixes, sample int) error {
	sample = min(sample, m.drivers())
	err := s.eachTrack(ctx, m, sample, func(driver int, track []fleet.Position) error { return m.checkTrack(driver, fixes, track) })
	if err == nil {
		fmt.Printf("all %d fixes accepted; none lost, doubled or changed in the history of %d drivers; %d answers of 503\n",
			fixes, sample, s.turnedAway.Load())
	}
	return err
}
