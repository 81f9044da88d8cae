package pdf

import (
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

const (
	point    = 25.4 / 72 // in millimetres
	smallest = 4.0       // size in points; what does not fit even so ends in an ellipsis
	leading  = 1.2       // the height of a line at size 1, with room for two accents on a capital
	ascent   = 0.97      // the part of it above the baseline
)

// alignment is the share of the spare room that goes before a text. The zero value is left, or top.
type alignment float64

const (
	middle alignment = 0.5
	end    alignment = 1
)

type style struct {
	face         *face
	across, down alignment
}

// pen draws on the label whose corner is at left, top.
type pen struct {
	doc           *fpdf.Fpdf
	regular, bold *face
	left, top     float64
}

func newPen(doc *fpdf.Fpdf) (*pen, error) {
	regular, err := addFace(doc, "LiberationSans", liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	bold, err := addFace(doc, "LiberationSans-Bold", liberationsansbold.TTF)
	if err != nil {
		return nil, err
	}
	return &pen{doc: doc, regular: regular, bold: bold}, nil
}

func (p *pen) fill(b box) { p.doc.Rect(p.left+b.x, p.top+b.y, b.w, b.h, "F") }

// write draws the text inside the field, and returns the height that it took.
func (p *pen) write(f field, s style, text string) float64 {
	lines, size := fit(f, s.face, s.face.shape(text))
	if len(lines) == 0 {
		return 0
	}
	p.doc.SetFont(s.face.name, "", size)
	em := size * point
	height := float64(len(lines)) * leading * em
	y := p.top + f.y + float64(s.down)*(f.h-height) + ascent*em
	for _, line := range lines {
		chars, width := make([]rune, len(line)), 0.0
		for i, g := range line {
			chars[i], width = g.char, width+g.width
		}
		p.doc.Text(p.left+f.x+float64(s.across)*(f.w-width*em), y, string(chars))
		y += leading * em
	}
	return height
}

// fit finds the largest size at which the text fits the field, and its lines.
// It would rather shrink a text by two fifths than split a word, and at the
// smallest size it fills every line to the end.
func fit(f field, face *face, text []glyph) (lines [][]glyph, size float64) {
	for size = f.size; ; size = max(size*0.95, smallest) {
		em := size * point
		lines = lines[:0]
		rest := text
		for len(rest) > 0 && float64(len(lines)+1)*leading*em <= f.h {
			n := fitting(rest, f.w/em)
			if size > smallest {
				if whole := wholeWords(rest, n); whole > 0 {
					n = whole
				} else if size > 0.6*f.size {
					break
				}
			}
			lines, rest = append(lines, rest[:n]), rest[n:]
			if len(rest) > 0 && rest[0].char == ' ' {
				rest = rest[1:]
			}
		}
		if len(rest) == 0 {
			return lines, size
		}
		if size == smallest {
			ellipsis, last := face.glyph('…'), lines[len(lines)-1]
			lines[len(lines)-1] = append(last[:fitting(last, f.w/em-ellipsis.width)], ellipsis)
			return lines, size
		}
	}
}

// fitting is how many of the first glyphs fit the width.
func fitting(text []glyph, width float64) int {
	for i, g := range text {
		if width -= g.width; width < 0 {
			return i
		}
	}
	return len(text)
}

// wholeWords is how many of the first n glyphs make whole words.
func wholeWords(text []glyph, n int) int {
	for n > 0 && n < len(text) && text[n].char != ' ' {
		n--
	}
	return n
}
