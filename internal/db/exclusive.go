package db

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
)

// ErrInUse means that another process serves this database.
var ErrInUse = errors.New("another `reparto serve` is using this database; stop it first, or choose another with --data or --database-url")

// lockPatience covers the moment that Postgres needs to notice that a killed server is gone.
const lockPatience = 2 * time.Second

// Exclusive is the right to be the one server of a database. It dies with the process.
type Exclusive struct {
	url  string
	file *flock.Flock
	conn *pgx.Conn
}

// Exclusive takes that right, or fails with ErrInUse.
func (d *DB) Exclusive(ctx context.Context) (*Exclusive, error) {
	e := &Exclusive{url: d.config.URL}
	if d.Postgres() {
		return e, e.lockPostgres(ctx)
	}
	e.file = flock.New(filepath.Join(d.config.Dir, "serve.lock"))
	locked, err := e.file.TryLock()
	if err == nil && !locked {
		err = ErrInUse
	}
	return e, err
}

func (e *Exclusive) lockPostgres(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, e.url)
	if err != nil {
		return fmt.Errorf("lock the database: %w", err)
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(50 * time.Millisecond) {
		var locked bool
		err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1)`, serveLock).Scan(&locked)
		if locked {
			e.conn = conn
			return nil
		}
		if err == nil && time.Now().After(deadline) {
			err = ErrInUse
		}
		if err != nil {
			return errors.Join(err, conn.Close(ctx))
		}
	}
}

// Keep takes the lock again if a restart of Postgres dropped it. ErrInUse means
// that another server got there first, and this one must stop.
func (e *Exclusive) Keep(ctx context.Context) error {
	if e.file != nil || e.conn.Ping(ctx) == nil {
		return nil
	}
	_ = e.conn.Close(ctx) // it is already broken
	return e.lockPostgres(ctx)
}

// Release gives the right up.
func (e *Exclusive) Release(ctx context.Context) error {
	if e.file != nil {
		return e.file.Unlock()
	}
	return e.conn.Close(ctx)
}
