package places

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"reparto/geo/mapfile"
)

// form is a spelling under which a name is looked up: its core, or all its letters.
type form struct {
	key, name  mapfile.Text
	first, end uint32 // in bearers
}

// clue leads from a hash of a form's key, or of one half of it, to the form.
type clue struct{ hash, form uint32 }

// shortestFuzzy is the length of key below which no typo is looked for.
const shortestFuzzy = 3

// hash is FNV-1a. It is part of the file format.
func hash(salt int, letters []rune) uint32 {
	h := (2166136261 ^ uint32(salt)) * 16777619
	for _, r := range letters {
		h = (h ^ uint32(r)) * 16777619
	}
	return h
}

// halves hashes the two ends of a key, as if it had some length. They leave out
// the letter between them, so one typo, even a swap, spares one or the other.
func halves(key []rune, length int) [2]uint32 {
	return [2]uint32{hash(2*length, key[:length/2]), hash(2*length+1, key[len(key)-(length-1)/2:])}
}

func cluesTo(key string, form uint32) []clue {
	letters := []rune(key)
	clues := []clue{{hash(0, letters), form}}
	if len(letters) >= shortestFuzzy {
		for _, h := range halves(letters, len(letters)) {
			clues = append(clues, clue{h, form})
		}
	}
	return clues
}

func (x *Index) follow(h uint32, visit func(form)) {
	i, _ := slices.BinarySearchFunc(x.clues, h, func(c clue, h uint32) int { return cmp.Compare(c.hash, h) })
	for ; i < len(x.clues) && x.clues[i].hash == h; i++ {
		visit(x.forms[x.clues[i].form])
	}
}

// formsOf visits the forms with a key or, if fuzzy, those one typo from it.
func (x *Index) formsOf(key string, fuzzy bool, visit func(form)) {
	letters := []rune(key)
	if !fuzzy {
		x.follow(hash(0, letters), func(f form) {
			if x.texts.At(f.key) == key {
				visit(f)
			}
		})
		return
	}
	for length := max(len(letters)-1, shortestFuzzy); length <= len(letters)+1; length++ {
		for _, h := range halves(letters, length) {
			x.follow(h, func(f form) {
				if _, found := typoAt(key, x.texts.At(f.key)); found {
					visit(f)
				}
			})
		}
	}
}

// typoAt finds the one letter added, dropped, changed or swapped between two texts. A digit is never a typo.
func typoAt(a, b string) (offset int, found bool) {
	for offset < len(a) && offset < len(b) && a[offset] == b[offset] {
		offset++
	}
	for offset > 0 && offset < len(a) && !utf8.RuneStart(a[offset]) {
		offset--
	}
	a, b = a[offset:], b[offset:]
	ra, na := utf8.DecodeRuneInString(a)
	rb, nb := utf8.DecodeRuneInString(b)
	letterA, letterB := na > 0 && ra > '9', nb > 0 && rb > '9'
	switch {
	case letterA && a[na:] == b, letterB && a == b[nb:]:
		return offset, true
	case !letterA || !letterB:
		return 0, false
	default:
		swapped := strings.HasPrefix(a[na:], b[:nb]) && strings.HasPrefix(b[nb:], a[:na]) && a[na+nb:] == b[na+nb:]
		return offset, swapped || a[na:] == b[nb:]
	}
}

// judgeTypo weighs how likely it is that typed is another name, and no slip.
func judgeTypo(typed, mapped spelling) trust {
	offset, _ := typoAt(typed.text, mapped.text)
	meant, into := mapped.wordAt(offset)
	written, _ := typed.wordAt(offset)
	letters := utf8.RuneCountInString(meant)
	switch {
	case letters < 4 || len(written) < 3 || (letters == 4 && len(mapped.text) < 8):
		return otherStreet
	case len(mapped.text) < 7 && offset >= min(len(typed.text), len(mapped.text)): // Mayo and Mayor
		return otherStreet
	case letters < 8 || into == 0 || into >= len(meant)-1: // Hernández and Fernández, Francisco and Francisca
		return doubtful
	default:
		return certain
	}
}

