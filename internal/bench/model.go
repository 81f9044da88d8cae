package main

import (
	"math"
	"math/rand/v2"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
)

const (
	seed      = 1
	fixEvery  = 4 * time.Second
	maxJitter = 20 // milliseconds
	meanSpeed = 7  // metres a second; a driver swings between rest and twice this
	gpsNoise  = 3  // metres either way
)

// area is where a fleet works, in metres.
type area struct{ width, longestStreet float64 }

func metro() area { return area{width: 50_000, longestStreet: 1500} }
func block() area { return area{width: 50, longestStreet: 60} }

// place picks a point: two in five anywhere, and the others around five centres.
func (a area) place(r *rand.Rand) geo.Point {
	north, east := r.Float64()-0.5, r.Float64()-0.5
	if r.IntN(5) >= 2 {
		centre := [...][2]float64{{0, 0}, {0.25, 0.1}, {-0.2, 0.25}, {-0.25, -0.2}, {0.15, -0.3}}[r.IntN(5)]
		north, east = centre[0]+r.NormFloat64()/20, centre[1]+r.NormFloat64()/20
	}
	return geo.Point{Lat: 40.4168, Lon: -3.7038}.Moved(north*a.width, east*a.width)
}

// searches returns points to search from, which lie where the drivers do.
func (a area) searches() []geo.Point {
	r := rand.New(rand.NewPCG(seed, 1))
	points := make([]geo.Point, 1<<14)
	for i := range points {
		points[i] = a.place(r).Spot().Point()
	}
	return points
}

// circuit is the four streets that a driver goes round.
type circuit struct {
	corner       geo.Point
	sides        [2]float64 // metres
	bearing      float64    // of the first side, in radians
	swing, phase float64    // of the speed, in radians a second and radians
}

// model is a fleet whose fixes are numbered in order of time: every driver's
// first, then every driver's second. A fix is a function of its number alone,
// so any goroutine can make it, and make it again to check history.
type model struct {
	circuits []circuit
	epoch    time.Time // of fix 0
}

func newModel(drivers int, a area, epoch time.Time) *model {
	r := rand.New(rand.NewPCG(seed, 0))
	street := func() float64 { return a.longestStreet * (0.1 + 0.9*r.Float64()) }
	m := &model{make([]circuit, drivers), epoch}
	for i := range m.circuits {
		m.circuits[i] = circuit{
			corner: a.place(r), sides: [2]float64{street(), street()}, bearing: 2 * math.Pi * r.Float64(),
			swing: 2 * math.Pi / (40 + 80*r.Float64()), phase: 2 * math.Pi * r.Float64(),
		}
	}
	return m
}

func (m *model) drivers() int { return len(m.circuits) }

// taken is when a fix is taken, before jitter.
func (m *model) taken(number int) time.Time {
	return m.epoch.Add(time.Duration(number) * m.spacing())
}

func (m *model) spacing() time.Duration { return fixEvery / time.Duration(m.drivers()) }

// fixesIn is how many fixes the fleet takes in some time.
func (m *model) fixesIn(d time.Duration) int { return int(d / m.spacing()) }

// fix is what a phone sends.
type fix struct {
	driver int
	seq    int
	at     clock.Time
	geo.Point
	accuracy, speed, heading float64
}

func (m *model) fix(number int) fix {
	driver, round := number%m.drivers(), number/m.drivers()
	c := &m.circuits[driver]
	var random rand.PCG
	random.Seed(seed, uint64(number)*0x9e3779b97f4a7c15)
	uniform := func() float64 { return float64(random.Uint64()>>11) / (1 << 53) }
	noise := func() float64 { return gpsNoise * (2*uniform() - 1) }

	angle := c.swing*float64(round)*fixEvery.Seconds() + c.phase
	sin, cos := math.Sincos(angle)
	along, across, turns := c.after(meanSpeed * (angle + sin) / c.swing)
	east, north := math.Sincos(c.bearing)
	return fix{
		driver: driver, seq: round + 1,
		at:       clock.Of(m.taken(number)) - clock.Time(uniform()*maxJitter),
		Point:    c.corner.Moved(along*north-across*east+noise(), along*east+across*north+noise()).Spot().Point(),
		accuracy: tenths(3 + 12*uniform()),
		speed:    tenths(meanSpeed * (1 + cos)),
		heading:  float64((int(c.bearing*1800/math.Pi)+900*turns)%3600) / 10,
	}
}

// after returns where a driver is after so many metres, and the right turns made on this lap.
func (c *circuit) after(metres float64) (along, across float64, turns int) {
	a, b := c.sides[0], c.sides[1]
	lap := 2 * (a + b)
	switch d := metres - lap*math.Floor(metres/lap); {
	case d < a:
		return d, 0, 0
	case d < a+b:
		return a, d - a, 1
	case d < 2*a+b:
		return 2*a + b - d, b, 2
	default:
		return 0, lap - d, 3
	}
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }

// positions returns where each driver is once so many fixes, at least one each, have arrived.
func (m *model) positions(fixes int) []geo.Point {
	points := make([]geo.Point, m.drivers())
	for number := fixes - m.drivers(); number < fixes; number++ {
		f := m.fix(number)
		points[f.driver] = f.Point
	}
	return points
}
