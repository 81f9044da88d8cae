package roads

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"reparto/geo"
	"reparto/geo/extract"
)

// maxTrace bounds the lanes that are looked at to follow one restriction.
const maxTrace = 200

// history is a series of plain lanes, four bytes each.
type history string

func (h history) then(l lane) history {
	return history(binary.BigEndian.AppendUint32([]byte(h), uint32(l)))
}

func (h history) last() lane { return lane(binary.BigEndian.Uint32([]byte(h[len(h)-4:]))) }

// rule says what may follow a history.
type rule struct {
	banned, only []lane
	lane         lane // the one that a driver with this history is on
}

// rules has a rule for each beginning of a restricted manoeuvre.
type rules struct {
	after     map[history]*rule
	histories map[lane]history // of the lanes that have a rule
}

// follow returns the lane that turning into a plain lane leads to, and whether that turn is allowed.
func (r *rules) follow(from, to lane) (next lane, allowed bool) {
	next = to
	// One manoeuvre may begin in the middle of another, so every tail of the history counts.
	for h := r.histories[from]; h != ""; h = h[4:] {
		if rule := r.after[h]; rule != nil && (slices.Contains(rule.banned, to) || rule.only != nil && !slices.Contains(rule.only, to)) {
			return 0, false
		}
		if longer := r.after[h.then(to)]; longer != nil && next == to {
			next = longer.lane
		}
	}
	return next, true
}

// restrict turns the restrictions that hold for the vehicle into rules and copies of lanes.
func (b *builder) restrict() {
	b.rules = rules{map[history]*rule{}, map[lane]history{}}
	for i := range b.x.Relations {
		relation := &b.x.Relations[i]
		kind := b.profile.restriction(relation.Tags)
		if only := strings.HasPrefix(kind, "only_"); only || strings.HasPrefix(kind, "no_") {
			for _, manoeuvre := range b.manoeuvres(relation, kind) {
				b.rules.add(manoeuvre, only)
			}
		}
	}
	for _, h := range slices.SortedFunc(maps.Keys(b.rules.after), func(g, h history) int { return cmp.Or(cmp.Compare(g.last(), h.last()), cmp.Compare(g, h)) }) {
		l := h.last()
		if len(h) > 4 {
			l, b.copies = lane(2*len(b.edges)+len(b.copies)), append(b.copies, l)
		}
		b.rules.after[h].lane, b.rules.histories[l] = l, h
	}
}

func (r *rules) add(manoeuvre []lane, only bool) {
	var h history
	for i, next := range manoeuvre[1:] {
		if h = h.then(manoeuvre[i]); r.after[h] == nil {
			r.after[h] = &rule{}
		}
		if rule := r.after[h]; only {
			rule.only = append(rule.only, next)
		} else if i == len(manoeuvre)-2 {
			rule.banned = append(rule.banned, next)
		}
	}
}

// restriction is the kind of a restriction that holds for the vehicle, such as no_left_turn, or empty.
func (p *profile) restriction(tags extract.Tags) string {
	for _, mode := range p.modes {
		if kind := tags.Get("restriction:" + mode); kind != "" {
			return kind
		}
	}
	for mode := range strings.SplitSeq(tags.Get("except"), ";") {
		if slices.Contains(p.modes, strings.TrimSpace(mode)) {
			return ""
		}
	}
	only, limited := strings.CutPrefix(tags.Get("type"), "restriction:")
	if p.vehicle == geo.Foot || limited && !slices.Contains(p.modes, only) {
		return ""
	}
	return tags.Get("restriction")
}

// manoeuvres returns each series of lanes that leads from a relation's from, by its via, to its to.
func (b *builder) manoeuvres(relation *extract.Relation, kind string) (found [][]lane) {
	ways := map[string][]extract.Ref{}
	var starts []extract.Ref // where the from may end
	for _, m := range relation.Members {
		switch {
		case m.Ref == extract.Missing && m.Role == "via":
			return nil
		case m.IsWay:
			if ways[m.Role] = append(ways[m.Role], m.Ref); m.Role == "via" {
				starts = append(starts, b.x.Ways[m.Ref].Nodes...)
			}
		case m.Role == "via":
			starts = append(starts, m.Ref)
		}
	}
	plays := func(l lane, role string) bool { return b.passable(l) && slices.Contains(ways[role], b.drafts[l/2].way) }
	steps := 0
	var trace func(path []lane)
	trace = func(path []lane) {
		whole := !slices.ContainsFunc(ways["via"], func(way extract.Ref) bool {
			return !slices.ContainsFunc(path, func(l lane) bool { return b.drafts[l/2].way == way })
		})
		for _, next := range b.exitsAt(b.begins(path[len(path)-1] ^ 1)) {
			if whole && plays(next, "to") {
				found = append(found, append(slices.Clip(path), next))
			} else if steps < maxTrace && plays(next, "via") && !slices.Contains(path, next) && !slices.Contains(path, next^1) {
				steps++
				trace(append(slices.Clip(path), next))
			}
		}
	}
	slices.Sort(starts)
	for _, node := range slices.Compact(starts) {
		if node == extract.Missing {
			continue
		}
		for _, exit := range b.exitsAt(node) {
			if plays(exit^1, "from") {
				trace([]lane{exit ^ 1})
			}
		}
	}
	if len(found) > 1 && len(ways["from"]) == 1 && len(ways["to"]) == 1 && len(ways["via"]) == 0 {
		// A way that was not split at the junction runs through it, and the kind tells which side is meant.
		found = slices.DeleteFunc(found, func(m []lane) bool { return !strings.HasSuffix(kind, b.turnName(m[0], m[1])) })
	}
	return found
}

func (b *builder) turnName(from, to lane) string {
	switch angle := b.angle(from, to); {
	case to == from^1:
		return "u_turn"
	case math.Abs(angle) <= gentleAngle:
		return "straight_on"
	case angle > 0:
		return "right_turn"
	default:
		return "left_turn"
	}
}
