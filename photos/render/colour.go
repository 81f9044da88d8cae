package render

import (
	"encoding/binary"
	"image/color"
	"io"
	"math"
	"slices"
)

// readProfile reads no more than can be kept. What is cut short fails rgbProfile.
func readProfile(r io.Reader) []byte {
	profile, _ := io.ReadAll(io.LimitReader(r, int64(maxProfile)))
	return profile
}

// rgbProfile returns nil for anything but a whole ICC profile, of bounded size, that describes RGB.
func rgbProfile(profile []byte) []byte {
	const headerSize = 128
	if len(profile) < headerSize || string(profile[16:20]) != "RGB " || string(profile[36:40]) != "acsp" {
		return nil
	}
	size := int(binary.BigEndian.Uint32(profile))
	if size < headerSize || size > min(len(profile), maxProfile) {
		return nil
	}
	return profile[:size]
}

// coding is how a video codec's planes differ from those of a JPEG with no profile.
type coding struct {
	videoRange bool // black is 16 and white 235
	bt709      bool // luma is weighted as for HD video
	displayP3  bool // said by a number, so there is no profile to keep
}

// convert brings a picture, in place, to what JPEG expects.
func (c coding) convert(p picture) {
	if c.videoRange {
		widenRange(p)
	}
	if p.grey() || !c.bt709 && !c.displayP3 {
		return
	}
	toRGB := color.YCbCrToRGB
	if c.bt709 {
		toRGB = bt709ToRGB
	}
	toSRGB := func(r, g, b byte) (byte, byte, byte) { return r, g, b }
	if c.displayP3 {
		toSRGB = p3ToSRGB()
	}
	luma := p[0]
	for y := range p[1].size.Y {
		blue, red := p[1].row(y), p[2].row(y)
		for x := range blue {
			cb, cr := blue[x], red[x]
			for line := 2 * y; line < min(2*y+2, luma.size.Y); line++ {
				pair := luma.row(line)[2*x : min(2*x+2, luma.size.X)]
				for i, v := range pair {
					pair[i], blue[x], red[x] = color.RGBToYCbCr(toSRGB(toRGB(v, cb, cr)))
				}
			}
		}
	}
}

func bt709ToRGB(luma, cb, cr byte) (r, g, b byte) {
	y, blue, red := float64(luma), float64(cb)-128, float64(cr)-128
	return toByte(y + 1.5748*red), toByte(y - 0.1873*blue - 0.4681*red), toByte(y + 1.8556*blue)
}

// p3ToSRGB mixes the primaries in linear light. The two spaces share a transfer curve.
func p3ToSRGB() func(r, g, b byte) (byte, byte, byte) {
	var linear [256]float64
	for v := range linear {
		if linear[v] = float64(v) / 255 / 12.92; v > 10 {
			linear[v] = math.Pow((float64(v)/255+0.055)/1.055, 2.4)
		}
	}
	curve := func(light float64) byte {
		level, _ := slices.BinarySearch(linear[:255], light)
		return byte(level)
	}
	return func(red, green, blue byte) (byte, byte, byte) {
		r, g, b := linear[red], linear[green], linear[blue]
		return curve(1.2249*r - 0.2249*g), curve(1.0421*g - 0.0421*r), curve(1.0982*b - 0.0196*r - 0.0786*g)
	}
}

// widenRange takes planes, in place, from video range to JPEG's full range.
func widenRange(p picture) {
	for i, samples := range p {
		var table [256]byte
		for v := range table {
			if table[v] = toByte(float64(v-16) * 255 / 219); i > 0 {
				table[v] = toByte(128 + float64(v-128)*255/224)
			}
		}
		for at, v := range samples.pix {
			samples.pix[at] = table[v]
		}
	}
}

func toByte(v float64) byte { return byte(min(max(v+0.5, 0), 255)) }
