package geo_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/internal/clock"
)

// haversine is a second opinion on distance, by another formula than the package's.
func haversine(a, b geo.Point) float64 {
	const radians = math.Pi / 180
	h := math.Pow(math.Sin((b.Lat-a.Lat)*radians/2), 2) + math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*math.Pow(math.Sin((b.Lon-a.Lon)*radians/2), 2)
	return 2 * 6371008.8 * math.Asin(math.Sqrt(min(h, 1)))
}

// scatter returns a point up to so many metres from centre, over a pole or the antimeridian if need be.
func scatter(r *rand.Rand, centre geo.Point, metres float64) geo.Point {
	const radians = math.Pi / 180
	angle, bearing, lat := r.Float64()*metres/6371008.8, r.Float64()*2*math.Pi, centre.Lat*radians
	x := math.Cos(angle)*math.Cos(lat) - math.Sin(angle)*math.Cos(bearing)*math.Sin(lat)
	y := math.Sin(angle) * math.Sin(bearing)
	z := math.Cos(angle)*math.Sin(lat) + math.Sin(angle)*math.Cos(bearing)*math.Cos(lat)
	return geo.Point{Lat: math.Atan2(z, math.Hypot(x, y)) / radians, Lon: math.Remainder(centre.Lon+math.Atan2(y, x)/radians, 360)}.Spot().Point()
}

func move(ix *geo.Index, slot geo.Slot, p geo.Point, at clock.Time) {
	ix.Apply([]geo.Report{{Slot: slot, Seen: at, Fix: geo.Fix{At: at, Spot: p.Spot()}}})
}

func slots(hits []geo.Hit) (found []geo.Slot) {
	for _, hit := range hits {
		found = append(found, hit.Slot)
	}
	return found
}

func TestNearestEqualsBruteForce(t *testing.T) {
	for name, area := range map[string]struct {
		centre geo.Point
		metres float64
	}{
		"a city":                {geo.Point{Lat: 37.39, Lon: -5.98}, 8000},
		"one block":             {geo.Point{Lat: 60.17, Lon: 24.94}, 60},
		"the antimeridian":      {geo.Point{Lat: -16.8, Lon: 180}, 3000},
		"the north pole":        {geo.Point{Lat: 90}, 2000},
		"beside the south pole": {geo.Point{Lat: -89.98, Lon: -179.9}, 5000},
		"the far north":         {geo.Point{Lat: 85, Lon: 179}, 400_000},
		"the whole earth":       {geo.Point{}, 20_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, uint64(area.metres)))
			var ix geo.Index
			fleet := make([]struct {
				at        geo.Point
				seen      clock.Time
				available bool
			}, 300)
			now, found := clock.Time(1_000_000_000), 0
			for range 300 {
				// Long enough for a driver to have got anywhere.
				const tick = 400_000_000
				now += tick
				for range 60 {
					slot := r.IntN(len(fleet))
					d := &fleet[slot]
					switch {
					case r.IntN(4) == 0:
						d.available = r.IntN(4) > 0
						ix.SetAvailable(geo.Slot(slot), d.available)
					case d.seen == now:
					case d.seen != 0 && r.IntN(2) == 0:
						d.at, d.seen = scatter(r, d.at, 150), now
					default:
						d.at, d.seen = scatter(r, area.centre, area.metres), now
					}
					if d.seen == now {
						move(&ix, geo.Slot(slot), d.at, now)
					}
				}
				if r.IntN(3) == 0 {
					ix.Sweep(now - clock.Time(r.IntN(12)*tick))
				}
				q := geo.Query{
					Point: scatter(r, area.centre, 1.5*area.metres), Radius: area.metres * math.Pow(10, r.Float64()*2-1),
					Limit: 1 + r.IntN(40), FreshSince: now - clock.Time(r.IntN(12)*tick),
				}
				var want []geo.Hit
				for slot, d := range fleet {
					if metres := haversine(q.Point, d.at); d.available && d.seen != 0 && d.seen >= q.FreshSince && metres <= q.Radius {
						want = append(want, geo.Hit{Slot: geo.Slot(slot), Point: d.at, Distance: metres})
					}
				}
				slices.SortStableFunc(want, func(a, b geo.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
				want = want[:min(len(want), q.Limit)]

				got := ix.Nearest(nil, q)
				require.Equal(t, slots(want), slots(got), "%+v", q)
				for i := range got {
					require.Equal(t, want[i].Point, got[i].Point)
					require.InDelta(t, want[i].Distance, got[i].Distance, 0.01)
				}
				found += len(got)
			}
			require.Greater(t, found, 1000, "the queries must find drivers to prove anything")
		})
	}
}

func TestNearestRanksByMetresNotDegrees(t *testing.T) {
	var ix geo.Index
	centre := geo.Point{Lat: 60, Lon: 25}
	for slot, p := range []geo.Point{centre.Moved(91, 0), centre.Moved(0, 81), centre.Moved(53, 0)} {
		ix.SetAvailable(geo.Slot(slot), true)
		move(&ix, geo.Slot(slot), p, 1000)
	}
	hits := ix.Nearest(nil, geo.Query{Point: centre, Radius: 1000, Limit: 10})
	require.Equal(t, []geo.Slot{2, 1, 0}, slots(hits))
	assert.InDeltaSlice(t, []float64{53, 81, 91}, []float64{hits[0].Distance, hits[1].Distance, hits[2].Distance}, 0.05)
}

func TestNearestFindsNobodyForNonsense(t *testing.T) {
	var ix geo.Index
	ix.SetAvailable(0, true)
	move(&ix, 0, geo.Point{}, 1000)
	require.Len(t, ix.Nearest(nil, geo.Query{Limit: 1}), 1)
	for _, q := range []geo.Query{
		{Point: geo.Point{Lat: math.NaN()}, Radius: 1e9, Limit: 1},
		{Point: geo.Point{Lon: 181}, Radius: 1e9, Limit: 1},
		{Radius: math.NaN(), Limit: 1},
		{Radius: 1e9},
		{Radius: 1e9, Limit: 1, Skip: func(geo.Slot) bool { return true }},
	} {
		assert.Empty(t, ix.Nearest(nil, q), "%+v", q)
	}
}
