package places

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// gap is what stands between a word and the one before it. The strongest sign counts.
type gap uint8

const (
	glued gap = iota // as the A of 12A
	space
	dash
	slash
	comma
)

// word is a run of letters or of digits, in lower case and without accents.
type word struct {
	text    string
	gap     gap
	digits  bool
	dotted  bool
	ordinal string // the º of 3º, or the th of 5th
	marker  bool   // it only announces a number, as nº does
}

func (w word) letter() bool { return !w.digits && !w.marker && utf8.RuneCountInString(w.text) == 1 }

func split(text string) []word {
	var (
		words   []word
		letters []byte
		next    = word{gap: comma}
	)
	finish := func() {
		if len(letters) > 0 {
			next.text = string(letters)
			words, letters, next = append(words, next), letters[:0], word{}
		}
	}
	text = norm.NFD.String(text)
	for i, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case r == '.' && next.digits && len(letters) < 3 && opensWithThreeDigits(text[i+1:]): // 1.578 is not house 1
		case r == 'º' || r == 'ª' || r == '°':
			finish()
			if n := len(words); n > 0 && words[n-1].digits {
				words[n-1].ordinal = "º"
			} else if n > 0 {
				words[n-1].text = raised(words[n-1].text, r)
			}
			next.gap = max(next.gap, space)
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			if r >= '０' && r <= 'ｚ' {
				r -= '０' - '0' // full width
			}
			digit := r >= '0' && r <= '9'
			if digit != next.digits {
				finish()
			}
			next.digits, letters = digit, appendPlain(letters, unicode.ToLower(r))
		default:
			finish()
			if r == '.' && len(words) > 0 && next.gap == glued {
				words[len(words)-1].dotted = true
			}
			next.gap = widen(next.gap, r)
		}
	}
	finish()
	return tidy(words)
}

func opensWithThreeDigits(text string) bool {
	return len(text)-len(strings.TrimLeft(text, "0123456789")) == 3
}

// raised completes an abbreviation that ends in a raised letter.
func raised(text string, mark rune) string {
	if mark == 'ª' {
		return text + "a"
	}
	return text + "o"
}

func widen(g gap, r rune) gap {
	switch {
	case strings.ContainsRune(",;:()[]|\n\t，、", r):
		return comma
	case r == '/' || r == '\\':
		return max(g, slash)
	case unicode.Is(unicode.Pd, r) && g == space:
		return spacedDash
	case unicode.Is(unicode.Pd, r):
		return max(g, dash)
	default:
		return max(g, space)
	}
}

// spacedDash is a dash between numbers and a comma elsewhere. It does not outlast tidy.
const spacedDash = comma + 1

func appendPlain(letters []byte, r rune) []byte {
	switch r {
	case 'ß':
		return append(letters, "ss"...)
	case 'æ':
		return append(letters, "ae"...)
	case 'œ':
		return append(letters, "oe"...)
	case 'þ':
		return append(letters, "th"...)
	case 'ł':
		r = 'l'
	case 'đ', 'ð':
		r = 'd'
	case 'ø':
		r = 'o'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
	}
	return utf8.AppendRune(letters, r)
}

// tidy joins what split took apart too eagerly.
func tidy(words []word) []word {
	kept := words[:0]
	for _, w := range words {
		if len(kept) == 0 {
			w.gap = comma
			kept = append(kept, w)
			continue
		}
		last := &kept[len(kept)-1]
		if w.gap == spacedDash {
			w.gap = comma
			if w.digits && last.digits {
				w.gap = dash
			}
		}
		switch {
		case last.digits && w.gap == glued && isOrdinalEnding(w.text):
			last.ordinal = w.text
		case last.text == "s" && (w.text == "n" || w.text == "no") && (w.gap == slash || last.dotted):
			last.text = "sn"
		default:
			last.marker = w.digits && isNumberMarker(last.text) && last.gap != glued
			kept = append(kept, w)
		}
	}
	return kept
}

// spelling runs words together, so that it does not matter where a name was split.
type spelling struct {
	text string
	ends []int // of each word in text
}

func (s *spelling) add(text string) {
	if s.text != "" && isDigit(s.text[len(s.text)-1]) && isDigit(text[0]) {
		s.text += " "
	}
	s.text += text
	s.ends = append(s.ends, len(s.text))
}

// wordAt returns the word that holds a byte of the text, and how far into it that is.
func (s spelling) wordAt(offset int) (text string, into int) {
	start := 0
	for i, end := range s.ends {
		if offset < end || i == len(s.ends)-1 {
			return s.text[start:end], offset - start
		}
		start = end
	}
	return "", 0
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// spellings returns a name, and how it is typed on a keyboard that lacks its letters.
func spellings(name string) []string {
	name = norm.NFC.String(strings.ToLower(name))
	if !strings.ContainsAny(name, "äöüåø") {
		return []string{name}
	}
	return []string{name, strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "å", "aa", "ø", "oe").Replace(name)}
}
