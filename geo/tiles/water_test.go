package tiles_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/internal/testkit/sketch"
)

// cut reads only what is within 2 km of the origin, north, south, east or west.
func cut(t *testing.T, m *sketch.Map) viewer {
	area := geo.AreaOf(sketch.At(-2000, -2000).Spot(), sketch.At(2000, 2000).Spot())
	x, err := extract.Read(t.Context(), bytes.NewReader(m.XML()), area, func(int64) {})
	require.NoError(t, err)
	return view(t, x)
}

// settle puts a house every 200 m, wherever it is dry.
func settle(m *sketch.Map, dry func(north, east float64) bool) {
	for north := -1900.0; north < 2000; north += 200 {
		for east := -1900.0; east < 2000; east += 200 {
			if dry(north, east) {
				m.Way("building=yes", square(north, east, 5)...)
			}
		}
	}
}

// shore is through, with a node at least every 50 m.
func shore(metres ...float64) []geo.Point {
	points := through(metres[:2]...)
	for i := 2; i < len(metres); i += 2 {
		north, east := metres[i]-metres[i-2], metres[i+1]-metres[i-1]
		for step, steps := 1.0, math.Ceil(math.Hypot(north, east)/50); step <= steps; step++ {
			points = append(points, sketch.At(metres[i-2]+north*step/steps, metres[i-1]+east*step/steps))
		}
	}
	return points
}

func (v viewer) expect(wet, dry []geo.Point) {
	v.Helper()
	for _, z := range []int{10, 13, top} {
		for i, p := range wet {
			assert.True(v, v.covers("water", z, p), "wet point %d at zoom %d", i, z)
		}
		for i, p := range dry {
			assert.False(v, v.covers("water", z, p), "dry point %d at zoom %d", i, z)
		}
	}
}

func TestLakeKeepsItsIslandAndTheIslandItsPond(t *testing.T) {
	var m sketch.Map
	m.Relation("type=multipolygon|natural=water",
		m.Way("", square(0, 0, 2500)...).As("inner"),
		m.Way("", through(-5000, -5000, -5000, 5000, 5000, 5000)...).As("outer"),
		m.Way("", square(0, 0, 300)...).As("outer"),
		m.Way("", square(0, 0, 100)...).As("inner"),
		m.Way("", through(-5000, -5000, 5000, -5000, 5000, 5000)...).As(""))
	view(t, m.Extract(t)).expect(through(3700, 3700, -4900, 0, 200, 200), through(0, 0, 1400, 1400, 2400, 0, 5100, 0))
}

