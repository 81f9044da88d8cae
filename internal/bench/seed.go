package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"reparto/geo"
	"reparto/geo/track"
	"reparto/internal/clock"
	"reparto/internal/db"
)

// seed stops the server, stores a model's first fixes through the server's own
// code and far faster than time passes, and starts it again. It returns how many segments there are.
func (s *reparto) seed(ctx context.Context, m *model, fixes, perSegment int) (segments int, err error) {
	if err := s.Stop(); err != nil {
		return 0, err
	}
	err = s.withDatabase(ctx, func(d *db.DB) error {
		slots := make([]geo.Slot, len(s.ids))
		for i, id := range s.ids {
			if slots[i], err = db.Value[geo.Slot](d.Reader(ctx), `SELECT slot FROM drivers WHERE id = $1`, id); err != nil {
				return err
			}
		}
		if err := writeSegments(ctx, d, m, slots, fixes, perSegment); err != nil {
			return err
		}
		p, err := readProgress(ctx, d)
		segments = p.segments
		return err
	})
	if err != nil {
		return 0, err
	}
	return segments, s.Restart(ctx)
}

func writeSegments(ctx context.Context, d *db.DB, m *model, slots []geo.Slot, fixes, perSegment int) error {
	const perAppend = 20_000
	// The store reads this clock only for the age of its log, so moving it on makes a compaction due.
	var hours atomic.Int64
	store, err := track.Open(ctx, d, &geo.Index{}, func() clock.Time { return clock.Of(m.epoch.Add(time.Duration(hours.Load()) * time.Hour)) })
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running.Go(func() { store.Run(ctx) })

	var reports []geo.Report
	for number := range fixes {
		f := m.fix(number)
		reports = append(reports, geo.Report{Slot: slots[f.driver], Seen: f.at, Fix: geo.Fix{
			At: f.at, Seq: int64(f.seq), Spot: f.Spot(),
			Accuracy: geo.ReadingOf(f.accuracy), Speed: geo.ReadingOf(f.speed), Heading: geo.HeadingOf(f.heading),
		}})
		closes := (number+1)%perSegment == 0 || number+1 == fixes
		if closes || len(reports) == perAppend {
			if err := store.Append(ctx, reports); err != nil {
				return err
			}
			reports = reports[:0]
		}
		if closes {
			hours.Add(1)
			if err := store.Compact(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
