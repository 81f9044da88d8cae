package render

import (
	"bufio"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func webpHeader(file io.ReadSeeker) (header, error) {
	config, err := peekConfig(file, webp.DecodeConfig)
	if err != nil {
		return header{}, err
	}
	h := header{size: image.Pt(config.Width, config.Height)}
	_, chunks, err := riff.NewReader(bufio.NewReader(file))
	for kind, body := (riff.FourCC{}), io.Reader(nil); err == nil; kind, _, body, err = chunks.Next() {
		switch string(kind[:]) {
		case "ICCP":
			h.profile = readProfile(body)
		case "VP8 ":
			h.perPixel = 2
			return h, nil
		case "VP8L", "ALPH": // lossless coding may need a second copy of its pixels
			h.perPixel = 2*4 + flatBytes
			return h, nil
		}
	}
	return h, err
}

// decodeWebP mends a lossy WebP, whose planes have video range although package image reads them as full range.
func decodeWebP(file io.Reader) (image.Image, error) {
	pixels, err := webp.Decode(file)
	switch lossy := pixels.(type) {
	case *image.YCbCr:
		widenRange(flatten(lossy))
	case *image.NYCbCrA:
		widenRange(flatten(&lossy.YCbCr))
	}
	return pixels, err
}