// sighting is a name of the map, seen in some words of a query.
type sighting struct {
	form
	verdict
	typed    name
	identity string // of the mapped name
	precise  bool   // not so much as a particle differs
}

// sightings returns the names that some words may be. It looks for a typo only if they are no name as they stand.
func (x *Index) sightings(words []word) (seen []sighting) {
	letters, typed := literal(words), readings(words)
	if slices.ContainsFunc(words[1:], func(w word) bool { return w.gap == comma }) {
		typed = typed[:1]
		x.formsOf(letters.text, false, func(f form) { seen = x.sightLiteral(seen, f, typed[0], letters) })
		return seen
	}
	for _, fuzzy := range []bool{false, true} {
		x.formsOf(letters.text, fuzzy, func(f form) { seen = x.sightLiteral(seen, f, typed[0], letters) })
		for _, n := range typed {
			if n.kind != "" || (len(n.core.text) > 2 && strings.Trim(n.core.text, "0123456789 ") != "") {
				x.formsOf(n.core.text, fuzzy, func(f form) { seen = x.sightCore(seen, f, n) })
			}
		}
		if slices.ContainsFunc(seen, func(s sighting) bool { return s.trust != otherStreet }) {
			break
		}
	}
	return seen
}

func (x *Index) sightCore(seen []sighting, f form, typed name) []sighting {
	mapped := readName(split(x.texts.At(f.name)))
	if mapped.core.text != x.texts.At(f.key) {
		return seen
	}
	s := sighting{form: f, typed: typed, identity: mapped.identity(), precise: typed.kind == mapped.kind && slices.Equal(typed.particles, mapped.particles)}
	if !mapped.allowsTypeOf(typed) {
		s.note(otherStreet, costOfOtherType)
	}
	if typed.strained || !mapped.sharesParticles(typed) {
		s.note(doubtful, costOfUnconfirmed)
	}
	if typed.core.text != mapped.core.text {
		if s.trust == otherStreet {
			return seen
		}
		s.note(judgeTypo(typed.core, mapped.core), costOfTypo)
	}
	return append(seen, s)
}

// sightLiteral catches what readName cannot see through: a typo in a type or a particle, a space astray.
func (x *Index) sightLiteral(seen []sighting, f form, typed name, letters spelling) []sighting {
	words := split(x.texts.At(f.name))
	mapped, mappedLetters := readName(words), literal(words)
	if mappedLetters.text != x.texts.At(f.key) {
		return seen
	}
	s := sighting{form: f, typed: typed, identity: mapped.identity(), precise: true}
	if letters.text == mappedLetters.text {
		return append(seen, s)
	}
	offset, _ := typoAt(letters.text, mappedLetters.text)
	meant, into := mappedLetters.wordAt(offset)
	written, _ := letters.wordAt(offset)
	stem, _ := mapped.core.wordAt(len(mapped.core.text))
	inEnding := mapped.compound && meant == words[len(words)-1].text && into >= len(stem)-1
	inType := mapped.kind != "" && (leadingType(meant) == mapped.kind || trailingType(meant) == mapped.kind)
	switch {
	case typed.kind != "" && mapped.kind != "" && typed.kind != mapped.kind, len(written) == 1 && !isParticle(meant):
		s.note(otherStreet, costOfOtherType)
	case inEnding || inType || isParticle(meant):
		s.typed.kind, s.typed.leading = mapped.kind, mapped.leading
		s.note(doubtful, costOfTypo)
		if typed.kind == "" && (inType || into >= len(stem)) && offset < len(mappedLetters.text) && len(meant) > 4 {
			s.trust = certain
		}
	case len(mapped.core.text) < 8, mapped.compound && meant == words[len(words)-1].text:
		return seen // the type must not make a short name look long
	default:
		s.note(max(doubtful, judgeTypo(letters, mappedLetters)), costOfTypo)
	}
	return append(seen, s)
}
