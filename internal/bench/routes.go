package main

import (
	"context"
	"flag"
	"fmt"

	"reparto/geo"
	"reparto/geo/roads"
)

const routedTarget = 0.99

func routes(*flag.FlagSet) measurement {
	return func(ctx context.Context, r rig) error { return onHeidelberg(ctx, r, compareRoutes) }
}

func compareRoutes(h heidelberg) error {
	fmt.Println("differences from Valhalla's estimates, which are not observed trips; one that fell back to a straight line counts too")
	t := table{{"vehicle", "pairs", "by road", "distance, median", "p90", "bias", "time, median", "p90", "bias"}}
	for _, target := range []struct {
		vehicle        geo.Vehicle
		distance, time float64 // 0 for none
	}{{geo.Car, 0.03, 0.12}, {geo.Bicycle, 0.06, 0}} {
		var metres, durations differences
		var pairs, routed float64
		for _, known := range h.known {
			if known.costing != costing(target.vehicle) {
				continue
			}
			trip := h.roads.Route(target.vehicle, known.from, known.to)
			if pairs++; trip.Source == roads.ByRoad {
				routed++
			}
			metres.add(trip.Metres, known.metres)
			durations.add(trip.Seconds, known.seconds)
		}
		row := []string{string(target.vehicle), fmt.Sprint(pairs), reaching(routed/pairs, routedTarget, inPercent)}
		t.add(append(append(row, metres.cells(target.distance)...), durations.cells(target.time)...)...)
	}
	return t.print()
}

func (d differences) cells(target float64) []string {
	sizes := d.absolute()
	median := inPercent(sizes.percentile(50))
	if target > 0 {
		median = against(sizes.percentile(50), target, inPercent)
	}
	return []string{median, inPercent(sizes.percentile(90)), fmt.Sprintf("%+.1f%%", 100*d.bias())}
}
