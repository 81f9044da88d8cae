package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/app/demo/town"
	"reparto/dispatch"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/place"
)

const offerTarget = time.Second

func offers(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	drivers := flags.Int("drivers", 5000, "how many move, each with a fix every 4 s; none answers an offer")
	crowd := flags.Int("crowd", 2000, "orders that one mall sends as fast as it can")
	return func(ctx context.Context, r rig) error {
		return onEachDatabase(ctx, r, *database, *drivers, func(s *reparto) error {
			moving, stop := context.WithCancel(ctx)
			var moves errgroup.Group
			moves.Go(func() error { return s.circle(moving) })
			err := errors.Join(sleep(ctx, time.Second), s.timeOffers(ctx, *crowd))
			stop()
			return errors.Join(err, moves.Wait())
		})
	}
}

func (s *reparto) sendOrder(ctx context.Context, from, to geo.Point) (dispatch.Order, error) {
	return client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders",
		dispatch.NewOrder{Pickup: place.Place{Lat: &from.Lat, Lon: &from.Lon}, Dropoff: place.Place{Lat: &to.Lat, Lon: &to.Lon}})
}

// timeOffers sends single orders from all over the town, first alone and then beside the mall's crowd.
func (s *reparto) timeOffers(ctx context.Context, crowd int) error {
	t := table{{"from an order's request to its offer", "orders", "median", "slowest"}}
	var mall errgroup.Group
	for phase, name := range []string{"on a quiet day", "beside the mall's crowd"} {
		if phase == 1 {
			mall.Go(func() error {
				return inParallel(ctx, 4, crowd, func(_, n int) error {
					_, err := s.sendOrder(ctx, town.Centre().Moved(float64(n%10)*25, float64(n/10%10)*25), inTown(n))
					return err
				})
			})
		}
		var waits latencies
		for n := range 40 {
			began := time.Now()
			order, err := s.sendOrder(ctx, inTown(10_000+100*phase+n), inTown(n))
			for err == nil && order.State == dispatch.Pending && time.Since(began) < time.Minute {
				if err = sleep(ctx, 2*time.Millisecond); err == nil {
					order, err = client.Call[dispatch.Order](ctx, s.Admin, http.MethodGet, "/v1/orders/"+string(order.ID), nil)
				}
			}
			if waits.add(time.Since(began)); errors.Join(err, sleep(ctx, 100*time.Millisecond)) != nil {
				return errors.Join(err, ctx.Err(), mall.Wait())
			}
		}
		t.add(name, fmt.Sprint(len(waits.all())), against(waits.all().percentile(50), offerTarget, millis), against(waits.all().percentile(100), offerTarget, millis))
	}
	return errors.Join(mall.Wait(), t.print())
}