func TestCutRiverStaysBetweenItsBanks(t *testing.T) {
	north, south := shore(200, -3000, 200, 3000), shore(-200, 3000, -200, -3000)
	for name, draw := range map[string]func(*sketch.Map){
		"one way": func(m *sketch.Map) { m.Way("natural=water", slices.Concat(north, south, north[:1])...) },
		"with members missing": func(m *sketch.Map) {
			m.Relation("type=multipolygon|natural=water", m.Way("", north...).As("outer"), m.Way("", south...).As("outer"),
				m.Way("", north[0], south[len(south)-1]).As("outer"))
		},
		"with a gap in a bank": func(m *sketch.Map) {
			m.Relation("type=multipolygon|natural=water", m.Way("", north[:60]...).As("outer"), m.Way("", north[60:]...).As("outer"), m.Way("", south...).As("outer"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var m sketch.Map
			settle(&m, func(north, _ float64) bool { return math.Abs(north) > 200 })
			draw(&m)
			cut(t, &m).expect(through(0, 0, 100, 1900, -100, -1900), through(300, 0, -300, 0, 1900, 1900))
		})
	}
}

func TestCutLakeGoesRoundTheTownAndNotAcrossIt(t *testing.T) {
	var m sketch.Map
	settle(&m, func(north, east float64) bool { return north < 1000 && east < 1000 || min(north, east) < -1500 })
	m.Way("natural=water", shore(1000, -1500, 1000, 1000, -1500, 1000, -1500, 3000, 3000, 3000, 3000, -1500, 1000, -1500)...)
	cut(t, &m).expect(through(1500, 0, 0, 1500, 1900, 1900), through(0, 0, 900, 900))
}

func TestWaterThatCannotBeClosedIsLeftOut(t *testing.T) {
	for name, bank := range map[string][]geo.Point{
		"one bank of two":           shore(200, -3000, 200, 3000),
		"a bank that ends in town":  shore(-500, -500, 500, -500, 500, 500, -500, 500),
		"a ring of town with a gap": shore(0, 900, 900, 900, 900, -900, -900, -900, -900, 900, -50, 900),
	} {
		t.Run(name, func(t *testing.T) {
			var m sketch.Map
			settle(&m, func(float64, float64) bool { return true })
			m.Relation("type=multipolygon|natural=water", m.Way("", bank...).As("outer"))
			assert.Empty(t, cut(t, &m).fields("water", 8))
		})
	}
}

func TestSeaLiesToTheRightOfTheCoastWhicheverWayItRuns(t *testing.T) {
	for degrees := 0.0; degrees < 360; degrees += 45 {
		sin, cos := math.Sincos(degrees * math.Pi / 180) // the sea lies cos north and sin east
		var m sketch.Map
		settle(&m, func(north, east float64) bool { return north*cos+east*sin < -50 })
		coast := shore(4000*sin, -4000*cos, -4000*sin, 4000*cos)
		slices.Reverse(coast)
		m.Way("natural=coastline", coast[80:]...)
		m.Way("natural=coastline", coast[:80]...) // with a stretch lost between them
		m.Way("natural=coastline", square(1000*cos, 1000*sin, 200)...)
		cut(t, &m).expect(through(300*cos, 300*sin, 1700*cos, 1700*sin), through(-300*cos, -300*sin, 1000*cos, 1000*sin))
	}
}

func TestStraitHasLandOnBothSides(t *testing.T) {
	var m sketch.Map
	settle(&m, func(north, _ float64) bool { return math.Abs(north) > 400 })
	m.Way("natural=coastline", shore(400, -3000, 400, 3000)...)
	m.Way("natural=coastline", shore(-400, 3000, -400, -3000)...)
	cut(t, &m).expect(through(0, 0, 0, 1900), through(600, 0, -600, 0))
}

func TestIslandTownHasSeaAllRound(t *testing.T) {
	var m sketch.Map
	settle(&m, func(float64, float64) bool { return true })
	m.Way("natural=coastline", square(0, 0, 2500)...)
	view(t, m.Extract(t)).expect(through(3000, 0, -4000, -4000), through(0, 0, 2400, 2400))
}

func TestBrokenCoastNeverFloodsTheTown(t *testing.T) {
	for name, coasts := range map[string][][]geo.Point{
		"drawn backwards":             {shore(-1950, 3000, -1950, -3000)},
		"only an islet":               {square(1000, 1000, 30)},
		"a scrap in the town":         {shore(0, 0, 0, 300)},
		"a scrap beside a true coast": {shore(-1950, -3000, -1950, 3000), shore(1950, -300, 1950, 300)},
	} {
		t.Run(name, func(t *testing.T) {
			var m sketch.Map
			settle(&m, func(float64, float64) bool { return true })
			for _, coast := range coasts {
				m.Way("natural=coastline", coast...)
			}
			cut(t, &m).expect(nil, through(500, 0, -500, 150, 1500, 1500, -1500, -1500))
		})
	}
}

func TestScribblesGiveTilesThatDecode(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 100 {
		var m sketch.Map
		m.Node(sketch.At(0, 0), "")
		var members []string
		for range 1 + random.IntN(8) {
			var points []geo.Point
			for range 1 + random.IntN(6) {
				points = append(points, sketch.At(float64(random.IntN(7)-3)*900, float64(random.IntN(7)-3)*900))
			}
			if random.IntN(2) == 0 {
				points = append(points, points[0])
			}
			way := m.Way([]string{"natural=coastline", "natural=water", "building=yes", "highway=primary"}[random.IntN(4)], points...)
			members = append(members, way.As([]string{"outer", "inner"}[random.IntN(2)]))
		}
		m.Relation("type=multipolygon|leisure=park", members...)
		v := cut(t, &m)
		for z := 0; z <= top; z += 3 {
			v.at("water", z, sketch.At(0, 0))
		}
	}
}
