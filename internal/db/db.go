// Package db owns the connection to SQLite or Postgres, and the few differences
// between them. Features write one SQL text for both, with $1 placeholders.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // registers the driver
)

// Config says where the database is.
type Config struct {
	Dir    string // the data folder; created if missing
	URL    string // Postgres; empty means SQLite in Dir
	Schema string // the text of schema.sql
}

// DB is an open database.
type DB struct {
	config Config
	id     string
	writer *pool
	reader *pool
	doubts atomic.Int64
}

// postgresConnections leaves most of the server's default 100 to other processes.
const postgresConnections = 16

// Open connects, and creates the schema in an empty database.
func Open(ctx context.Context, config Config) (*DB, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	d := &DB{config: config}
	connect := d.connectSQLite
	if d.Postgres() {
		connect = d.connectPostgres
	}
	if err := connect(); err != nil {
		return nil, err
	}
	if err := d.install(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), d.Close())
	}
	return d, nil
}

func (d *DB) connectPostgres() error {
	config, err := pgx.ParseConfig(d.config.URL)
	if err != nil {
		// The parser's own message repeats the URL, and may not find the password to hide it.
		return errors.New("the database URL is not valid; write it as postgres://user:password@host:5432/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	d.writer = newPool(stdlib.OpenDB(*config), postgresConnections, false)
	d.reader = d.writer
	return nil
}

func (d *DB) connectSQLite() error {
	path, err := filepath.Abs(filepath.Join(d.config.Dir, "reparto.db"))
	if err != nil {
		return err
	}
	// SQLite would create the file readable by everyone; its journal copies the mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		if err := file.Close(); err != nil {
			return err
		}
	}
	open := func(options string) (*sql.DB, error) {
		dsn := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: "_pragma=busy_timeout(5000)&" + options}
		return sql.Open("sqlite", dsn.String())
	}
	writer, err := open("_txlock=immediate&_pragma=auto_vacuum(INCREMENTAL)&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=cache_size(-16000)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return err
	}
	reader, err := open("_pragma=query_only(1)")
	if err != nil {
		return errors.Join(err, writer.Close())
	}
	d.writer = newPool(writer, 1, true)
	d.reader = newPool(reader, max(4, runtime.GOMAXPROCS(0)), true)
	return nil
}

// Close closes every connection.
func (d *DB) Close() error { return errors.Join(d.reader.Close(), d.writer.Close()) }

// Postgres reports whether this is Postgres rather than SQLite.
func (d *DB) Postgres() bool { return d.config.URL != "" }

// Kind names the database for people.
func (d *DB) Kind() string {
	if d.Postgres() {
		return "Postgres"
	}
	return "SQLite"
}

// URL is the address of Postgres. It may hold a password.
func (d *DB) URL() string { return d.config.URL }

// ID is made when the database is created, and never changes.
func (d *DB) ID() string { return d.id }

// Pool is the writer's pool, for River. SQLite has one writer connection, so
// using the pool inside Write waits for itself.
func (d *DB) Pool() *sql.DB { return d.writer.DB }

// Doubts counts commits whose outcome is unknown. Their after-commit hooks did
// not run, so whoever mirrors a table in memory reloads it when this changes.
func (d *DB) Doubts() int64 { return d.doubts.Load() }

// pool adds to sql.DB the cache of prepared statements that pgx has and the SQLite driver lacks.
type pool struct {
	*sql.DB
	caches     bool
	statements sync.Map // query text to *sql.Stmt, nil while it is being prepared

	preparing sync.RWMutex // read-locked by each preparation, which may be opening a connection
}

// Close waits for preparations, or one could create SQLite's files again afterwards.
func (p *pool) Close() error {
	p.preparing.Lock()
	defer p.preparing.Unlock()
	return p.DB.Close()
}

func newPool(db *sql.DB, connections int, caches bool) *pool {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db, caches: caches}
}

// prepared returns nil the first time: preparing needs a connection, and the caller may hold the only one.
func (p *pool) prepared(query string) *sql.Stmt {
	if !p.caches {
		return nil
	}
	known, ok := p.statements.LoadOrStore(query, (*sql.Stmt)(nil))
	if !ok {
		go func() {
			p.preparing.RLock()
			defer p.preparing.RUnlock()
			if stmt, err := p.PrepareContext(context.Background(), query); err == nil {
				p.statements.Store(query, stmt)
			}
		}()
	}
	return known.(*sql.Stmt)
}
