package track

import (
	"context"
	"slices"
	"strings"
	"time"

	"reparto/geo"
	"reparto/internal/db"
	"reparto/internal/loop"
)

const (
	// A larger segment packs more fixes in a chunk, and takes more memory and longer to replay.
	segmentFixes = 6_000_000
	segmentAge   = 15 * time.Minute

	// Compaction shares the database with dispatch, so each of its transactions is small.
	chunksPerWrite  = 512
	chunksPerInsert = 32
	logRowsPerWrite = 25
	snapshotPart    = 256 << 10 // bytes
)

// segment is a compaction under way. After a failure it carries on from where
// it was. After a crash the log is compacted afresh, and reading drops the doubles.
type segment struct {
	span
	id    int64
	logID int64    // the last row of the log that it holds
	next  geo.Slot // the first whose chunk is not yet written
}

// Compaction is the background work that keeps the log short.
func (s *Store) Compaction() loop.Task {
	return loop.Task{Name: "compact history", Every: time.Second, Bell: s.due, Do: s.Compact}
}

// Compact writes a segment if one is due, and carries out erasures.
func (s *Store) Compact(ctx context.Context) error { return s.compact(ctx, false) }

func (s *Store) compact(ctx context.Context, now bool) error {
	s.compacting.Lock()
	defer s.compacting.Unlock()
	if err := s.finishSegment(ctx); err != nil {
		return err
	}
	erasures, err := pendingErasures(s.db.Reader(ctx))
	if err != nil {
		return err
	}
	waiting := s.recent.waiting()
	old := waiting.opened != 0 && s.clock().Sub(waiting.opened) >= segmentAge
	if waiting.fixes < segmentFixes && !old && !now && len(erasures) == 0 {
		return nil
	}
	if len(erasures) > 0 {
		// An empty batch lets through any fix that was admitted before the erasure was ordered.
		if err := s.Append(ctx, nil); err != nil {
			return err
		}
	}
	s.unfinished = &segment{}
	s.unfinished.span, s.unfinished.logID = s.recent.seal()
	if err := s.finishSegment(ctx); err != nil {
		return err
	}
	return s.erase(ctx, erasures)
}

func (s *Store) finishSegment(ctx context.Context) error {
	if s.unfinished == nil {
		return nil
	}
	for _, step := range []func(context.Context, *segment) error{s.openSegment, s.writeChunks, s.writeSnapshot, s.trimLog} {
		if err := step(ctx, s.unfinished); err != nil {
			return err
		}
	}
	s.recent.release()
	s.unfinished = nil
	return nil
}

func (s *Store) openSegment(ctx context.Context, seg *segment) error {
	if seg.id != 0 || seg.last == 0 {
		return nil
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		number, err := tx.Advance("segments", 1)
		if err != nil {
			return err
		}
		tx.AfterCommit(func() { seg.id = number << slotBits })
		return tx.Exec(`INSERT INTO track_segments (id, first_at, last_at) VALUES ($1, $2, $3)`, number<<slotBits, seg.first, seg.last)
	})
}

func (s *Store) writeChunks(ctx context.Context, seg *segment) error {
	for {
		chunks := s.recent.sealedChunks(seg.next, chunksPerWrite)
		if len(chunks) == 0 {
			return nil
		}
		err := s.db.Chore(ctx, func(tx *db.Tx) error {
			for part := range slices.Chunk(chunks, chunksPerInsert) {
				var args db.Args
				rows := make([]string, len(part))
				for i, c := range part {
					rows[i] = "(" + args.Add(seg.id+int64(c.slot)) + ", " + args.Add(c.data) + ")"
				}
				if err := tx.Exec(`INSERT INTO track_chunks (id, data) VALUES `+strings.Join(rows, ", ")+` ON CONFLICT DO NOTHING`, args...); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		seg.next = chunks[len(chunks)-1].slot + 1
	}
}

// writeSnapshot may catch fixes that came after the segment: replaying those again changes nothing.
func (s *Store) writeSnapshot(ctx context.Context, seg *segment) error {
	parts := [][]byte{{}}
	var c coder
	s.index.Each(func(slot geo.Slot, live *geo.Live) {
		if len(parts[len(parts)-1]) >= snapshotPart {
			parts, c = append(parts, nil), coder{}
		}
		parts[len(parts)-1] = c.packLive(parts[len(parts)-1], slot, live)
	})
	// A snapshot is a few megabytes at most. One transaction swaps it whole.
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Exec(`DELETE FROM track_snapshot`); err != nil {
			return err
		}
		for i, data := range parts {
			if err := tx.Exec(`INSERT INTO track_snapshot (part, log_id, data) VALUES ($1, $2, $3)`, i, seg.logID, data); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) trimLog(ctx context.Context, seg *segment) error {
	return s.db.Drain(ctx, `DELETE FROM track_log WHERE id IN (SELECT id FROM track_log WHERE id <= $1 ORDER BY id LIMIT $2)`, seg.logID, logRowsPerWrite)
}
