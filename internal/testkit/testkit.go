// Package testkit gives a test a real, empty database and a clock that it controls.
package testkit

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/testkit/postgres"
)

// PostgresVariable names the server that tests make their databases on. Unset, they use SQLite.
const PostgresVariable = "REPARTO_TEST_POSTGRES"

// Root is the top of the source tree.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Config describes an empty database and data folder that last until the test ends.
func Config(t testing.TB) db.Config {
	t.Helper()
	schema, err := os.ReadFile(filepath.Join(Root(), "schema.sql"))
	require.NoError(t, err)
	config := db.Config{Dir: t.TempDir(), Schema: string(schema)}
	if server := os.Getenv(PostgresVariable); server != "" {
		url, drop, err := postgres.NewDatabase(t.Context(), server)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, drop()) })
		config.URL = url
	}
	return config
}

// Open opens the database until the test ends.
func Open(t testing.TB, config db.Config) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.Close()) })
	return d
}

// Log shows warnings and errors beside the test's own output.
func Log(t testing.TB) *slog.Logger {
	return slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// Clock stands still until it is told to move.
type Clock struct{ elapsed atomic.Int64 }

// Now starts at 11:00 in Seville on Monday 15 March 2027.
func (c *Clock) Now() clock.Time {
	return clock.Of(time.Date(2027, time.March, 15, 10, 0, 0, 0, time.UTC)).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock.
func (c *Clock) Advance(d time.Duration) { c.elapsed.Add(int64(d)) }

// Eventually waits for work that runs in the background. Its limit only keeps a broken test from hanging.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		require.False(t, time.Now().After(deadline), "gave up waiting until %s", what)
	}
}
