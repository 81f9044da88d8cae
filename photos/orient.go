package photos

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// orientation is EXIF's number, from 1 to 8, for how the camera was held.
type orientation uint16

// readOrientation gives 0 when the metadata is absent or damaged, which is no reason to lose a photo.
func readOrientation(file []byte, format imagemeta.ImageFormat) (o orientation) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:           bytes.NewReader(file),
		ImageFormat: format,
		Sources:     imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Namespace == "IFD0" && tag.Tag == "Orientation"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			switch value := tag.Value.(type) {
			case uint16:
				o = orientation(value)
			case uint32: // against the standard, but written by some phones
				o = orientation(value)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return o
}

// upright undoes the orientation.
func (o orientation) upright(src *image.RGBA) *image.RGBA {
	if o < 2 || o > 8 {
		return src
	}
	size := src.Rect.Size()
	w, h := float64(size.X), float64(size.Y)
	move := [...]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0},  // mirror
		3: {-1, 0, w, 0, -1, h}, // half a turn
		4: {1, 0, 0, 0, -1, h},  // flip
		5: {0, 1, 0, 1, 0, 0},   // transpose
		6: {0, -1, h, 1, 0, 0},  // a quarter turn clockwise
		7: {0, -1, h, -1, 0, w}, // transverse
		8: {0, 1, 0, -1, 0, w},  // a quarter turn anticlockwise
	}[o]
	if o >= 5 {
		size.X, size.Y = size.Y, size.X
	}
	dst := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(dst, move, src, src.Rect, draw.Src, nil)
	return dst
}
