package demo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"

	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/client"
	"reparto/internal/page"
	"reparto/internal/place"
)

// A real map has woods, sea and streets without numbers, so an address is looked for in so many spots.
const tries = 24

// address is somewhere on the map. Where the map knows of nothing, it has only its point.
type address struct {
	geo.Point
	label string
	exact bool // a house that its label alone finds again
}

// pinned gives the server the point as well as the words.
func (a address) pinned(name string) place.Place {
	return place.Place{Lat: &a.Lat, Lon: &a.Lon, Address: a.label, Name: name}
}

// typed gives only the words, if they are enough.
func (a address) typed() place.Place {
	if a.exact {
		return place.Place{Address: a.label}
	}
	return a.pinned("")
}

func (c *company) centre(ctx context.Context) (geo.Point, error) {
	loaded, err := client.Call[struct{ Centre *geo.Point }](ctx, c.office, http.MethodGet, "/v1/map", nil)
	if err != nil {
		return geo.Point{}, err
	}
	if loaded.Centre == nil {
		return geo.Point{}, errors.New("the server has no map for the demo's drivers to follow")
	}
	return *loaded.Centre, nil
}

func (c *company) lookUp(ctx context.Context, path string) (places.Match, bool, error) {
	found, err := client.Call[page.Of[places.Match]](ctx, c.office, http.MethodGet, path, nil)
	if err != nil || len(found.Items) == 0 {
		return places.Match{}, false, err
	}
	return found.Items[0], true, nil
}

func (c *company) addressAt(ctx context.Context, p geo.Point) (address, error) {
	here, found, err := c.lookUp(ctx, fmt.Sprintf("/v1/geocode/reverse?lat=%.7f&lon=%.7f", p.Lat, p.Lon))
	if !found || here.Precision == places.Area {
		return address{Point: p}, err
	}
	a := address{Point: here.Point, label: here.Label}
	if here.Precision == places.House {
		var again places.Match
		again, _, err = c.lookUp(ctx, "/v1/geocode?q="+url.QueryEscape(a.label))
		a.exact = again.Sure && geo.Distance(again.Point, a.Point) < 50
	}
	return a, err
}

// flaw is what makes one address less worth showing than another, in metres of detour.
func (a address) flaw() float64 {
	switch {
	case a.exact:
		return 0
	case a.label != "":
		return 300
	default:
		return 3000
	}
}

// search tries spots until one has an address with no flaw and no cost, and otherwise settles for the best.
func (c *company) search(ctx context.Context, spot func(try int) geo.Point, cost func(address) (float64, error)) (best address, err error) {
	least := math.Inf(1)
	for try := 0; try < tries && least > 0; try++ {
		a, err := c.addressAt(ctx, spot(try))
		if err != nil {
			return best, err
		}
		total, err := cost(a)
		if err != nil {
			return best, err
		}
		if total += a.flaw(); total < least {
			best, least = a, total
		}
	}
	return best, nil
}

// premises is a vacant address at a point, or failing that nearer the centre.
func (c *company) premises(ctx context.Context, wanted, centre geo.Point) (address, error) {
	return c.search(ctx,
		func(try int) geo.Point { return around(wanted.Toward(centre, float64(try)/tries), 10*float64(try)) },
		func(a address) (float64, error) {
			if slices.ContainsFunc(c.shops, func(s shop) bool { return geo.Distance(s.Point, a.Point) < farthestStart }) {
				return 1000, nil
			}
			return 0, nil
		})
}

// A door is between these many metres of road from its shop, so that a delivery is quick to watch.
const nearestDoor, farthestDoor = 180, 380

// doorNear is an address a short drive from p.
func (c *company) doorNear(ctx context.Context, p geo.Point) (address, error) {
	return c.search(ctx,
		func(int) geo.Point { return around(p, between(nearestDoor, farthestDoor)*0.75) },
		func(a address) (float64, error) {
			way, err := findWay(ctx, c.office, geo.Car, p, a.Point)
			return max(0, nearestDoor-way.length(), way.length()-farthestDoor), err
		})
}

// around returns a point some metres from p, in any direction.
func around(p geo.Point, metres float64) geo.Point {
	north, east := math.Sincos(rand.Float64() * 2 * math.Pi)
	return p.Moved(north*metres, east*metres)
}

func between(low, high float64) float64 { return low + (high-low)*rand.Float64() }

// pointOf is for a place that is pinned.
func pointOf(p place.Place) geo.Point { return geo.Point{Lat: *p.Lat, Lon: *p.Lon} }
