// Package fleet owns drivers, their phones and their shifts, and decides which
// fixes may be stored. Anything that can affect an order starts in dispatch,
// which locks the driver and passes its transaction down.
package fleet

import (
	"context"
	"fmt"
	"sync"

	"reparto/geo"
	"reparto/geo/track"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/live"
	"reparto/internal/settings"
)

// Fleet is every driver.
type Fleet struct {
	db       *db.DB
	clock    clock.Clock
	settings *settings.Store
	keys     *auth.Keys
	index    *geo.Index
	track    *track.Store

	// Changes says when a driver's work or phones have changed.
	Changes live.Hub[ids.Driver]

	rejections rejections
	opened     clock.Time
	roster     roster
	doubts     int64     // the database's count when the roster was last loaded
	senders    sync.Map  // auth.KeyID to *sender
	reports    sync.Pool // of *[]geo.Report
}

// Open loads the drivers and their live positions.
func Open(ctx context.Context, d *db.DB, now clock.Clock, s *settings.Store, keys *auth.Keys) (*Fleet, error) {
	f := &Fleet{db: d, clock: now, settings: s, keys: keys, index: &geo.Index{}, opened: now()}
	f.roster = roster{index: f.index, holders: map[geo.Slot]struct{}{}}
	f.rejections.runs = map[geo.Slot]rejectionRun{}
	f.reports.New = func() any { return new([]geo.Report) }
	// Positions come first: while nobody is available, replaying them does not touch the tree.
	var err error
	if f.track, err = track.Open(ctx, d, f.index, now); err != nil {
		return nil, err
	}
	f.index.Sweep(s.Get().FreshSince(now()))
	return f, f.load(ctx)
}

// History is where the fleet's fixes are kept.
func (f *Fleet) History() *track.Store { return f.track }

// Tidy keeps memory in step with time and with the database. One goroutine calls it.
func (f *Fleet) Tidy(ctx context.Context) error {
	f.index.Sweep(f.settings.Get().FreshSince(f.clock()))
	if f.db.Doubts() != f.doubts {
		return f.load(ctx)
	}
	return nil
}

// Expire deletes the fixes that are past the company's retention.
func (f *Fleet) Expire(ctx context.Context) error {
	return f.track.Expire(ctx, f.settings.Get().KeptSince(f.clock()))
}

func (f *Fleet) load(ctx context.Context) error {
	doubts := f.db.Doubts()
	var d Driver
	err := f.db.Reader(ctx).Each([]any{&d.ID, &d.Slot, &d.Version, &d.Capacity, &d.Held, &d.OnShift, &d.ShiftStart, &d.ShiftEnd},
		func() error { f.roster.mirror(&d); return nil },
		`SELECT id, slot, version, capacity, held, on_shift, shift_start, shift_end FROM drivers`)
	if err != nil {
		return fmt.Errorf("load the drivers: %w", err)
	}
	f.doubts = doubts
	return nil
}
