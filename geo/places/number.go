package places

import (
	"strconv"
	"strings"
)

// number is a house number: 12, 12A, 12bis, 12/3 or 12-14.
type number struct {
	low, high uint32
	suffix    string
}

// widestRange tells 12-14 from 12-140, which is a house and something in it.
const widestRange = 40

// readNumber reads the number that starts at words[i], and returns where it ends.
func readNumber(words []word, i int) (n number, end int) {
	n.low = value(words[i])
	n.high, end = n.low, i+1
	for end < len(words) && words[end].digits && words[end].ordinal == "" && (words[end].gap == dash || words[end].gap == slash) {
		other := value(words[end])
		isRange := (other > n.low && other-n.low <= widestRange) || other+2 == n.low
		if words[end].gap == dash && end == i+1 && isRange {
			n.low, n.high = min(n.low, other), max(n.low, other)
		} else {
			n.suffix += "/" + strconv.Itoa(int(other))
		}
		end++
	}
	if end < len(words) && !words[end].digits && !isUnitAt(words, end) {
		w := words[end]
		if isNumberSuffix(w.text) || (w.letter() && w.gap != comma) || (w.gap == glued && len(w.text) == 2 && !isPosition(w.text)) {
			n.suffix += w.text
			end++
		}
	}
	return n, end
}

func value(w word) uint32 {
	v, _ := strconv.ParseUint(w.text, 10, 30) // too large a number comes back as the largest
	return uint32(v)
}

// covers reports whether a range holds a number on its own side of the street.
func (n number) covers(v uint32) bool {
	return n.low <= v && v <= n.high && (n.low%2 != n.high%2 || v%2 == n.low%2)
}

func (n number) String() string {
	text := strconv.Itoa(int(n.low))
	if n.high != n.low {
		text += "-" + strconv.Itoa(int(n.high))
	}
	return text + n.suffix
}

// mappedNumber is one of the numbers in an addr:housenumber.
type mappedNumber struct {
	number
	written string
}

// mappedNumbers reads a list, and passes over the floors and remarks that mappers add.
func mappedNumbers(tag string) (numbers []mappedNumber) {
	for part := range strings.FieldsFuncSeq(tag, func(r rune) bool { return strings.ContainsRune(";,+&", r) }) {
		words := split(part)
		if len(words) > 0 && words[0].marker {
			words = words[1:]
		}
		if len(words) == 0 || !words[0].digits || words[0].ordinal != "" {
			continue
		}
		n, end := readNumber(words, 0)
		if end < len(words) && len(numbers) > 0 {
			continue
		}
		numbers = append(numbers, mappedNumber{n, strings.TrimSpace(part)})
		if end == len(words)-1 && words[end].letter() && words[end].gap == dash && len(n.suffix) == 1 {
			for letter := rune(n.suffix[0]) + 1; letter <= min('z', rune(words[end].text[0])); letter++ { // 30a-g
				n.suffix = string(letter)
				numbers = append(numbers, mappedNumber{n, n.String()})
			}
		}
	}
	return numbers
}

// isUnitAt reports whether words[i] is a word such as "flat", with its number or letter after it.
func isUnitAt(words []word, i int) bool {
	if i < 0 || i+1 >= len(words) || !isUnit(words[i].text) || (i > 0 && words[i-1].ordinal != "" && !words[i+1].letter()) {
		return false
	}
	next := words[i+1]
	return next.gap != comma && (next.digits || next.letter() || next.marker)
}

// skipDetail returns the end of the floor, stair or door that is plainly written at words[i], or i.
func skipDetail(words []word, i int) int {
	w, end := words[i], i+1
	joined := end < len(words) && words[end].gap != comma
	switch {
	case isUnitAt(words, i):
		if words[end].marker {
			end++
		}
		end++
	case isPosition(w.text):
	case isUnit(w.text):
		return end
	case w.digits && joined && isUnit(words[end].text) && !isUnitAt(words, end): // 5. krs
		return end + 1
	case w.digits && joined && len(w.text) < 3 && isPosition(words[end].text):
	case w.ordinal == "" || (joined && namesStreet(w, words[end])):
		return i
	}
	if end < len(words) && words[end].letter() && words[end].gap != comma {
		end++
	}
	return end
}

// namesStreet tells 5th Avenue and 1º de Mayo from floors.
func namesStreet(ordinal, next word) bool {
	if next.digits || next.letter() || isUnit(next.text) || isPosition(next.text) {
		return false
	}
	return ordinal.ordinal != "º" || isParticle(next.text) || leadingType(next.text) != ""
}
