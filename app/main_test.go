package app_test

import (
	"context"
	"log"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/client"
	"reparto/internal/db"
	"reparto/internal/testkit/process"
)

// binary is built once, before any test, and never changes.
var binary process.Binary

func TestMain(m *testing.M) {
	var err error
	if binary, err = process.Build(context.Background()); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := binary.Remove(); err != nil {
		log.Fatal(err)
	}
}

// serve runs a server until the test ends.
func serve(t *testing.T, storage db.Config, flags ...string) *process.Server {
	t.Helper()
	server, err := binary.Serve(t.Context(), storage, flags...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Kill()) })
	return server
}

// launch runs a command until the test ends.
func launch(t *testing.T, b process.Binary, args ...string) *process.Process {
	t.Helper()
	p, err := b.Start(t.Context(), args...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Kill()) })
	return p
}

// succeeds demands that a command exits with 0, and returns its standard output.
func succeeds(t *testing.T, b process.Binary, args ...string) string {
	t.Helper()
	p, err := b.Run(t.Context(), args...)
	require.NoError(t, err)
	return p.Output()
}

// fails demands that a command exits with 1 and nothing on standard output, and returns its standard error.
func fails(t *testing.T, b process.Binary, args ...string) string {
	t.Helper()
	p, err := b.Run(t.Context(), args...)
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit)
	require.Equal(t, 1, exit.ExitCode(), p.Log())
	require.Empty(t, p.Output())
	return p.Log()
}

// on adds the flags that point a command at the storage.
func on(storage db.Config, args ...string) []string {
	return append(args, process.StorageFlags(storage)...)
}

// call demands that a request succeeds.
func call[T any](t *testing.T, c client.Client, method, path string, body any) T {
	t.Helper()
	answer, err := client.Call[T](t.Context(), c, method, path, body)
	require.NoError(t, err)
	return answer
}

// list demands every page of a list.
func list[T any](t *testing.T, c client.Client, path string) []T {
	t.Helper()
	items, err := client.List[T](t.Context(), c, path)
	require.NoError(t, err)
	return items
}

// await demands that a process writes something, and returns the pattern's last group.
func await(t *testing.T, p *process.Process, pattern string) string {
	t.Helper()
	match, err := p.Await(pattern)
	require.NoError(t, err)
	return match[len(match)-1]
}
