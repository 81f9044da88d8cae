package pdf

import (
	"slices"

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
func fit(f field, face *face, text []glyph) (lines [][]glyph, size float64) {
	for size = f.size; ; size = max(size*0.95, smallest) {
		em := size * point
		lines = lines[:0]
		rest := text
		for len(rest) > 0 && float64(len(lines)+1)*leading*em <= f.h {
			var line []glyph
			line, rest = firstLine(rest, f.w/em)
			lines = append(lines, line)
		}
		if len(rest) == 0 {
			return lines, size
		}
		if size == smallest {
			ellipsis := face.glyph('…')
			last, _ := firstLine(lines[len(lines)-1], f.w/em-ellipsis.width)
			lines[len(lines)-1] = append(slices.Clip(last), ellipsis)
			return lines, size
		}
	}
}

// firstLine breaks after the last word that fits. It breaks inside a word only
// if that would otherwise leave more than half of the line empty.
func firstLine(text []glyph, width float64) (line, rest []glyph) {
	used, blank := 0.0, 0
	for i, g := range text {
		if g.char == ' ' && used >= width/2 {
			blank = i
		}
		if used += g.width; used <= width || i == 0 {
			continue
		}
		if blank > 0 {
			return text[:blank], text[blank+1:]
		}
		return text[:i], text[i:]
	}
	return text, nil
}
