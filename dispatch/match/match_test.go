package match_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/internal/ids"
)

func TestDecide(t *testing.T) {
	shop := geo.Point{Lat: 37.39, Lon: -5.98}
	drivers := []match.Driver{{ID: "far", At: shop.Moved(900, 0)}, {ID: "near", At: shop.Moved(0, 100)}, {ID: "outside", At: shop.Moved(5000, 0)}}
	both := []ids.Driver{"near", "far"}
	for name, scenario := range map[string]struct {
		orders []match.Order
		want   []ids.Driver
		newLap bool
	}{
		"the oldest order gets the nearest driver": {[]match.Order{{}, {}, {}}, []ids.Driver{"near", "far", ""}, false},
		"a refusal passes to the next":             {[]match.Order{{Refused: both[:1]}, {}}, []ids.Driver{"far", "near"}, false},
		"a refused order waits out the pause":      {[]match.Order{{Refused: both, LastRefusal: 70_001}}, []ids.Driver{""}, false},
		"and then goes round again":                {[]match.Order{{Refused: both, LastRefusal: 70_000}}, []ids.Driver{"near"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range scenario.orders {
				scenario.orders[i].Pickup = shop
			}
			decisions := match.Decide(match.Round{Now: 100_000, Orders: scenario.orders, Drivers: drivers, Radius: 2000, Pause: 30 * time.Second})
			var got []ids.Driver
			for _, decision := range decisions {
				got = append(got, decision.Driver)
			}
			assert.Equal(t, scenario.want, got)
			assert.Equal(t, scenario.newLap, decisions[0].NewLap)
		})
	}
}
