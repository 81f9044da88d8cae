package roads

import "math"

// Seconds that a car loses.
const (
	rightTurn   = 2
	leftTurn    = 4 // across the traffic, where it keeps to the right
	turnRound   = 20
	givingWay   = 2   // to a more important street
	lookingOut  = 0.5 // at a junction with one as important
	gentleAngle = 35
)

// angle is how far a driver turns from one lane into the next, in degrees to the right.
func (b *builder) angle(from, to lane) float64 {
	return math.Remainder(float64(b.drafts[to/2].heading[to%2]-b.drafts[from/2].heading[1-from%2])+180, 360)
}

// turnCost is in half seconds.
func (b *builder) turnCost(from, to lane, exits []lane) uint32 {
	if b.drafts[to/2].local[to%2] && !b.drafts[from/2].local[from%2] {
		return lastResort
	}
	if len(exits) < 3 {
		return 0 // the street just goes on
	}
	var seconds, priority float64
	switch angle := b.angle(from, to); {
	case angle > gentleAngle:
		seconds = rightTurn
	case angle < -gentleAngle:
		seconds = leftTurn
	}
	for _, other := range exits {
		// Only traffic that comes into the junction is waited for, and not on a slip road.
		if ours, theirs := b.drafts[from/2].rank, b.drafts[other/2].rank; other != from^1 && other != to && b.passable(other^1) {
			if theirs > ours {
				priority = givingWay
			} else if theirs == ours && ours < throughRoad {
				priority = max(priority, lookingOut)
			}
		}
	}
	return b.halfSeconds(seconds + priority)
}

func (b *builder) halfSeconds(carSeconds float64) uint32 {
	return uint32(math.Round(2 * carSeconds * b.profile.turning))
}

// link lists every turn. A driver turns round at a dead end, and elsewhere only
// as a last resort, on the lanes that stranded is true of.
func (b *builder) link(stranded func(lane) bool) {
	count := lane(2*len(b.edges) + len(b.copies))
	b.forward = links{make([]laneLinks, 0, count+1), b.forward.turns[:0]}
	for l := range count {
		from, first := b.plain(l), len(b.forward.turns)
		b.forward.lanes = append(b.forward.lanes, laneLinks{uint32(first), b.drafts[from/2].ticks[from%2]})
		if !b.passable(from) {
			continue
		}
		add := func(to lane, cost uint32) {
			if next, allowed := b.rules.follow(l, to); allowed && b.passable(to) {
				b.forward.turns = append(b.forward.turns, newTurn(next, cost))
			}
		}
		if junction := b.begins(from ^ 1); !b.barriers[junction] {
			exits := b.exitsAt(junction)
			for _, to := range exits {
				if to != from^1 {
					add(to, b.turnCost(from, to, exits))
				}
			}
		}
		if len(b.forward.turns) == first {
			add(from^1, b.halfSeconds(turnRound))
		} else if stranded(l) {
			add(from^1, lastResort)
		}
	}
	b.forward.lanes = append(b.forward.lanes, laneLinks{firstTurn: uint32(len(b.forward.turns))})
	b.backward = b.forward.reversed()
}
