package town_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/app/demo/town"
	"reparto/geo"
	"reparto/geo/extract"
)

func write(t *testing.T, junctions int) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, town.Write(&file, junctions))
	return file.Bytes()
}

func read(t *testing.T, junctions int) *extract.Extract {
	t.Helper()
	e, err := extract.Read(t.Context(), bytes.NewReader(write(t, junctions)), geo.Everywhere(), func(int64) {})
	require.NoError(t, err)
	return e
}

func TestTownIsTheSameEveryTime(t *testing.T) {
	assert.True(t, bytes.Equal(write(t, town.Small), write(t, town.Small)))
}

func TestTownOfNoSizeIsRefused(t *testing.T) {
	assert.ErrorContains(t, town.Write(io.Discard, 0), "junctions")
}

func TestSmallTownHasTwoBridgesAndABitOfEverything(t *testing.T) {
	e := read(t, town.Small)
	count := map[extract.Tag]int{}
	add := func(tags extract.Tags) {
		for _, tag := range tags {
			count[tag]++
		}
	}
	for _, n := range e.Nodes {
		add(n.Tags)
	}
	for _, w := range e.Ways {
		add(w.Tags)
		require.NotContains(t, w.Nodes, extract.Missing)
	}
	for _, r := range e.Relations {
		add(r.Tags)
		from, via, to := r.Members[0].Ref, r.Members[1].Ref, r.Members[2].Ref
		assert.Equal(t, []extract.Ref{via, via}, []extract.Ref{e.Ways[from].Nodes[0], e.Ways[to].Nodes[0]})
	}
	assert.Equal(t, 2, count[extract.Tag{Key: "bridge", Value: "yes"}])
	for _, tag := range [][2]string{
		{"oneway", "yes"}, {"junction", "roundabout"}, {"highway", "traffic_signals"}, {"highway", "pedestrian"}, {"type", "restriction"},
		{"waterway", "river"}, {"natural", "water"}, {"leisure", "park"}, {"place", "square"}, {"place", "town"}, {"place", "suburb"},
	} {
		assert.Positive(t, count[extract.Tag{Key: tag[0], Value: tag[1]}], tag)
	}
	assert.Less(t, geo.Distance(town.Centre(), geo.AreaOf(e.Spots...).Centre().Point()), 150.0)
}

func TestNoTwoHousesShareAnAddressAndCarsReachEveryStreetAndGetBack(t *testing.T) {
	for _, junctions := range []int{town.Small, 6000} {
		addresses := map[string]bool{}
		onward, back := map[extract.Ref][]extract.Ref{}, map[extract.Ref][]extract.Ref{}
		join := func(a, b extract.Ref) { onward[a], back[b] = append(onward[a], b), append(back[b], a) }
		var start extract.Ref
		for _, w := range read(t, junctions).Ways {
			switch w.Tags.Get("highway") {
			case "":
				if address := w.Tags.Get("addr:street") + w.Tags.Get("addr:housenumber"); address != "" {
					require.False(t, addresses[address], address)
					addresses[address] = true
				}
			case "footway", "pedestrian":
			default:
				for i, to := range w.Nodes[1:] {
					start = to
					if join(w.Nodes[i], to); w.Tags.Get("oneway") == "" && w.Tags.Get("junction") == "" {
						join(to, w.Nodes[i])
					}
				}
			}
		}
		assert.Greater(t, len(addresses), junctions/2)
		assert.InEpsilon(t, junctions, len(onward), 0.25)
		assert.Equal(t, []int{len(back), len(onward)}, []int{reached(onward, start), reached(back, start)})
	}
}

func reached(next map[extract.Ref][]extract.Ref, start extract.Ref) int {
	seen, found := map[extract.Ref]bool{start: true}, []extract.Ref{start}
	for i := 0; i < len(found); i++ {
		for _, to := range next[found[i]] {
			if !seen[to] {
				seen[to], found = true, append(found, to)
			}
		}
	}
	return len(found)
}
