// Package vrp reads the public routing benchmarks, gives them to the solver, and checks its answers.
package vrp

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"reparto/dispatch/rounds/solve"
)

// Site is the depot, which is the first, or a customer.
type Site struct {
	X, Y, Demand, Ready, Due, Service float64
	Pickup, Delivery                  int // the other end, in a Li and Lim file
}

// Instance is one file.
type Instance struct {
	Vehicles int
	Capacity float64
	Sites    []Site
}

// Read takes a Solomon, Homberger or Li and Lim file. In each, the first line of numbers has the vehicles and their capacity, and each later one a site.
func Read(path string) (*Instance, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var in *Instance
	for number, line := range strings.Split(string(text), "\n") {
		var n []float64
		words := strings.Fields(line)
		for _, word := range words {
			if x, err := strconv.ParseFloat(word, 64); err == nil && math.Abs(x) < 1e9 {
				n = append(n, x)
			}
		}
		switch {
		case len(n) == 0 || in == nil && (len(n) < 2 || len(n) < len(words)):
		case in == nil && len(n) <= 3 && n[0] >= 1 && n[0] <= 10_000:
			in = &Instance{Vehicles: int(n[0]), Capacity: n[1]}
		case in == nil || len(n) != len(words) || len(n) != 7 && len(n) != 9 || int(n[0]) != len(in.Sites):
			return nil, fmt.Errorf("%s, line %d: expected the vehicles and their capacity, and then sites from 0 on, of 7 or 9 numbers each", path, number+1)
		default:
			n = append(n, 0, 0)
			in.Sites = append(in.Sites, Site{n[1], n[2], n[3], n[4], n[5], n[6], int(n[7]), int(n[8])})
		}
	}
	if in == nil || len(in.Sites) == 0 {
		return nil, fmt.Errorf("%s is not a Solomon, Homberger or Li and Lim file", path)
	}
	for i, s := range in.Sites {
		if s.Delivery != 0 && (s.Delivery < 0 || s.Delivery >= len(in.Sites) || in.Sites[s.Delivery].Pickup != i) {
			return nil, fmt.Errorf("%s: site %d names a delivery that does not name it back", path, i)
		}
	}
	return in, nil
}

// unit makes whole numbers of times. Legs are rounded up, so what is on time for the solver is on time unrounded.
const unit = 100_000

// Solve returns the routes that are used, as the numbers of their sites.
func (in *Instance) Solve(ctx context.Context, o solve.Options) (routes [][]int, err error) {
	travel := solve.NewTravel(len(in.Sites))
	for i, a := range in.Sites {
		for j, b := range in.Sites {
			travel.Set(i, j, solve.Time(math.Ceil(unit*math.Sqrt((a.X-b.X)*(a.X-b.X)+(a.Y-b.Y)*(a.Y-b.Y)))))
		}
	}
	stop := func(i int) solve.Stop {
		s := in.Sites[i]
		return solve.Stop{Place: i, Early: solve.Time(s.Ready * unit), Late: solve.Time(s.Due * unit), Service: solve.Time(s.Service * unit)}
	}
	var p solve.Problem
	for range in.Vehicles {
		p.Drivers = append(p.Drivers, solve.Driver{Travel: travel, From: stop(0).Early, Until: stop(0).Late, Capacity: solve.Load{Parcels: int64(in.Capacity)}})
	}
	for i, s := range in.Sites {
		job := solve.Job{Dropoff: stop(i), Load: solve.Load{Parcels: int64(s.Demand)}}
		if s.Delivery != 0 {
			job.Pickup, job.Dropoff = new(stop(i)), stop(s.Delivery)
		}
		if i > 0 && s.Pickup == 0 {
			p.Jobs = append(p.Jobs, job)
		}
	}
	solution, err := solve.Solve(ctx, &p, o)
	routes = [][]int{}
	for _, visits := range solution.Routes {
		var sites []int
		for _, v := range visits {
			sites = append(sites, p.Stop(v).Place)
		}
		if sites != nil {
			routes = append(routes, sites)
		}
	}
	return routes, err
}
