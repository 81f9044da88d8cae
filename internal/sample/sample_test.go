package sample_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/sample"
)

func TestPhotoIsAJPEGOfTheSizeAsked(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {33, 7}, {480, 640}} {
		photo, err := jpeg.Decode(bytes.NewReader(sample.Photo(1, size.X, size.Y)))
		require.NoError(t, err)
		require.Equal(t, size, photo.Bounds().Size())
	}
}

func TestSeedDecidesThePhoto(t *testing.T) {
	first := sample.Photo(1, 64, 48)
	require.Equal(t, first, sample.Photo(1, 64, 48))
	require.NotEqual(t, first, sample.Photo(2, 64, 48))
}
