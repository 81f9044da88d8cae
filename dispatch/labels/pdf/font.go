package pdf

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

const placeholder = '□'

// face is one weight of the font, in one document.
type face struct {
	name   string
	font   *sfnt.Font
	glyphs map[rune]glyph
}

// glyph is what is printed for a character, and its width at size 1.
type glyph struct {
	char  rune
	width float64
}

func addFace(doc *fpdf.Fpdf, name string, ttf []byte) (*face, error) {
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("reading the font %s: %w", name, err)
	}
	doc.AddUTF8FontFromBytes(name, "", bytes.Clone(ttf)) // fpdf may write to it while subsetting
	return &face{name, parsed, map[rune]glyph{}}, nil
}

// shape composes accents, makes any white space one blank, and drops what is
// meant to be invisible, such as the direction marks that come with pasted text.
func (f *face) shape(text string) []glyph {
	text = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text)
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	glyphs := make([]glyph, 0, len(text))
	for _, r := range text {
		glyphs = append(glyphs, f.glyph(r))
	}
	return glyphs
}

func (f *face) glyph(r rune) glyph {
	if g, ok := f.glyphs[r]; ok {
		return g
	}
	g, ok := f.find(r)
	if !ok {
		g, _ = f.find(placeholder)
	}
	f.glyphs[r] = g
	return g
}

func (f *face) find(r rune) (glyph, bool) {
	// fpdf writes only 16-bit characters, and Hebrew, which the font has, would come out backwards.
	if r > 0xFFFF || !unicode.IsGraphic(r) || unicode.Is(unicode.Hebrew, r) {
		return glyph{}, false
	}
	index, err := f.font.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return glyph{}, false
	}
	const em = 1000
	advance, err := f.font.GlyphAdvance(nil, index, fixed.I(em), font.HintingNone)
	return glyph{r, float64(advance.Round()) / em}, err == nil
}
