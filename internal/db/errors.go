package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"reparto/internal/fault"
)

// ErrNoRow means that a query for one row found none.
var ErrNoRow = sql.ErrNoRows

// Found turns ErrNoRow into the fault that a caller should see.
func Found(err error, what string) error {
	if errors.Is(err, ErrNoRow) {
		return fault.NotFound(what)
	}
	return err
}

// failed names the statement by its opening words. Arguments may be private, and stay out.
func failed(query string, err error) error {
	return fmt.Errorf("%.60s: %w", strings.Join(strings.Fields(query), " "), err)
}

// Passing reports whether err is the database being away, busy or full, so that trying again may work.
func Passing(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		// By class: connection, rollback, resources, lock not available, shutdown, system.
		return slices.Contains([]string{"08", "40", "53", "55", "57", "58"}, e.Code[:2])
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains([]int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_INTERRUPT}, e.Code()&0xff)
	}
	if _, ok := errors.AsType[*net.OpError](err); ok || pgconn.SafeToRetry(err) {
		return true
	}
	return slices.ContainsFunc(
		[]error{ErrRetry, context.DeadlineExceeded, context.Canceled, driver.ErrBadConn, sql.ErrTxDone, sql.ErrConnDone, io.ErrUnexpectedEOF},
		func(target error) bool { return errors.Is(err, target) })
}
