//go:build unix

package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Space measures, in bytes, the disk that holds dir. Space kept for root is not free.
func Space(dir string) (free, total uint64, err error) {
	var disk unix.Statfs_t
	err = unix.Statfs(dir, &disk)
	return uint64(disk.Bavail) * uint64(disk.Bsize), disk.Blocks * uint64(disk.Bsize), err //nolint:unconvert // the types differ between systems
}

// Full reports whether err says that a disk has no room.
func Full(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
