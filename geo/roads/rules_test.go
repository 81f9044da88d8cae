package roads_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/geo/roads"
	"reparto/internal/testkit/sketch"
)

const street = "highway=residential"

var at = sketch.At

func build(t *testing.T, m *sketch.Map) *roads.Network {
	return sketch.Built(t, m.Extract(t), func(x *extract.Extract, w *mapfile.Writer) { roads.Build(x, w, func() {}) }, roads.Open)
}

// shortcut is 200 m of a way between two streets, with 4 km of street round it.
func shortcut(tags, middle string) *sketch.Map {
	var m sketch.Map
	m.Way(street, at(0, -100), at(0, 0))
	m.Way(tags, at(0, 0), at(0, 100), at(0, 200))
	m.Way(street, at(0, 200), at(0, 300))
	m.Way(street, at(0, 0), at(1900, 0), at(1900, 200), at(0, 200))
	m.Node(at(0, 100), middle)
	return &m
}

// through lists the vehicles that take the shortcut in one direction.
func through(t *testing.T, n *roads.Network, from, to geo.Point) string {
	var vehicles []string
	for _, v := range geo.Vehicles() {
		trip := n.Route(v, from, to)
		assert.Equal(t, roads.ByRoad, trip.Source)
		if trip.Metres < 1000 {
			assert.InDelta(t, 300, trip.Metres, 1)
			vehicles = append(vehicles, string(v))
		} else {
			assert.InDelta(t, 4100, trip.Metres, 3)
		}
	}
	return strings.Join(vehicles, " ")
}

const (
	all       = "foot bicycle moped car van"
	unpowered = "foot bicycle"
)

func TestEachVehicleUsesOnlyTheWaysThatItMay(t *testing.T) {
	for _, c := range []struct{ way, node, along, against string }{
		{street, "", all, all},
		{street + "|oneway=yes", "", all, "foot"},
		{street + "|oneway=-1", "", "foot", all},
		{street + "|oneway=yes|oneway:bicycle=no", "", all, unpowered},
		{street + "|oneway=yes|cycleway:left=opposite_lane", "", all, unpowered},
		{street + "|oneway=yes|oneway:bicycle=no|oneway:moped=no", "", all, "foot bicycle moped"},
		{street + "|oneway=reversible", "", "foot", "foot"},
		{street + "|junction=roundabout", "", all, "foot"},
		{street + "|motor_vehicle:backward=no", "", all, unpowered},
		{"highway=motorway", "", "car van", ""},
		{"highway=trunk|motorroad=yes", "", "car van", "car van"},
		{"highway=cycleway", "", unpowered, unpowered},
		{"highway=cycleway|moped=yes|foot=no", "", "bicycle moped", "bicycle moped"},
		{"highway=footway|access=yes", "", unpowered, unpowered},
		{"highway=footway|bicycle=no", "", "foot", "foot"},
		{"highway=steps", "", "foot", "foot"},
		{"highway=construction", "", "", ""},
		{street + "|access=private", "", "", ""},
		{street + "|access=no|foot=yes|goods=yes", "", "foot van", "foot van"},
		{street + "|vehicle=no|bicycle=yes", "", unpowered, unpowered},
		{street + "|motorcar=no", "", "foot bicycle moped", "foot bicycle moped"},
		{street + "|motor_vehicle=agricultural;forestry", "", unpowered, unpowered},
		{street + "|motor_vehicle=destination", "", unpowered, unpowered},
		{street + "|maxheight=2.1", "", "foot bicycle moped car", "foot bicycle moped car"},
		{street + "|maxweight=2,5 t", "", "foot bicycle moped car", "foot bicycle moped car"},
		{street + "|maxheight=7 ft", "", "foot bicycle moped car", "foot bicycle moped car"},
		{street + "|maxheight=8'6\"", "", all, all},
		{"Highway=Residential|oneway=Yes", "", all, "foot"},
		{street, "barrier=Gate|access=PRIVATE", "", ""},
		{street, "barrier=bollard", unpowered, unpowered},
		{street, "barrier=bollard|motor_vehicle=yes", all, all},
		{street, "barrier=gate", all, all},
		{street, "barrier=gate|access=private", "", ""},
		{street, "barrier=gate|locked=yes|foot=yes", "foot", "foot"},
		{street, "barrier=stile", "foot", "foot"},
		{street, "barrier=height_restrictor|maxheight=6'6\"", "foot bicycle moped car", "foot bicycle moped car"},
	} {
		n := build(t, shortcut(c.way, c.node))
		assert.Equal(t, c.along, through(t, n, at(0, -50), at(0, 250)), "along %s %s", c.way, c.node)
		assert.Equal(t, c.against, through(t, n, at(0, 250), at(0, -50)), "against %s %s", c.way, c.node)
	}
}

