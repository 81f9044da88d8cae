package render

import (
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"

	"github.com/bep/imagemeta"

	"reparto/internal/fault"
)

const (
	// MaxPixels is the most that a photo may have.
	MaxPixels = 120_000_000
	// maxMemory is the most that a photo may be estimated to need.
	maxMemory = 512_000_000
)

// format is a kind of file that may be uploaded.
type format struct {
	container imagemeta.ImageFormat
	header    func(io.ReadSeeker) (header, error)
	decode    func(io.Reader) (image.Image, error)
	// An interruptible decoder reads as it works, so failing its reads stops it.
	interruptible bool
}

// header is what is known of a photo before any pixel is decoded.
type header struct {
	format   format
	size     image.Point
	profile  []byte  // ICC, as found
	coding   coding  // how to read the decoded values
	perPixel float64 // bytes that decoding takes
	memory   int64   // the estimate for the whole job
}

// Check refuses what is not worth queueing, without decoding a pixel.
func Check(file io.ReadSeeker) error {
	_, err := readHeader(file)
	if err == nil || isDiskError(err) {
		return err
	}
	return fault.Invalid("body", "%v", err)
}

func isDiskError(err error) bool {
	_, is := errors.AsType[*fs.PathError](err)
	return is
}

// readHeader applies the limits. A refusal's text completes "the file ...".
func readHeader(file io.ReadSeeker) (header, error) {
	h, err := identify(file)
	if isDiskError(err) {
		return h, err
	}
	if err != nil || h.size.X <= 0 || h.size.Y <= 0 {
		return h, errors.New("is not a JPEG, HEIC, PNG or WebP image; send the photo in one of those formats")
	}
	pixels := float64(h.size.X) * float64(h.size.Y)
	if pixels > MaxPixels {
		return h, fmt.Errorf("is %d by %d pixels, and a photo may have up to %d megapixels; send a smaller one",
			h.size.X, h.size.Y, MaxPixels/1_000_000)
	}
	length, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return h, err
	}
	h.memory = 2*length + int64(pixels*h.perPixel) + shrinkMemory(h.size)
	if h.memory > maxMemory {
		return h, fmt.Errorf("would take %d MB to decode, and a photo may take up to %d MB; send a smaller one, or a baseline JPEG",
			(h.memory+999_999)/1_000_000, maxMemory/1_000_000)
	}
	return h, nil
}

// identify goes by the first bytes. It avoids package image's registry, through
// which reading a HEIC header would start the whole decoder.
func identify(file io.ReadSeeker) (header, error) {
	var magic [12]byte
	if _, err := io.ReadFull(file, magic[:]); err != nil {
		return header{}, err
	}
	var f format
	switch m := string(magic[:]); {
	case m[:2] == "\xff\xd8":
		f = format{imagemeta.JPEG, jpegHeader, jpeg.Decode, true}
	case m[:4] == "\x89PNG":
		f = format{imagemeta.PNG, pngHeader, png.Decode, true}
	case m[:4] == "RIFF" && m[8:] == "WEBP":
		f = format{imagemeta.WebP, webpHeader, decodeWebP, false}
	case m[4:8] == "ftyp":
		f = format{imagemeta.HEIF, heicHeader, decodeHEIC, false}
	default:
		return header{}, image.ErrFormat
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return header{}, err
	}
	h, err := f.header(file)
	h.format = f
	return h, err
}

// peekConfig asks a codec about a file, and rewinds it.
func peekConfig(file io.ReadSeeker, decode func(io.Reader) (image.Config, error)) (image.Config, error) {
	config, err := decode(file)
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	return config, err
}
