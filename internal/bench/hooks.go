package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"time"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/testkit/receiver"
)

func hooks(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	rate := flags.Int("rate", 500, "events a second, each from a request that creates an order")
	duration := flags.Duration("duration", 20*time.Second, "")
	return func(ctx context.Context, r rig) error {
		return onEachDatabase(ctx, r, *database, 1, func(s *reparto) error {
			if _, err := client.Call[any](ctx, s.Admin, http.MethodPatch, "/v1/settings", map[string]any{"webhooks_allow_private": true}); err != nil {
				return err
			}
			over := make(chan struct{})
			dead, err := receiver.Start(ctx, s.Admin, func(*http.Request) int { <-over; return http.StatusBadGateway })
			if err != nil {
				return err
			}
			defer dead.Close()
			defer close(over)
			healthy, err := receiver.Start(ctx, s.Admin, receiver.Healthy)
			if err != nil {
				return err
			}
			defer healthy.Close()
			return s.timeHooks(ctx, healthy, *rate, *duration)
		})
	}
}

func (s *reparto) timeHooks(ctx context.Context, healthy *receiver.Receiver, rate int, duration time.Duration) error {
	var requests, waits latencies
	began, count := time.Now(), rate*int(duration.Seconds())
	_, err := load{schedule: schedule{began, time.Second / time.Duration(rate)}, workers: 16, more: below(count), latencies: &requests}.run(ctx, func(_, n int) error {
		_, err := client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders", map[string]any{"pickup": inTown(0), "dropoff": inTown(n), "dispatch": "manual"})
		return err
	})
	took := time.Since(began)
	var events map[string]receiver.Event
	for err == nil && len(events) < count && time.Since(began) < took+time.Minute {
		if err = sleep(ctx, 200*time.Millisecond); err == nil {
			events, err = healthy.Events()
		}
	}
	if err != nil || len(events) != count {
		return errors.Join(err, fmt.Errorf("%d of %d events arrived", len(events), count))
	}
	for _, e := range events {
		waits.add(e.Arrived.Sub(e.Timestamp.UTC()))
	}
	return table{
		{"events", "rate", "request p99", "from event to receiver: p50", "p99", "slowest"},
		{fmt.Sprint(count), perSecond(count, took), millis(requests.all().percentile(99)), millis(waits.all().percentile(50)), millis(waits.all().percentile(99)), against(waits.all().percentile(100), time.Second, millis)},
	}.print()
}
