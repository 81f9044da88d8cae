// Package disk owns the steps that make a file survive a power cut, and the measuring of free space.
package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// MakeDir syncs the parent even if dir exists, since whoever made it may not have yet.
func MakeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

// Draft lends use an empty file in dir, and deletes it unless use has kept it.
func Draft(dir string, use func(*os.File) error) error {
	draft, err := os.CreateTemp(dir, DraftPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // fails once the draft has its name
	defer draft.Close()
	return use(draft)
}

// DraftPrefix starts the name of a draft, which a crash can leave behind.
const DraftPrefix = "draft-"

// Keep closes a draft and gives it its name, in one step that lasts.
func Keep(draft *os.File, path string) error {
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func syncDir(dir string) error {
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(handle.Sync(), handle.Close())
}

// Reserve is the free space that uploads leave to the database by default: 1 GB, or a twentieth of a smaller disk than 20 GB.
func Reserve(total uint64) uint64 { return min(1e9, total/20) }
