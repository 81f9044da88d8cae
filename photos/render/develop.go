package render

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/bep/imagemeta"
)

// The longest side of each copy, in pixels.
const (
	imageSide     = 1600
	thumbnailSide = 320
)

// quality keeps a house number or a label legible.
const quality = 82

// developed is the outcome of develop. Its fields are exported to cross from a child process.
type developed struct {
	Image, Thumbnail []byte
	Taken            captureTime
}

// develop makes a photo's two copies in this process. It fails only with *Unusable.
func develop(ctx context.Context, original []byte, h header) (d developed, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the decoder broke down: %v", p)
		}
		if err != nil {
			err = &Unusable{"the image cannot be decoded: " + err.Error()}
		}
	}()
	pixels, err := h.format.decode(interruptible{ctx, bytes.NewReader(original)})
	if err != nil {
		return d, err
	}
	var turn orientation
	turn, d.Taken = readEXIF(original, h.format.container)
	asItIs := h.format.container == imagemeta.JPEG && showsAsItIs(pixels, turn)

	full := flatten(pixels)
	start := jpegStart(h.profile, full.grey())
	if asItIs {
		d.Image, err = stripJPEG(start, original)
	} else {
		full = full.shrink(imageSide, turn)
		h.coding.convert(full)
		d.Image, err = encode(start, full)
	}
	if err != nil {
		return d, err
	}
	d.Thumbnail, err = encode(start, full.shrink(thumbnailSide, upright))
	return d, err
}

// showsAsItIs tells whether a JPEG needs no shrinking, no turning, and no metadata to explain its colours.
func showsAsItIs(pixels image.Image, turn orientation) bool {
	switch pixels.(type) {
	case *image.YCbCr, *image.Gray:
		size := pixels.Bounds().Size()
		return turn == upright && fit(size, imageSide) == size
	}
	return false
}

// encode writes bare pixels after start, so no metadata can reach the copy.
func encode(start []byte, p picture) ([]byte, error) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, p.image(), &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	return slices.Concat(start, file.Bytes()[len(startOfImage):]), nil
}

// interruptible fails once its context has ended.
type interruptible struct {
	ctx  context.Context
	file io.Reader
}

// Read gives little at a time, since a few bytes can stand for a pass over the whole image.
func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p[:min(len(p), 512)])
}
