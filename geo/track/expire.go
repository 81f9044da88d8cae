package track

import (
	"context"

	"reparto/internal/clock"
	"reparto/internal/db"
)

// straggle is how long a fix that arrived late may outstay its time, hidden, in
// a segment of newer ones. It keeps a segment from being rewritten every hour.
const straggle clock.Time = 24 * 60 * 60 * 1000

// Expire deletes the fixes from before a time, and frees their space.
func (s *Store) Expire(ctx context.Context, before clock.Time) error {
	if err := s.compact(ctx, s.index.ForgetBefore(before)); err != nil {
		return err
	}
	s.compacting.Lock()
	defer s.compacting.Unlock()
	segments, err := db.All(s.db.Reader(ctx), func(seg *segment) []any { return []any{&seg.id, &seg.last} },
		`SELECT id, last_at FROM track_segments WHERE last_at < $1 OR first_at < $2`, before, before-straggle)
	if err != nil || len(segments) == 0 {
		return err
	}
	for _, seg := range segments {
		shed := s.trimSegment
		if seg.last < before {
			shed = s.dropSegment
		}
		if err := shed(ctx, seg.id, before); err != nil {
			return err
		}
	}
	return s.db.Reclaim(ctx, "track_chunks")
}

func (s *Store) dropSegment(ctx context.Context, id int64, _ clock.Time) error {
	err := s.db.Drain(ctx, `DELETE FROM track_chunks WHERE id IN (SELECT id FROM track_chunks WHERE id >= $1 AND id < $2 ORDER BY id LIMIT $3)`,
		id, id+MaxSlots, chunksPerWrite)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM track_segments WHERE id = $1`, id) })
}

func (s *Store) trimSegment(ctx context.Context, id int64, before clock.Time) error {
	var chunkID int64
	var data []byte
	var old []int64
	err := s.db.Reader(ctx).Each([]any{&chunkID, &data}, func() error {
		fixes, err := unpackChunk(nil, data, func(at clock.Time) bool { return at < before })
		if len(fixes) > 0 {
			old = append(old, chunkID)
		}
		return err
	}, `SELECT id, data FROM track_chunks WHERE id >= $1 AND id < $2`, id, id+MaxSlots)
	if err != nil {
		return err
	}
	for _, chunkID := range old {
		if err := s.db.Write(ctx, func(tx *db.Tx) error {
			return rewriteChunk(tx, chunkID, func(at clock.Time) bool { return at >= before })
		}); err != nil {
			return err
		}
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE track_segments SET first_at = $2 WHERE id = $1`, id, before)
	})
}
