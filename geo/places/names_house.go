package places

import "slices"

// NamesHouse reports whether an address gives this number on this street, so that another
// source's answer can be held against the question. With no street, only the number counts.
func NamesHouse(address, street, houseNumber string) bool {
	q, numbers, words := new(Index).readQuery(address), mappedNumbers(houseNumber), split(street)
	fits := func(n number) bool {
		return slices.ContainsFunc(numbers, func(m mappedNumber) bool { return m.number == n })
	}
	if len(words) == 0 {
		at := houseNumberIn(q.words)
		if at < 0 {
			return false
		}
		n, _ := readNumber(q.words, at)
		return fits(n)
	}
	mapped := readName(words)
	for first := range q.words {
		for end := first + 1; end <= min(len(q.words), first+longestStreet); end++ {
			for _, typed := range readings(q.words[first:end]) {
				if typed.core.text != mapped.core.text || !mapped.allowsTypeOf(typed) {
					continue
				}
				if s := q.around(first, end, typed); s.numbered && s.trust == certain && fits(s.number) {
					return true
				}
			}
		}
	}
	return false
}
