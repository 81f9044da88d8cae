package places

import (
	"cmp"
	"math"
	"slices"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// namesakes are the ways and houses of every street with one name.
type namesakes struct{ parts []part }

// part is a house, or a stretch of way, of which house then holds only the middle and the locality.
type part struct {
	house
	*origin
}

// origin is what a part says of its street. The houses of a street mostly share one, which saves memory.
type origin struct {
	line    []geo.Spot // nil for a house
	name    string
	aliases []string
}

// namesakesOf is nil for a name without a word.
func (b *builder) namesakesOf(name string) *namesakes {
	group, known := b.bySpelling[name]
	if known {
		return group
	}
	if words := split(name); len(words) > 0 {
		identity := readName(words).identity()
		if b.namesakes[identity] == nil {
			b.namesakes[identity] = &namesakes{}
		}
		group = b.namesakes[identity]
	}
	b.bySpelling[name] = group
	return group
}

func (b *builder) gatherStreets() {
	for _, way := range b.source.Ways {
		if isStreet(way.Tags) {
			b.addWay(way, way.Tags)
		}
	}
	for _, relation := range b.source.Relations {
		for _, m := range relation.Members {
			if m.IsWay && m.Ref != extract.Missing && m.Role == "outer" && isStreet(relation.Tags) {
				b.addWay(b.source.Ways[m.Ref], relation.Tags)
			}
		}
	}
}

func isStreet(tags extract.Tags) bool {
	switch tags.Get("highway") {
	case "":
		return tags.Get("place") == "square"
	case "platform", "bus_stop", "proposed", "elevator", "corridor", "raceway":
		return false
	default:
		return true
	}
}

func (b *builder) addWay(way extract.Way, tags extract.Tags) {
	name := tags.Get("name")
	group := b.namesakesOf(name)
	if group == nil {
		return
	}
	for piece := range way.Pieces() {
		p := part{origin: &origin{name: name, aliases: allNames(tags), line: make([]geo.Spot, len(piece))}}
		for i, ref := range piece {
			p.line[i] = b.source.Spots[ref]
		}
		p.spot = b.along(piece, 0.5)
		p.locality = b.boundedLocality(p.spot)
		group.parts = append(group.parts, p)
	}
}

// cellSize is in metres. Parts in the same or neighbouring cells are one street.
const cellSize = 200

// connected splits namesakes into the streets that they make.
func (n *namesakes) connected() (wholes [][]part) {
	if len(n.parts) == 0 {
		return nil
	}
	leaders := make([]int, len(n.parts))
	leader := func(i int) int {
		for leaders[i] != i {
			leaders[i], i = leaders[leaders[i]], leaders[i]
		}
		return i
	}
	plane, cells := geo.PlaneAt(n.parts[0].spot), map[[2]int]int{}
	visit := func(i int, s geo.Spot) {
		east, north := plane.Offset(s)
		cell := [2]int{int(math.Floor(east / cellSize)), int(math.Floor(north / cellSize))}
		if other, taken := cells[cell]; taken {
			leaders[leader(i)] = leader(other)
			return
		}
		cells[cell] = i
		for k := range 9 {
			if other, taken := cells[[2]int{cell[0] + k/3 - 1, cell[1] + k%3 - 1}]; taken {
				leaders[leader(i)] = leader(other)
			}
		}
	}
	for i, p := range n.parts {
		leaders[i] = i
		visit(i, p.spot)
		for k := 1; k < len(p.line); k++ {
			steps := min(100, 1+int(metres(p.line[k-1], p.line[k])/cellSize))
			for step := range steps + 1 {
				visit(i, p.line[k-1].Point().Toward(p.line[k].Point(), float64(step)/float64(steps)).Spot())
			}
		}
	}
	return groupBy(n.parts, leader)
}

// groupBy keeps the order in which each key first appears.
func groupBy[K comparable](parts []part, key func(i int) K) (groups [][]part) {
	places := map[K]int{}
	for i, p := range parts {
		place, known := places[key(i)]
		if !known {
			place = len(groups)
			places[key(i)], groups = place, append(groups, nil)
		}
		groups[place] = append(groups[place], p)
	}
	return groups
}

// addWhole adds a street for each town that connected parts run through.
func (b *builder) addWhole(identity string, parts []part, around surroundings) {
	b.complete(parts, around)
	var names []string
	for i, p := range parts {
		if i == 0 || p.name != parts[i-1].name {
			names = append(names, p.name)
		}
		names = append(names, p.aliases...)
	}
	slices.Sort(names)
	var spelled []string
	for _, name := range slices.Compact(names) {
		spelled = append(spelled, spellings(name)...)
	}
	slices.Sort(spelled)
	spelled = slices.Compact(spelled)

	b.wholes++
	for _, inTown := range groupBy(parts, func(i int) mapfile.Text { return cmp.Or(parts[i].municipality, parts[i].town) }) {
		for _, name := range spelled {
			b.bearing[name] = append(b.bearing[name], uint32(len(b.streets)))
		}
		b.addStreet(identity, inTown)
	}
}

func (b *builder) addStreet(identity string, parts []part) {
	id := uint32(len(b.streets))
	var houses, ways []house
	for _, p := range parts {
		p.street = id
		if p.line == nil {
			houses = append(houses, p.house)
			continue
		}
		ways = append(ways, p.house)
		for i := range p.line[1:] {
			b.segments = append(b.segments, segment{p.line[i], p.line[i+1], id})
		}
	}
	named := parts[:len(ways)] // ways were gathered first, and spell a name with more care
	if len(ways) == 0 {
		ways, named = houses, parts
	}
	st := street{
		spot: middlemost(ways).spot, name: b.texts.Add(commonest(named, func(p part) string { return p.name })),
		identity: b.texts.Add(identity), whole: b.wholes, first: uint32(len(b.houses)),
		locality: locality{
			town:         commonest(parts, func(p part) mapfile.Text { return p.town }),
			municipality: parts[0].municipality,
			postcode:     commonest(parts, func(p part) mapfile.Text { return p.postcode }),
		},
	}
	b.houses = append(b.houses, mergeHouses(houses)...)
	st.end = uint32(len(b.houses))
	b.streets = append(b.streets, st)
}
