package tiles_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/maptile"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/geo/tiles"
	"reparto/internal/testkit/sketch"
)

// city is a crooked grid of 200,000 junctions, 70 m apart, with a way between each two and three houses to a block.
func city() *extract.Extract {
	const side, block = 448, 70
	x := &extract.Extract{}
	node := func(row, column int, north, east float64) extract.Ref {
		crooked := float64((row*31 + column*17) % 11)
		x.Spots = append(x.Spots, sketch.At(float64(row-side/2)*block+north+crooked, float64(column-side/2)*block+east-crooked).Spot())
		return extract.Ref(len(x.Spots) - 1)
	}
	for i := range side * side {
		node(i/side, i%side, 0, 0)
	}
	street := func(name string, number, from, to int) {
		class := "residential"
		if number%10 == 0 {
			class = "primary"
		}
		tags := extract.Tags{{Key: "highway", Value: class}, {Key: "name", Value: fmt.Sprint(name, number)}}
		x.Ways = append(x.Ways, extract.Way{Nodes: []extract.Ref{extract.Ref(from), extract.Ref(to)}, Tags: tags})
	}
	for i := range side * (side - 1) {
		row, column := i/side, i%side
		street("Avenida ", column, i, i+side)
		if column > 0 {
			street("Calle ", row, i-1, i)
		}
		for house := range 3 {
			east := float64(8 + 19*house)
			ring := []extract.Ref{node(row, column, 10, east), node(row, column, 10, east+16), node(row, column, 40, east+16), node(row, column, 40, east)}
			tags := extract.Tags{{Key: "building", Value: "yes"}, {Key: "addr:housenumber", Value: fmt.Sprint(3*column + house)}}
			x.Ways = append(x.Ways, extract.Way{Nodes: append(ring, ring[0]), Tags: tags})
		}
	}
	return x
}

func BenchmarkCity(b *testing.B) {
	x := city()
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			tiles.Build(x, mapfile.NewWriter(io.Discard))
		}
	})
	set, centre := sketch.Built(b, x, tiles.Build, tiles.Open), geo.AreaOf(x.Spots...).Centre().Point()
	for z := 8; z <= top; z++ {
		b.Run(fmt.Sprint("zoom", z), func(b *testing.B) {
			at := maptile.At(orb.Point{centre.Lon, centre.Lat}, maptile.Zoom(z))
			for b.Loop() {
				tile, err := set.Tile(z, int(at.X), int(at.Y))
				require.NoError(b, err)
				b.ReportMetric(float64(len(tile))/1000, "kB")
			}
		})
	}
}
