package photos

import (
	"bytes"
	"image"
	"image/jpeg"
)

// The longest side of each copy, in pixels.
const (
	imageSide     = 1600
	thumbnailSide = 320
)

// quality keeps a house number or a label legible.
const quality = 82

// render makes a photo's two copies. They are encoded from bare pixels, so no metadata reaches them.
func render(original []byte) (full, thumbnail []byte, err error) {
	pixels, orientation, err := decode(original)
	if err != nil {
		return nil, nil, err
	}
	upright := orientation.upright(shrink(pixels, imageSide))
	if full, err = encode(upright); err != nil {
		return nil, nil, err
	}
	thumbnail, err = encode(shrink(upright, thumbnailSide))
	return full, thumbnail, err
}

func encode(pixels *image.RGBA) ([]byte, error) {
	var file bytes.Buffer
	err := jpeg.Encode(&file, pixels, &jpeg.Options{Quality: quality})
	return file.Bytes(), err
}
