package render

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"

	"github.com/gen2brain/heic"
)

const (
	// The bytes that the decoder takes to start, and for each pixel. Phones write tiles, which it decodes one at a time.
	heicRuntime    = 50_000_000
	heicTiledBytes = 16
	heicWholeBytes = 26
	// maxHEICHeader is hundreds of times a phone's.
	maxHEICHeader = 1 << 20
	// minHEICWidth is the least for which the decoder lays out its colour planes as it says.
	minHEICWidth = 128
)

// heicHeader reads the container itself: the decoder takes seconds to start, and does not report colours.
func heicHeader(file io.ReadSeeker) (h header, err error) {
	meta, err := readMetaBox(file)
	if err != nil {
		return h, err
	}
	properties := find(meta, "iprp")
	all := slices.Collect(boxes(find(properties, "ipco")))
	if !slices.ContainsFunc(all, func(b box) bool { return b.kind == "hvcC" }) {
		return h, image.ErrFormat // AVIF, for one, has the same container
	}
	tiled := true
	for _, number := range primaryProperties(find(meta, "pitm"), find(properties, "ipma")) {
		if number < 1 || number > len(all) {
			continue
		}
		switch b := all[number-1]; b.kind {
		case "hvcC":
			tiled = false
		case "ispe":
			b.body.take(4) // version and flags
			h.size = image.Pt(b.body.take(4), b.body.take(4))
		case "colr":
			h.readColour(b.body)
		}
	}
	h.perPixel = heicWholeBytes
	if tiled { // the decoder joins tiles as RGB, and hands them over as JPEG would
		h.coding, h.perPixel = coding{displayP3: h.coding.displayP3}, heicTiledBytes
	}
	if h.profile == nil && tiled { // some writers give the profile to the tiles alone
		if i := slices.IndexFunc(all, func(b box) bool { return b.kind == "colr" }); i >= 0 {
			var tile header
			tile.readColour(all[i].body)
			h.profile = tile.profile
		}
	}
	h.coding.displayP3 = h.coding.displayP3 && h.profile == nil
	h.perPixel += heicRuntime / max(float64(h.size.X)*float64(h.size.Y), 1)
	return h, nil
}

// readColour reads either an ICC profile or the code points of ITU-T H.273.
func (h *header) readColour(colr fields) {
	switch string(colr.cut(4)) {
	case "prof", "rICC":
		h.profile = colr
	case "nclx":
		primaries, _, matrix, flags := colr.take(2), colr.take(2), colr.take(2), colr.take(1)
		h.coding = coding{videoRange: flags&0x80 == 0, bt709: matrix == 1, displayP3: primaries == 12}
	}
}

// primaryProperties returns the numbers, from 1, of the properties of the image to show.
func primaryProperties(pitm, ipma fields) (numbers []int) {
	idSize := func(version int) int { return 2 + 2*min(version, 1) }
	version, _ := pitm.take(1), pitm.take(3)
	primary := pitm.take(idSize(version))

	version, flags, _ := ipma.take(1), ipma.take(3), ipma.take(4)
	numberSize := 1 + flags&1
	for len(ipma) > 0 {
		item := ipma.take(idSize(version))
		for range ipma.take(1) {
			// The top bit says whether the property is essential.
			if number := ipma.take(numberSize) &^ (1 << (8*numberSize - 1)); item == primary {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// readMetaBox returns the boxes that describe the images, which may come before or after their data.
func readMetaBox(file io.ReadSeeker) (fields, error) {
	for range 16 { // a photo has three or four boxes at this level
		var head [8]byte
		if _, err := io.ReadFull(file, head[:]); err != nil {
			return nil, err
		}
		size := int64(binary.BigEndian.Uint32(head[:])) - 8
		if size == 1-8 { // the size follows, in eight bytes
			if err := binary.Read(file, binary.BigEndian, &size); err != nil {
				return nil, err
			}
			size -= 16
		}
		if size < 0 || size > 1<<32 {
			break
		}
		if string(head[4:]) == "meta" && size <= maxHEICHeader {
			meta := make(fields, size)
			_, err := io.ReadFull(file, meta)
			meta.take(4) // version and flags
			return meta, err
		}
		if _, err := file.Seek(size, io.SeekCurrent); err != nil {
			return nil, err
		}
	}
	return nil, image.ErrFormat
}

// box is the unit of an ISO media file.
type box struct {
	kind string
	body fields
}

func boxes(f fields) iter.Seq[box] {
	return func(yield func(box) bool) {
		for size := f.take(4); size >= 8; size = f.take(4) {
			if !yield(box{string(f.cut(4)), f.cut(size - 8)}) {
				return
			}
		}
	}
}

func find(f fields, kind string) fields {
	for b := range boxes(f) {
		if b.kind == kind {
			return b.body
		}
	}
	return nil
}

// fields is bytes that are used up from the front. Past their end there are only zeros.
type fields []byte

func (f *fields) cut(size int) (front fields) {
	size = min(size, len(*f))
	front, *f = (*f)[:size], (*f)[size:]
	return front
}

// take reads a big-endian number.
func (f *fields) take(size int) (number int) {
	for _, b := range f.cut(size) {
		number = number<<8 | int(b)
	}
	return number
}

// decodeHEIC returns the pixels already turned upright.
func decodeHEIC(file io.Reader) (image.Image, error) {
	// The decoder goes by the main brand, for which some phones give the generic "mif1".
	var start [12]byte
	if _, err := io.ReadFull(file, start[:]); err != nil {
		return nil, err
	}
	copy(start[8:], "heic")
	pixels, err := heic.Decode(io.MultiReader(bytes.NewReader(start[:]), file))
	if err == nil && pixels.Bounds().Dx() < minHEICWidth {
		return nil, fmt.Errorf("a HEIC image must be at least %d pixels wide", minHEICWidth)
	}
	return pixels, err
}
