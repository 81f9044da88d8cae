package db

import (
	"context"
	"fmt"

	"reparto/internal/ids"
)

// format is the version of schema.sql and of every packed value in it.
const format = 1

// Keys of Postgres's advisory locks, which are per database.
const (
	installLock int64 = 0x7265706172746f00 + iota
	serveLock
)

// Alone runs a library's own migrations while no other process does. On SQLite
// only a server runs any, and it has the database to itself.
func (d *DB) Alone(ctx context.Context, migrate func() error) error {
	if !d.Postgres() {
		return migrate()
	}
	return d.Write(ctx, func(tx *Tx) error {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock($1)`, installLock); err != nil {
			return err
		}
		return migrate()
	})
}

// install creates the schema in an empty database, and checks the format of any other.
func (d *DB) install(ctx context.Context) error {
	return d.Write(ctx, func(tx *Tx) error {
		exists := `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'identity'`
		if d.Postgres() {
			exists = `SELECT to_regclass('identity') IS NOT NULL`
			if err := tx.Exec(`SELECT pg_advisory_xact_lock($1)`, installLock); err != nil {
				return err
			}
		}
		installed, err := Value[bool](tx, exists)
		if err != nil {
			return err
		}
		if !installed {
			if _, err := tx.sql.ExecContext(tx.ctx, d.config.Schema); err != nil {
				return fmt.Errorf("create the schema: %w", err)
			}
			if err := tx.Exec(`INSERT INTO identity (id, format) VALUES ($1, $2)`, ids.New[string]("db"), format); err != nil {
				return err
			}
		}
		var found int
		if err := tx.Scan([]any{&d.id, &found}, `SELECT id, format FROM identity`); err != nil {
			return err
		}
		if found > format {
			return fmt.Errorf("it has format %d, and this reparto knows up to %d; run the newer release that wrote it", found, format)
		}
		return nil
	})
}
