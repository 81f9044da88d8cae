package photos

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/sample"
)

// quarters are a picture's colours: top left, top right, bottom left, bottom right.
type quarters [4]color.Color

func tones() quarters {
	return quarters{color.Black, color.White, color.RGBA{200, 30, 30, 255}, color.RGBA{30, 60, 190, 255}}
}

func (q quarters) paint(canvas draw.Image) image.Image {
	size := canvas.Bounds().Size()
	for i, c := range q {
		x, y := i%2, i/2
		area := image.Rect(x*size.X/2, y*size.Y/2, (x+1)*size.X/2, (y+1)*size.Y/2)
		draw.Draw(canvas, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	return canvas
}

func (q quarters) requireIn(t *testing.T, picture image.Image) {
	t.Helper()
	size := picture.Bounds().Size()
	rgb := func(c color.Color) []uint32 { r, g, b, _ := c.RGBA(); return []uint32{r >> 8, g >> 8, b >> 8} }
	for i, want := range q {
		got := picture.At((1+i%2*2)*size.X/4, (1+i/2*2)*size.Y/4)
		require.InDeltaSlice(t, rgb(want), rgb(got), 6, "quarter %d", i)
	}
}

func asJPEG(t *testing.T, picture image.Image) []byte {
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, picture, &jpeg.Options{Quality: 95}))
	return file.Bytes()
}

func asPNG(t *testing.T, picture image.Image) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	return file.Bytes()
}

// withEXIF adds a block with an orientation and, as a camera's make, a secret.
func withEXIF(file []byte, o byte) []byte {
	return withSegment(file, "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x02"+
		"\x01\x0f\x00\x02\x00\x00\x00\x07\x00\x00\x00\x26"+
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00"+string(o)+"\x00\x00"+
		"\x00\x00\x00\x00secret\x00")
}

func withSegment(file []byte, app1 string) []byte {
	return slices.Concat(file[:2], []byte{0xff, 0xe1, 0, byte(len(app1) + 2)}, []byte(app1), file[2:])
}

// rendered returns the image and the thumbnail.
func rendered(t *testing.T, file []byte) (copies [2]image.Image) {
	t.Helper()
	require.NoError(t, checkHeader(bytes.NewReader(file)))
	full, thumbnail, err := render(file)
	require.NoError(t, err)
	for i, data := range [][]byte{full, thumbnail} {
		copies[i], err = jpeg.Decode(bytes.NewReader(data))
		require.NoError(t, err)
	}
	return copies
}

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

func TestNoMetadataReachesACopy(t *testing.T) {
	file := withSegment(withEXIF(sample.Photo(1, 64, 48), 1), "http://ns.adobe.com/xap/1.0/\x00<x>secret</x>")
	full, thumbnail, err := render(append(file, "a secret video"...))
	require.NoError(t, err)
	for _, word := range []string{"secret", "Exif", "adobe"} {
		require.NotContains(t, string(full)+string(thumbnail), word)
	}
}

func TestDamagedMetadataLosesNoPhoto(t *testing.T) {
	file := asJPEG(t, tones().paint(image.NewRGBA(image.Rect(0, 0, 64, 64))))
	tones().requireIn(t, rendered(t, withSegment(file, "Exif\x00\x00MM\x00*\x7f\xff\xff\xff"))[0])
}

// Go has no WebP encoder, so libwebp made these: black, white, red and a transparent quarter.
const (
	lossyWebP    = "UklGRoQAAABXRUJQVlA4WAoAAAAQAAAAHwAAHwAAQUxQSBUAAAABDzD/ERFCIED4nxZAQET/J8BBaAEAVlA4IEgAAAAwAwCdASogACAAPjEUiEKiISEYBAAgAwSgB2APwAAq5RAYAP7/j9h//ezp/2gC///MEy6Lrm9///Rxv0cb9HG/9HG/9yBAAAA="
	losslessWebP = "UklGRlIAAABXRUJQVlA4WAoAAAAQAAAAHwAAHwAAVlA4TDQAAAAvH8AHEB8gEEgy2Z9yDYFAkr/ZVAsEkkz2p3z+A/BXAWG20SQnOckjuH9E/0O16nfbAH4B"
)

func TestEveryFormatKeepsItsColoursWithTransparencyOnWhite(t *testing.T) {
	seeThrough, onWhite := tones(), tones()
	seeThrough[3], onWhite[3] = color.Transparent, color.White
	frame := image.Rect(0, 0, 701, 65)
	files := map[string][]byte{
		"PNG":         asPNG(t, seeThrough.paint(image.NewNRGBA(image.Rect(0, 0, 3301, 161)))),
		"16-bit PNG":  asPNG(t, seeThrough.paint(image.NewNRGBA64(frame))),
		"indexed PNG": asPNG(t, seeThrough.paint(image.NewPaletted(frame, seeThrough[:]))),
	}
	for name, text := range map[string]string{"lossy WebP": lossyWebP, "lossless WebP": losslessWebP} {
		var err error
		files[name], err = base64.StdEncoding.DecodeString(text)
		require.NoError(t, err)
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) { onWhite.requireIn(t, rendered(t, file)[0]) })
	}
	t.Run("grey JPEG", func(t *testing.T) {
		greys := quarters{color.Black, color.White, color.Gray{Y: 80}, color.Gray{Y: 170}}
		greys.requireIn(t, rendered(t, asJPEG(t, greys.paint(image.NewGray(frame))))[0])
	})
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
		tones().requireIn(t, shrink(planar, 40))
	}
}

func TestFineStripesShrinkToGreyWithoutMoire(t *testing.T) {
	for _, width := range []int{190, 250, 430} {
		stripes := image.NewGray(image.Rect(0, 0, width, 8))
		for i := range stripes.Pix {
			stripes.Pix[i] = byte(i % 2 * 255)
		}
		small := shrink(stripes, 100)
		for x := 1; x < 99; x++ {
			require.InDelta(t, 128, small.RGBAAt(x, 0).R, 16, "from %d pixels", width)
		}
	}
}
