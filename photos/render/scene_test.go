package render

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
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
	return withSegment(file, 0xE1, "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x02"+
		"\x01\x0f\x00\x02\x00\x00\x00\x07\x00\x00\x00\x26"+
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00"+string(o)+"\x00\x00"+
		"\x00\x00\x00\x00secret\x00")
}

func withSegment(file []byte, marker byte, payload string) []byte {
	return slices.Concat(file[:2], appendSegment(nil, marker, []byte(payload)), file[2:])
}

// profile is the header of an ICC profile for a colour space.
func profile(space string) string {
	p := make([]byte, 132)
	p[3] = 132
	copy(p[12:], "mntr"+space+"XYZ ")
	copy(p[36:], "acsp")
	return string(p)
}

// fixture reads a file that testdata/make.sh made.
func fixture(t testing.TB, name string) []byte {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return file
}

// claiming rewrites the size in the header of a fixture.
func claiming(t *testing.T, name string, width, height uint16) []byte {
	file := fixture(t, name)
	wide := []byte{0, 0, byte(width >> 8), byte(width), 0, 0, byte(height >> 8), byte(height)}
	switch filepath.Ext(name) {
	case ".png":
		copy(file[16:], wide)
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	case ".heic":
		copy(file[bytes.Index(file, []byte("ispe"))+8:], wide)
	default:
		frame := max(bytes.Index(file, []byte{0xFF, baselineFrame}), bytes.Index(file, []byte{0xFF, progressiveFrame}))
		copy(file[frame+5:], slices.Concat(wide[6:], wide[2:4]))
	}
	return file
}

func copiesOf(t *testing.T, file []byte) Copies {
	t.Helper()
	require.NoError(t, Check(bytes.NewReader(file)))
	c, err := New().Render(t.Context(), file, time.UTC)
	require.NoError(t, err)
	return c
}

// shown returns the image and the thumbnail.
func shown(t *testing.T, c Copies) (pictures [2]image.Image) {
	t.Helper()
	for i, file := range [][]byte{c.Image, c.Thumbnail} {
		var err error
		pictures[i], err = jpeg.Decode(bytes.NewReader(file))
		require.NoError(t, err)
	}
	return pictures
}

func rendered(t *testing.T, file []byte) [2]image.Image {
	t.Helper()
	return shown(t, copiesOf(t, file))
}
