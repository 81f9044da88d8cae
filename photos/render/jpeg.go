package render

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"slices"
)

// JPEG's markers, each of which follows a byte 0xFF.
const (
	baselineFrame    = 0xC0
	extendedFrame    = 0xC1
	progressiveFrame = 0xC2
	huffmanTables    = 0xC4
	firstRestart     = 0xD0
	lastRestart      = 0xD7
	endOfImage       = 0xD9
	startOfScan      = 0xDA
	quantTables      = 0xDB
	restartInterval  = 0xDD
	jfifSegment      = 0xE0
	profileSegment   = 0xE2
)

const (
	startOfImage = "\xff\xd8"
	profileLabel = "ICC_PROFILE\x00"
	// maxProfile is what one segment holds. A phone's profile is a hundredth of it.
	maxProfile = 0xFFFF - 2 - len(profileLabel) - 2
)

// segments reads the structure of a JPEG from after its first marker.
type segments struct {
	file    *bufio.Reader
	payload []byte // of the latest segment
}

func readSegments(file io.Reader) (*segments, error) {
	s := &segments{file: bufio.NewReader(file)}
	_, err := s.file.Discard(len(startOfImage))
	return s, err
}

// next moves to a segment. What lies before it, which after a scan's header is the scan, goes to between.
func (s *segments) next(between io.Writer) (marker byte, err error) {
	if marker, err = s.nextMarker(between); err != nil || marker == endOfImage {
		return marker, err
	}
	var length uint16
	if err := binary.Read(s.file, binary.BigEndian, &length); err != nil {
		return 0, err
	}
	if length < 2 {
		return 0, errors.New("a JPEG segment is shorter than its own header")
	}
	s.payload = slices.Grow(s.payload[:0], int(length))[:length-2]
	_, err = io.ReadFull(s.file, s.payload)
	return marker, err
}

func (s *segments) nextMarker(between io.Writer) (byte, error) {
	for {
		data, err := s.file.ReadSlice(0xFF)
		if _, err := between.Write(bytes.TrimSuffix(data, []byte{0xFF})); err != nil {
			return 0, err
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		marker := byte(0xFF)
		for err == nil && marker == 0xFF { // any number of these may pad a marker
			marker, err = s.file.ReadByte()
		}
		if partOfScan := marker == 0 || marker >= firstRestart && marker <= lastRestart; err != nil || !partOfScan {
			return marker, err
		}
		if _, err := between.Write([]byte{0xFF, marker}); err != nil {
			return 0, err
		}
	}
}

func jpegHeader(file io.ReadSeeker) (header, error) {
	config, err := peekConfig(file, jpeg.DecodeConfig)
	if err != nil {
		return header{}, err
	}
	h := header{size: image.Pt(config.Width, config.Height)}
	s, err := readSegments(file)
	for marker := byte(0); err == nil && marker != startOfScan; {
		switch marker {
		case baselineFrame, extendedFrame:
			h.perPixel = max(h.perPixel, samplesPerPixel(s.payload))
		case progressiveFrame: // each sample also has a coefficient of four bytes
			h.perPixel = max(h.perPixel, 5*samplesPerPixel(s.payload))
		case profileSegment:
			if part, is := bytes.CutPrefix(s.payload, []byte(profileLabel)); is && len(part) > 2 && len(h.profile) <= maxProfile {
				h.profile = append(h.profile, part[2:]...) // after its number and the count of parts
			}
		}
		marker, err = s.next(io.Discard)
	}
	if config.ColorModel != color.YCbCrModel && config.ColorModel != color.GrayModel {
		h.perPixel += 4 + flatBytes
	}
	if isDiskError(err) {
		return h, err
	}
	return h, nil // the codec has read the frame, and damage further on is for it to name
}

// samplesPerPixel reads a frame's header, in which each component has three bytes, the second its sampling.
func samplesPerPixel(frame []byte) float64 {
	total, most := 0, 1
	for i := 7; i < len(frame); i += 3 {
		samples := int(frame[i]>>4) * int(frame[i]&15)
		total, most = total+samples, max(most, samples)
	}
	return float64(total) / float64(most)
}

// jpegStart is all that a copy says about itself: that it is JFIF, and the profile if it suits the pixels.
func jpegStart(profile []byte, grey bool) []byte {
	start := appendSegment([]byte(startOfImage), jfifSegment, []byte("JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"))
	if profile = rgbProfile(profile); profile != nil && !grey {
		start = appendSegment(start, profileSegment, append([]byte(profileLabel+"\x01\x01"), profile...))
	}
	return start
}

func appendSegment(file []byte, marker byte, payload []byte) []byte {
	file = binary.BigEndian.AppendUint16(append(file, 0xFF, marker), uint16(len(payload)+2))
	return append(file, payload...)
}

// stripJPEG copies after start only what codes the first image's pixels.
func stripJPEG(start, original []byte) ([]byte, error) {
	var kept bytes.Buffer
	kept.Write(start)
	s, err := readSegments(bytes.NewReader(original))
	for marker := byte(0); err == nil; {
		between := io.Discard
		switch marker {
		case endOfImage:
			return append(kept.Bytes(), 0xFF, endOfImage), nil
		case startOfScan:
			between = &kept
			fallthrough
		case baselineFrame, extendedFrame, progressiveFrame, huffmanTables, quantTables, restartInterval:
			kept.Write(appendSegment(nil, marker, s.payload))
		}
		marker, err = s.next(between)
	}
	return nil, err
}
