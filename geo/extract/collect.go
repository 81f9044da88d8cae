package extract

import (
	"cmp"
	"slices"
	"strings"

	"reparto/geo"
)

// The most that one map holds, which is about a region of ten million people.
const (
	maxNodes      = 40_000_000
	maxReferences = 2 * maxNodes // from ways and relations, and tags
)

// collector takes elements from a decoder, which reuses their slices.
type collector struct {
	area  geo.Area
	words map[string]string // each tag's text is kept once

	nodes      []placed
	tagged     map[int64]Tags
	ways       []Way
	wayRefs    map[int64]Ref
	relations  []pendingRelation
	references int
	seen       int  // nodes, wherever they lie
	sealed     bool // the nodes have been sorted, for a way to look them up
	unsorted   bool // a node came after that
	secondPass bool
	last       int // where the latest look-up ended
}

type placed struct {
	id   int64
	spot geo.Spot
}

type member struct {
	id    int64
	isWay bool
	role  string
}

type pendingRelation struct {
	members []member
	tags    Tags
}

func (c *collector) node(id int64, at geo.Point, tags Tags) error {
	if c.secondPass {
		return nil
	}
	if !at.Valid() {
		return unusable("node %d is not on the earth", id)
	}
	c.seen++
	if spot := at.Spot(); c.area.Holds(spot) {
		c.nodes, c.unsorted = append(c.nodes, placed{id, spot}), c.sealed
		if tags = c.keep(tags); tags != nil {
			if c.tagged == nil {
				c.tagged = map[int64]Tags{}
			}
			c.tagged[id] = tags
		}
	}
	return c.checkSize()
}

func (c *collector) way(id int64, nodes []int64, tags Tags) error {
	if !c.sealed {
		c.seal()
	}
	if c.unsorted || !slices.ContainsFunc(nodes, func(id int64) bool { return c.find(id) != Missing }) {
		return nil
	}
	way := Way{make([]Ref, 0, len(nodes)), c.keep(tags)}
	for _, id := range slices.Compact(nodes) {
		way.Nodes = append(way.Nodes, c.find(id))
	}
	if ref, repeated := c.wayRefs[id]; repeated { // as in two extracts put together
		c.ways[ref] = way
		return nil
	}
	c.wayRefs[id], c.ways = Ref(len(c.ways)), append(c.ways, way)
	c.references += len(nodes)
	return c.checkSize()
}

func (c *collector) relation(members []member, tags Tags) error {
	switch kind, _, _ := strings.Cut(tags.Get("type"), ":"); kind {
	case "restriction", "multipolygon", "boundary", "associatedStreet":
		if !c.secondPass {
			c.relations = append(c.relations, pendingRelation{slices.Clone(members), c.keep(tags)})
			c.references += len(members)
		}
	}
	return c.checkSize()
}

func (c *collector) checkSize() error {
	if len(c.nodes) > maxNodes || c.references > maxReferences {
		return unusable("the map is larger than %d million nodes allow; cut it to your city with a bounding box", maxNodes/1_000_000)
	}
	return nil
}

func (c *collector) keep(tags Tags) (wanted Tags) {
	for i := range tags {
		tags[i].Key = strings.ToLower(tags[i].Key)
	}
	tags = slices.DeleteFunc(tags, func(tag Tag) bool { return !kept(tag.Key) })
	if len(tags) == 0 {
		return nil
	}
	c.references += len(tags)
	wanted = make(Tags, len(tags))
	for i, tag := range tags {
		if !asWritten(tag.Key) {
			tag.Value = strings.ToLower(tag.Value)
		}
		wanted[i] = Tag{c.word(tag.Key), c.word(tag.Value)}
	}
	return wanted
}

func (c *collector) word(text string) string {
	word, known := c.words[text]
	if !known {
		word = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
		c.words[text] = word
	}
	return word
}

func (c *collector) seal() {
	byID := func(a, b placed) int { return cmp.Compare(a.id, b.id) }
	if !slices.IsSortedFunc(c.nodes, byID) {
		slices.SortFunc(c.nodes, byID)
	}
	c.nodes = slices.CompactFunc(c.nodes, func(a, b placed) bool { return a.id == b.id })
	c.sealed, c.ways, c.wayRefs = true, nil, map[int64]Ref{}
}

func (c *collector) again() {
	c.seal()
	c.unsorted, c.secondPass = false, true
}

func (c *collector) find(id int64) Ref {
	// The nodes of a way were mostly drawn, and numbered, one after another.
	if c.last++; c.last < len(c.nodes) && c.nodes[c.last].id == id {
		return Ref(c.last)
	}
	var found bool
	if c.last, found = slices.BinarySearchFunc(c.nodes, id, func(n placed, id int64) int { return cmp.Compare(n.id, id) }); !found {
		return Missing
	}
	return Ref(c.last)
}

func (c *collector) extract() (*Extract, error) {
	switch {
	case c.seen == 0:
		return nil, unusable("the file holds no nodes, so nothing in it has a position")
	case len(c.nodes) == 0:
		return nil, unusable("nothing in the file lies inside the bounding box, whose order is west,south,east,north")
	case !c.sealed:
		c.seal()
	}
	x := &Extract{Spots: make([]geo.Spot, len(c.nodes)), Ways: c.ways}
	for i, n := range c.nodes {
		x.Spots[i] = n.spot
		if tags := c.tagged[n.id]; tags != nil {
			x.Nodes = append(x.Nodes, Node{Ref(i), tags})
		}
	}
	for _, pending := range c.relations {
		relation := Relation{Tags: pending.tags}
		for _, m := range pending.members {
			ref, known := c.wayRefs[m.id]
			if !m.isWay {
				ref = c.find(m.id)
			} else if !known {
				ref = Missing
			}
			relation.Members = append(relation.Members, Member{c.word(m.role), m.isWay, ref})
		}
		if slices.ContainsFunc(relation.Members, func(m Member) bool { return m.Ref != Missing }) {
			x.Relations = append(x.Relations, relation)
		}
	}
	return x, nil
}
