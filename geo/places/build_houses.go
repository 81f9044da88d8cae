package places

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
)

// element is a node or a way.
type element struct {
	isWay bool
	ref   extract.Ref
}

func (b *builder) gatherHouses() {
	associated := b.associatedStreets()
	numbered := map[extract.Ref]extract.Tags{} // the ends of interpolations
	for _, way := range b.source.Ways {
		if way.Tags.Get("addr:interpolation") != "" {
			for _, ref := range way.Nodes {
				numbered[ref] = nil
			}
		}
	}
	for _, node := range b.source.Nodes {
		if node.Tags.Get("addr:housenumber") == "" {
			continue
		}
		tags := slices.Concat(node.Tags, associated[element{false, node.Ref}])
		b.addHouse(tags, b.source.Spots[node.Ref], false)
		if _, wanted := numbered[node.Ref]; wanted {
			numbered[node.Ref] = tags
		}
	}
	for i, way := range b.source.Ways {
		if way.Tags.Get("addr:housenumber") != "" {
			b.addHouse(slices.Concat(way.Tags, associated[element{true, extract.Ref(i)}]), b.outlineOf(way.Nodes, nil).Centre(), false)
		} else if way.Tags.Get("addr:interpolation") != "" {
			b.interpolate(way, numbered)
		}
	}
	for _, relation := range b.source.Relations {
		if relation.Tags.Get("addr:housenumber") != "" {
			b.addHouse(relation.Tags, b.outlineOf(nil, relation.Members).Centre(), false)
		}
	}
}

// associatedStreets returns the tags that houses take from a relation. They go after a house's own, which win.
func (b *builder) associatedStreets() map[element]extract.Tags {
	associated := map[element]extract.Tags{}
	for _, relation := range b.source.Relations {
		if relation.Tags.Get("type") != "associatedStreet" {
			continue
		}
		name := relation.Tags.Get("name")
		for _, m := range relation.Members {
			if name == "" && m.Role == "street" && m.IsWay && m.Ref != extract.Missing {
				name = b.source.Ways[m.Ref].Tags.Get("name")
			}
		}
		tags := slices.Concat(relation.Tags, extract.Tags{{Key: "addr:street", Value: name}})
		for _, m := range relation.Members {
			associated[element{m.IsWay, m.Ref}] = tags
		}
	}
	return associated
}

func (b *builder) addHouse(tags extract.Tags, spot geo.Spot, interpolated bool) {
	name := cmp.Or(tags.Get("addr:street"), tags.Get("addr:place"))
	if _, street, found := strings.Cut(name, ", "); found && b.bySpelling[street] != nil {
		name = street // after the name of a building
	}
	group := b.namesakesOf(name)
	if group == nil {
		return
	}
	tag := tags.Get("addr:housenumber")
	numbers, known := b.numbers[tag]
	if !known {
		numbers = mappedNumbers(tag)
		b.numbers[tag] = numbers
	}
	in := b.taggedLocality(tags, spot)
	from := &origin{name: name}
	if names := namesIn(tags, "addr:street"); len(names) > 1 {
		from.aliases = names
	} else if n := len(group.parts); n > 0 && group.parts[n-1].line == nil && group.parts[n-1].name == name {
		from = group.parts[n-1].origin
	}
	b.gathered += len(numbers)
	for _, n := range numbers {
		group.parts = append(group.parts, part{origin: from, house: house{
			spot: spot, locality: in, low: n.low, high: n.high,
			suffix: b.texts.Add(n.suffix), written: b.texts.Add(n.written), interpolated: interpolated,
		}})
	}
}

// mostInterpolated keeps a slip in a number from filling the map with houses.
const mostInterpolated = 200

// interpolate adds the houses between the numbered nodes of a way.
func (b *builder) interpolate(way extract.Way, numbered map[extract.Ref]extract.Tags) {
	step := map[string]int{"all": 1, "odd": 2, "even": 2}[way.Tags.Get("addr:interpolation")]
	for piece := range way.Pieces() {
		start, from := 0, 0
		for end, ref := range piece {
			to, err := strconv.Atoi(numbered[ref].Get("addr:housenumber"))
			if err != nil || to <= 0 {
				continue
			}
			if low, high := min(from, to), max(from, to); low > 0 && step > 0 && high-low <= mostInterpolated {
				for n := low + step; n < high; n += step {
					tags := slices.Concat(extract.Tags{{Key: "addr:housenumber", Value: strconv.Itoa(n)}}, numbered[ref], way.Tags)
					b.addHouse(tags, b.along(piece[start:end+1], float64(n-from)/float64(to-from)), true)
				}
			}
			start, from = end, to
		}
	}
}

// along returns the spot a share of the way along a line.
func (b *builder) along(line []extract.Ref, share float64) geo.Spot {
	spots, left := b.source.Spots, 0.0
	for i := range line[1:] {
		left += share * metres(spots[line[i]], spots[line[i+1]])
	}
	for i := range line[1:] {
		length := metres(spots[line[i]], spots[line[i+1]])
		if left < length {
			return spots[line[i]].Point().Toward(spots[line[i+1]].Point(), left/length).Spot()
		}
		left -= length
	}
	return spots[line[len(line)-1]]
}

// oneBuilding is how far apart, in metres, the doors and shops of one address may be.
const oneBuilding = 150

// mergeHouses sorts the houses of a street, and makes one of each address that is mapped several times.
func mergeHouses(houses []house) (merged []house) {
	byNumber := func(p, q house) int {
		return cmp.Or(cmp.Compare(p.low, q.low), cmp.Compare(p.high, q.high), cmp.Compare(p.suffix, q.suffix))
	}
	slices.SortStableFunc(houses, byNumber)
	for len(houses) > 0 {
		same := 1
		for same < len(houses) && byNumber(houses[0], houses[same]) == 0 {
			same++
		}
		copies := houses[:same]
		houses = houses[same:]
		if slices.ContainsFunc(copies, func(h house) bool { return !h.interpolated }) {
			copies = slices.DeleteFunc(copies, func(h house) bool { return h.interpolated })
		}
		for len(copies) > 0 {
			centre, near := middlemost(copies), 0
			for i, h := range copies {
				if metres(h.spot, centre.spot) <= oneBuilding {
					copies[i], copies[near] = copies[near], h
					near++
				}
			}
			centre = middlemost(copies[:near])
			centre.postcode = commonest(copies[:near], func(h house) mapfile.Text { return h.postcode })
			merged, copies = append(merged, centre), copies[near:]
		}
	}
	return merged
}

// middlemost returns the house with the least distance to the others, judged by a sample of them.
func middlemost(houses []house) house {
	if len(houses) == 1 {
		return houses[0]
	}
	best, least := 0, 0.0
	for i, h := range houses[:min(len(houses), 200)] {
		plane, sum := geo.PlaneAt(h.spot), 0.0
		for _, other := range houses[:min(len(houses), 200)] {
			sum += plane.To(other.spot)
		}
		if i == 0 || sum < least {
			best, least = i, sum
		}
	}
	return houses[best]
}

// commonest returns the value that most items have, leaving the empty one aside.
func commonest[T any, V comparable](items []T, of func(T) V) V {
	var best, none V
	counts := map[V]int{}
	for _, item := range items {
		if v := of(item); v != none {
			if counts[v]++; counts[v] > counts[best] {
				best = v
			}
		}
	}
	return best
}
