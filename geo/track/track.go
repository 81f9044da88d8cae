// Package track owns the durable history of positions, and is the only way by
// which a fix reaches the index.
//
// Fixes that arrive together share one packed row of a log, and are acknowledged
// once that row is on disk. They also wait in memory, sorted by driver, until
// compaction writes them as a segment of per-driver chunks, takes a snapshot of
// the index and deletes the log behind it. A restart reads the snapshot and
// replays the log.
package track

import (
	"context"
	"fmt"
	"sync"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/loop"
)

// slotBits is how much of a chunk's id holds its driver's slot.
const slotBits = 24

// MaxSlots is how many drivers a database can ever have.
const MaxSlots = 1 << slotBits

// Store is the history of every driver.
type Store struct {
	db    *db.DB
	index *geo.Index
	clock clock.Clock

	intake intake
	recent recent

	compacting sync.Mutex
	unfinished *segment  // sealed, and not yet wholly written
	due        loop.Bell // wakes compaction
}

// Open rebuilds the index from storage. Run must be running before Append is called.
func Open(ctx context.Context, d *db.DB, index *geo.Index, now clock.Clock) (*Store, error) {
	s := &Store{db: d, index: index, clock: now, due: loop.NewBell()}
	s.intake.bell = loop.NewBell()
	if err := s.restore(d.Reader(ctx)); err != nil {
		return nil, fmt.Errorf("load the positions: %w", err)
	}
	return s, nil
}

func (s *Store) restore(tx *db.Tx) error {
	var logID int64
	var data []byte
	err := tx.Each([]any{&logID, &data}, func() error { return unpackLives(data, s.index.Restore) },
		`SELECT log_id, data FROM track_snapshot`)
	if err != nil {
		return err
	}
	err = tx.Each([]any{&logID, &data}, func() error { return s.apply(logID, data) },
		`SELECT id, data FROM track_log WHERE id > $1 ORDER BY id`, logID)
	if err != nil {
		return err
	}
	s.intake.logID, s.recent.logID = logID, logID

	erasures, err := pendingErasures(tx)
	for _, e := range erasures {
		s.index.Forget(e.slot, e.from, e.to)
	}
	return err
}

// apply takes a row of the log that is on disk into memory.
func (s *Store) apply(logID int64, data []byte) (err error) {
	if s.intake.reports, err = unpackBatches(s.intake.reports[:0], data); err != nil {
		return fmt.Errorf("row %d of the log: %w", logID, err)
	}
	// The index goes first: a snapshot must hold all that its segment does.
	s.index.Apply(s.intake.reports)
	s.recent.add(logID, s.intake.reports, s.clock())
	return nil
}
