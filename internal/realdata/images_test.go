package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/sample"
)

func TestWrongCopyIsNoticed(t *testing.T) {
	original, good := sample.Photo(1, 400, 300), sample.Photo(1, 320, 240)
	require.NoError(t, checkCopy(original, good, 320))

	exif, firstSegmentEnd := []byte("\xff\xe1\x00\x08Exif\x00\x00"), 4+int(good[4])<<8+int(good[5])
	for name, served := range map[string][]byte{
		"too large":         original,
		"stretched":         sample.Photo(1, 320, 200),
		"cut short":         good[:len(good)/2],
		"EXIF first":        slices.Concat(good[:2], exif, good[2:]),
		"EXIF further on":   slices.Concat(good[:firstSegmentEnd], exif, good[firstSegmentEnd:]),
		"an image after it": slices.Concat(good, good),
	} {
		require.Error(t, checkCopy(original, served, 320), name)
	}
	require.Error(t, checkCopy(good, original, 1600), "enlarged")

	p3 := []byte("\xff\xe2\x00\x1aICC_PROFILE\x00\x01\x01Display P3")
	wide := slices.Concat(original[:2], p3, original[2:])
	require.NoError(t, checkCopy(wide, slices.Concat(good[:2], p3, good[2:]), 320))
	require.Error(t, checkCopy(wide, good, 320), "profile lost")
}
