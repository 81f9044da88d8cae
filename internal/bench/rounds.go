package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

// uncached asks the network every time, as the server must for orders and positions that are new to it.
type uncached struct{ *roads.Network }

func (u uncached) Between(v geo.Vehicle, from, to geo.Point) float64 {
	return u.Route(v, from, to).Seconds
}

func (u uncached) ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) []float64 {
	seconds := make([]float64, len(from))
	for i, trip := range u.Network.ToOne(v, from, to) {
		seconds[i] = trip.Seconds
	}
	return seconds
}

// crowd says where a round's orders start, and where everything else is.
type crowd struct {
	name             string
	orders, drivers  int
	pickup, anywhere func() geo.Point
	network          *roads.Network
	target           time.Duration
}

func rounds(*flag.FlagSet) measurement {
	return func(ctx context.Context, r rig) error {
		random, centre := rand.New(rand.NewPCG(seed, 9)), geo.Point{Lat: 40.42, Lon: -3.7}
		within := func(metres float64) func() geo.Point {
			return func() geo.Point { return centre.Moved(random.NormFloat64()*metres, random.NormFloat64()*metres) }
		}
		city, shops := within(5000), make([]geo.Point, 200)
		for i := range shops {
			shops[i] = city()
		}
		const straight, byRoad = 200 * time.Millisecond, 500 * time.Millisecond
		crowds := []crowd{
			{"spread over a city", 2000, 5000, city, city, nil, straight},
			{"from 200 shops", 2000, 5000, func() geo.Point { return shops[random.IntN(len(shops))] }, city, nil, straight},
			{"at one door", 2000, 5000, within(0), city, nil, straight},
			{"all over one mall", 2000, 5000, within(100), city, nil, straight},
			{"with few drivers", 2000, 500, city, city, nil, straight},
			{"four times the city", 8000, 20_000, city, city, nil, 4 * straight},
			{"a quiet day", 3, 20, city, city, nil, straight},
		}
		t := table{{"", "orders", "drivers", "offers", "median of 7", "slowest"}}
		for _, s := range crowds {
			t.add(s.time(random)...)
		}
		err := onHeidelberg(ctx, r, func(h heidelberg) error {
			anywhere := func() geo.Point {
				return h.known[random.IntN(len(h.known))].to.Moved(random.NormFloat64()*300, random.NormFloat64()*300)
			}
			t.add(crowd{"Heidelberg's roads", 200, 500, anywhere, anywhere, h.roads, byRoad}.time(random)...)
			return nil
		})
		return errors.Join(err, t.print())
	}
}

// time has all five vehicles, a third of the drivers busy, and half of the orders ready.
func (s crowd) time(random *rand.Rand) []string {
	var took latencies
	var plan match.Plan
	for range 7 {
		now, set := clock.System(), settings.Defaults()
		soon := func(share float64) clock.Time {
			return now + clock.Time(max(0, random.Float64()-1+share)/share*15*60_000)
		}
		round := match.Round{Now: now, Travel: uncached{s.network}, Weights: match.DefaultWeights(), Rules: dispatch.RulesOf(&set)}
		for i := range s.orders {
			round.Orders = append(round.Orders, match.Order{ID: ids.Order(fmt.Sprint(i)), Pickup: s.pickup(), Dropoff: s.anywhere(), Ready: soon(0.5)})
		}
		for i := range s.drivers {
			round.Drivers = append(round.Drivers, match.Driver{ID: ids.Driver(fmt.Sprint(i)), Vehicle: geo.Vehicles()[i%5], At: s.anywhere(), Free: soon(0.33), Capacity: 3, IdleSince: now - clock.Time(i)*100})
		}
		began := time.Now()
		plan = match.Decide(round)
		took.add(time.Since(began))
	}
	return []string{s.name, fmt.Sprint(s.orders), fmt.Sprint(s.drivers), fmt.Sprint(len(plan.Offers)), against(took.all().percentile(50), s.target, millis), millis(took.all().percentile(100))}
}
