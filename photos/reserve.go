package photos

import (
	"fmt"

	"reparto/internal/disk"
	"reparto/internal/fault"
)

// AutoReserve keeps 1 GB free, or a twentieth of a disk that is smaller than 20 GB.
const AutoReserve = -1

// Reserve is how much of a disk of some size uploads leave free.
func (s *Store) Reserve(total uint64) uint64 {
	if s.reserve == AutoReserve {
		return disk.Reserve(total)
	}
	return uint64(s.reserve)
}

// checkRoom refuses an upload that would use the space kept for the database.
func (s *Store) checkRoom() error {
	if s.reserve == 0 {
		return nil
	}
	free, total, err := disk.Space(s.local.root)
	if err != nil {
		return unavailable(fmt.Errorf("measure the free space of %s: %w", s.local.root, err))
	}
	if reserve := s.Reserve(total); free < reserve {
		return noRoom(fmt.Errorf("%s has %d MB free, and --reserve keeps %d MB", s.local.root, free/1e6, reserve/1e6))
	}
	return nil
}

func noRoom(cause error) error {
	return fmt.Errorf("%w: %w", fault.New(fault.KindNoRoom,
		"the server's disk is too full for photos, though everything else works; keep the photo, and send it again once the office has freed some space"), cause)
}