func TestStreetForResidentsIsEnteredOnlyToReachIt(t *testing.T) {
	trip := build(t, shortcut(street+"|access=destination", "")).Route(geo.Car, at(0, -50), at(0, 150))
	assert.InDelta(t, 200, trip.Metres, 1)
	assert.Less(t, trip.Seconds, 30.0, "the reluctance to enter is no part of the time")
}

func TestSpeedFollowsLimitSurfaceAndVehicle(t *testing.T) {
	for _, c := range []struct {
		tags    string
		vehicle geo.Vehicle
		kmh     float64
	}{
		{"highway=primary|maxspeed=80", geo.Car, 80},
		{"highway=primary|maxspeed=30 mph", geo.Car, 48.3},
		{"highway=primary|maxspeed=ES:urban", geo.Car, 50},
		{"highway=primary|maxspeed=DE:zone:30", geo.Car, 30},
		{"highway=primary|maxspeed=fast", geo.Car, 60},
		{"highway=primary|maxspeed=120", geo.Van, 90},
		{"highway=primary|maxspeed=80", geo.Moped, 42},
		{"highway=primary|maxspeed=80", geo.Bicycle, 17},
		{"highway=primary|maxspeed=80", geo.Foot, 4.8},
		{street + "|maxspeed=50", geo.Car, 35},
		{street + "|surface=gravel", geo.Car, 18},
		{"highway=footway", geo.Bicycle, 4.8},
	} {
		var m sketch.Map
		m.Way(c.tags, at(0, 0), at(0, 2000))
		trip := build(t, &m).Route(c.vehicle, at(0, 500), at(0, 1500))
		assert.InDelta(t, c.kmh, trip.Metres/trip.Seconds*3.6, 0.2, "%s by %s", c.tags, c.vehicle)
	}
}

// crossroads has four arms of 300 m, whose ends a ring joins. It returns the arms, from the south round to the east.
func crossroads(m *sketch.Map) (south, west, north, east sketch.Element) {
	m.Way(street, at(-300, 0), at(-300, -300), at(0, -300), at(300, -300), at(300, 0), at(300, 300), at(0, 300), at(-300, 300), at(-300, 0))
	return m.Way(street, at(-300, 0), at(0, 0)), m.Way(street, at(0, -300), at(0, 0)), m.Way(street, at(0, 0), at(300, 0)), m.Way(street, at(0, 0), at(0, 300))
}

func TestTurnsAndSignalsCostTime(t *testing.T) {
	var m sketch.Map
	crossroads(&m)
	n := build(t, &m)
	seconds := func(n *roads.Network, v geo.Vehicle, to geo.Point) float64 {
		return n.Route(v, at(-100, 0), to).Seconds
	}
	assert.Less(t, seconds(n, geo.Car, at(100, 0))+1, seconds(n, geo.Car, at(0, 100)), "straight on, then right")
	assert.Less(t, seconds(n, geo.Car, at(0, 100))+1, seconds(n, geo.Car, at(0, -100)), "right, then left")
	assert.InDelta(t, seconds(n, geo.Foot, at(100, 0)), seconds(n, geo.Foot, at(0, -100)), 0.2)

	m.Node(at(0, 0), "highway=traffic_signals")
	assert.Greater(t, seconds(build(t, &m), geo.Car, at(100, 0)), seconds(n, geo.Car, at(100, 0))+0.5)
}

