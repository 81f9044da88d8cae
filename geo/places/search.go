package places

import (
	"cmp"
	"slices"

	"reparto/geo"
	"reparto/geo/mapfile"
)

// trust is the most that may be made of a match.
type trust uint8

const (
	certain     trust = iota
	doubtful          // a house, for a person to confirm
	otherStreet       // perhaps a street that the map lacks, so never a house
)

// What each flaw costs. The cheapest match comes first, and is sure only if it is the cheapest alone.
const (
	costOfUnconfirmed   = 1
	costOfRecipient     = 2 // a word
	costOfTypo          = 2
	costOfWord          = 4
	costOfOtherType     = 5
	costOfContradiction = 6
)

// verdict adds up the flaws of a match.
type verdict struct {
	trust trust
	cost  int
}

func (v *verdict) note(t trust, cost int) { v.trust, v.cost = max(v.trust, t), v.cost+cost }

// mostCandidates bounds a search. One that reaches it is sure of nothing.
const mostCandidates = 5000

// candidate is a match before it is ranked and labelled.
type candidate struct {
	verdict
	locality
	precision Precision
	spot      geo.Spot
	street    *street // nil for an area
	name      mapfile.Text
	number    mapfile.Text
	remove    int // from what was typed, where that is no flaw: it orders, and settles nothing
}

// Search returns up to limit matches, the best first. Only the first can be sure.
func (x *Index) Search(text string, limit int) []Match {
	if x == nil || limit < 1 {
		return nil
	}
	q := x.readQuery(text)
	found := append(x.onStreets(q), x.inAreas(q)...)
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.remove, b.remove), cmp.Compare(a.trust, b.trust))
	})
	var matches []Match
	for i, c := range found {
		if slices.ContainsFunc(found[:i], c.repeats) {
			continue
		}
		sure := i == 0 && c.precision == House && c.trust == certain && len(found) < mostCandidates && !slices.ContainsFunc(found[1:], c.rivalledBy)
		matches = append(matches, Match{c.spot.Point(), x.label(c.name, c.number, c.locality), c.precision, sure})
		if len(matches) == limit {
			break
		}
	}
	return matches
}

func (x *Index) onStreets(q *query) (found []candidate) {
	for first := range q.words {
		for end := first + 1; end <= min(len(q.words), first+longestStreet); end++ {
			if q.words[end-1].marker || (end < len(q.words) && q.words[end].gap == glued && q.words[end-1].digits) {
				continue
			}
			for _, seen := range x.sightings(q.words[first:end]) {
				found = x.appendBearers(found, seen, q.around(first, end, seen.typed))
			}
		}
	}
	return found
}

// appendBearers adds a candidate from each street that goes by a name.
func (x *Index) appendBearers(found []candidate, seen sighting, s setting) []candidate {
	s.note(seen.trust, seen.cost)
	for _, id := range x.bearers[seen.first:seen.end] {
		if len(found) >= mostCandidates {
			break
		}
		for _, c := range x.onStreet(&x.streets[id], &s) {
			if !seen.precise || x.texts.At(c.street.identity) != seen.identity { // a street's own name goes before another's old one
				c.remove++
			}
			x.checkLocality(&c, &s)
			found = append(found, c)
		}
	}
	return found
}

// inAreas is the answer of last resort, unless the query names nothing else.
func (x *Index) inAreas(q *query) (found []candidate) {
	others := len(q.words)
	for i := 0; i < len(q.words); i = max(i+1, q.mentions[i].end) {
		m := q.mentions[i]
		others -= max(0, m.end-i)
		for _, a := range m.areas {
			if a.kind < region {
				found = append(found, candidate{precision: Area, spot: a.spot, name: a.name, remove: int(a.kind)})
			}
		}
	}
	for i := range found {
		found[i].cost = others * 2 * costOfContradiction
	}
	return found
}

// sameDoor is how near, in metres, two points with one address are taken for one place.
const sameDoor = 60

// repeats reports whether c adds nothing to a better match.
func (c candidate) repeats(better candidate) bool {
	switch {
	case c.street == nil || better.street == nil:
		return c.street == better.street && c.name == better.name && metres(c.spot, better.spot) < districtReach
	case c.precision != House:
		return c.street == better.street
	default:
		return c.street.whole == better.street.whole && c.number == better.number && metres(c.spot, better.spot) < sameDoor
	}
}

// rivalledBy reports whether another place fits as well. A street that lacks
// the number does, since the map may simply not have all its houses.
func (c candidate) rivalledBy(other candidate) bool {
	switch {
	case other.cost > c.cost || other.street == nil:
		return false
	case other.precision == House:
		return other.street.whole != c.street.whole || metres(c.spot, other.spot) >= sameDoor
	case other.street.whole == c.street.whole:
		return false
	case other.street.identity != c.street.identity || other.street.town != c.street.town:
		return true
	default: // a detached piece of the same street, unless it is far off
		return metres(c.spot, other.spot) > districtReach
	}
}
