package places

import (
	"cmp"
	"slices"

	"reparto/geo"
)

// How far a candidate is from the number that was typed, for its place among equals.
const (
	removeOfDoubt  = 2
	removeOfStreet = 4
)

// onStreet returns the houses of a street that have the number, or else the street.
func (x *Index) onStreet(st *street, s *setting) (found []candidate) {
	whole := candidate{verdict: s.verdict, locality: st.locality, precision: Street, spot: st.spot, street: st, name: st.name, remove: removeOfStreet}
	houses := x.houses[st.first:st.end]
	if !s.numbered || len(houses) == 0 {
		return []candidate{whole}
	}
	fitting, trust := x.withNumber(houses, s)
	if len(fitting) == 0 || s.trust == otherStreet {
		whole.spot, whole.locality = nearestNumbers(houses, s.number.low)
		if len(fitting) > 0 {
			whole.spot, whole.locality, whole.remove = fitting[0].spot, fitting[0].locality, removeOfDoubt
		}
		return []candidate{whole}
	}
	for _, h := range fitting {
		c := whole
		c.precision, c.spot, c.locality, c.number, c.remove = House, h.spot, h.locality, h.written, 0
		if trust != certain || h.interpolated {
			c.note(doubtful, 0)
			c.remove = removeOfDoubt
		}
		found = append(found, c)
	}
	return found
}

// withNumber returns the houses that fit a number best. There are several if the street has it twice.
func (x *Index) withNumber(houses []house, s *setting) ([]house, trust) {
	n := s.number
	from := func(low uint32) int {
		i, _ := slices.BinarySearchFunc(houses, low, func(h house, low uint32) int { return cmp.Compare(h.low, low) })
		return i
	}
	near := houses[from(max(n.low, widestRange)-widestRange):from(n.high+1)]
	holding := func(low, high uint32, suffix string) (exact []house) {
		var ranges []house
		for _, h := range near {
			switch mapped := (number{low: h.low, high: h.high}); {
			case x.texts.At(h.suffix) != suffix:
			case h.low == low && h.high == high:
				exact = append(exact, h)
			case mapped.covers(low) && mapped.covers(high):
				ranges = append(ranges, h)
			}
		}
		if exact == nil {
			return ranges
		}
		return exact
	}
	if found := holding(n.low, n.high, n.suffix); found != nil {
		return found, certain
	}
	switch {
	case s.letter == stair:
		return holding(n.low, n.high, n.suffix[:max(0, len(n.suffix)-1)]), certain
	case s.letter == apart:
		return holding(n.low, n.high, ""), doubtful
	case n.high != n.low:
		return holding(n.low, n.low, n.suffix), doubtful
	default:
		return nil, certain
	}
}

// longestGuess is how far apart, in metres, two houses may be for a number to be placed between them.
const longestGuess = 400

// nearestNumbers places a number that is not mapped, on its own side of the street if that has any.
func nearestNumbers(houses []house, n uint32) (geo.Spot, locality) {
	var below, above *house
	for _, eitherSide := range []bool{false, true} {
		for i := range houses {
			switch h := &houses[i]; {
			case !eitherSide && h.low%2 != n%2:
			case h.low <= n:
				below = h
			case above == nil:
				above = h
			}
		}
		if below != nil || above != nil {
			break
		}
	}
	switch {
	case below == nil:
		return above.spot, above.locality
	case above == nil:
		return below.spot, below.locality
	}
	share, nearer := float64(n-below.low)/float64(above.low-below.low), below
	if share > 0.5 {
		nearer = above
	}
	if metres(below.spot, above.spot) > longestGuess {
		return nearer.spot, nearer.locality
	}
	return below.spot.Point().Toward(above.spot.Point(), share).Spot(), nearer.locality
}
