package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/page"
)

const (
	searches = 500
	// tolerance is in metres. The server rounds points and distances to about a centimetre.
	tolerance = 0.02
)

// fleetMap is where the server says that each driver is.
type fleetMap map[ids.Driver]fleet.Position

func readFleet(ctx context.Context, office client.Client) (fleetMap, error) {
	drivers, err := client.List[fleet.Driver](ctx, office, "/v1/drivers")
	live := fleetMap{}
	for _, d := range drivers {
		if d.Position != nil {
			live[d.ID] = *d.Position
		}
	}
	return live, err
}

// distances is the brute force: every driver within the radius, nearest first.
func (m fleetMap) distances(from geo.Point, radius float64) (found []float64) {
	for _, position := range m {
		if d := haversine(from, position.Point); d <= radius {
			found = append(found, d)
		}
	}
	slices.Sort(found)
	return found
}

func checkPositions(ctx context.Context, office client.Client, taxis []*taxi) error {
	if err := eachTaxi(ctx, taxis, func(ctx context.Context, _ int, t *taxi) error { return t.checkTrack(ctx, office) }); err != nil {
		return err
	}
	live, err := readFleet(ctx, office)
	if err != nil {
		return err
	}
	var streets []geo.Point
	jumpy, empty := 0, 0
	for _, t := range taxis {
		streets = append(streets, t.points...)
		switch position, located := live[t.driver]; {
		case located != (len(t.fixes) > 0):
			return fmt.Errorf("trip %s has %d fixes, but its live position is %+v", t.id, len(t.fixes), position)
		case !located:
			empty++
		case t.jumps():
			jumpy++
		case !same(position, t.fixes[len(t.fixes)-1]):
			return fmt.Errorf("trip %s ends at %+v, but its live position is %+v", t.id, t.fixes[len(t.fixes)-1], position)
		}
	}
	report("%d tracks equal the file, and %d live positions are their trip's last fix (%d trips jump, %d are empty)", len(taxis), len(taxis)-jumpy-empty, jumpy, empty)

	random, hits := rand.New(rand.NewPCG(1, 0)), 0
	for range searches {
		from := streets[random.IntN(len(streets))].Moved(random.NormFloat64()*200, random.NormFloat64()*200)
		found, err := live.checkSearch(ctx, office, from, 100*math.Pow(500, random.Float64()), 1+random.IntN(200))
		if err != nil {
			return fmt.Errorf("the search around %v: %w", from, err)
		}
		hits += found
	}
	report("%d nearby searches, which found %d drivers, equal brute force", searches, hits)
	return nil
}

func same(a, b fleet.Position) bool {
	return a.RecordedAt == b.RecordedAt && haversine(a.Point, b.Point) <= tolerance
}

func (t *taxi) checkTrack(ctx context.Context, office client.Client) error {
	track, err := client.List[fleet.Position](ctx, office, t.path()+"/track?from=2000-01-01T00:00:00Z")
	if err != nil {
		return err
	}
	if len(track) != len(t.fixes) {
		return fmt.Errorf("the track has %d fixes, and the file %d", len(track), len(t.fixes))
	}
	for i, fix := range t.fixes {
		if !same(track[i], fix) {
			return fmt.Errorf("fix %d is %+v in the track, and %+v in the file", i, track[i], fix)
		}
	}
	return nil
}

// checkSearch compares distances rather than ids, because taxis at one rank tie.
func (m fleetMap) checkSearch(ctx context.Context, office client.Client, from geo.Point, radius float64, limit int) (found int, err error) {
	path := fmt.Sprintf("/v1/drivers/nearby?lat=%v&lon=%v&radius_m=%v&limit=%d", from.Lat, from.Lon, radius, limit)
	answer, err := client.Call[page.Of[fleet.Neighbour]](ctx, office, http.MethodGet, path, nil)
	if err != nil {
		return 0, err
	}
	want := m.distances(from, radius)
	if want = want[:min(limit, len(want))]; len(answer.Items) != len(want) {
		return 0, fmt.Errorf("it found %d drivers within %.0f m, and brute force %d", len(answer.Items), radius, len(want))
	}
	seen := map[ids.Driver]bool{}
	for i, near := range answer.Items {
		if seen[near.Driver] || near.Point != m[near.Driver].Point || math.Abs(near.Distance-want[i]) > tolerance || math.Abs(haversine(from, near.Point)-want[i]) > tolerance {
			return 0, fmt.Errorf("result %d is %+v, but brute force has another driver, %.2f m away", i, near, want[i])
		}
		seen[near.Driver] = true
	}
	return len(want), nil
}
