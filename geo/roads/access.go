package roads

import (
	"slices"
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
)

// access is how freely a vehicle may use a way. A greater one is freer.
type access uint8

const (
	unsaid access = iota
	closed
	pushed // a bicycle, by someone on foot
	local  // only to reach somewhere on it
	open
)

// accessOf reads a value such as "no" or "agricultural;delivery".
func accessOf(value string) (freest access) {
	for word := range strings.SplitSeq(value, ";") {
		switch strings.TrimSpace(word) {
		case "yes", "designated", "permissive", "official", "optional_sidepath":
			freest = open
		case "destination", "delivery", "customers":
			freest = max(freest, local)
		case "dismount":
			freest = max(freest, pushed)
		case "no", "private", "permit", "residents", "agricultural", "forestry", "military", "emergency", "psv", "bus", "use_sidepath":
			freest = max(freest, closed)
		}
	}
	return freest
}

// said is what the most exact tag that speaks of the vehicle says. direction is ":forward", ":backward" or empty.
// A general tag, which was written with other vehicles in mind, can only narrow what is usual.
func (p *profile) said(tags extract.Tags, direction string, usual access) access {
	for i := range len(p.modes) + 1 {
		mode := "access"
		if i < len(p.modes) {
			mode = p.modes[i]
		}
		value := tags.Get(mode + direction)
		if value == "" {
			value = tags.Get(mode)
		}
		switch may := accessOf(value); {
		case may == unsaid:
		case mode == "access" || mode == "vehicle":
			return min(may, usual)
		default:
			return may
		}
	}
	return usual
}

// fits checks the vehicle against a height, width or weight limit.
func (p *profile) fits(tags extract.Tags) bool {
	within := func(key string, size float64) bool {
		text := tags.Get(key)
		limit := leadingNumber(text)
		if _, inches, imperial := strings.Cut(strings.Replace(text, "ft", "'", 1), "'"); imperial {
			limit = limit*0.3048 + leadingNumber(strings.TrimSpace(inches))*0.0254
		}
		return limit == 0 || size <= limit
	}
	return within("maxheight", p.height) && within("maxwidth", p.width) && within("maxweight", p.weight)
}

// mayUse returns the access along a way and against it.
func (p *profile) mayUse(tags extract.Tags, c class) (may [2]access) {
	usual := c.motor
	switch {
	case p.topSpeed < 60 && (tags.Get("motorroad") == "yes" || strings.HasPrefix(tags.Get("highway"), "motorway")):
		usual = closed
	case p.vehicle == geo.Foot:
		usual = c.foot
	case p.vehicle == geo.Bicycle:
		usual = c.bicycle
	case tags.Get("service") == "emergency_access":
		usual = closed
	case tags.Get("service") == "parking_aisle" || tags.Get("service") == "driveway" || tags.Get("service") == "drive-through":
		usual = min(usual, local)
	}
	if !p.fits(tags) {
		return [2]access{closed, closed}
	}
	may = [2]access{p.said(tags, ":forward", usual), p.said(tags, ":backward", usual)}
	switch oneway := p.oneway(tags); {
	case may[0] == pushed && c.bicycle == pushed:
	case oneway == "yes" || oneway == "1" || oneway == "true":
		may[1] = closed
	case oneway == "-1" || oneway == "reverse":
		may[0] = closed
	case oneway == "reversible":
		return [2]access{closed, closed}
	}
	return may
}

// oneway is the value of the oneway tag that holds for the vehicle.
func (p *profile) oneway(tags extract.Tags) string {
	for _, mode := range p.modes {
		if value := tags.Get("oneway:" + mode); value != "" {
			return value
		}
	}
	contraflow := func(tag extract.Tag) bool {
		return strings.HasPrefix(tag.Key, "cycleway") && (strings.HasPrefix(tag.Value, "opposite") || strings.HasSuffix(tag.Key, ":oneway") && (tag.Value == "-1" || tag.Value == "no")) ||
			tag.Key == "bicycle:backward" && accessOf(tag.Value) == open
	}
	switch value, junction := tags.Get("oneway"), tags.Get("junction"); {
	case p.vehicle == geo.Foot || p.vehicle == geo.Bicycle && slices.ContainsFunc(tags, contraflow):
		return "no"
	case value == "" && (junction == "roundabout" || junction == "circular" || tags.Get("highway") == "motorway"):
		return "yes"
	default:
		return value
	}
}

// blockedBy reports whether a node is a barrier to the vehicle.
func (p *profile) blockedBy(tags extract.Tags) bool {
	usual := closed
	switch tags.Get("barrier") {
	case "", "no":
		return false
	case "gate", "lift_gate", "swing_gate", "sliding_gate", "toll_booth", "cattle_grid", "border_control", "entrance", "height_restrictor", "sally_port", "arch", "kerb":
		if tags.Get("locked") != "yes" {
			usual = open
		}
	case "wall", "fence", "hedge", "retaining_wall":
	case "stile", "turnstile", "full-height_turnstile", "kissing_gate":
		if p.vehicle == geo.Foot {
			usual = open
		}
	default: // a bollard, a block, a chain and their like
		if !p.motorised() {
			usual = open
		}
	}
	return p.said(tags, "", usual) == closed || !p.fits(tags)
}
