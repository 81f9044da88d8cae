package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

const (
	phonesAtOnce = 16
	batchSize    = 10
)

// taxi is a driver who has driven one trip.
type taxi struct {
	trip
	driver ids.Driver
	phone  client.Client
	fixes  []fleet.Position // as in the file, moved in time to end when the replay began
}

func (t *taxi) path() string { return "/v1/drivers/" + string(t.driver) }

// eachTaxi runs do for several taxis at a time, up to the first error.
func eachTaxi(ctx context.Context, taxis []*taxi, do func(context.Context, int, *taxi) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(phonesAtOnce)
	for i, t := range taxis {
		group.Go(func() error {
			if err := do(ctx, i, t); err != nil {
				return fmt.Errorf("trip %s: %w", t.id, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func replay(ctx context.Context, office client.Client, trips []trip) ([]*taxi, error) {
	// However slow the machine or long the trip, no driver goes stale, no shift ends and no offer runs out.
	const day = 86400
	_, err := client.Call[struct{}](ctx, office, http.MethodPatch, "/v1/settings", map[string]int{"position_max_age_s": day, "shift_max_s": 7 * day, "offer_ttl_s": day})
	if err != nil {
		return nil, err
	}
	end, taxis, total := clock.System(), make([]*taxi, len(trips)), 0
	for i, trip := range trips {
		taxis[i] = &taxi{trip: trip}
		for j, point := range trip.points {
			taxis[i].fixes = append(taxis[i].fixes, fleet.Position{Point: point, RecordedAt: end.Add(-fixGap * time.Duration(len(trip.points)-1-j))})
		}
		total += len(trip.points)
	}
	var sent, late atomic.Int64
	err = eachTaxi(ctx, taxis, func(ctx context.Context, i int, t *taxi) error {
		if err := t.hire(ctx, office); err != nil {
			return err
		}
		fixes := jumble(t.fixes, rand.New(rand.NewPCG(uint64(i), 0)))
		sent.Add(int64(len(fixes)))
		late.Add(overtaken(fixes))
		return t.send(ctx, fixes)
	})
	if err == nil {
		report("replayed %d trips as drivers: %d fixes and %d repeats, %d of them behind a newer fix", len(trips), total, int(sent.Load())-total, late.Load())
	}
	return taxis, err
}

// hire adds the driver, with a shift that covers the trip.
func (t *taxi) hire(ctx context.Context, office client.Client) error {
	driver, err := client.Call[fleet.Driver](ctx, office, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: t.id, Vehicle: new(geo.Car), OnShift: true})
	if t.driver, t.phone = driver.ID, office.As(driver.Token); err != nil || len(t.fixes) == 0 {
		return err
	}
	shifts, err := client.List[fleet.Shift](ctx, office, t.path()+"/shifts")
	if err != nil {
		return err
	}
	if len(shifts) != 1 {
		return fmt.Errorf("a new driver has %d shifts", len(shifts))
	}
	_, err = client.Call[fleet.Shift](ctx, office, http.MethodPatch, t.path()+"/shifts/"+string(shifts[0].ID), fleet.ShiftTimes{StartedAt: t.fixes[0].RecordedAt})
	return err
}

func (t *taxi) send(ctx context.Context, fixes []fleet.Position) error {
	for batch := range slices.Chunk(fixes, batchSize) {
		receipt, err := client.Call[fleet.Receipt](ctx, t.phone, http.MethodPost, "/v1/positions", map[string]any{"positions": batch})
		if err != nil {
			return err
		}
		if receipt.Accepted != len(batch) {
			return fmt.Errorf("%d of %d fixes were accepted: %v", receipt.Accepted, len(batch), receipt.Rejected)
		}
	}
	return nil
}

// jumble does what a bad network does: it repeats one fix in ten, and holds one in five back by up to three batches.
func jumble(fixes []fleet.Position, random *rand.Rand) []fleet.Position {
	var arrivals []fleet.Position
	for _, fix := range slices.Backward(fixes) {
		delay := func() int { return min(random.IntN(3*batchSize), len(arrivals)) }
		if random.IntN(10) == 0 {
			arrivals = slices.Insert(arrivals, delay(), fix)
		}
		at := 0
		if random.IntN(5) == 0 {
			at = delay()
		}
		arrivals = slices.Insert(arrivals, at, fix)
	}
	return arrivals
}

func overtaken(fixes []fleet.Position) (count int64) {
	var newest clock.Time
	for _, fix := range fixes {
		if newest = max(newest, fix.RecordedAt); fix.RecordedAt < newest {
			count++
		}
	}
	return count
}
