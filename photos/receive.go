package photos

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/photos/render"
)

// The limits on uploads.
const (
	MaxBytes    = 30 << 20
	MaxPerOrder = 50
)

// Guard is the caller's part of an upload's transaction, and runs first in it.
// It must lock the order, which is what keeps simultaneous uploads within
// MaxPerOrder and free of duplicates, and may refuse with an error. added may be
// nil; it is called after the row is inserted, and only for a new photo.
//
// Like any function given to db.Write, a Guard may run more than once.
type Guard func(tx *db.Tx) (added func(Photo) error, err error)

// Receive stores an image and queues its processing; both are on disk when it
// returns. The same bytes again on the same order give the same photo. An error
// from reading image is returned wrapped, for the caller to explain.
func (s *Store) Receive(ctx context.Context, order ids.Order, image io.Reader, guard Guard) (Photo, error) {
	id := ids.New[ID]("pho")
	recorded, doubts := false, s.db.Doubts()
	defer func() {
		// A commit whose outcome is unknown may have recorded the file.
		if !recorded && s.db.Doubts() == doubts {
			_ = s.files.remove(originalName(id)) // at worst, a stray
		}
	}()

	sum, err := s.keepOriginal(id, image)
	if err != nil {
		return Photo{}, fmt.Errorf("receive a photo: %w", err)
	}
	ctx = once.Amend(ctx, func(r *once.Request) { r.Content = slices.Concat(r.Content, []byte(order), []byte(sum)) })
	return once.Write(ctx, s.db, func(tx *db.Tx) (Photo, error) {
		added, err := guard(tx)
		if err != nil {
			return Photo{}, err
		}
		same, err := db.One(tx, fields, `SELECT `+columns+` FROM photos WHERE order_id = $1 AND sha256 = $2`, order, sum)
		if !errors.Is(err, db.ErrNoRow) {
			return same, err
		}
		p := Photo{ID: id, Order: order, State: Pending, ReceivedAt: s.now(), SHA256: sum}
		if err := s.insert(tx, p); err != nil {
			return Photo{}, err
		}
		tx.AfterCommit(func() { recorded = true })
		if added == nil {
			return p, nil
		}
		return p, added(p)
	})
}

// keepOriginal streams an upload to disk, and returns its SHA-256.
func (s *Store) keepOriginal(id ID, image io.Reader) (string, error) {
	hash := sha256.New()
	err := s.files.create(originalName(id), func(draft io.ReadWriteSeeker) error {
		size, err := io.Copy(io.MultiWriter(draft, hash), io.LimitReader(image, MaxBytes+1))
		switch {
		case err != nil:
			return err
		case size == 0:
			return fault.Invalid("body", "is empty; send the photo's bytes")
		case size > MaxBytes:
			return fault.New(fault.KindTooLarge, "a photo may have up to %d MB; send a smaller one", MaxBytes>>20)
		}
		if _, err := draft.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return render.Check(draft)
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (s *Store) insert(tx *db.Tx, p Photo) error {
	count, err := db.Value[int](tx, `SELECT count(*) FROM photos WHERE order_id = $1`, p.Order)
	if err != nil {
		return err
	}
	if count >= MaxPerOrder {
		return fault.Conflict("too_many_photos", "this order already has %d photos, which is the most that it can have", MaxPerOrder)
	}
	values := fields(&p)
	if err := tx.Exec(`INSERT INTO photos (`+columns+`) VALUES (`+db.Marks(len(values))+`)`, values...); err != nil {
		return err
	}
	return s.jobs.Enqueue(tx, job{p.ID})
}
