package render

import (
	"image"
	"image/color"
	"image/draw"
)

// picture is JPEG's planes: luma, and unless it is grey the two of chroma, which may be smaller.
type picture []plane

func (p picture) grey() bool { return len(p) == 1 }

// flatBytes is what flatten takes for each pixel of an image that is not in planes already.
const flatBytes = 3

// flatten puts src, whose origin must be zero, on white. It shares src's planes if it has them.
func flatten(src image.Image) picture {
	size := src.Bounds().Size()
	switch src := src.(type) {
	case *image.Gray:
		return picture{{src.Pix, src.Stride, size}}
	case *image.YCbCr:
		chroma := image.Pt(src.COffset(size.X-1, 0)+1, src.COffset(0, size.Y-1)/src.CStride+1)
		return picture{{src.Y, src.YStride, size}, {src.Cb, src.CStride, chroma}, {src.Cr, src.CStride, chroma}}
	}
	p := picture{newPlane(size), newPlane(size), newPlane(size)}
	line := image.NewRGBA(image.Rect(0, 0, size.X, 1))
	for y := range size.Y {
		draw.Draw(line, line.Rect, src, image.Pt(0, y), draw.Src)
		luma, blue, red := p[0].row(y), p[1].row(y), p[2].row(y)
		for x := range luma {
			c := line.Pix[4*x:][:4]
			white := 255 - c[3] // the colours are already multiplied by their opacity
			luma[x], blue[x], red[x] = color.RGBToYCbCr(c[0]+white, c[1]+white, c[2]+white)
		}
	}
	return p
}

// fit returns the size within a square. It never enlarges.
func fit(size image.Point, side int) image.Point {
	from := max(size.X, size.Y)
	if from <= side {
		return size
	}
	return image.Pt(max((size.X*side+from/2)/from, 1), max((size.Y*side+from/2)/from, 1))
}

// shrink returns a new picture, upright and within a square, with chroma at half size as the encoder wants it.
func (p picture) shrink(side int, turn orientation) picture {
	size := fit(p[0].size, side)
	small := picture{p[0].resize(size, turn)}
	for _, chroma := range p[1:] {
		small = append(small, chroma.resize(size.Add(image.Pt(1, 1)).Div(2), turn))
	}
	return small
}

// shrinkMemory is about what making the copies takes beside the decoded image.
func shrinkMemory(size image.Point) int64 {
	to := fit(size, imageSide)
	halfway, copies, lines := int64(size.X)*int64(to.Y), int64(to.X)*int64(to.Y), int64(size.X)+int64(size.Y)
	return 3*halfway + 5*copies + 32*lines
}

// image presents a picture that shrink made.
func (p picture) image() image.Image {
	frame := image.Rectangle{Max: p[0].size}
	if p.grey() {
		return &image.Gray{Pix: p[0].pix, Stride: p[0].stride, Rect: frame}
	}
	return &image.YCbCr{
		Y: p[0].pix, Cb: p[1].pix, Cr: p[2].pix, YStride: p[0].stride, CStride: p[1].stride,
		SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: frame,
	}
}
