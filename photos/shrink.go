package photos

import (
	"image"

	"golang.org/x/image/draw"
)

// shrink fits src, whose origin must be zero, within a square. It never enlarges.
//
// A scaling kernel's cost grows with the source, so most of the way is gone by
// halving, which is cheap and averages every pixel.
func shrink(src image.Image, side int) *image.RGBA {
	longest := func() int { return max(src.Bounds().Dx(), src.Bounds().Dy()) }
	size := src.Bounds().Size()
	if from := longest(); from > side {
		size = image.Pt(max((size.X*side+from/2)/from, 1), max((size.Y*side+from/2)/from, 1))
	}
	for longest() >= 2*side {
		src = halve(src)
	}
	if longest() <= side {
		return flatten(src)
	}
	// Sampling four neighbours is three times as fast, but aliases on a longer step.
	scaler := draw.ApproxBiLinear
	if 2*longest() > 3*side {
		scaler = draw.BiLinear
	}
	if _, opaque := src.(*image.YCbCr); !opaque {
		src = flatten(src)
	}
	dst := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(dst, dst.Rect, src, src.Bounds(), draw.Src, nil)
	return dst
}

// flatten puts src on white.
func flatten(src image.Image) *image.RGBA {
	if rgba, ok := src.(*image.RGBA); ok && rgba.Opaque() {
		return rgba
	}
	dst := image.NewRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(dst, dst.Rect, src, image.Point{}, draw.Over)
	return dst
}

// halve averages each square of four pixels.
func halve(src image.Image) image.Image {
	size := src.Bounds().Size()
	half := image.Rect(0, 0, (size.X+1)/2, (size.Y+1)/2)
	planar, ok := src.(*image.YCbCr)
	if !ok {
		flat := flatten(src)
		pix, stride := halvePlane(flat.Pix, flat.Stride, size, 4)
		return &image.RGBA{Pix: pix, Stride: stride, Rect: half}
	}
	dst := *planar
	dst.Rect = half
	dst.Y, dst.YStride = halvePlane(planar.Y, planar.YStride, size, 1)
	if planar.SubsampleRatio == image.YCbCrSubsampleRatio420 {
		dst.SubsampleRatio = image.YCbCrSubsampleRatio444 // its colour planes are already half size
		return &dst
	}
	colour := image.Pt(planar.COffset(size.X-1, 0)+1, planar.COffset(0, size.Y-1)/planar.CStride+1)
	dst.Cb, dst.CStride = halvePlane(planar.Cb, planar.CStride, colour, 1)
	dst.Cr, _ = halvePlane(planar.Cr, planar.CStride, colour, 1)
	return &dst
}

// halvePlane halves pixels of depth bytes each. An odd last row or column counts twice.
func halvePlane(src []byte, stride int, size image.Point, depth int) (dst []byte, dstStride int) {
	width, rows := size.X*depth, (size.Y+1)/2
	dstStride = (size.X + 1) / 2 * depth
	dst = make([]byte, dstStride*rows)
	for y := range rows {
		upper := src[2*y*stride:][:width]
		lower := src[min(2*y+1, size.Y-1)*stride:][:width]
		out := dst[y*dstStride:][:dstStride]
		for channel := range depth {
			for to, left := channel, channel; to < len(out); to, left = to+depth, left+2*depth {
				right := min(left+depth, width-depth+channel)
				out[to] = byte((uint(upper[left]) + uint(upper[right]) + uint(lower[left]) + uint(lower[right]) + 2) / 4)
			}
		}
	}
	return dst, dstStride
}
