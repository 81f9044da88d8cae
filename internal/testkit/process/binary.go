// Package process builds the reparto binary and runs it as an operator would,
// for tests, checks on real data and benchmarks.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"reparto/internal/db"
	"reparto/internal/testkit"
)

// Binary is a built reparto.
type Binary struct {
	Path string
	env  []string
}

// Build compiles the source tree into a temporary folder. It takes seconds, so share the result.
func Build(ctx context.Context) (Binary, error) {
	dir, err := os.MkdirTemp("", "reparto-binary-")
	if err != nil {
		return Binary{}, err
	}
	b := Binary{Path: filepath.Join(dir, "reparto")}
	cmd := exec.CommandContext(ctx, "go", "build", "-tags=nodynamic", "-buildvcs=false", "-o", b.Path, ".")
	cmd.Dir, cmd.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return Binary{}, errors.Join(fmt.Errorf("build reparto: %w\n%s", err, output), b.Remove())
	}
	return b, nil
}

// Remove deletes what Build made.
func (b Binary) Remove() error { return os.RemoveAll(filepath.Dir(b.Path)) }

// With returns the same binary, run with more variables, each as NAME=value.
func (b Binary) With(env ...string) Binary {
	b.env = slices.Concat(b.env, env)
	return b
}

// Environment leaves out the caller's REPARTO_ variables, which may name a real database.
func (b Binary) Environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "REPARTO_") })
	return append(inherited, b.env...)
}

// Run runs a command to its end. An exit code other than 0 is an *exec.ExitError.
func (b Binary) Run(ctx context.Context, args ...string) (*Process, error) {
	p, err := b.Start(ctx, args...)
	if err != nil {
		return nil, err
	}
	return p, p.Wait()
}

// StorageFlags point a command at a data folder and its database.
func StorageFlags(storage db.Config) []string {
	return []string{"--data", storage.Dir, "--database-url", storage.URL}
}

// CreateKey returns a new key from `reparto key create`.
func (b Binary) CreateKey(ctx context.Context, storage db.Config, role, name string) (string, error) {
	p, err := b.Run(ctx, append([]string{"key", "create", "--role", role, "--name", name}, StorageFlags(storage)...)...)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(p.Output()), nil
}
