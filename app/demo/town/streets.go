package town

import (
	"math"
	"slices"
)

const (
	ringNodes  = 16
	ringMetres = 24
)

func (t *town) drawJunction(j junction) {
	switch {
	case j.isRoundabout():
		for i := range int64(ringNodes) {
			north, east := math.Sincos(2*math.Pi*float64(i)/ringNodes + tilt)
			t.nodeAs(t.id(j)+i, j.at(0, 0).Moved(north*ringMetres, east*ringMetres))
		}
	case j.onAvenue(east) && (j.onAvenue(north) || j.onBank()), j.onAvenue(north) && mod(j.y, 8) == 0:
		t.nodeAs(t.id(j), j.at(0, 0), "highway", "traffic_signals")
	default:
		t.nodeAs(t.id(j), j.at(0, 0))
	}
}

// gate is the node at which a street leaves a junction, or else arrives at it. Only on a roundabout do they differ.
func (t *town) gate(j junction, h heading, leaving bool) int64 {
	if !j.isRoundabout() {
		return t.id(j)
	}
	eighths := [...]int64{east: 0, north: 2, southEast: 7}[h]
	if !leaving {
		eighths += 4
	}
	return t.id(j) + eighths%8*ringNodes/8
}

func (t *town) wayID(j junction, h heading) int64 { return t.id(j) + int64(h) }

// drawStreets draws the ways that start at j. One goes on until its tags change or it meets an avenue.
func (t *town) drawStreets(j junction) {
	for h := range southEast + 1 {
		s := t.street(j, h)
		if s.class == "" || !j.endsWays(h) && t.street(j.step(h, -1), h) == s {
			continue
		}
		refs := []int64{t.gate(j, h, true)}
		for at := j; at == j || !at.endsWays(h) && t.street(at, h) == s; at = at.step(h, 1) {
			if h == north && at.onBank() { // these bend the most
				refs = append(refs, t.node(at.at(0, 0.5)))
			}
			refs = append(refs, t.gate(at.step(h, 1), h, false))
		}
		if s.oneway == "-1" { // as mappers draw it
			slices.Reverse(refs)
			s.oneway = "yes"
		}
		layer := ""
		if s.bridge != "" {
			layer = "1"
		}
		t.wayAs(t.wayID(j, h), refs, "highway", s.class, "name", s.name, "oneway", s.oneway, "bridge", s.bridge, "layer", layer)
	}
	if j.isRoundabout() {
		ring := make([]int64, ringNodes+1)
		for i := range ring {
			ring[i] = t.id(j) + int64(i%ringNodes)
		}
		t.wayAs(t.wayID(j, southEast+1), ring, "highway", j.avenueClass(east), "junction", "roundabout")
	}
}

func (j junction) endsWays(h heading) bool {
	return h == east && j.onAvenue(north) || h == north && j.onAvenue(east)
}

// drawRestriction forbids turning from the north to the east where two avenues cross.
func (t *town) drawRestriction(j junction) {
	if j.onAvenue(east) && j.onAvenue(north) && !j.isRoundabout() && !t.onRim(j) {
		t.restriction("no_left_turn", t.wayID(j, north), t.id(j), t.wayID(j, east))
	}
}
