package photos

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	ownerFile    = "database-id"
	draftsDir    = "drafts"
	originalsDir = "originals"
	copiesDir    = "copies"
)

func originalName(id ID) string { return filepath.Join(originalsDir, string(id)) }

// copyName spreads the copies over 1,024 folders by the random end of the id.
func copyName(id ID, size Size) string {
	return filepath.Join(copiesDir, string(id[len(id)-2:]), string(id)+"."+string(size)+".jpg")
}

// folder keeps files so that each is either absent, or whole and on disk.
type folder struct{ root string }

// openFolder refuses another database's folder, where every photo would look like a stray.
func openFolder(root, database string) (folder, error) {
	f := folder{filepath.Clean(root)}
	for _, dir := range []string{"", draftsDir, originalsDir, copiesDir} {
		if err := makeDir(f.path(dir)); err != nil {
			return f, err
		}
	}
	recorded, err := f.read(ownerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return f, f.write(ownerFile, []byte(database+"\n"))
	}
	if owner := strings.TrimSpace(string(recorded)); err == nil && owner != database {
		err = fmt.Errorf("%s belongs to the database %s, and this one is %s; give the --database-url that it was used with, or another --data folder",
			root, owner, database)
	}
	return f, err
}

func (f folder) path(name string) string { return filepath.Join(f.root, name) }

func (f folder) open(name string) (io.ReadSeekCloser, error) { return os.Open(f.path(name)) }

func (f folder) read(name string) ([]byte, error) { return os.ReadFile(f.path(name)) }

func (f folder) exists(name string) (bool, error) {
	_, err := os.Stat(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (f folder) write(name string, data []byte) error {
	return f.create(name, func(draft io.ReadWriteSeeker) error {
		_, err := draft.Write(data)
		return err
	})
}

// create lets fill write and inspect a draft, which gets its name only if fill returns nil.
func (f folder) create(name string, fill func(draft io.ReadWriteSeeker) error) error {
	draft, err := os.CreateTemp(f.path(draftsDir), "")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // fails once the draft has its name
	defer draft.Close()
	if err := fill(draft); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	dir := filepath.Dir(f.path(name))
	if strings.HasPrefix(name, copiesDir) {
		if err := makeDir(dir); err != nil {
			return err
		}
	}
	if err := os.Rename(draft.Name(), f.path(name)); err != nil {
		return err
	}
	return syncDir(dir)
}

// remove succeeds if the file is already gone.
func (f folder) remove(name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// makeDir syncs the parent even if dir exists, since whoever made it may not have yet.
func makeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

func syncDir(dir string) error {
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(handle.Sync(), handle.Close())
}
