package geo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/geo"
)

func TestPackedTreeAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	somewhere := func() geo.Spot {
		return geo.Point{Lat: 60, Lon: 0}.Moved(random.NormFloat64()*2000, random.NormFloat64()*2000).Spot()
	}
	for _, n := range []int{0, 1, 8, 9, 1000} {
		spots := make([]geo.Spot, n)
		for i := range spots {
			spots[i] = somewhere()
		}
		geo.SortAlongCurve(spots, func(s geo.Spot) geo.Spot { return s })
		tree := geo.Pack(n, func(i int) geo.Area { return geo.AreaOf(spots[i]) })
		looked := 0
		for range 100 {
			plane, area := geo.PlaneAt(somewhere()), geo.AreaOf(somewhere(), somewhere())
			nearest, found, visited := math.Inf(1), math.Inf(1), map[int]bool{}
			tree.Around(n, plane, &found, func(i int) { found, looked = min(found, plane.To(spots[i])), looked+1 })
			tree.Within(n, area, func(i int) { visited[i] = true })
			for i, spot := range spots {
				nearest = min(nearest, plane.To(spot))
				require.True(t, visited[i] || !area.Holds(spot))
			}
			require.Equal(t, nearest, found) //nolint:testifylint // the same arithmetic, so exactly equal
		}
		require.Less(t, looked, 100*40, "a search looks at a few leaves")
	}
}
