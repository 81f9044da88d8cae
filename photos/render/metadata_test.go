package render

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/clock"
	"reparto/internal/sample"
)

func TestEveryFormatIsTurnedOnceAndKeepsItsProfileAndCaptureTime(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"turned.jpg", "turned.png", "turned.webp", "turned.heic"} {
		t.Run(name, func(t *testing.T) {
			file := fixture(t, name)
			require.Contains(t, string(file), "secret")
			c := copiesOf(t, file)
			for _, picture := range shown(t, c) {
				require.Equal(t, image.Pt(256, 128), picture.Bounds().Size())
				tones().requireIn(t, picture)
			}
			for _, served := range []string{string(c.Image), string(c.Thumbnail)} {
				require.Contains(t, served, profileLabel+"\x01\x01"+profile("RGB "))
				require.NotContains(t, served, "secret")
			}
			require.Equal(t, clock.Of(time.Date(2024, 5, 6, 12, 0, 0, 0, time.UTC)), c.TakenAt)
		})
	}
}

// laden adds every kind of metadata, a gain map and a video.
func laden(file []byte) []byte {
	const comment = 0xFE
	file = slices.Concat(file[:len(file)-2], appendSegment(nil, comment, []byte("secret after the scan")), file[len(file)-2:])
	file = withEXIF(file, 1)
	for marker, payload := range map[byte]string{
		0xE0:    "JFXX\x00\x10secret thumbnail",
		0xE1:    "http://ns.adobe.com/xap/1.0/\x00<x>secret</x>",
		0xE2:    "MPF\x00secret",
		0xED:    "Photoshop 3.0\x00secret",
		comment: "secret \xff\xd9",
	} {
		file = withSegment(file, marker, payload)
	}
	return slices.Concat(file, sample.Photo(2, 16, 16), []byte("a secret video"))
}

func TestMetadataAndWhatFollowsTheImageLeaveNoTrace(t *testing.T) {
	for _, width := range []int{64, 1700} {
		bare := sample.Photo(1, width, 48)
		require.Equal(t, copiesOf(t, bare), copiesOf(t, laden(bare)))
	}
}

func TestPhotoThatFitsIsNotEncodedAgain(t *testing.T) {
	start := string(jpegStart(nil, false))
	for _, file := range []string{string(sample.Photo(1, 1600, 40)), string(fixture(t, "progressive.jpg"))} {
		_, coded, _ := strings.Cut(file, "\xff\xdb") // the first table
		require.Equal(t, start+"\xff\xdb"+coded, string(copiesOf(t, laden([]byte(file))).Image))
	}
}

func TestProfileIsKeptOnlyIfItDescribesTheCopy(t *testing.T) {
	colour, grey := sample.Photo(1, 32, 32), asJPEG(t, image.NewGray(image.Rect(0, 0, 32, 32)))
	with := func(file []byte, parts ...string) []byte {
		for i, part := range slices.Backward(parts) {
			file = withSegment(file, profileSegment, profileLabel+string([]byte{byte(i + 1), byte(len(parts))})+part)
		}
		return file
	}
	rgb, padding := profile("RGB "), strings.Repeat("\x00", 40_000)
	require.Contains(t, string(copiesOf(t, with(colour, rgb[:50], rgb[50:])).Image), rgb)
	for name, file := range map[string][]byte{
		"CMYK":        with(fixture(t, "cmyk.jpg"), profile("CMYK")),
		"grey":        with(colour, profile("GRAY")),
		"RGB on grey": with(grey, rgb),
		"cut short":   with(colour, rgb[:130]),
		"too large":   with(colour, "\x00\x01"+rgb[2:], padding, padding),
	} {
		c := copiesOf(t, file)
		require.NotContains(t, string(c.Image)+string(c.Thumbnail), profileLabel, name)
	}
}

func TestCaptureTimeWithoutAnOffsetIsReadInTheZone(t *testing.T) {
	at := func(hour int) clock.Time { return clock.Of(time.Date(2024, 5, 6, hour, 0, 0, 0, time.UTC)) }
	for written, want := range map[captureTime]clock.Time{
		{"2024:05:06 14:00:00", "-03:00"}: at(17),
		{"2024:05:06 14:00:00", ""}:       at(13),
		{"2024:05:06 14:00:00", ":"}:      at(13),
		{"0000:00:00 00:00:00", ""}:       0,
		{"1970:01:01 05:00:00", ""}:       0,
		{}:                                0,
	} {
		require.Equal(t, want, written.in(time.FixedZone("", 3600)), written)
	}
}

func TestOrientationIsFoundAfterXMP(t *testing.T) {
	file := withSegment(withEXIF(sample.Photo(1, 64, 48), 6), 0xE1, "http://ns.adobe.com/xap/1.0/\x00<x/>")
	require.Equal(t, image.Pt(48, 64), rendered(t, file)[0].Bounds().Size())
}

func TestDamagedMetadataLosesNoPhoto(t *testing.T) {
	file := asJPEG(t, tones().paint(image.NewRGBA(image.Rect(0, 0, 64, 64))))
	tones().requireIn(t, rendered(t, withSegment(file, 0xE1, "Exif\x00\x00MM\x00*\x7f\xff\xff\xff"))[0])
}
