package photos

import (
	"context"
	"errors"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/once"
	"reparto/photos/render"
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
	began := time.Now()
	p, err := s.Get(ctx, j.Photo)
	if err != nil || p.State != Pending {
		return err
	}
	if err := s.confirmOnce(ctx); err != nil {
		return outage(err)
	}
	original, err := s.read(ctx, originalName(p.ID))
	if errors.Is(err, errMissing) {
		return s.resume(ctx, j, began)
	}
	if err != nil {
		return outage(err)
	}
	copies, err := s.renderer.Render(ctx, original, s.settings.Get().Location())
	if unusable, final := errors.AsType[*render.Unusable](err); final {
		return s.fail(ctx, j, spent(began), unusable.Cause)
	}
	if err != nil {
		return err
	}
	if err := s.files.write(ctx, copyName(p.ID, Image), copies.Image); err != nil {
		return outage(err)
	}
	if err := s.files.write(ctx, copyName(p.ID, Thumbnail), copies.Thumbnail); err != nil {
		return outage(err)
	}
	if err := s.noteCapture(ctx, j, copies.TakenAt); err != nil {
		return err
	}
	if err := s.files.remove(ctx, originalName(p.ID)); err != nil {
		return outage(err)
	}
	return s.succeed(ctx, j, began)
}

// noteCapture comes before the original is deleted, since nothing else holds the time.
func (s *Store) noteCapture(ctx context.Context, j job, taken clock.Time) error {
	if taken == 0 {
		return nil
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE photos SET taken_at = $2 WHERE id = $1 AND `+unfinished, j.Photo, taken)
	})
}

// resume finishes for a run that got as far as deleting the original.
func (s *Store) resume(ctx context.Context, j job, began time.Time) error {
	_, err := s.read(ctx, copyName(j.Photo, Thumbnail)) // which is written last
	if errors.Is(err, errMissing) {
		return s.fail(ctx, j, spent(began), "the uploaded file is missing from the photo store")
	}
	if err != nil {
		return outage(err)
	}
	return s.succeed(ctx, j, began)
}

// succeed overrules a failure that an overlapping run recorded, since the copies exist.
func (s *Store) succeed(ctx context.Context, j job, began time.Time) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE photos SET state = 'ready', cause = '', processed_at = $2, work_ms = $3 WHERE id = $1 AND `+unfinished,
			j.Photo, s.now(), spent(began))
	})
}

// fail leaves the original where it is, as evidence.
func (s *Store) fail(ctx context.Context, j job, workMS int64, cause string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE photos SET state = 'failed', cause = $3, processed_at = $2, work_ms = $4 WHERE id = $1 AND state = 'pending'`,
			j.Photo, s.now(), cause, workMS)
	})
}

func (s *Store) giveUp(ctx context.Context, j job, cause string) error {
	return s.fail(ctx, j, 0, cause)
}

// spent rounds up, so that 0 is left to mean "not measured".
func spent(began time.Time) int64 { return time.Since(began).Milliseconds() + 1 }

// Retry sends a failed photo to the back of the queue.
func (s *Store) Retry(ctx context.Context, id ID) (Photo, error) {
	return once.Write(ctx, s.db, func(tx *db.Tx) (Photo, error) {
		p, err := db.One(tx, fields, tx.Locking(`SELECT `+columns+` FROM photos WHERE id = $1`), id)
		if err != nil {
			return Photo{}, db.Found(err, "photo")
		}
		if p.State != Failed {
			return Photo{}, fault.Conflict("invalid_state", "this photo is %s; only a failed one can be retried", p.State)
		}
		p.State, p.Cause, p.ProcessedAt = Pending, "", 0
		if err := tx.Exec(`UPDATE photos SET state = 'pending', cause = '', processed_at = 0, work_ms = 0 WHERE id = $1`, id); err != nil {
			return Photo{}, err
		}
		return p, s.jobs.Enqueue(tx, job{id})
	})
}
