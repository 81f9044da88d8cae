package render

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/sample"
)

func TestEveryOrientationComesOutUpright(t *testing.T) {
	// Which of the scene's quarters the camera stored in each of its own. 0 and 9 mean nothing.
	for o, layout := range [][4]int{
		0: {0, 1, 2, 3}, 1: {0, 1, 2, 3}, 2: {1, 0, 3, 2}, 3: {3, 2, 1, 0}, 4: {2, 3, 0, 1},
		5: {0, 2, 1, 3}, 6: {1, 3, 0, 2}, 7: {3, 1, 2, 0}, 8: {2, 0, 3, 1}, 9: {0, 1, 2, 3},
	} {
		t.Run(fmt.Sprint(o), func(t *testing.T) {
			var stored quarters
			for i, from := range layout {
				stored[i] = tones()[from]
			}
			frame := image.Rect(0, 0, 96, 64)
			if o >= 5 && o <= 8 {
				frame = image.Rect(0, 0, 64, 96)
			}
			for _, picture := range rendered(t, withEXIF(asJPEG(t, stored.paint(image.NewRGBA(frame))), byte(o))) {
				require.Equal(t, image.Pt(96, 64), picture.Bounds().Size())
				tones().requireIn(t, picture)
			}
		})
	}
}

func TestCopiesFitTheirSquaresAndAreNeverEnlarged(t *testing.T) {
	for _, sizes := range [][3]image.Point{
		{{1, 1}, {1, 1}, {1, 1}},
		{{300, 200}, {300, 200}, {300, 200}},
		{{1600, 100}, {1600, 100}, {320, 20}},
		{{100, 1601}, {100, 1600}, {20, 320}},
		{{3000, 150}, {1600, 80}, {320, 16}},
		{{3200, 200}, {1600, 100}, {320, 20}},
		{{201, 8001}, {40, 1600}, {8, 320}},
		{{30000, 1}, {1600, 1}, {320, 1}},
	} {
		copies := rendered(t, sample.Photo(1, sizes[0].X, sizes[0].Y))
		require.Equal(t, sizes, [3]image.Point{sizes[0], copies[0].Bounds().Size(), copies[1].Bounds().Size()})
	}
}

func TestEveryFormatKeepsItsColoursWithTransparencyOnWhite(t *testing.T) {
	t.Parallel()
	seeThrough, onWhite := tones(), tones()
	seeThrough[3], onWhite[3] = color.Transparent, color.White
	greys := quarters{color.Black, color.White, color.Gray{Y: 80}, color.Gray{Y: 170}}
	frame := image.Rect(0, 0, 1701, 165)
	for name, c := range map[string]struct {
		file []byte
		want quarters
	}{
		"PNG":              {asPNG(t, seeThrough.paint(image.NewNRGBA(frame))), onWhite},
		"16-bit PNG":       {asPNG(t, seeThrough.paint(image.NewNRGBA64(frame))), onWhite},
		"indexed PNG":      {asPNG(t, seeThrough.paint(image.NewPaletted(frame, seeThrough[:]))), onWhite},
		"16-bit grey PNG":  {asPNG(t, greys.paint(image.NewGray16(frame))), greys},
		"grey JPEG":        {asJPEG(t, greys.paint(image.NewGray(frame))), greys},
		"progressive JPEG": {fixture(t, "progressive.jpg"), tones()},
		"CMYK JPEG":        {fixture(t, "cmyk.jpg"), tones()},
		"lossy WebP":       {fixture(t, "lossy.webp"), onWhite},
		"lossless WebP":    {fixture(t, "lossless.webp"), onWhite},
		"HEIC as HD video": {fixture(t, "video.heic"), tones()},
	} {
		t.Run(name, func(t *testing.T) {
			for _, picture := range rendered(t, c.file) {
				c.want.requireIn(t, picture)
			}
		})
	}
}

func TestDisplayP3WithoutAProfileBecomesSRGB(t *testing.T) {
	var h header
	h.readColour(fields("nclx\x00\x0c\x00\x0d\x00\x06\x80"))
	// The third is sRGB's pure red, as Display P3 writes it.
	inP3 := quarters{color.Black, color.White, color.RGBA{234, 51, 35, 255}, color.Gray{Y: 128}}
	p := flatten(inP3.paint(image.NewRGBA(image.Rect(0, 0, 33, 33)))).shrink(33, upright)
	h.coding.convert(p)
	quarters{color.Black, color.White, color.RGBA{255, 0, 0, 255}, color.Gray{Y: 128}}.requireIn(t, p.image())
}

func TestEveryChromaLayoutShrinksToTheSameColours(t *testing.T) {
	scene := tones().paint(image.NewRGBA(image.Rect(0, 0, 203, 101)))
	for ratio := image.YCbCrSubsampleRatio444; ratio <= image.YCbCrSubsampleRatio410; ratio++ {
		planar := image.NewYCbCr(scene.Bounds(), ratio)
		for y := range planar.Rect.Dy() {
			for x := range planar.Rect.Dx() {
				c, at := color.YCbCrModel.Convert(scene.At(x, y)).(color.YCbCr), planar.COffset(x, y)
				planar.Y[planar.YOffset(x, y)], planar.Cb[at], planar.Cr[at] = c.Y, c.Cb, c.Cr
			}
		}
		tones().requireIn(t, flatten(planar).shrink(40, upright).image())
	}
}

func TestFineStripesShrinkToGreyWithoutMoire(t *testing.T) {
	for _, width := range []int{190, 255, 430, 1010} {
		stripes := image.NewGray(image.Rect(0, 0, width, 8))
		for i := range stripes.Pix {
			stripes.Pix[i] = byte(i % 2 * 255)
		}
		small := flatten(stripes).shrink(100, upright)[0]
		for x := 1; x < 99; x++ {
			require.InDelta(t, 128, small.row(0)[x], 16, "from %d pixels", width)
		}
	}
}

func TestTurningLosesNoSample(t *testing.T) {
	p := newPlane(image.Pt(75, 19))
	for i := range p.pix {
		p.pix[i] = byte(i % 251)
	}
	turned := p.resize(p.size, orientationOf(6))
	for y := range p.size.Y {
		for x, want := range p.row(y) {
			require.Equal(t, want, turned.row(x)[p.size.Y-1-y], "at %d, %d", x, y)
		}
	}
}
