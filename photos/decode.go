package photos

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"io/fs"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/webp" // registers the format

	"reparto/internal/fault"
)

// accepted lists the formats that may be uploaded, by their names in package
// image, where any other package may register more.
func accepted(format string) (imagemeta.ImageFormat, bool) {
	switch format {
	case "jpeg":
		return imagemeta.JPEG, true
	case "png":
		return imagemeta.PNG, true
	case "webp":
		return imagemeta.WebP, true
	}
	return 0, false
}

// checkHeader refuses what is not worth queueing, without decoding a pixel.
func checkHeader(file io.Reader) error {
	config, format, err := image.DecodeConfig(file)
	if _, disk := errors.AsType[*fs.PathError](err); disk {
		return err
	}
	pixels := int64(config.Width) * int64(config.Height)
	if _, ok := accepted(format); !ok || err != nil || pixels <= 0 {
		return fault.Invalid("body", "is not a JPEG, PNG or WebP image; send the photo in one of those formats")
	}
	if pixels > MaxPixels {
		return fault.Invalid("body", "is %d by %d pixels, and a photo may have up to %d megapixels; send a smaller one",
			config.Width, config.Height, MaxPixels/1_000_000)
	}
	return nil
}

// decode returns the pixels as they are stored, and how they must be turned.
func decode(file []byte) (pixels image.Image, o orientation, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the decoder broke down: %v", p)
		}
	}()
	pixels, format, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, 0, err
	}
	container, _ := accepted(format)
	if container == imagemeta.WebP {
		widenRange(pixels)
	}
	return pixels, readOrientation(file, container), nil
}

// widenRange mends a lossy WebP. Its planes have video range (black is 16, white
// 235), but package image reads them as JPEG's full range, which looks washed out.
func widenRange(pixels image.Image) {
	if withAlpha, ok := pixels.(*image.NYCbCrA); ok {
		pixels = &withAlpha.YCbCr
	}
	if planes, ok := pixels.(*image.YCbCr); ok {
		stretch(planes.Y, 16, 235)
		stretch(planes.Cb, 16, 240)
		stretch(planes.Cr, 16, 240)
	}
}

func stretch(plane []byte, low, high int) {
	var table [256]byte
	for v := range table {
		table[v] = byte(min(max(((v-low)*255+(high-low)/2)/(high-low), 0), 255))
	}
	for i, v := range plane {
		plane[i] = table[v]
	}
}
