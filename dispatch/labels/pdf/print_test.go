package pdf_test

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/labels/pdf"
	"reparto/internal/testkit/paper"
)

func dots(mm float64) int { return int(mm / 25.4 * 203) }

func black(page image.Image, x, y int) bool {
	red, _, _, _ := page.At(x, y).RGBA()
	return red == 0
}

// place is where a label lies on its page, less a margin in millimetres.
func place(format pdf.Format, i int, margin float64) image.Rectangle {
	x, y, w, h := 0.0, 0.0, 100.0, 150.0
	if format == pdf.A4 {
		x, y, w, h = float64(i%2)*105, 0.5+float64(i/2)*74, 105, 74
	}
	return image.Rect(dots(x+margin), dots(y+margin), dots(x+w-margin), dots(y+h-margin))
}

// inked says whether any dot is black in r, apart from those in a hole.
func inked(page image.Image, r, hole image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if !image.Pt(x, y).In(hole) && black(page, x, y) {
				return true
			}
		}
	}
	return false
}

// stripes gives the widths of the white and black runs along a row of dots, white first.
func stripes(page image.Image, r image.Rectangle, y int) []int {
	widths := []int{0}
	for x := r.Min.X; x < r.Max.X; x++ {
		if black(page, x, y) != (len(widths)%2 == 0) {
			widths = append(widths, 0)
		}
		widths[len(widths)-1]++
	}
	return widths
}

// crowded returns labels with more text in every field than has room.
func crowded(n int) []pdf.Label {
	labels := ordinary(n)
	for i := range labels {
		l := &labels[i]
		text := strings.Repeat([]string{"W", "Ẳ", "Ộgj ", "王"}[i%4], 30+i*i*40)
		l.Reference, l.Sender, l.Name, l.Address, l.When, l.Cash, l.Weight = text, text, text, text, text, text, text
		l.Parcel, l.Parcels = 999, 999
	}
	return labels
}

func TestBarcodesScanInEveryPlace(t *testing.T) {
	inEachFormat(t, func(t *testing.T, format pdf.Format) {
		labels := crowded(9)
		var want []string
		for _, l := range labels {
			want = append(want, l.Barcode)
		}
		assert.ElementsMatch(t, want, paper.Barcodes(t, write(t, labels, pdf.Options{Format: format})))
	})
}

func TestCrowdedLabelsKeepTheirMarginsAndExactBars(t *testing.T) {
	inEachFormat(t, func(t *testing.T, format pdf.Format) {
		perPage, module, margin, barsTop, barsHeight := 8, 4, 5.3, 52.0, 11.5
		if format == pdf.Thermal {
			perPage, module, margin, barsTop, barsHeight = 1, 5, 4.5, 111.2, 25.5
		}
		pages := paper.Pages(t, write(t, crowded(8), pdf.Options{Format: format, Company: strings.Repeat("Ẳ", 200)}))
		require.Len(t, pages, 8/perPage)
		for i := range 8 {
			page, whole := pages[i/perPage], place(format, i, 0)
			assert.False(t, inked(page, whole, place(format, i, margin)), "ink in the margin of label %d", i)

			const bars = 9*6 + 7 // with the spaces: the start, seven pairs of digits, the check, and the stop
			for _, y := range []int{0, dots(barsHeight / 2), dots(barsHeight)} {
				widths := stripes(page, whole, whole.Min.Y+dots(barsTop)+y)
				require.Greater(t, len(widths), bars+1)
				require.GreaterOrEqual(t, min(widths[0], widths[bars+1]), 10*module, "quiet zones of label %d", i)
				total := 0
				for _, width := range widths[1 : bars+1] {
					require.Zero(t, width%module, "label %d has stripes of %v dots", i, widths)
					total += width
				}
				require.Equal(t, 112*module, total)
			}
		}
	})
}

func TestSkipLeavesPlacesOfTheFirstSheetEmpty(t *testing.T) {
	var used []int
	for sheet, page := range paper.Pages(t, write(t, ordinary(4), pdf.Options{Format: pdf.A4, Skip: 5})) {
		for i := range 8 {
			if inked(page, place(pdf.A4, i, 25), image.Rectangle{}) {
				used = append(used, sheet*8+i)
			}
		}
	}
	assert.Equal(t, []int{5, 6, 7, 8}, used)

	pages := paper.Pages(t, write(t, ordinary(1), pdf.Options{Format: pdf.Thermal, Skip: 5}))
	require.Len(t, pages, 1)
	assert.Equal(t, image.Pt(800, 1199), pages[0].Bounds().Size())
}
