package render

import (
	"encoding/binary"
	"image"
	"math"
)

// plane is one byte for each sample.
type plane struct {
	pix    []byte
	stride int
	size   image.Point
}

func newPlane(size image.Point) plane { return plane{make([]byte, size.X*size.Y), size.X, size} }

func (p plane) row(y int) []byte { return p.pix[y*p.stride:][:p.size.X] }

// resize scales to a size and then turns.
//
// Whole rows can be blended eight samples at a time, and columns cannot, so the
// columns are turned into rows. That also makes every orientation free.
func (p plane) resize(size image.Point, turn orientation) plane {
	p = p.scaleRows(size.Y, turn&mirrorY != 0).transpose().scaleRows(size.X, turn&mirrorX != 0)
	if turn&swapAxes != 0 {
		return p
	}
	return p.transpose()
}

// tap is a source row's share, in 256ths, of a new row.
type tap struct {
	row    []byte
	weight uint64
}

// scaleRows changes the height.
func (p plane) scaleRows(height int, mirror bool) plane {
	dst := newPlane(image.Pt(p.size.X, height))
	step := float64(p.size.Y) / float64(height)
	var taps []tap
	for y := range height {
		taps = p.appendTaps(taps[:0], (float64(y)+0.5)*step-0.5, max(step, 1))
		if mirror {
			y = height - 1 - y
		}
		blend(dst.row(y), taps)
	}
	return dst
}

// appendTaps lays a triangle over the rows. It is as wide as the step, so every row counts and fine patterns do not alias.
func (p plane) appendTaps(taps []tap, centre, radius float64) []tap {
	first, last := max(int(math.Ceil(centre-radius)), 0), min(int(centre+radius), p.size.Y-1)
	height := func(y int) float64 { return max(radius-math.Abs(float64(y)-centre), 0) }
	var total, sum float64
	for y := first; y <= last; y++ {
		total += height(y)
	}
	var given uint64
	for y := first; y <= last; y++ {
		sum += height(y)
		// Rounding the running sum makes the weights add up to exactly 256.
		if due := uint64(256*sum/total + 0.5); due > given {
			taps, given = append(taps, tap{p.row(y), due - given}), due
		}
	}
	return taps
}

// Masks for the first half of every two, four and eight bytes of a word.
const (
	alternateBytes = 0x00FF00FF00FF00FF
	alternatePairs = 0x0000FFFF0000FFFF
	lowHalf        = 0x00000000FFFFFFFF
)

// blend does three words at a time, which is as many as stay in registers.
func blend(dst []byte, taps []tap) {
	x := 0
	for ; x+24 <= len(dst); x += 24 {
		var a, b, c sums
		for i := range taps {
			src, weight := (*[24]byte)(taps[i].row[x:x+24]), taps[i].weight
			a, b, c = a.add(src[:8], weight), b.add(src[8:16], weight), c.add(src[16:], weight)
		}
		out := (*[24]byte)(dst[x : x+24])
		a.put(out[:8])
		b.put(out[8:16])
		c.put(out[16:])
	}
	for ; x < len(dst); x++ {
		sum := uint64(128)
		for _, t := range taps {
			sum += uint64(t.row[x]) * t.weight
		}
		dst[x] = byte(sum >> 8)
	}
}

// sums gives each of eight samples 16 bits, which weights that add up to 256 cannot overflow.
type sums struct{ even, odd uint64 }

func (s sums) add(samples []byte, weight uint64) sums {
	word := binary.LittleEndian.Uint64(samples)
	return sums{s.even + word&alternateBytes*weight, s.odd + word>>8&alternateBytes*weight}
}

func (s sums) put(dst []byte) {
	const halves = 0x0080008000800080
	binary.LittleEndian.PutUint64(dst, (s.even+halves)>>8&alternateBytes|(s.odd+halves)&^alternateBytes)
}

// transpose swaps rows and columns.
func (p plane) transpose() plane {
	dst := newPlane(image.Pt(p.size.Y, p.size.X))
	whole := image.Pt(p.size.X&^7, p.size.Y&^7)
	const band = 64 // columns at a time, so that the rows being written stay in the cache
	for left := 0; left < whole.X; left += band {
		for y := 0; y < whole.Y; y += 8 {
			for x := left; x < min(left+band, whole.X); x += 8 {
				transposeBlock(dst.pix[x*dst.stride+y:], dst.stride, p.pix[y*p.stride+x:], p.stride)
			}
		}
	}
	for y := range p.size.Y {
		row, x := p.row(y), 0
		if y < whole.Y {
			x = whole.X
		}
		for ; x < len(row); x++ {
			dst.pix[x*dst.stride+y] = row[x]
		}
	}
	return dst
}

// transposeBlock does eight rows of eight, by trading the corners of squares of two, then four, then eight.
func transposeBlock(dst []byte, dstStride int, src []byte, srcStride int) {
	load := func(y int) uint64 { return binary.LittleEndian.Uint64(src[y*srcStride:]) }
	a, b := trade(load(0), load(1), 8, alternateBytes)
	c, d := trade(load(2), load(3), 8, alternateBytes)
	e, f := trade(load(4), load(5), 8, alternateBytes)
	g, h := trade(load(6), load(7), 8, alternateBytes)
	a, c = trade(a, c, 16, alternatePairs)
	b, d = trade(b, d, 16, alternatePairs)
	e, g = trade(e, g, 16, alternatePairs)
	f, h = trade(f, h, 16, alternatePairs)
	a, e = trade(a, e, 32, lowHalf)
	b, f = trade(b, f, 32, lowHalf)
	c, g = trade(c, g, 32, lowHalf)
	d, h = trade(d, h, 32, lowHalf)
	for y, row := range [...]uint64{a, b, c, d, e, f, g, h} {
		binary.LittleEndian.PutUint64(dst[y*dstStride:], row)
	}
}

func trade(upper, lower uint64, shift uint, mask uint64) (uint64, uint64) {
	change := (upper>>shift ^ lower) & mask
	return upper ^ change<<shift, lower ^ change
}
