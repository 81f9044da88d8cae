package db

import "context"

// Reclaim frees the space of a table's deleted rows. SQLite's file shrinks;
// Postgres marks the space for new rows, and shrinks only an empty end.
func (d *DB) Reclaim(ctx context.Context, table string) error {
	if d.Postgres() {
		_, err := d.writer.ExecContext(ctx, `VACUUM `+table)
		return err
	}
	for more := true; more; {
		err := d.Chore(ctx, func(tx *Tx) (err error) {
			// It yields an empty row for each page, and frees only as many as are read.
			more = false
			return tx.Each(nil, func() error { more = true; return nil }, `PRAGMA incremental_vacuum(1000)`)
		})
		if err != nil {
			return err
		}
	}
	_, err := d.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
	return err
}