// turns lists the ways out of the crossroads that a vehicle from the south takes directly.
func turns(n *roads.Network, v geo.Vehicle) string {
	var taken []string
	for i, to := range []geo.Point{at(0, -100), at(100, 0), at(0, 100)} {
		if n.Route(v, at(-100, 0), to).Metres < 201 {
			taken = append(taken, []string{"left", "straight", "right"}[i])
		}
	}
	return strings.Join(taken, " ")
}

func TestTurnRestrictionsHoldForTheirVehicles(t *testing.T) {
	const free = "left straight right"
	for _, c := range []struct{ tags, car, bicycle string }{
		{"type=restriction|restriction=no_left_turn", "straight right", "straight right"},
		{"type=restriction|restriction=only_left_turn", "left", "left"},
		{"type=restriction|restriction=no_left_turn|except=psv;bicycle", "straight right", free},
		{"type=restriction|restriction:motorcar=no_left_turn", "straight right", free},
		{"type=restriction:hgv|restriction=no_left_turn", free, free},
	} {
		var m sketch.Map
		south, west, _, _ := crossroads(&m)
		m.Relation(c.tags, south.As("from"), m.Node(at(0, 0), "").As("via"), west.As("to"))
		n := build(t, &m)
		assert.Equal(t, []string{c.car, c.bicycle, free}, []string{turns(n, geo.Car), turns(n, geo.Bicycle), turns(n, geo.Foot)}, c.tags)
		assert.InDelta(t, 200, n.Route(geo.Car, at(100, 0), at(0, -100)).Metres, 1, "it holds from the south alone")
	}
}

func TestRestrictionBetweenWaysThatAreNotSplitTakesTheSideThatItNames(t *testing.T) {
	var m sketch.Map
	from, to := m.Way(street, at(-300, 0), at(0, 0)), m.Way(street, at(0, -300), at(0, 0), at(0, 300))
	m.Way(street, at(0, 0), at(300, 0))
	m.Relation("type=restriction|restriction=no_left_turn", from.As("from"), m.Node(at(0, 0), "").As("via"), to.As("to"))
	assert.Equal(t, "straight right", turns(build(t, &m), geo.Car))
}

func TestRestrictionOverSeveralWaysDependsOnWhereTheDriverCameFrom(t *testing.T) {
	var m sketch.Map
	south, _, _, east := crossroads(&m)
	onward := m.Way(street, at(0, 300), at(0, 600))
	m.Relation("type=restriction|restriction=no_straight_on", south.As("from"), east.As("via"), onward.As("to"))
	n := build(t, &m)
	assert.Greater(t, n.Route(geo.Car, at(-100, 0), at(0, 400)).Metres, 800.0)
	assert.InDelta(t, 500, n.Route(geo.Car, at(100, 0), at(0, 400)).Metres, 1)
	assert.InDelta(t, 300, n.Route(geo.Car, at(-100, 0), at(0, 200)).Metres, 1, "the via can still be reached from there")
	assert.InDelta(t, 300, n.ToOne(geo.Car, []geo.Point{at(-100, 0)}, at(0, 200))[0].Metres, 1)
	assert.InDelta(t, 200, n.Route(geo.Car, at(0, 200), at(0, 400)).Metres, 1)
}

func TestRoundaboutIsDrivenOneWayRound(t *testing.T) {
	var m sketch.Map
	m.Way(street+"|junction=roundabout", at(-50, 0), at(0, 50), at(50, 0), at(0, -50), at(-50, 0))
	m.Way(street, at(-200, 0), at(-50, 0))
	m.Way(street, at(0, -50), at(0, -200))
	n := build(t, &m)
	assert.InDelta(t, 100+3*70.7, n.Route(geo.Car, at(-100, 0), at(0, -100)).Metres, 1)
	assert.InDelta(t, 100+70.7, n.Route(geo.Car, at(0, -100), at(-100, 0)).Metres, 1)
	assert.InDelta(t, 3.5*70.7, n.Route(geo.Car, at(-12.5, 37.5), at(-37.5, 12.5)).Metres, 1, "a point just behind is all the way round")
}

