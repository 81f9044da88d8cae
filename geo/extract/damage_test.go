package extract_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/internal/fault"
)

func requireFault(t *testing.T, err error) {
	t.Helper()
	require.NotNil(t, fault.As(err), "not a fault: %v", err)
	require.Equal(t, "unusable_map", fault.As(err).Code)
}

func TestUnusableFileSaysWhatIsWrong(t *testing.T) {
	for file, want := range map[string]string{
		"": "empty",
		"<!DOCTYPE html><html><body>404</body></html>":                              "<html>",
		`{"type": "FeatureCollection"}`:                                             "neither PBF nor XML",
		"<osm></osm>":                                                               "no nodes",
		"<osm>\n<node id='1' lat='x' lon='0'/></osm>":                               `line 2: lat="x"`,
		"<osm><node id='1' lat='91' lon='0'/></osm>":                                "not on the earth",
		"<osm><node id='1' lat='NaN' lon='0'/></osm>":                               "not on the earth",
		"<osm>" + strings.Repeat("<a>", 100):                                        "<a>",
		"BZh9 and no more":                                                          "not a whole",
		string(blob("OSMHeader", nested(4, []byte("HistoricalInformation")), true)): "HistoricalInformation",
	} {
		_, err := read(t, []byte(file), geo.Everywhere())
		requireFault(t, err)
		assert.ErrorContains(t, err, want)
	}
}

func TestAreaThatHoldsNothingIsAFault(t *testing.T) {
	_, err := read(t, xml(village(0)), geo.Area{})
	requireFault(t, err)
	assert.ErrorContains(t, err, "bounding box")
}

func TestFileCutShortAnywhereIsAFault(t *testing.T) {
	for name, file := range map[string][]byte{"XML": xml(village(0)), "gzip": gzipped(t, xml(village(0))), "PBF": pbf(village(0), true, true)} {
		t.Run(name, func(t *testing.T) {
			for size := range file {
				_, err := read(t, file[:size], geo.Everywhere())
				requireFault(t, err)
			}
		})
	}
}

func TestGzipThatFailsItsChecksumIsAFault(t *testing.T) {
	file := gzipped(t, xml(village(0)))
	file[len(file)-8]++
	_, err := read(t, file, geo.Everywhere())
	requireFault(t, err)
}

// A file that is not compressed has no checksum, so some damage leaves a different map. That must still hold together.
func TestDamageGivesAFaultOrASoundExtract(t *testing.T) {
	random, faults := rand.New(rand.NewPCG(5, 5)), 0
	for _, whole := range [][]byte{pbf(village(0), true, false), pbf(village(0), false, false), xml(village(0))} {
		for range 700 {
			file := slices.Clone(whole)
			for range 1 + random.IntN(3) {
				at := random.IntN(len(file))
				if file[at] = byte(random.Uint32()); random.IntN(5) == 0 { // a huge number, where a length may be
					copy(file[at:], "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"[random.IntN(9):])
				}
			}
			if x, err := read(t, file, geo.Everywhere()); err != nil {
				requireFault(t, err)
				faults++
			} else {
				requireSound(t, x)
			}
		}
	}
	assert.Greater(t, faults, 1000)
}

func requireSound(t *testing.T, x *extract.Extract) {
	for _, spot := range x.Spots {
		require.True(t, spot.Point().Valid())
	}
	for _, way := range x.Ways {
		require.Greater(t, slices.Max(way.Nodes), extract.Missing)
		require.Less(t, int(slices.Max(way.Nodes)), len(x.Spots))
	}
	for _, relation := range x.Relations {
		for _, m := range relation.Members {
			require.Less(t, int(m.Ref), map[bool]int{true: len(x.Ways), false: len(x.Spots)}[m.IsWay])
		}
	}
}
