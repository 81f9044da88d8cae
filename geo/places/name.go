package places

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// name is one reading of some words as the name of a street.
type name struct {
	kind      string // the type of street, if it has one
	leading   bool   // the type stands first
	compound  bool   // the type is written as one word with the rest
	strained  bool   // it took a liberty to read it so
	core      spelling
	particles []string
}

// readName returns the likeliest reading. There must be a word.
func readName(words []word) name {
	first, last := words[0], words[len(words)-1]
	if len(words) > 1 {
		// A type written out at the end wins over an initial: C Street.
		if kind := leadingType(first.text); kind != "" && (!first.letter() || first.dotted || trailingType(last.text) == "" || last.letter()) {
			return nameOf(words[1:], name{kind: kind, leading: true})
		}
		if kind := trailingType(last.text); kind != "" && (!last.letter() || last.dotted) {
			return nameOf(words[:len(words)-1], name{kind: kind})
		}
	}
	if n, found := readCompound(words, compoundEndings()); found {
		return n
	}
	return nameOf(words, name{})
}

func readCompound(words []word, endings []string) (name, bool) {
	last := len(words) - 1
	for _, ending := range endings {
		if stem, found := strings.CutSuffix(words[last].text, ending); found && len(stem) > 2 {
			words = slices.Clone(words)
			words[last].text = stem
			return nameOf(words, name{kind: trailingType(ending), compound: true}), true
		}
	}
	return name{}, false
}

// nameOf fills in n from the words that are not its type.
func nameOf(words []word, n name) name {
	for i, w := range words {
		inner := i < len(words)-1
		switch {
		case w.marker && inner:
		case w.text == "dos" && inner && words[i+1].text == "de":
			n.core.add("2")
		case isParticle(w.text) && inner:
			n.particles = append(n.particles, w.text)
		case w.text == "s" && inner && n.leading:
			n.core.add(shortForm("san"))
		default:
			n.core.add(shortForm(w.text))
		}
	}
	return n
}

// readings returns every way that typed words may be meant, the likeliest first.
func readings(words []word) []name {
	likeliest, last := readName(words), len(words)-1
	all := []name{likeliest}
	if likeliest.kind != "" {
		all = append(all, nameOf(words, name{})) // what looks like a type may be part of the name
	}
	if likeliest.leading && isPlainType(likeliest.kind) {
		if inner := readName(words[1:]); inner.kind != "" {
			inner.strained = true // Calle Ronda de Triana
			all = append(all, inner)
		}
	}
	if last > 0 && words[0].text == "d" {
		all = append(all, nameOf(words[1:], name{kind: "duong", leading: true}))
	}
	if likeliest.kind == "" {
		if n, found := readGarbledStrasse(words); found {
			all = append(all, n)
		}
		if n, found := readCompound(words, clippedEndings()); found {
			all = append(all, n)
		} else if kind := trailingType(words[last].text); kind != "" && last > 0 {
			all = append(all, nameOf(words[:last], name{kind: kind}))
		}
	}
	return all
}

// readGarbledStrasse forgives a slip at the ß of Straße, which is two once that is written ss.
func readGarbledStrasse(words []word) (name, bool) {
	last := len(words) - 1
	text := words[last].text
	at := strings.LastIndex(text, "str")
	if at < 0 || len(text) > at+len("strasse")+1 {
		return name{}, false
	}
	slips := levenshtein.ComputeDistance(text[at:], "strasse")
	words = slices.Clone(words)
	words[last].text = text[:at] + "strasse"
	n := readName(words)
	n.strained = slips > 1
	return n, slips <= 2
}

// identity is the same for two spellings of one name.
func (n name) identity() string {
	// Elsewhere, what looks like a particle tells streets apart: Lê Văn Sỹ, Đỗ Văn Sỹ.
	if n.leading && n.kind != "duong" {
		return n.kind + ":" + n.core.text
	}
	return n.kind + ":" + strings.Join(n.particles, "") + n.core.text
}

// allowsTypeOf reports whether a typed name has n's type, or differs only as people do when they write it.
func (n name) allowsTypeOf(typed name) bool {
	return typed.kind == n.kind || (typed.kind == "" && !n.compound) || (n.kind == "" && isPlainType(typed.kind))
}

// sharesParticles is true unless each name has particles, and they are quite different.
func (n name) sharesParticles(m name) bool {
	for _, a := range n.particles {
		for _, b := range m.particles {
			if a == b || (n.leading && n.kind != "duong" && a[0] == b[0]) {
				return true
			}
		}
	}
	return len(n.particles) == 0 || len(m.particles) == 0
}

// literal is the words with nothing left out or shortened.
func literal(words []word) (s spelling) {
	for _, w := range words {
		s.add(w.text)
	}
	return s
}

// areaKey is what a town, a district or a postcode is looked up by.
func areaKey(words []word) string {
	if len(words) > 2 && words[0].text == "thanh" && words[1].text == "pho" {
		words = words[2:]
	}
	var key strings.Builder
	for i, w := range words {
		if i == len(words)-1 || !isParticle(w.text) || words[i+1].gap == glued {
			key.WriteString(shortForm(w.text))
		}
	}
	return key.String()
}
