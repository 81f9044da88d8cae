package photos_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/photos"
)

func TestUploadIsStoredBeforeAnyProcessing(t *testing.T) {
	r, file := newRig(t), small(1)
	p := r.upload(file)
	require.Equal(t, photos.Photo{
		ID: p.ID, Order: order, State: photos.Pending, ReceivedAt: r.clock.Now(), SHA256: fmt.Sprintf("%x", sha256.Sum256(file)),
	}, p)
	r.requireStored(1)
	stored, err := os.ReadFile(r.original(p))
	require.NoError(t, err)
	require.Equal(t, file, stored)
	require.Equal(t, 1, r.status().Pending)

	_, err = r.Read(t.Context(), p, photos.Image)
	require.Equal(t, "photo_pending", refusal(t, err).Code)
	_, err = r.Get(t.Context(), "pho_unknown")
	require.Equal(t, fault.KindNotFound, refusal(t, err).Kind)
}

func TestSameBytesAtOnceMakeOnePhoto(t *testing.T) {
	r := newRig(t)
	var additions atomic.Int64
	guard := func(tx *db.Tx) (func(photos.Photo) error, error) {
		_, err := lock(tx)
		return func(photos.Photo) error { additions.Add(1); return nil }, err
	}
	answers := make([]photos.Photo, 8)
	var uploads sync.WaitGroup
	for i := range answers {
		uploads.Go(func() {
			var err error
			answers[i], err = r.Receive(t.Context(), order, bytes.NewReader(small(1)), guard)
			assert.NoError(t, err)
		})
	}
	uploads.Wait()
	require.Len(t, slices.Compact(answers), 1)
	require.EqualValues(t, 1, additions.Load())
	r.requireStored(1)
	require.FileExists(t, r.original(answers[0]))
}

func TestEachOrderListsItsOwnPhotosOldestFirst(t *testing.T) {
	r := newRig(t)
	first := r.upload(small(2))
	r.clock.Advance(time.Second)
	second, third := r.upload(small(1)), r.upload(small(3))
	elsewhere, err := r.Receive(t.Context(), "ord_2", bytes.NewReader(small(1)), lock)
	require.NoError(t, err)
	_, err = r.Receive(t.Context(), "ord_unasked", bytes.NewReader(small(1)), lock)
	require.NoError(t, err)

	found, err := photos.Of(r.db.Reader(t.Context()), []ids.Order{order, "ord_2", "ord_bare"})
	require.NoError(t, err)
	require.Equal(t, map[ids.Order][]photos.Photo{order: {first, second, third}, "ord_2": {elsewhere}}, found)
	found, err = photos.Of(r.db.Reader(t.Context()), nil)
	require.NoError(t, err)
	require.Empty(t, found)
}

func TestIdempotencyKeyIsBoundToTheImage(t *testing.T) {
	r := newRig(t)
	ctx := once.With(t.Context(), once.Request{Caller: "driver", Key: "k", At: r.clock.Now()})
	first, err := r.send(ctx, small(1))
	require.NoError(t, err)
	repeat, err := r.send(ctx, small(1))
	require.NoError(t, err)
	require.Equal(t, first, repeat)

	_, err = r.send(ctx, small(2))
	require.Equal(t, "idempotency_key_reused", refusal(t, err).Code)
	r.requireStored(1)
}

func TestFullOrderTakesNoNewPhotoButStillAnswersRepeat(t *testing.T) {
	r := newRig(t)
	first := r.upload(small(0))
	var uploads sync.WaitGroup
	var refused atomic.Int64
	for seed := range uint64(photos.MaxPerOrder + 4) {
		uploads.Go(func() {
			if _, err := r.send(t.Context(), small(seed+1)); err != nil {
				assert.Equal(t, "too_many_photos", fault.As(err).Code)
				refused.Add(1)
			}
		})
	}
	uploads.Wait()
	require.EqualValues(t, 5, refused.Load())
	require.Equal(t, first, r.upload(small(0)))
	r.requireStored(photos.MaxPerOrder)
}

// claiming returns a JPEG whose header gives another size.
func claiming(width, height uint16) []byte {
	file := small(1)
	frame := file[max(0, bytes.Index(file, []byte{0xff, 0xc0})):]
	binary.BigEndian.PutUint16(frame[5:], height)
	binary.BigEndian.PutUint16(frame[7:], width)
	return file
}

func TestWhatIsNotAPhotoIsRefusedAndLeavesNothing(t *testing.T) {
	r := newRig(t)
	var animation bytes.Buffer
	require.NoError(t, gif.Encode(&animation, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	for name, file := range map[string][]byte{
		"empty":           nil,
		"text":            []byte("left with a neighbour"),
		"drawing":         []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`),
		"other format":    animation.Bytes(),
		"half a header":   small(1)[:40],
		"no pixels":       claiming(0, 48),
		"too many pixels": claiming(12_000, 10_001),
	} {
		_, err := r.send(t.Context(), file)
		require.Equal(t, fault.KindInvalid, refusal(t, err).Kind, name)
		require.Equal(t, "body", refusal(t, err).Field, name)
	}
	r.requireStored(0)
}

func TestSizeLimitIsExact(t *testing.T) {
	r := newRig(t)
	file := make([]byte, photos.MaxBytes+1)
	copy(file, small(1))
	_, err := r.send(t.Context(), file)
	require.Equal(t, fault.KindTooLarge, refusal(t, err).Kind)
	r.requireStored(0)
	r.upload(file[:photos.MaxBytes])
	r.requireStored(1)
}

func TestUploadThatBreaksOffLeavesNothing(t *testing.T) {
	r := newRig(t)
	broken := io.MultiReader(bytes.NewReader(small(1)), iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := r.Receive(t.Context(), order, broken, lock)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	r.requireStored(0)
}

func TestCallersRefusalLeavesNothing(t *testing.T) {
	r, no := newRig(t), fault.NotFound("order")
	for _, guard := range []photos.Guard{
		func(*db.Tx) (func(photos.Photo) error, error) { return nil, no },
		func(*db.Tx) (func(photos.Photo) error, error) { return func(photos.Photo) error { return no }, nil },
	} {
		_, err := r.Receive(t.Context(), order, bytes.NewReader(small(1)), guard)
		require.ErrorIs(t, err, no)
		r.requireStored(0)
	}
}
