package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/page"
)

const (
	day       = 24 * time.Hour
	dayTarget = 50 * time.Millisecond
)

func history(flags *flag.FlagSet) measurement {
	drivers := flags.Int("drivers", 500, "whose fixes share the segments")
	database := flags.String("database", "both", "sqlite, postgres or both")
	segment := flags.Duration("segment", 2*time.Minute, "the time that a segment covers; the default is that of the full fleet, and a small one has 15m")
	reads := flags.Int("reads", 20, "each way; every read is of a driver not read before")
	return func(ctx context.Context, r rig) error {
		if *reads < 1 || *drivers < 2**reads || *segment < fixEvery {
			return fmt.Errorf("give at least one read, two drivers for each, and a segment of %v", fixEvery)
		}
		return onEachDatabase(ctx, r, *database, *drivers, func(s *reparto) error {
			m := newModel(*drivers, metro(), time.Now().Add(-day))
			fixes := *drivers * int(day/fixEvery)
			segments, err := s.seed(ctx, m, fixes, *drivers*int(*segment/fixEvery))
			if err != nil {
				return err
			}
			fmt.Printf("%d fixes in %d segments; each answer is checked fix by fix, outside the timing\n", fixes, segments)
			return readDays(ctx, s, m, fixes, *reads)
		})
	}
}

func readDays(ctx context.Context, s *reparto, m *model, fixes, reads int) error {
	ways := []struct {
		name string
		read func(d *dayReader, ctx context.Context, driverPath, period string) ([]fleet.Position, error)
	}{{"/route", (*dayReader).route}, {"/track?limit=1000", (*dayReader).pages}}

	t := table{{"a driver's day by", "fixes", "requests", "size", "p50", "slowest"}}
	for i, way := range ways {
		var days latencies
		var d dayReader
		for driver := i * reads; driver < (i+1)*reads; driver++ {
			d = dayReader{client: s.Admin}
			track, err := way.read(&d, ctx, "/v1/drivers/"+s.ids[driver], m.period())
			if err == nil {
				err = m.checkTrack(driver, fixes, track)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", way.name, err)
			}
			days.add(d.waited)
		}
		t.add(way.name, fmt.Sprint(fixes/m.drivers()), fmt.Sprint(d.requests), fmt.Sprintf("%d kB", d.bytes/1000),
			against(days.all().percentile(50), dayTarget, millis), millis(days.all().percentile(100)))
	}
	return t.print()
}

// dayReader adds up the time from each request to the last byte of its answer.
type dayReader struct {
	client          client.Client
	waited          time.Duration
	requests, bytes int
}

func (d *dayReader) get(ctx context.Context, path string, answer any) error {
	began := time.Now()
	response, err := d.client.Send(ctx, client.Request{Method: http.MethodGet, Path: path})
	d.waited, d.requests, d.bytes = d.waited+time.Since(began), d.requests+1, d.bytes+len(response.Body)
	if err != nil {
		return err
	}
	if refusal := response.Refusal(); refusal != nil {
		return refusal
	}
	return json.Unmarshal(response.Body, answer)
}

func (d *dayReader) pages(ctx context.Context, driverPath, period string) (track []fleet.Position, err error) {
	for cursor := ""; ; {
		var next page.Of[fleet.Position]
		err := d.get(ctx, driverPath+"/track?limit=1000&"+period+"&cursor="+url.QueryEscape(cursor), &next)
		if track, cursor = append(track, next.Items...), next.NextCursor; err != nil || cursor == "" {
			return track, err
		}
	}
}

func (d *dayReader) route(ctx context.Context, driverPath, period string) (track []fleet.Position, err error) {
	var route struct {
		Distance float64 `json:"distance_m"`
		Legs     []struct{ Lines [][]fleet.Position }
	}
	if err := d.get(ctx, driverPath+"/route?"+period, &route); err != nil {
		return nil, err
	}
	for _, leg := range route.Legs {
		track = append(track, slices.Concat(leg.Lines...)...)
	}
	var joined float64
	for i := 1; i < len(track); i++ {
		joined += geo.Distance(track[i-1].Point, track[i].Point)
	}
	// The server discounts the wandering of GPS, so the two agree only roughly.
	if math.Abs(route.Distance-joined) > joined/5 {
		return nil, fmt.Errorf("the distance is %.0f m, and the fixes lie along %.0f m", route.Distance, joined)
	}
	return track, nil
}
