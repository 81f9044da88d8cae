package photos

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"reparto/internal/db"
	"reparto/internal/disk"
	"reparto/internal/loop"
)

const (
	// strayAge is far beyond any upload, any commit in doubt, and any sane difference between clocks.
	strayAge   = 24 * time.Hour
	sweepBatch = 500
)

// Chores are for the one process that receives uploads, since only it knows which are under way.
func (s *Store) Chores() []loop.Task {
	return []loop.Task{
		{Name: "expire photos", Every: 10 * time.Minute, Do: s.Expire},
		{Name: "sweep stray photo files", Every: 24 * time.Hour, Do: func(ctx context.Context) error {
			return s.Sweep(ctx, time.Now().Add(-strayAge)) // files are dated by the real clock
		}},
	}
}

// Sweep deletes the files, written before a time, that nothing will ever read.
// It leaves alone any whose name Reparto would not have made.
func (s *Store) Sweep(ctx context.Context, before time.Time) error {
	err := s.local.walk(ctx, draftsDir, func(name string, written time.Time) error {
		number, ours := strings.CutPrefix(name, path.Join(draftsDir, disk.DraftPrefix))
		if !ours || strings.Trim(number, "0123456789") != "" || !written.Before(before) {
			return nil
		}
		return s.local.remove(ctx, name)
	})
	if err != nil {
		return err
	}
	if err := s.confirm(ctx); err != nil {
		return err
	}
	batch := map[string]ID{}
	for _, dir := range []string{originalsDir, copiesDir} {
		err := s.files.walk(ctx, dir, func(name string, written time.Time) error {
			id := ID(idPattern.FindString(name))
			if id == "" || !slices.Contains(allNames(id), name) || !written.Before(before) {
				return nil
			}
			// This comes before the rows are read: an upload that has ended has its row, or never will.
			if _, arriving := s.arriving.Load(id); arriving {
				return nil
			}
			if batch[name] = id; len(batch) < sweepBatch {
				return nil
			}
			defer clear(batch)
			return s.removeStrays(ctx, batch)
		})
		if err != nil {
			return err
		}
	}
	return s.removeStrays(ctx, batch)
}

// removeStrays needs no lock, because a stray stays one: ids are never used
// again, and a photo never goes back from ready or expired.
func (s *Store) removeStrays(ctx context.Context, batch map[string]ID) error {
	var (
		tx     = s.db.Reader(ctx)
		args   db.Args
		id     ID
		state  State
		states = map[ID]State{}
	)
	query := `SELECT id, state FROM photos WHERE ` + db.In(tx, "id", &args, slices.AppendSeq([]ID{}, maps.Values(batch)))
	if err := tx.Each([]any{&id, &state}, func() error { states[id] = state; return nil }, query, args...); err != nil {
		return err
	}
	for name, id := range batch {
		if state, recorded := states[id]; !recorded || state == Expired || state == Ready && name == originalName(id) {
			if err := s.files.remove(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}
