package places

import "strings"

// Key is the same for two spellings of one address, and differs between buildings.
// It needs no map. What it cannot tell to be a floor or a door, it keeps: two keys
// for one house cost a second correction, while one key for two misleads a driver.
func Key(address string) string {
	words := split(address)
	if len(words) == 0 {
		return ""
	}
	at := houseNumberIn(words)
	if at < 0 {
		return streetKey(words)
	}
	n, end := readNumber(words, at)
	front := words[:at]
	if at > 0 && words[at-1].marker {
		front = words[:at-1]
	}
	street := afterDetails(front)
	if len(street) > 0 {
		if !isNumbered(street[len(street)-1].text) {
			end = skipUnmarkedDoor(words, end)
		}
		return streetKey(street) + "|" + n.String() + "|" + restKey(words[end:])
	}
	if last := words[end-1]; last.letter() && last.gap != glued && end < len(words) && words[end].gap != comma &&
		(last.dotted || words[end].gap == slash) { // 12 C/ Sol
		n, end = readNumber(words[:end-1], at)
	}
	rest := words[end:]
	length := streetLength(rest)
	return streetKey(rest[:length]) + "|" + n.String() + "|" + restKey(rest[length:])
}

// houseNumberIn returns the first number that is no door, postcode or part of a name, or -1.
func houseNumberIn(words []word) int {
	for i, w := range words {
		if !w.digits || w.ordinal != "" || (len(w.text) > 4 && i > 0) {
			continue
		}
		before := i - 1
		for before > 0 && (words[before].marker || isParticle(words[before].text)) {
			before--
		}
		afterType := before >= 0 && w.gap != comma && words[before].gap == comma && leadingType(words[before].text) != ""
		isDate := i+1 < len(words) && words[i+1].text == "de"
		if !afterType && !isDate && !isUnitAt(words, before) && (len(w.text) < 5 || houseNumberIn(words[1:]) < 0) {
			return i
		}
	}
	return -1
}

// afterDetails drops the "Flat 3," that may open an address.
func afterDetails(words []word) []word {
	for i := 0; i < len(words); {
		end := skipDetail(words, i)
		if end == i {
			break
		}
		if i = end; (i == len(words) || words[i].gap == comma) && i > 1 && (words[0].digits || isUnitAt(words, 0)) {
			return words[i:]
		}
	}
	return words
}

// skipUnmarkedDoor passes over the 23 of "5 B 23" and the 3B of "12, 3B".
func skipUnmarkedDoor(words []word, i int) int {
	switch {
	case i == len(words) || !words[i].digits || len(words[i].text) > 3:
		return i
	case i+1 < len(words) && words[i+1].digits && words[i+1].gap == dash: // Carrera 7A # 14-20
		return i
	case words[i-1].letter() && words[i].gap != comma && words[i].ordinal == "" && skipDetail(words, i) == i:
		return i + 1
	case len(words[i].text) == 1 && i+1 < len(words) && words[i+1].letter() && words[i+1].gap != comma:
		if i+2 < len(words) && words[i+1].gap == glued && words[i+2].letter() { // 3o B
			return i + 3
		}
		return i + 2
	default:
		return i
	}
}

// streetLength is how many of the words after a leading house number are the street.
func streetLength(words []word) int {
	for i := 1; i < len(words); i++ {
		afterType := i > 1 && !words[i-1].letter() && trailingType(words[i-1].text) != "" && leadingType(words[0].text) == ""
		if words[i].gap == comma || afterType || (words[i].digits && len(words[i].text) > 4) || (i > 1 && isUnitAt(words, i)) {
			return i
		}
	}
	return len(words)
}

func streetKey(words []word) string {
	if len(words) == 0 {
		return ""
	}
	n := readName(words)
	if n.kind == "" && words[len(words)-1].dotted {
		if clipped, found := readCompound(words, clippedEndings()); found {
			n = clipped
		}
	}
	return n.identity()
}

// restKey keeps all that follows the street and number but floors and doors.
func restKey(words []word) string {
	var kept []string
	for i := 0; i < len(words); {
		end := skipDetail(words, i)
		// Alone, such a word may belong to a town: Barrio Bajo, Puerta de Hierro.
		if end == i || (end == i+1 && !words[i].digits && (len(kept) > 0 || opensName(words, end))) {
			end = i + 1
			if words[i].text != "cp" && !words[i].marker {
				kept = append(kept, shortForm(words[i].text))
			}
		}
		i = end
	}
	return strings.Join(kept, " ")
}

func opensName(words []word, i int) bool {
	return i < len(words) && words[i].gap != comma && !words[i].digits && skipDetail(words, i) == i
}
