package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"reparto/dispatch/fleet"
	"reparto/internal/db"
)

const bytesPerFixTarget = 12.0

// weighHistory divides the pages of compacted history among the fixes that they
// hold. It destroys the log, so that the API gives back those fixes and no others.
func (r soakRun) weighHistory(ctx context.Context) error {
	if err := r.server.Kill(); err != nil {
		return err
	}
	var bytes int64
	err := r.server.withDatabase(ctx, func(d *db.DB) (err error) {
		size := `SELECT sum(pgsize) FROM dbstat WHERE name IN
			(SELECT name FROM sqlite_schema WHERE tbl_name IN ('track_chunks', 'track_segments'))`
		if d.Postgres() {
			size = `SELECT pg_total_relation_size('track_chunks') + pg_total_relation_size('track_segments')`
		}
		if bytes, err = db.Value[int64](d.Reader(ctx), size); err != nil {
			return err
		}
		return d.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM track_log`) })
	})
	if err != nil {
		return err
	}
	if err := r.server.Restart(ctx); err != nil {
		return err
	}
	var sampled atomic.Int64
	m := r.gateway.model
	err = r.server.eachTrack(ctx, m, r.checked, func(_ int, track []fleet.Position) error {
		sampled.Add(int64(len(track)))
		return nil
	})
	if err != nil {
		return err
	}
	if sampled.Load() == 0 {
		fmt.Println("history on disk: not measured, because the run was too short for a compaction")
		return nil
	}
	fixes := float64(sampled.Load()) * float64(m.drivers()) / float64(r.checked)
	fmt.Printf("history on disk: %s for %.0f fixes (scaled from %d drivers), %s\n", megabytes(bytes), fixes, r.checked,
		against(float64(bytes)/fixes, bytesPerFixTarget, func(b float64) string { return fmt.Sprintf("%.1f bytes a fix", b) }))
	return nil
}
