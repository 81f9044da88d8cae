package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"time"

	"reparto/dispatch/fleet"
	"reparto/dispatch/intake"
	planner "reparto/dispatch/rounds"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

const draftTarget = 15 * time.Second

func plans(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	stops := flags.Int("stops", 1000, "drop-offs, of which a third have a window of two hours")
	vans := flags.Int("drivers", 25, "vans")
	shops := flags.Int("shops", 0, "collect from this many shops, in place of the depot")
	return func(ctx context.Context, r rig) error {
		return onEachDatabase(ctx, r, *database, 1, func(s *reparto) error {
			doors, err := s.planningGround(ctx, r)
			if err != nil {
				return err
			}
			request, err := s.sendMorning(ctx, doors, *stops, *vans, *shops)
			if err != nil {
				return err
			}
			return s.timePlan(ctx, request)
		})
	}
}

// planningGround imports Heidelberg, or without the data a generated town, and returns a source of points near its streets.
func (s *reparto) planningGround(ctx context.Context, r rig) (doors func(n int) geo.Point, err error) {
	if r.data == "" {
		fmt.Println("in a generated town; -data DIR gives Heidelberg")
		return inTown, s.importTown(ctx, r)
	}
	err = onHeidelberg(ctx, r, func(h heidelberg) error {
		random := rand.New(rand.NewPCG(seed, 9))
		doors = func(n int) geo.Point {
			return h.known[n%len(h.known)].from.Moved(300*random.Float64()-150, 300*random.Float64()-150)
		}
		return nil
	})
	if err == nil {
		_, err = r.binary.Run(ctx, "map", "import", filepath.Join(r.data, heidelbergMap), "--data", s.storage.Dir)
	}
	return doors, errors.Join(err, sleep(ctx, time.Second))
}

func (s *reparto) sendMorning(ctx context.Context, doors func(int) geo.Point, stops, vans, shops int) (request planner.Request, err error) {
	pickups := []geo.Point{doors(0)}
	for n := range shops {
		pickups = append(pickups, doors(1+n))
	}
	if _, err := client.Call[any](ctx, s.Admin, http.MethodPatch, "/v1/settings", map[string]any{"depot": pickups[0]}); err != nil {
		return request, err
	}
	var items []map[string]any
	for n := range stops {
		p := doors(100 + n)
		door := map[string]any{"lat": p.Lat, "lon": p.Lon}
		if n%3 == 0 {
			opens := clock.System().Add(time.Duration(n%4) * time.Hour)
			door["after"], door["before"] = opens, opens.Add(2*time.Hour)
		}
		items = append(items, map[string]any{"pickup": pickups[min(shops, 1+n%max(shops, 1))], "dropoff": door, "weight_g": 500 + n%9*1000})
	}
	result, err := client.Call[intake.Result](ctx, s.Admin, http.MethodPost, "/v1/orders/batch", map[string]any{"items": items})
	request.Orders = &[]ids.Order{}
	for _, o := range result.Orders {
		*request.Orders = append(*request.Orders, o.ID)
	}
	for n := 0; n < vans && err == nil; n++ {
		var driver fleet.Driver
		driver, err = client.Call[fleet.Driver](ctx, s.Admin, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: fmt.Sprint("Van ", n), Vehicle: new(geo.Van), OnShift: true})
		request.Drivers = append(request.Drivers, planner.Shift{Driver: driver.ID})
	}
	return request, err
}

func (s *reparto) timePlan(ctx context.Context, request planner.Request) error {
	t := table{{"what", "time", "accepts meanwhile: p99", "rounds", "hours", "km", "unplanned", "late"}}
	var plan planner.Plan
	call := func(method, path string, body any) (err error) {
		plan, err = client.Call[planner.Plan](ctx, s.Admin, method, "/v1/plans"+path, body)
		return err
	}
	draft := func() error {
		err := call(http.MethodPost, "", request)
		for err == nil && plan.State == planner.Planning {
			err = errors.Join(sleep(ctx, 50*time.Millisecond), call(http.MethodGet, "/"+string(plan.ID), nil))
		}
		return err
	}
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"a draft, for the least driving", draft},
		{"a draft, shared evenly", func() error { request.Even = true; return draft() }},
		{"moving a stop", func() error {
			stops := plan.Rounds[0].Stops
			return call(http.MethodPost, "/"+string(plan.ID)+"/move", planner.Move{Version: plan.Version, Order: stops[len(stops)-1].Order, Driver: plan.Rounds[1].Driver, Index: new(len(plan.Rounds[1].Stops))})
		}},
		{"publishing", func() error {
			return call(http.MethodPost, "/"+string(plan.ID)+"/publish", planner.Publishing{Version: plan.Version})
		}},
	} {
		took, accepts, err := s.besideAccepts(ctx, step.do)
		if err != nil {
			return err
		}
		var used, late, metres int
		var driven clock.Seconds
		for _, r := range plan.Rounds {
			used, metres, driven = used+min(1, len(r.Stops)), metres+r.Distance, driven+r.Duration
			for _, stop := range r.Stops {
				late += min(1, int(stop.Late))
			}
		}
		t.add(step.name, against(took, draftTarget, millis), millis(accepts.percentile(99)), fmt.Sprint(used), fmt.Sprintf("%.1f", driven.Duration().Hours()),
			fmt.Sprint(metres/1000), fmt.Sprint(len(plan.Unplanned)), fmt.Sprint(late))
	}
	return t.print()
}
