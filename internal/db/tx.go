package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// timeout bounds a transaction, its wait for a connection and its waits for locks.
const timeout = 10 * time.Second

// maxAttempts bounds how often Write starts over.
const maxAttempts = 20

// ErrRetry rolls back the function given to Write, and runs it again.
var ErrRetry = errors.New("the rows involved kept changing")

// Tx runs statements: in a transaction (Write, Read), or each on its own (Reader).
type Tx struct {
	ctx       context.Context
	pool      *pool
	sql       *sql.Tx
	postgres  bool
	committed []func()
}

// Write runs fn in a transaction that is on disk when Write returns nil. fn may
// run more than once, and must do no network, image or solver work.
//
// A caller that gives up does not abort a transaction under way: that would
// leave its outcome unknown.
func (d *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		err := d.transact(ctx, d.writer, nil, fn)
		if !errors.Is(err, ErrRetry) || attempt == maxAttempts {
			return err
		}
	}
}

// Chore is Write for one step of long background work. It rests afterwards for
// twice as long as it took, which leaves the writer and a core to the requests.
func (d *DB) Chore(ctx context.Context, fn func(*Tx) error) error {
	began := time.Now()
	if err := d.Write(ctx, fn); err != nil {
		return err
	}
	time.Sleep(min(2*time.Since(began), 50*time.Millisecond))
	return nil
}

// Drain repeats, as a chore, a statement that changes a few rows until it changes none.
func (d *DB) Drain(ctx context.Context, query string, args ...any) error {
	for changed := int64(1); changed > 0; {
		err := d.Chore(ctx, func(tx *Tx) (err error) {
			changed, err = tx.Count(query, args...)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Read runs fn on one consistent view of the database.
func (d *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	options := &sql.TxOptions{ReadOnly: true}
	if d.Postgres() {
		options.Isolation = sql.LevelRepeatableRead
	}
	return d.transact(ctx, d.reader, options, fn)
}

// Reader runs single queries outside any transaction. Never use it inside
// Write or Read, whose connections may be all that the pool has.
func (d *DB) Reader(ctx context.Context) *Tx {
	return &Tx{ctx: ctx, pool: d.reader, postgres: d.Postgres()}
}

func (d *DB) transact(ctx context.Context, p *pool, options *sql.TxOptions, fn func(*Tx) error) error {
	sqlTx, err := p.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // fails only when the transaction is already over
	tx := &Tx{ctx: ctx, pool: p, sql: sqlTx, postgres: d.Postgres()}
	if !tx.postgres {
		// SQLite waits for nothing once it has begun, and watching a context costs a goroutine per statement.
		tx.ctx = context.WithoutCancel(ctx)
	}
	if err := fn(tx); err != nil {
		return err
	}
	if err := sqlTx.Commit(); err != nil {
		if options == nil {
			d.doubts.Add(1)
		}
		return fmt.Errorf("commit: %w", err)
	}
	for _, hook := range tx.committed {
		hook()
	}
	return nil
}

// AfterCommit runs hook once the transaction is on disk, before Write returns.
// The hooks of two transactions may run in either order.
func (tx *Tx) AfterCommit(hook func()) { tx.committed = append(tx.committed, hook) }

// Raw hands the transaction to a library.
func (tx *Tx) Raw() (context.Context, *sql.Tx) { return tx.ctx, tx.sql }

// Locking makes a SELECT lock its rows until the transaction ends. On SQLite the
// transaction already excludes every other writer. The weaker NO KEY form lets
// others insert rows that refer to these.
func (tx *Tx) Locking(query string) string {
	if tx.postgres {
		return query + " FOR NO KEY UPDATE"
	}
	return query
}

// ByIndex makes the rest of a transaction use indexes. Postgres would keep the plan that it made while
// a table was small, and read all of the table each time, while an import makes it large.
func (tx *Tx) ByIndex() error {
	if tx.postgres {
		return tx.Exec(`SET LOCAL enable_seqscan = off`)
	}
	return nil
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.Count(query, args...)
	return err
}

// Count runs a statement and returns how many rows it changed.
func (tx *Tx) Count(query string, args ...any) (int64, error) {
	var result sql.Result
	var err error
	if stmt := tx.pool.prepared(query); stmt != nil {
		result, err = tx.sql.StmtContext(tx.ctx, stmt).ExecContext(tx.ctx, args...)
	} else {
		result, err = tx.sql.ExecContext(tx.ctx, query, args...)
	}
	if err != nil {
		return 0, failed(query, err)
	}
	return result.RowsAffected()
}

// Each scans every row into dest and calls fn, which must not use tx.
func (tx *Tx) Each(dest []any, fn func() error, query string, args ...any) error {
	rows, err := tx.query(query, args)
	if err != nil {
		return failed(query, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return failed(query, err)
		}
		if err := fn(); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return failed(query, err)
	}
	return nil
}

func (tx *Tx) query(query string, args []any) (*sql.Rows, error) {
	switch stmt := tx.pool.prepared(query); {
	case stmt != nil && tx.sql != nil:
		return tx.sql.StmtContext(tx.ctx, stmt).QueryContext(tx.ctx, args...)
	case stmt != nil:
		return stmt.QueryContext(tx.ctx, args...)
	case tx.sql != nil:
		return tx.sql.QueryContext(tx.ctx, query, args...)
	default:
		return tx.pool.QueryContext(tx.ctx, query, args...)
	}
}

// Scan reads a query's only row into dest, or fails with ErrNoRow.
func (tx *Tx) Scan(dest []any, query string, args ...any) error {
	found := false
	err := tx.Each(dest, func() error { found = true; return nil }, query, args...)
	if err == nil && !found {
		return ErrNoRow
	}
	return err
}

// Advance adds n to a named counter, which starts at zero, and returns its new value.
func (tx *Tx) Advance(counter string, n int64) (int64, error) {
	return Value[int64](tx, `
		INSERT INTO counters (name, value) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET value = counters.value + $2 RETURNING value`, counter, n)
}

// Counter reads a named counter.
func (tx *Tx) Counter(name string) (int64, error) {
	return Value[int64](tx, `SELECT coalesce(max(value), 0) FROM counters WHERE name = $1`, name)
}
