package main

import (
	"context"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
)

// withDatabase opens the server's database for a moment. Left open, it would
// spare a killed server the recovery of SQLite's journal.
func (s *reparto) withDatabase(ctx context.Context, use func(*db.DB) error) (err error) {
	d, err := db.Open(ctx, s.storage)
	if err != nil {
		return err
	}
	defer closing(&err, d.Close)
	return use(d)
}

// progress is how far compaction has come.
type progress struct {
	segments                        int
	newest                          clock.Time // of the fixes in segments
	lastChunk, snapshot, firstInLog int64
}

func readProgress(ctx context.Context, d *db.DB) (p progress, err error) {
	err = d.Reader(ctx).Scan([]any{&p.segments, &p.newest, &p.lastChunk, &p.snapshot, &p.firstInLog}, `SELECT
		(SELECT count(*) FROM track_segments), (SELECT coalesce(max(last_at), 0) FROM track_segments),
		(SELECT coalesce(max(id), 0) FROM track_chunks), (SELECT coalesce(max(log_id), 0) FROM track_snapshot),
		(SELECT coalesce(min(id), 0) FROM track_log)`)
	return p, err
}

// settle waits, once the load has ended, until compaction has nothing left to do.
func (s *reparto) settle(ctx context.Context) (p progress, err error) {
	const quiet = 3 * time.Second // compaction looks for work every second
	err = s.withDatabase(ctx, func(d *db.DB) error {
		for first := true; ; first = false {
			before := p
			if p, err = readProgress(ctx, d); err != nil || p == before && !first {
				return err
			}
			if err := sleep(ctx, quiet); err != nil {
				return err
			}
		}
	})
	return p, err
}
