package demo

import (
	"context"
	"fmt"
	"net/http"

	"reparto/geo"
	"reparto/internal/client"
)

// way is the line that is left to follow, from where its driver is now.
type way []geo.Point

// findWay asks the server for the roads between two points.
func findWay(ctx context.Context, asker client.Client, v geo.Vehicle, from, to geo.Point) (way, error) {
	route, err := client.Call[struct {
		Geometry struct{ Coordinates [][2]float64 }
	}](ctx, asker, http.MethodGet, fmt.Sprintf("/v1/route?from=%.7f,%.7f&to=%.7f,%.7f&vehicle=%s&geometry=true", from.Lat, from.Lon, to.Lat, to.Lon, v), nil)
	var w way
	for _, lonLat := range route.Geometry.Coordinates {
		w = append(w, geo.Point{Lat: lonLat[1], Lon: lonLat[0]})
	}
	if err == nil && len(w) == 0 {
		err = fmt.Errorf("the route from %v to %v has no geometry", from, to)
	}
	return w, err
}

func (w way) length() (metres float64) {
	for i := 1; i < len(w); i++ {
		metres += geo.Distance(w[i-1], w[i])
	}
	return metres
}

// advance goes so many metres along. Nothing is left of a way that has been followed to its end.
func (w way) advance(metres float64) (at geo.Point, left way) {
	for metres = max(0, metres); len(w) > 1; w = w[1:] {
		stretch := geo.Distance(w[0], w[1])
		if metres < stretch {
			at = w[0].Toward(w[1], metres/stretch)
			return at, append(way{at}, w[1:]...)
		}
		metres -= stretch
	}
	return w[0], nil
}
