package town

// junction is a crossing of the plan, in blocks east and north of the centre.
// It also stands for the block to its north-east. The plan repeats, so any size of town has a bit of everything.
type junction struct{ x, y int }

// heading is one of the ways in which a street is drawn from a junction.
type heading int

const (
	east heading = iota
	north
	southEast
)

// The river runs between this column and the next.
const westBank = -4

func (j junction) step(h heading, blocks int) junction {
	d := [...]junction{east: {1, 0}, north: {0, 1}, southEast: {1, -1}}[h]
	return junction{j.x + d.x*blocks, j.y + d.y*blocks}
}

func (j junction) onAvenue(h heading) bool {
	return h == east && mod(j.y, 8) == 4 || h == north && mod(j.x, 10) == 3
}

func (j junction) onBank() bool { return j.x == westBank || j.x == westBank+1 }

// repeats reports whether j is at x, y or at the same spot in another repeat of the plan.
func (j junction) repeats(x, y int) bool { return mod(j.x-x, 20) == 0 && mod(j.y-y, 24) == 0 }

func (j junction) isRoundabout() bool { return j.repeats(3, 4) || j.repeats(-7, -4) }

// isPark reports whether the four blocks around j are one park.
func (j junction) isPark() bool { return j.repeats(0, 7) || j.repeats(6, -7) || j.repeats(-6, 1) }

// onDiagonal reports whether an avenue cuts from j to the south-east, as one does from every other roundabout.
func (j junction) onDiagonal() bool {
	along := mod(j.x-3, 20)
	return along < 8 && j.step(southEast, -along).repeats(3, 4)
}

func (j junction) isPedestrian(h heading) bool { return h == east && j.y == 0 && j.x >= -2 && j.x < 3 }

// isUnbuilt leaves a street out here and there. Each is from its own square of
// four junctions, so that no junction loses two and becomes a one-way trap.
func (j junction) isUnbuilt(h heading) bool {
	square := junction{j.x - mod(j.x, 2), j.y - mod(j.y, 2)}
	sides := [4]struct {
		from junction
		h    heading
	}{{square, east}, {square, north}, {square.step(north, 1), east}, {square.step(east, 1), north}}
	side := int(square.luck(5) * 7)
	return side < len(sides) && sides[side].from == j && sides[side].h == h && !j.nearCarFree()
}

func (j junction) nearCarFree() bool {
	for i := range 16 {
		if near := (junction{j.x - 1 + i%4, j.y - 1 + i/4}); near.isPark() || near.isPedestrian(east) {
			return true
		}
	}
	return false
}

// street is what runs from a junction to the next. With no class, nothing does.
type street struct{ class, name, oneway, bridge string }

func (t *town) street(j junction, h heading) street {
	next := j.step(h, 1)
	switch {
	case !t.holds(j) || !t.holds(next), h == southEast && !j.onDiagonal():
		return street{}
	case h == southEast:
		return street{class: "secondary", name: t.name("Avenida", j, h)}
	case h == east && j.x == westBank && j.onAvenue(h):
		return street{class: j.avenueClass(h), name: t.name("Puente", j, h), bridge: "yes"}
	case h == east && j.x == westBank:
		return street{}
	case j.onAvenue(h):
		return street{class: j.avenueClass(h), name: t.name("Avenida", j, h)}
	case h == north && j.onBank():
		return street{class: "tertiary", name: t.name("Paseo", j, h)}
	case j.isPark() || next.isPark():
		return street{class: "footway"}
	case j.isPedestrian(h):
		return street{class: "pedestrian", name: "Calle Mayor"}
	case t.onRim(j) || t.onRim(next):
		return street{class: "residential", name: t.name("Calle", j, h)}
	case j.isUnbuilt(h):
		return street{}
	default:
		line := [...]int{east: j.y, north: j.x}[h]
		return street{class: "residential", name: t.name("Calle", j, h), oneway: [...]string{"", "yes", "-1"}[mod(line, 3)]}
	}
}

func (j junction) avenueClass(h heading) string {
	if h == east && mod(j.y, 24) == 4 || h == north && mod(j.x, 20) == 3 {
		return "primary"
	}
	return "secondary"
}

// onRim reports whether a street ends at j, where one way would be no way back.
func (t *town) onRim(j junction) bool {
	return !t.holds(j.step(east, 1)) || !t.holds(j.step(east, -1)) || !t.holds(j.step(north, 1)) || !t.holds(j.step(north, -1))
}

// mod is never negative.
func mod(a, b int) int { return (a%b + b) % b }
