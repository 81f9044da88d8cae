package render

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"io"
)

func pngHeader(file io.ReadSeeker) (header, error) {
	config, err := peekConfig(file, png.DecodeConfig)
	if err != nil {
		return header{}, err
	}
	decoded := 4.0 // grey too, if one shade turns out to be transparent
	if _, indexed := config.ColorModel.(color.Palette); indexed {
		decoded = 1
	} else if m := config.ColorModel; m == color.Gray16Model || m == color.RGBA64Model || m == color.NRGBA64Model {
		decoded = 8
	}
	h := header{size: image.Pt(config.Width, config.Height), perPixel: decoded + flatBytes}

	chunks := bufio.NewReader(file)
	_, err = chunks.Discard(8) // the signature
	for err == nil {
		var chunk struct {
			Length uint32
			Kind   [4]byte
		}
		if err = binary.Read(chunks, binary.BigEndian, &chunk); err != nil || string(chunk.Kind[:]) == "IDAT" {
			break
		}
		body := io.LimitReader(chunks, int64(chunk.Length)+4) // with its checksum
		switch string(chunk.Kind[:]) {
		case "IHDR":
			if fields, _ := chunks.Peek(13); len(fields) == 13 && fields[12] != 0 {
				h.perPixel += decoded // interlaced: each pass is decoded apart, and then merged
			}
		case "iCCP":
			if h.profile == nil {
				h.profile = pngProfile(body)
			}
		}
		_, err = io.Copy(io.Discard, body)
	}
	if isDiskError(err) {
		return h, err
	}
	return h, nil // damage after the first chunk is for the codec to name
}

// pngProfile reads a name, a byte for the method, and the compressed profile. It is empty if they are damaged.
func pngProfile(chunk io.Reader) []byte {
	_, packed, _ := bytes.Cut(readProfile(chunk), []byte{0, 0})
	profile, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return []byte{}
	}
	return readProfile(profile)
}
