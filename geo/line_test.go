package geo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/internal/clock"
)

// lineOf has a fix each second, some metres north and east of a point in Seville.
func lineOf(seconds int, where func(second float64) (north, east float64)) (line geo.Line) {
	for i := range seconds {
		line = append(line, geo.Fix{At: clock.Time(i+1) * 1000, Spot: geo.Point{Lat: 37.39, Lon: -5.98}.Moved(where(float64(i))).Spot()})
	}
	return line
}

func TestStandingStillIsNotDriving(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	line := lineOf(8*3600, func(second float64) (float64, float64) {
		if int(second)%600 == 300 {
			return 120, 0 // a reflection
		}
		return 8 * random.NormFloat64(), 8 * random.NormFloat64()
	})
	assert.Less(t, line.Driven(), 100.0)
}

func TestDistanceIsWhatWasTravelledAtAnyPace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const radius = 300
	for _, speed := range []float64{1.2, 5, 14} {
		line := lineOf(3601, func(second float64) (float64, float64) {
			north, east := math.Sincos(second * speed / radius)
			return radius*north + 2*random.NormFloat64(), radius*east + 2*random.NormFloat64()
		})
		assert.InEpsilon(t, 3600*speed, line.Driven(), 0.03, "at %v m/s", speed)
	}
}

func TestThinningKeepsTheEndsAndTheCorners(t *testing.T) {
	line := lineOf(201, func(second float64) (float64, float64) {
		return 10 * min(second, 100), 10*max(second-100, 0) + math.Mod(second, 2)
	})
	assert.Equal(t, geo.Line{line[0], line[100], line[200]}, line.Thinned(5))
	assert.Equal(t, line[:1], line[:1].Thinned(5))
}

func TestThinningALongZigzagLosesNoTurn(t *testing.T) {
	line := lineOf(200_000, func(second float64) (float64, float64) { return second, 100 * math.Mod(second, 2) })
	require.Len(t, line.Thinned(0.5), len(line))
}

func TestLineCrossesTheAntimeridianTheShortWay(t *testing.T) {
	var line geo.Line
	for i, lon := range []float64{179.998, 179.999, -179.999, -179.998} {
		line = append(line, geo.Fix{At: clock.Time(i+1) * 10_000, Spot: geo.Point{Lon: lon}.Spot()})
	}
	assert.InDelta(t, 445, line.Driven(), 1)
	assert.Equal(t, geo.Line{line[0], line[3]}, line.Thinned(1))
}
