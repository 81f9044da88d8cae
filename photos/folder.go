package photos

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"reparto/internal/disk"
)

// folder keeps files on a disk. Each is written as a draft, and then renamed.
type folder struct{ root string }

func openFolder(root string, dirs ...string) (folder, error) {
	f := folder{filepath.Clean(root)}
	for _, dir := range append([]string{""}, dirs...) {
		if err := disk.MakeDir(f.path(dir)); err != nil {
			return f, err
		}
	}
	return f, nil
}

// location leaves out the path, since each machine may mount the folder elsewhere.
func (folder) location() string { return "a folder" }

func (f folder) path(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

func (f folder) draft(use func(*os.File) error) error { return disk.Draft(f.path(draftsDir), use) }

func (f folder) keep(_ context.Context, name string, draft *os.File) error {
	if strings.HasPrefix(name, copiesDir) {
		if err := disk.MakeDir(filepath.Dir(f.path(name))); err != nil {
			return err
		}
	}
	return disk.Keep(draft, f.path(name))
}

func (f folder) write(ctx context.Context, name string, data []byte) error {
	return f.draft(func(draft *os.File) error {
		if _, err := draft.Write(data); err != nil {
			return err
		}
		return f.keep(ctx, name, draft)
	})
}

func (f folder) read(_ context.Context, name string) ([]byte, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	}
	return data, err
}

func (f folder) remove(_ context.Context, name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// walk follows no link. filepath.WalkDir would hold a whole folder's names in memory.
func (f folder) walk(ctx context.Context, dir string, visit func(string, time.Time) error) error {
	handle, err := os.Open(f.path(dir))
	if err != nil {
		return err
	}
	defer handle.Close()
	for ctx.Err() == nil {
		entries, err := handle.Readdir(256)
		if errors.Is(err, io.EOF) {
			return nil
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case err != nil:
			case entry.IsDir():
				err = f.walk(ctx, name, visit)
			case entry.Mode().IsRegular():
				err = visit(name, entry.ModTime())
			}
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
