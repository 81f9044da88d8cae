package photos

import (
	"context"
	"errors"
	"io/fs"

	"reparto/internal/db"
)

// job asks for a photo to be shrunk.
type job struct {
	Photo ID `json:"photo_id"`
}

func (job) Kind() string { return "shrink_photo" }

// process stores the copies, deletes the original, and only then marks the photo
// ready, so that no ready photo leaves its original, with its GPS position, behind.
// It can be cut short after any step and run again, or run twice at once.
func (s *Store) process(ctx context.Context, j job) error {
	p, err := s.Get(ctx, j.Photo)
	if err != nil || p.State != Pending {
		return err
	}
	original, err := s.files.read(originalName(p.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return s.resume(ctx, j)
	}
	if err != nil {
		return err
	}
	// The bytes are in memory, so a failure here is the file's own, and will not pass.
	image, thumbnail, err := render(original)
	if err != nil {
		return s.fail(ctx, j, "the image cannot be decoded: "+err.Error())
	}
	if err := s.files.write(copyName(p.ID, Image), image); err != nil {
		return err
	}
	if err := s.files.write(copyName(p.ID, Thumbnail), thumbnail); err != nil {
		return err
	}
	if err := s.files.remove(originalName(p.ID)); err != nil {
		return err
	}
	return s.succeed(ctx, j)
}

// resume finishes for a run that got as far as deleting the original.
func (s *Store) resume(ctx context.Context, j job) error {
	copied, err := s.files.exists(copyName(j.Photo, Thumbnail)) // which is written last
	if err != nil {
		return err
	}
	if !copied {
		return s.fail(ctx, j, "the uploaded file is missing from the photo folder")
	}
	return s.succeed(ctx, j)
}

// succeed overrules a failure that an overlapping run recorded, since the copies exist.
func (s *Store) succeed(ctx context.Context, j job) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE photos SET state = 'ready', cause = '', processed_at = $2 WHERE id = $1 AND state <> 'ready'`, j.Photo, s.now())
	})
}

// fail leaves the original where it is, as evidence.
func (s *Store) fail(ctx context.Context, j job, cause string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE photos SET state = 'failed', cause = $3, processed_at = $2 WHERE id = $1 AND state = 'pending'`, j.Photo, s.now(), cause)
	})
}
