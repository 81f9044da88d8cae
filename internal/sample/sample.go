// Package sample makes up delivery photos, for the demo and for tests.
package sample

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
)

// Photo returns a JPEG of a parcel at a door, grainy enough to cost about as
// much to store and decode as a real one. The same arguments give the same
// bytes. It panics on a size that JPEG cannot hold.
func Photo(seed uint64, width, height int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	paint(canvas, random)
	expose(canvas, random)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, canvas, &jpeg.Options{Quality: 88}); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func paint(canvas *image.RGBA, random *rand.Rand) {
	size := canvas.Rect.Size()
	// Places are in hundredths of the picture.
	box := func(x, y, w, h int, c color.RGBA) {
		area := image.Rect(x*size.X/100, y*size.Y/100, (x+w)*size.X/100, (y+h)*size.Y/100)
		draw.Draw(canvas, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	pick := func(colours ...color.RGBA) color.RGBA { return colours[random.IntN(len(colours))] }

	wall := pick(rgb(238, 232, 218), rgb(226, 184, 104), rgb(205, 140, 112))
	box(0, 0, 100, 100, wall)
	box(0, 58, 100, 18, shade(wall, 80))
	for x := 0; x < 100; x += 10 {
		for y := 76; y < 100; y += 8 {
			box(x, y, 10, 8, shade(rgb(172, 112, 88), 85+random.IntN(25)))
		}
	}

	door, wood := 22+random.IntN(20), pick(rgb(96, 58, 36), rgb(38, 88, 66), rgb(44, 70, 116), rgb(128, 40, 38))
	box(door-3, 3, 42, 73, shade(wall, 62))
	box(door, 6, 36, 68, wood)
	for panel := range 4 {
		box(door+4+panel%2*16, 11+panel/2*33, 12, 25, shade(wood, 75))
	}
	box(door+31, 39, 3, 2, rgb(214, 180, 90))
	box(door+43, 20, 7, 7, rgb(60, 96, 168))

	x, y, w, h := door-6+random.IntN(24), 64+random.IntN(6), 18+random.IntN(10), 16+random.IntN(6)
	cardboard := shade(rgb(196, 154, 104), 90+random.IntN(20))
	box(x+1, y+h-2, w+2, 4, rgb(84, 58, 48))
	box(x, y, w, h, cardboard)
	box(x, y, w, 4, shade(cardboard, 115))
	box(x+w/2, y, 2, h, shade(cardboard, 80))
	box(x+1, y+7, 7, 7, rgb(244, 244, 240))
	for bar := range 3 {
		box(x+2+2*bar, y+9, 1, 4, rgb(30, 30, 30))
	}
}

// expose adds light that fades towards the ground, and a sensor's grain.
func expose(canvas *image.RGBA, random *rand.Rand) {
	height := canvas.Rect.Dy()
	for y := range height {
		row, light := canvas.Pix[y*canvas.Stride:][:canvas.Stride], 10-30*y/height
		var noise uint64
		for i := 0; i < len(row); i += 4 {
			if i%64 == 0 {
				noise = random.Uint64()
			}
			change := light + int(noise&15) - 8
			noise >>= 4
			for c := i; c < i+3; c++ {
				row[c] = clamp(int(row[c]) + change)
			}
		}
	}
}

func rgb(r, g, b uint8) color.RGBA { return color.RGBA{R: r, G: g, B: b, A: 255} }

func shade(c color.RGBA, percent int) color.RGBA {
	return rgb(clamp(int(c.R)*percent/100), clamp(int(c.G)*percent/100), clamp(int(c.B)*percent/100))
}

func clamp(v int) uint8 { return uint8(min(max(v, 0), 255)) }
