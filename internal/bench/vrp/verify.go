package vrp

import (
	"fmt"
	"math"
	"slices"
)

// Verify returns the distance of some routes, or the first rule that they break. It shares no code with the solver.
func (in *Instance) Verify(routes [][]int) (distance float64, err error) {
	if len(routes) > in.Vehicles {
		return 0, fmt.Errorf("%d routes for %d vehicles", len(routes), in.Vehicles)
	}
	visits := make([]int, len(in.Sites))
	for _, route := range routes {
		load := 0.0
		for _, i := range route {
			if i < 1 || i >= len(in.Sites) {
				return 0, fmt.Errorf("there is no customer %d", i)
			}
			if visits[i]++; in.Sites[i].Pickup == 0 && in.Sites[i].Delivery == 0 {
				load += in.Sites[i].Demand
			}
		}
		here, now := in.Sites[0], in.Sites[0].Ready
		for n, i := range append(slices.Clone(route), 0) {
			next := in.Sites[i]
			leg := math.Hypot(next.X-here.X, next.Y-here.Y)
			distance, now = distance+leg, max(now+leg, next.Ready)
			switch {
			case load > in.Capacity:
				return 0, fmt.Errorf("a load of %v on the way to %d", load, i)
			case now > next.Due+1e-9:
				return 0, fmt.Errorf("%d is reached at %v, after %v", i, now, next.Due)
			case next.Pickup != 0 && !slices.Contains(route[:n], next.Pickup):
				return 0, fmt.Errorf("%d comes before its pickup, or on another route", i)
			case next.Pickup != 0 || next.Delivery != 0:
				load += next.Demand
			default:
				load -= next.Demand
			}
			here, now = next, now+next.Service
		}
	}
	if i := slices.IndexFunc(visits[1:], func(n int) bool { return n != 1 }); i >= 0 {
		return 0, fmt.Errorf("%d is visited %d times", i+1, visits[i+1])
	}
	return distance, nil
}