func TestPointsSnapToAStreetThatLeadsSomewhere(t *testing.T) {
	var m sketch.Map
	m.Way(street, at(0, 0), at(0, 1000), at(500, 1000), at(500, 0), at(0, 0))
	m.Way(street, at(20, 400), at(20, 600))                         // an island
	m.Way(street+"|oneway=yes", at(0, 0), at(-20, 0), at(-20, 300)) // leaves the map
	m.Way("highway=footway", at(0, 1000), at(-20, 1000), at(-20, 700))
	n := build(t, &m)
	for _, east := range []float64{200, 500, 800} {
		for _, north := range []float64{-20, 20} {
			there, back := n.Route(geo.Car, at(0, 100), at(north, east)), n.Route(geo.Car, at(north, east), at(0, 100))
			assert.Equal(t, []roads.Source{roads.ByRoad, roads.ByRoad}, []roads.Source{there.Source, back.Source})
			assert.InDeltaSlice(t, []float64{east - 100, east - 100}, []float64{there.Metres, back.Metres}, 1)
		}
	}
	assert.InDelta(t, 1120, n.Route(geo.Foot, at(0, 100), at(-20, 800)).Metres, 1, "on foot the footway is the nearest")
	far := n.Route(geo.Car, at(0, 100), at(125, 500))
	assert.InDelta(t, 400+80, far.Metres, 21)
	assert.Greater(t, far.Seconds, 100.0, "the last 100 m are walked")
}

func TestDoorBesideAMotorwayIsOnItsStreet(t *testing.T) {
	var m sketch.Map
	m.Way(street, at(0, 0), at(0, 3000))
	m.Way("highway=motorway", at(0, 0), at(40, 100), at(40, 2900), at(0, 3000))
	n := build(t, &m)
	assert.InDelta(t, 500, n.Route(geo.Car, at(0, 1000), at(24, 500)).Metres, 1)
	assert.Greater(t, n.Route(geo.Car, at(40, 1000), at(0, 500)).Metres, 4000.0, "but a driver on it cannot get off")
}

func TestStraightLineStandsInAndSaysSo(t *testing.T) {
	n, none := build(t, shortcut(street, "")), (*roads.Network)(nil)
	from, off := at(0, 0), at(-1000, 0)
	for _, v := range geo.Vehicles() {
		want := none.Route(v, from, off)
		assert.Equal(t, roads.StraightLine, want.Source)
		assert.InDelta(t, 1350, want.Metres, 1)
		assert.Equal(t, want, n.Route(v, from, off))
		assert.Equal(t, []roads.Trip{want, {Source: roads.ByRoad}}, n.ToOne(v, []geo.Point{off, from}, from))
	}
	_, line := none.Path(geo.Car, from, off)
	assert.Equal(t, []geo.Point{from, off}, line)
	assert.Less(t, none.Route(geo.Car, from, off).Seconds, none.Route(geo.Bicycle, from, off).Seconds)
}

func TestAbsurdlyLongStreetsAreTimedOrLeftToTheStraightLine(t *testing.T) {
	var m sketch.Map
	corner := func(i int) geo.Point { return at(float64(i%2)*100_000, float64(i)*100) }
	for i := range 200 {
		m.Way(street, corner(i), corner(i+1))
	}
	n := build(t, &m)
	for _, from := range []int{0, 100, 197} {
		trip := n.Route(geo.Foot, corner(from), corner(from+3))
		assert.InEpsilon(t, 300/4.8*3600, trip.Seconds, 0.001)
		assert.Equal(t, trip, n.ToOne(geo.Foot, []geo.Point{corner(from)}, corner(from+3))[0])
	}
	assert.Equal(t, roads.StraightLine, n.Route(geo.Foot, corner(0), corner(200)).Source)
}
