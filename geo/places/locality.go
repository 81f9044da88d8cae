package places

import (
	"slices"
	"strings"

	"reparto/geo"
	"reparto/geo/mapfile"
)

// areaKind runs from the most precise answer to the least.
type areaKind uint32

const (
	postcode areaKind = iota
	district
	town
	region
	country
)

// area is one name of a place larger than a street.
type area struct {
	key, name mapfile.Text
	kind      areaKind
	spot      geo.Spot
	reach     geo.Area // where an address that names it can be
}

// districtReach is how far, in metres, a district that is mapped as a point is taken to stretch.
const districtReach = 1500

func (x *Index) areasCalled(key string) []area {
	first, _ := slices.BinarySearchFunc(x.areas, key, func(a area, key string) int { return strings.Compare(x.texts.At(a.key), key) })
	end := first
	for end < len(x.areas) && x.texts.At(x.areas[end].key) == key {
		end++
	}
	return x.areas[first:end]
}

// anyCountry is the key of an area that is there if the map's addresses name any country. No words give it.
const anyCountry = "?"

func (x *Index) mayBeIn(code string) bool {
	return len(x.areasCalled(code)) > 0 || len(x.areasCalled(anyCountry)) == 0
}

// checkLocality holds the towns and postcodes of a query against where a candidate is.
func (x *Index) checkLocality(c *candidate, s *setting) {
	var inTown, inPostcode, uncheckedPostcode, namesRegion bool
	for _, m := range s.mentions {
		has := func(kind areaKind, fits func(area) bool) bool {
			return slices.ContainsFunc(m.areas, func(a area) bool { return a.kind == kind && (fits == nil || fits(a)) })
		}
		holds := func(a area) bool { return a.reach.Holds(c.spot) }
		switch {
		case has(town, func(a area) bool { return a.name == c.town || a.name == c.municipality }):
			inTown = true
		case has(postcode, func(a area) bool { return a.name == c.postcode }):
			inPostcode = true
		case c.postcode == 0 && has(postcode, holds):
			uncheckedPostcode = true
		case inTown && (has(town, holds) || has(region, nil)): // the province, which often has the name of its capital
		case has(town, nil):
			c.note(doubtful, costOfContradiction)
		case has(district, holds), has(country, nil):
		case has(region, nil):
			namesRegion = true
		default:
			c.note(doubtful, costOfContradiction/2)
		}
	}
	for _, key := range s.strange {
		mapped := areaKey(split(x.texts.At(c.town)))
		if _, found := typoAt(key, mapped); found && len(mapped) > 4 {
			c.note(min(doubtful, judgeTypo(spelling{key, []int{len(key)}}, spelling{mapped, []int{len(mapped)}})), costOfTypo)
		} else {
			c.note(doubtful, costOfWord)
		}
	}
	switch {
	case s.postcode && c.postcode != 0:
		c.note(doubtful, costOfUnconfirmed)
	case (s.postcode || uncheckedPostcode) && !inTown, namesRegion && !inTown && !inPostcode:
		c.note(doubtful, costOfUnconfirmed)
	}
}
