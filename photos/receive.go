package photos

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"reparto/internal/db"
	"reparto/internal/disk"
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

// Receive stores an image and queues its processing; both are durable when it
// returns. The same bytes again on the same order give the same photo, even one
// that has expired. An error from reading image is returned wrapped, for the
// caller to explain.
func (s *Store) Receive(ctx context.Context, order ids.Order, image io.Reader, guard Guard) (Photo, error) {
	id := ids.New[ID]("pho")
	s.arriving.Store(id, nil)
	defer s.arriving.Delete(id)
	sum, err := s.keepOriginal(ctx, id, image)
	if err != nil {
		return Photo{}, fmt.Errorf("receive a photo: %w", err)
	}

	recorded, doubts := false, s.db.Doubts()
	defer func() {
		// A commit whose outcome is unknown may have recorded the file.
		if !recorded && s.db.Doubts() == doubts {
			_ = s.files.remove(context.WithoutCancel(ctx), originalName(id)) // at worst, a stray
		}
	}()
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

// keepOriginal checks an upload in a local draft, stores it, and returns its SHA-256.
func (s *Store) keepOriginal(ctx context.Context, id ID, image io.Reader) (string, error) {
	if err := s.checkRoom(); err != nil {
		return "", err
	}
	if err := s.confirmOnce(ctx); err != nil {
		return "", unavailable(err)
	}
	hash := sha256.New()
	err := s.local.draft(func(draft *os.File) error {
		if err := fill(draft, io.TeeReader(image, hash)); err != nil {
			return err
		}
		// Many uploads at once may each have found room before any was written.
		if err := s.checkRoom(); err != nil {
			return err
		}
		if err := s.files.keep(ctx, originalName(id), draft); err != nil {
			return unavailable(err)
		}
		return nil
	})
	if disk.Full(err) {
		err = noRoom(err)
	} else if _, local := errors.AsType[*fs.PathError](err); local && fault.As(err) == nil {
		err = unavailable(err)
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

// fill copies an upload into a draft, and refuses what is not a photo.
func fill(draft *os.File, image io.Reader) error {
	size, err := io.Copy(draft, io.LimitReader(image, MaxBytes+1))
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
