package places

import "slices"

// A query is cut at these, which bounds the time that any text can take.
const (
	mostWords     = 48
	longestStreet = 10
	longestArea   = 6
)

// query is what was typed, with the areas that it names.
type query struct {
	words    []word
	mentions []mention // the longest that starts at each word
	cut      bool
}

// mention is a run of words that names one or more areas.
type mention struct {
	areas []area
	end   int
}

func (x *Index) readQuery(text string) *query {
	words := split(text)
	q := &query{words: words[:min(len(words), mostWords)], cut: len(words) > mostWords}
	q.mentions = make([]mention, len(q.words))
	for i := range q.words {
		for end := i + 1; end <= min(len(q.words), i+longestArea) && (end == i+1 || q.words[end-1].gap != comma); end++ {
			key := areaKey(q.words[i:end])
			if areas := x.areasCalled(key); len(areas) > 0 {
				q.mentions[i] = mention{areas, end}
			} else if code := countryCode(key); code != "" && x.mayBeIn(code) {
				q.mentions[i] = mention{[]area{{kind: country}}, end}
			}
		}
	}
	return q
}

// setting is what the rest of a query says, once some words are taken for the street.
type setting struct {
	verdict
	number   number
	numbered bool
	letter   lettering
	mentions []mention
	strange  []string // runs of words where a town would stand
	postcode bool     // there is one that the map does not know
}

// lettering is how the letter after a number was written, which hints at whether it is a house or a stair.
type lettering uint8

const (
	attached lettering = iota // 12B
	apart                     // 12 B
	stair                     // 12 B 23
)

func (q *query) around(first, end int, typed name) setting {
	var s setting
	if q.cut {
		s.note(doubtful, 0)
	}
	front, back := first, end
	after, before := q.numberAfter(end), q.numberBefore(first, typed)
	if after >= 0 && before >= 0 && (q.words[end].gap == comma || skipDetail(q.words, after) > after) && q.words[first].gap != comma {
		after = -1
	}
	switch {
	case after >= 0:
		back = s.takeNumber(q.words, after)
	case before >= 0:
		s.takeNumber(q.words[:first], before)
		if front = before; front > 0 && q.words[front-1].marker {
			front--
		}
	}
	if typed.kind == "" && q.mentions[first].end >= end && after < 0 {
		s.note(otherStreet, costOfWord) // the town, rather than the street named after it
	}
	q.readFront(&s, front, front == first, typed, end-first)
	q.readBack(&s, back, back == end)
	return s
}

func (s *setting) takeNumber(words []word, at int) (end int) {
	s.number, end = readNumber(words, at)
	s.numbered = true
	if last := words[end-1]; last.letter() && last.gap != glued {
		s.letter = apart
		if end < len(words) && words[end].digits && words[end].gap != comma && len(words[end].text) < 4 {
			s.letter = stair
		}
	}
	return end
}

func (q *query) isPostcode(i int) bool {
	m := q.mentions[i]
	return len(m.areas) > 0 && m.areas[0].kind == postcode
}

func (q *query) numberAfter(i int) int {
	if i < len(q.words) && q.words[i].marker {
		i++
	}
	if i >= len(q.words) || !q.words[i].digits || q.words[i].ordinal != "" || len(q.words[i].text) > 4 || q.isPostcode(i) {
		return -1
	}
	return i
}

func (q *query) numberBefore(first int, typed name) int {
	for at := max(0, first-5); at < first; at++ {
		w := q.words[at]
		if !w.digits || w.ordinal != "" || q.isPostcode(at) || isUnitAt(q.words, at-1) {
			continue
		}
		_, end := readNumber(q.words[:first], at)
		for end < first && skipDetail(q.words[:first], end) > end && q.words[end].digits {
			end = skipDetail(q.words[:first], end)
		}
		if end != first {
			continue
		}
		// After other words, a number may well be theirs: Inventada 3, Triana.
		opens := w.gap == comma || (at > 0 && q.words[at-1].marker && q.words[at-1].gap == comma)
		if opens || (typed.kind != "" && q.words[first].gap != comma) || isUnitAt(q.words, at-2) {
			return at
		}
	}
	return -1
}

