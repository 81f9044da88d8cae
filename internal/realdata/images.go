package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	_ "image/png" // registers the format
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "github.com/gen2brain/heic" // registers the format
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers the format

	"reparto/photos"
)

const (
	// The files named orient_N.jpg are one scene in each EXIF orientation. The first is stored upright.
	orientPrefix = "orient_"
	uprightName  = "orient_1.jpg"
	orientations = 8
	// alike is a mean difference in grey levels. The digit drawn on each scene costs under 2, and a wrong turn over 20.
	alike = 5.0
)

// original is a photo as a camera wrote it.
type original struct {
	name string
	file []byte
}

// shot is an original with the copies that the server made of it.
type shot struct {
	original
	id     photos.ID
	served map[photos.Size][]byte
}

func readOriginals(dir string) (originals []original, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		file, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		originals = append(originals, original{entry.Name(), file})
	}
	return originals, nil
}

func keep(dir string, shots []shot) error {
	err := os.MkdirAll(dir, 0o750)
	for _, s := range shots {
		for size, file := range s.served {
			name := s.name + "." + string(size) + ".jpg"
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), file, 0o600))
		}
	}
	return err
}

func checkShots(shots []shot) (err error) {
	tagged, wide, before, after := 0, 0, 0, 0
	for _, s := range shots {
		for size, side := range map[photos.Size]int{photos.Image: 1600, photos.Thumbnail: 320} {
			if problem := checkCopy(s.file, s.served[size], side); problem != nil {
				err = errors.Join(err, fmt.Errorf("the %s of %s: %w", size, s.name, problem))
			}
		}
		if bytes.Contains(s.file, []byte("Exif\x00\x00")) {
			tagged++
		}
		if inDisplayP3(s.file) {
			wide++
		}
		before, after = before+len(s.file), after+len(s.served[photos.Image])
	}
	if err != nil {
		return err
	}
	report("%d photos are ready as JPEGs within 1600 and 320 pixels (%.1f MB became %.1f MB); %d came with EXIF, and none has any metadata left",
		len(shots), float64(before)/1e6, float64(after)/1e6, tagged)
	report("%d are in Display P3, and both copies of each say so", wide)
	return checkUpright(shots)
}

func checkCopy(original, served []byte, side int) error {
	was, _, err := image.DecodeConfig(bytes.NewReader(original))
	if err != nil {
		return err
	}
	pixels, err := jpeg.Decode(bytes.NewReader(served))
	if err != nil {
		return err
	}
	is := pixels.Bounds().Size()
	long := min(max(was.Width, was.Height), side)
	short := float64(long*min(was.Width, was.Height)) / float64(max(was.Width, was.Height))
	if max(is.X, is.Y) != long || math.Abs(float64(min(is.X, is.Y))-short) > 1 {
		return fmt.Errorf("%d x %d became %d x %d", was.Width, was.Height, is.X, is.Y)
	}
	if hasMetadata(served) {
		return errors.New("it still has metadata")
	}
	if inDisplayP3(original) && !inDisplayP3(served) {
		return errors.New("it lost its Display P3 profile")
	}
	return nil
}

// inDisplayP3 looks for the profile's name, which is in ASCII or in UTF-16.
func inDisplayP3(file []byte) bool {
	return bytes.Contains(bytes.ReplaceAll(file, []byte{0}, nil), []byte("Display P3"))
}

// hasMetadata looks in a valid JPEG for a comment, for an application segment other than
// JFIF's or a colour profile (EXIF, and so GPS, is one), and for anything after the image.
func hasMetadata(file []byte) bool {
	const app1, app15, comment, scan = 0xE1, 0xEF, 0xFE, 0xDA
	for ; len(file) >= 6 && file[3] != scan; file = file[min(2+int(binary.BigEndian.Uint16(file[4:])), len(file)):] {
		isProfile := bytes.HasPrefix(file[6:], []byte("ICC_PROFILE\x00"))
		if marker := file[3]; marker >= app1 && marker <= app15 && !isProfile || marker == comment {
			return true
		}
	}
	_, trailer, _ := bytes.Cut(file, []byte{0xFF, 0xD9})
	return len(trailer) > 0
}

func checkUpright(shots []shot) error {
	scenes := slices.DeleteFunc(slices.Clone(shots), func(s shot) bool { return !strings.HasPrefix(s.name, orientPrefix) })
	if len(scenes) != orientations || scenes[0].name != uprightName {
		return errors.New("the photos must include orient_1.jpg to orient_8.jpg")
	}
	upright, err := jpeg.Decode(bytes.NewReader(scenes[0].file))
	if err != nil {
		return err
	}
	want, worst := sketch(upright), 0.0
	for _, s := range scenes {
		for size, file := range s.served {
			pixels, err := jpeg.Decode(bytes.NewReader(file))
			if err != nil {
				return err
			}
			is, gap := pixels.Bounds().Size(), difference(want, sketch(pixels))
			if worst = max(worst, gap); gap > alike || size == photos.Image && is != image.Pt(1600, 1067) {
				return fmt.Errorf("the %s of %s is not upright: it is %d x %d, and %.1f grey levels from %s", size, s.name, is.X, is.Y, gap, uprightName)
			}
		}
	}
	report("all %d orientations are upright at 1600 x 1067, within %.1f grey levels of the upright original", len(scenes), worst)
	return nil
}

// sketch is a picture at a size where only its layout is left.
func sketch(pixels image.Image) *image.RGBA {
	small := image.NewRGBA(image.Rect(0, 0, 60, 40))
	draw.BiLinear.Scale(small, small.Rect, pixels, pixels.Bounds(), draw.Src, nil)
	return small
}

func difference(a, b *image.RGBA) (mean float64) {
	grey := func(c color.Color) float64 { return float64(color.GrayModel.Convert(c).(color.Gray).Y) }
	size := a.Rect.Size()
	for y := range size.Y {
		for x := range size.X {
			mean += math.Abs(grey(a.At(x, y))-grey(b.At(x, y))) / float64(size.X*size.Y)
		}
	}
	return mean
}
