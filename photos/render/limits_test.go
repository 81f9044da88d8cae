package render

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/fault"
	"reparto/internal/sample"
)

func requireUnusable(t *testing.T, err error, cause string) {
	t.Helper()
	unusable, final := errors.AsType[*Unusable](err)
	require.True(t, final, "got %v", err)
	require.Contains(t, unusable.Cause, cause)
}

func TestHeaderAloneRefusesAFileAndNamesTheLimit(t *testing.T) {
	for name, c := range map[string]struct {
		file  []byte
		cause string
	}{
		"nothing":           {nil, "is not a JPEG"},
		"text":              {[]byte("the parcel is at the door"), "is not a JPEG"},
		"video":             {[]byte("\x00\x00\x00\x10ftypmp42\x00\x00\x00\x00"), "is not a JPEG"},
		"AVIF":              {bytes.ReplaceAll(fixture(t, "video.heic"), []byte("hvcC"), []byte("av1C")), "is not a JPEG"},
		"vast JPEG":         {claiming(t, "turned.jpg", 12001, 10000), "120 megapixels"},
		"vast PNG":          {claiming(t, "turned.png", 65535, 65535), "120 megapixels"},
		"vast HEIC":         {claiming(t, "video.heic", 12001, 10000), "120 megapixels"},
		"large progressive": {claiming(t, "progressive.jpg", 12000, 9000), "512 MB"},
		"large CMYK":        {claiming(t, "cmyk.jpg", 12000, 9000), "512 MB"},
		"untiled HEIC":      {claiming(t, "video.heic", 5712, 4284), "512 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			err := Check(bytes.NewReader(c.file))
			require.ErrorAs(t, err, new(*fault.Error))
			require.ErrorContains(t, err, c.cause)
			_, err = New().Render(t.Context(), c.file, time.UTC)
			requireUnusable(t, err, c.cause)
		})
	}
}

func TestLargePhotosOfPhonesAreAccepted(t *testing.T) {
	require.NoError(t, Check(bytes.NewReader(claiming(t, "turned.jpg", 12000, 9000))))

	tiled := claiming(t, "video.heic", 5712, 4284)
	tiled[bytes.Index(tiled, []byte("ipma"))+15] = 0 // a grid of tiles has no codec settings of its own
	require.NoError(t, Check(bytes.NewReader(tiled)))
}

func TestFileCutShortIsUnusable(t *testing.T) {
	for _, file := range [][]byte{sample.Photo(1, 200, 200), fixture(t, "lossy.webp")} {
		_, err := New().Render(t.Context(), file[:len(file)-20], time.UTC)
		requireUnusable(t, err, "cannot be decoded")
	}
}

func TestDeadlineIsFinalButCancellingIsNot(t *testing.T) {
	for name, allowed := range map[string]time.Duration{"turned.jpg": 0, "turned.png": 0, "video.heic": 20 * time.Millisecond} {
		r := New()
		r.deadline = allowed
		_, err := r.Render(t.Context(), fixture(t, name), time.UTC)
		requireUnusable(t, err, "not decoded within")
		require.True(t, r.memory.TryAcquire(budget), "the memory is given back")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := New().Render(ctx, fixture(t, "video.heic"), time.UTC)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.NotErrorAs(t, err, new(*Unusable))
}

func TestPhotoWaitsForMemoryWithoutUsingUpItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, done := New(), make(chan error, 1)
		require.True(t, r.memory.TryAcquire(budget))
		go func() {
			_, err := r.Render(t.Context(), sample.Photo(1, 64, 48), time.UTC)
			done <- err
		}()
		time.Sleep(2 * deadline)
		require.Empty(t, done)
		r.memory.Release(budget)
		require.NoError(t, <-done)
	})
}

func TestChildEndsWhenItsParentIsGone(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	file := fixture(t, "video.heic")
	child := exec.CommandContext(t.Context(), self)
	child.Env, child.Stdin = []string{string(developing) + "=" + strconv.Itoa(len(file))}, bytes.NewReader(file)
	output, err := child.CombinedOutput()
	require.Error(t, err)
	require.Equal(t, "the parent process has ended\n", string(output))
}

func FuzzAcceptedHeaderIsWithinTheLimits(f *testing.F) {
	for _, name := range []string{"turned.jpg", "turned.png", "turned.webp", "turned.heic"} {
		file := fixture(f, name)
		f.Add(file)
		f.Add(file[:len(file)/4])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if h, err := readHeader(bytes.NewReader(file)); err == nil {
			require.Positive(t, h.memory)
			require.LessOrEqual(t, h.memory, int64(maxMemory))
			require.LessOrEqual(t, h.size.X*h.size.Y, MaxPixels)
		}
	})
}
