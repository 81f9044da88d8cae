package track

import (
	"context"
	"errors"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// erasure is one driver's fixes in [from, to].
type erasure struct {
	id       string
	slot     geo.Slot
	from, to clock.Time
}

func (e *erasure) fields() []any { return []any{&e.id, &e.slot, &e.from, &e.to} }

func (e *erasure) spares(at clock.Time) bool { return at < e.from || at > e.to }

func pendingErasures(tx *db.Tx) ([]erasure, error) {
	return db.All(tx, (*erasure).fields, `SELECT id, slot, from_at, to_at FROM track_erasures`)
}

// Erase hides a driver's fixes in [from, to] as soon as tx commits. Compaction then deletes them.
func (s *Store) Erase(tx *db.Tx, slot geo.Slot, from, to clock.Time) error {
	if from > to {
		return nil
	}
	tx.AfterCommit(func() {
		s.index.Forget(slot, from, to)
		s.due.Ring()
	})
	e := erasure{ids.New[string]("era"), slot, from, to}
	return tx.Exec(`INSERT INTO track_erasures (id, slot, from_at, to_at) VALUES ($1, $2, $3, $4)`, e.fields()...)
}

// erase needs every fix concerned to be in a segment, and none in the log.
func (s *Store) erase(ctx context.Context, erasures []erasure) error {
	for _, e := range erasures {
		segments, err := segmentsBetween(s.db.Reader(ctx), e.from, e.to)
		if err != nil {
			return err
		}
		for _, seg := range segments {
			if err := s.db.Write(ctx, func(tx *db.Tx) error { return rewriteChunk(tx, seg.id+int64(e.slot), e.spares) }); err != nil {
				return err
			}
		}
		if err := s.db.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM track_erasures WHERE id = $1`, e.id) }); err != nil {
			return err
		}
	}
	return nil
}

// rewriteChunk leaves in a chunk only the fixes that keep wants.
func rewriteChunk(tx *db.Tx, id int64, keep func(clock.Time) bool) error {
	data, err := db.Value[[]byte](tx, `SELECT data FROM track_chunks WHERE id = $1`, id)
	if errors.Is(err, db.ErrNoRow) {
		return nil
	}
	if err != nil {
		return err
	}
	fixes, err := unpackChunk(nil, data, keep)
	if err != nil {
		return err
	}
	if len(fixes) == 0 {
		return tx.Exec(`DELETE FROM track_chunks WHERE id = $1`, id)
	}
	return tx.Exec(`UPDATE track_chunks SET data = $2 WHERE id = $1`, id, packChunk(fixes))
}
