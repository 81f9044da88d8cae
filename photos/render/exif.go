package render

import (
	"bytes"
	"strings"
	"time"

	"github.com/bep/imagemeta"

	"reparto/internal/clock"
)

// orientation is how to turn the stored pixels upright: first the mirrors, then the swap of rows and columns.
type orientation uint8

const (
	mirrorX orientation = 1 << iota
	mirrorY
	swapAxes

	upright orientation = 0
)

// orientationOf reads EXIF's number, from 1 to 8, for how the camera was held.
func orientationOf(number uint32) orientation {
	if number > 8 {
		return upright
	}
	return [...]orientation{
		2: mirrorX, 3: mirrorX | mirrorY, 4: mirrorY,
		5: swapAxes, 6: swapAxes | mirrorY, 7: swapAxes | mirrorX | mirrorY, 8: swapAxes | mirrorX,
	}[number]
}

// captureTime is EXIF's DateTimeOriginal and OffsetTimeOriginal, as written.
type captureTime struct{ Local, Offset string }

// in gives zero for a time that is absent, blank, or from a clock that was never set.
func (c captureTime) in(zone *time.Location) clock.Time {
	const layout = "2006:01:02 15:04:05"
	t, err := time.Parse(layout+"Z07:00", c.Local+c.Offset)
	if err != nil {
		t, err = time.ParseInLocation(layout, c.Local, zone)
	}
	if err != nil || t.Year() <= 1970 {
		return 0
	}
	return clock.Of(t)
}

// readEXIF gives what it can of damaged metadata, which is no reason to lose a photo.
func readEXIF(file []byte, container imagemeta.ImageFormat) (turn orientation, taken captureTime) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:           bytes.NewReader(file),
		ImageFormat: container,
		Sources:     imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			if tag.Tag == "Orientation" {
				// HEIC has its own way to say this, which its decoder has obeyed.
				return tag.Namespace == "IFD0" && container != imagemeta.HEIF
			}
			return tag.Tag == "DateTimeOriginal" || tag.Tag == "OffsetTimeOriginal"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			text, _ := tag.Value.(string)
			switch tag.Tag {
			case "DateTimeOriginal":
				taken.Local = strings.TrimSpace(text)
			case "OffsetTimeOriginal":
				taken.Offset = strings.TrimSpace(text)
			case "Orientation":
				switch number := tag.Value.(type) {
				case uint16:
					turn = orientationOf(uint32(number))
				case uint32: // against the standard, but written by some phones
					turn = orientationOf(number)
				}
			}
			return nil
		},
	})
	return turn, taken
}