// readFront reads the words before the address, where a recipient may stand.
func (q *query) readFront(s *setting, end int, touchesName bool, typed name, nameLength int) {
	words := q.words[:end]
	for i := 0; i < end; {
		stop := i + 1
		for stop < end && words[stop].gap != comma {
			stop++
		}
		touches := stop == end && q.words[end].gap != comma
		switch {
		case q.takeAreas(s, i, stop):
		case touches && touchesName:
			s.note(runsInto(words[i:stop], q.words[end], typed, nameLength), costOfWord)
			fallthrough
		default:
			readRecipient(s, words[i:stop], touches && !touchesName)
		}
		i = stop
	}
}

// takeAreas takes words that name areas and nothing else.
func (q *query) takeAreas(s *setting, i, end int) bool {
	var found []mention
	for ; i < end; i = q.mentions[i].end {
		if q.mentions[i].areas == nil || q.mentions[i].end > end {
			return false
		}
		found = append(found, q.mentions[i])
	}
	s.mentions = append(s.mentions, found...)
	return true
}

// runsInto weighs words that run straight into the name of a street, and so may be the start of another name.
func runsInto(front []word, next word, typed name, nameLength int) trust {
	last := front[len(front)-1]
	switch {
	case next.gap == dash || isQualifier(last.text) || isParticle(last.text) || (leadingType(last.text) != "" && !last.letter()):
		return otherStreet
	case next.letter() && leadingType(front[0].text) != "": // an initial: Calle Juan R. Jiménez
		return otherStreet
	case typed.leading && (!next.letter() || next.dotted || typed.kind == "calle"), isLegalForm(last.text) && len(front) > 1:
		return certain
	case nameLength == 1 && typed.kind != "" && (len(front) > 1 || last.digits):
		return doubtful
	default:
		return otherStreet
	}
}

func readRecipient(s *setting, words []word, touchesNumber bool) {
	if first := words[0]; leadingType(first.text) != "" && !first.letter() {
		s.note(doubtful, costOfWord) // another street
		if touchesNumber {
			s.note(otherStreet, 0)
		}
	}
	for i := 0; i < len(words); {
		end := skipDetail(words, i)
		if end == i {
			end++
			s.note(certain, costOfRecipient)
			if words[i].digits && len(words[i].text) < 9 { // longer is a telephone
				s.note(doubtful, costOfRecipient)
			}
		}
		i = end
	}
}

// readBack reads the words after the address: floor and door, then postcode, town and country.
func (q *query) readBack(s *setting, start int, touchesName bool) {
	words, indoors := q.words, true
	for i := start; i < len(words); {
		w, m, end := words[i], q.mentions[i], i+1
		touches := touchesName && i == start && w.gap != comma
		detail := skipDetail(words, i)
		switch {
		case m.areas != nil && m.end >= detail && (!touches || !isParticle(w.text)):
			s.mentions, end, indoors = append(s.mentions, m), m.end, false
		case detail > i && (!touches || detail > end || w.digits):
			end = detail
		case isBuilding(w.text) && end < len(words) && (words[end].digits || words[end].letter()):
			end++
		case isFiller(w.text) || w.marker:
		case len(w.text) < 3 && !w.digits && end < len(words) && len(words[end].text) > 3 && words[end].digits && !touches: // D-69117
		case w.digits && len(w.text) > 8: // a telephone
		case w.digits && (len(w.text) > 3 || (end < len(words) && words[end].gap == dash && words[end].digits && len(words[end].text) > 2)):
			s.postcode, indoors = true, false
		case indoors && !touches && (w.digits || w.letter()):
			if i == start && w.letter() && s.numbered {
				s.note(doubtful, 0) // 12, B may be 12B
			}
		default:
			for end < len(words) && words[end].gap != comma && !words[end].digits && q.mentions[end].areas == nil {
				end++
			}
			s.strange, indoors = append(s.strange, areaKey(words[i:end])), false
			s.note(certain, (end-i-1)*costOfRecipient)
			if touches || (i == start && w.gap != comma && slices.ContainsFunc(words[i:end], isStreetWord)) {
				s.note(otherStreet, costOfWord)
			}
		}
		i = end
	}
}

// isStreetWord catches a number that was taken from the middle of a name: Calle Real 2 de Mayo.
func isStreetWord(w word) bool {
	return w.text == "de" || (len(w.text) > 2 && trailingType(w.text) != "")
}
