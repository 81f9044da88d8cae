package roads

import (
	"strconv"
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
)

// kmh is a kilometre an hour in metres a second.
const kmh = 1 / 3.6

// Speeds in km/h.
const (
	walking = 4.8
	cycling = 17
)

// profile is how one vehicle behaves.
type profile struct {
	vehicle   geo.Vehicle
	modes     []string // OpenStreetMap's names for it, the most exact first
	topSpeed  float64  // km/h
	townSpeed float64  // km/h along the streets, stops included, where there is no map
	turning   float64  // scales the cost of a turn
	height    float64  // metres
	width     float64  // metres
	weight    float64  // tonnes
}

func profileOf(v geo.Vehicle) *profile {
	switch v {
	case geo.Foot:
		return &profile{vehicle: v, modes: []string{"foot"}, topSpeed: walking, townSpeed: walking}
	case geo.Bicycle:
		return &profile{vehicle: v, modes: []string{"bicycle", "vehicle"}, topSpeed: cycling, townSpeed: 15, turning: 0.5}
	case geo.Moped:
		return &profile{vehicle: v, modes: []string{"moped", "motor_vehicle", "vehicle"}, topSpeed: 42, townSpeed: 26, turning: 0.8}
	case geo.Van:
		return &profile{vehicle: v, modes: []string{"goods", "motorcar", "motor_vehicle", "vehicle"}, topSpeed: 90, townSpeed: 26, turning: 1.3, height: 2.5, width: 2.1, weight: 3.5}
	default:
		return &profile{vehicle: v, modes: []string{"motorcar", "motor_vehicle", "vehicle"}, topSpeed: 115, townSpeed: 28, turning: 1, height: 1.6, width: 1.8, weight: 1.8}
	}
}

func (p *profile) motorised() bool { return p.vehicle != geo.Foot && p.vehicle != geo.Bicycle }

// class is a kind of highway.
type class struct {
	rank                 uint8   // a driver gives way to a higher one
	speed                float64 // km/h for a car, between junctions, where no limit is mapped
	foot, bicycle, motor access  // unless the way's tags say otherwise
}

// throughRoad is the lowest rank at which traffic moves at the limit.
const throughRoad = 4

func classOf(highway string) (c class, known bool) {
	highway, link := strings.CutSuffix(highway, "_link")
	switch highway {
	case "motorway":
		c = class{8, 105, closed, closed, open}
	case "trunk":
		c = class{7, 85, open, open, open}
	case "primary":
		c = class{6, 60, open, open, open}
	case "secondary":
		c = class{5, 50, open, open, open}
	case "tertiary":
		c = class{throughRoad, 45, open, open, open}
	case "unclassified", "road":
		c = class{3, 40, open, open, open}
	case "residential":
		c = class{2, 35, open, open, open}
	case "living_street":
		c = class{1, 12, open, open, open}
	case "service":
		c = class{1, 20, open, open, open}
	case "track":
		c = class{0, 12, open, open, local}
	case "cycleway", "path":
		c = class{0, 12, open, open, closed}
	case "pedestrian", "footway":
		c = class{0, 8, open, pushed, closed}
	case "steps", "corridor", "platform", "bridleway":
		c = class{0, 5, open, closed, closed}
	case "busway":
		c = class{2, 30, closed, closed, closed}
	default:
		return c, false
	}
	if link {
		c.speed *= 0.75
	}
	return c, true
}

// speed is in km/h.
func (p *profile) speed(tags extract.Tags, c class, may access) float64 {
	highway, rough := tags.Get("highway"), roughness(tags)
	switch {
	case highway == "steps":
		return walking / 2
	case p.vehicle == geo.Foot || may == pushed:
		return walking
	case p.vehicle == geo.Bicycle && c.bicycle == pushed && tags.Get("bicycle") != "designated":
		return min(12, cycling*rough) // among people on foot
	case p.vehicle == geo.Bicycle:
		return cycling * rough
	}
	speed := c.speed
	if limit := speedLimit(tags.Get("maxspeed")); limit > 0 {
		if speed = min(speed, limit); c.rank >= throughRoad && !strings.HasSuffix(highway, "_link") {
			speed = limit
		}
	}
	if rough < 1 {
		speed = min(speed, 30*rough)
	}
	return max(walking, min(speed, p.topSpeed))
}

// roughness is the share of its speed that a surface leaves a bicycle.
func roughness(tags extract.Tags) float64 {
	switch tags.Get("surface") {
	case "sett", "cobblestone", "compacted", "fine_gravel":
		return 0.8
	case "unpaved", "gravel", "pebblestone", "unhewn_cobblestone", "ground", "dirt", "earth", "grass", "sand", "mud":
		return 0.6
	case "":
		if highway := tags.Get("highway"); (highway == "track" || highway == "path") && tags.Get("tracktype") != "grade1" && tags.Get("bicycle") != "designated" {
			return 0.7
		}
	}
	return 1
}

// speedLimit reads a maxspeed tag as km/h, or 0.
func speedLimit(text string) float64 {
	_, zone, zoned := strings.Cut(text, ":zone")
	switch limit := leadingNumber(text); {
	case limit > 0 && strings.Contains(text, "mph"):
		return limit * 1.609
	case limit > 0:
		return limit
	case text == "walk" || strings.HasSuffix(text, ":living_street"):
		return 8
	case zoned:
		return leadingNumber(strings.TrimPrefix(zone, ":"))
	case strings.HasSuffix(text, ":urban"):
		return 50
	default:
		return 0
	}
}

// leadingNumber is 0 for text that starts with none.
func leadingNumber(text string) float64 {
	if text == "" {
		return 0
	}
	digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789.,"))]
	number, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return number
}

// wait is the time lost at a node, in seconds. A junction often has a signal on each side.
func (p *profile) wait(tags extract.Tags) float64 {
	switch highway := tags.Get("highway"); {
	case p.vehicle == geo.Foot && tags.Get("crossing") == "traffic_signals":
		return 10
	case p.vehicle == geo.Foot:
		return 0
	case highway == "traffic_signals" || highway == "stop":
		return 2
	default:
		return 0
	}
}
