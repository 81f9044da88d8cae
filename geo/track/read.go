package track

import (
	"cmp"
	"context"
	"slices"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
)

// chunksPerRead is how many chunks are fetched between checks for having enough.
// The fullest segments hold about 30 fixes of a driver.
func chunksPerRead(limit int) int {
	if limit > 2000 {
		return 240
	}
	return 60
}

// Read returns a driver's first fixes in [from, to], oldest first and each once.
func (s *Store) Read(ctx context.Context, slot geo.Slot, from, to clock.Time, limit int) ([]geo.Fix, error) {
	// Fixes move from erasable to erased, and from memory to segments. Reading in
	// that same order can meet one twice, but never misses one or shows an erased one.
	tx := s.db.Reader(ctx)
	erasures, err := pendingErasures(tx)
	if err != nil {
		return nil, err
	}
	erasures = slices.DeleteFunc(erasures, func(e erasure) bool { return e.slot != slot })
	first, last := geo.RepeatWindow(from, to)
	keep := func(at clock.Time) bool {
		return at >= first && at <= last && !slices.ContainsFunc(erasures, func(e erasure) bool { return !e.spares(at) })
	}
	newest, err := s.recent.read(slot, keep)
	if err != nil {
		return nil, err
	}
	segments, err := segmentsBetween(tx, first, last)
	if err != nil {
		return nil, err
	}
	var fixes []geo.Fix
	for part := range slices.Chunk(segments, chunksPerRead(limit)) {
		if len(fixes) >= limit {
			fixes = inOrder(fixes)
			settled, _ := geo.RepeatWindow(part[0].first, 0) // no unread segment can change what is before this
			if len(between(fixes, from, settled-1)) >= limit {
				break
			}
		}
		if fixes, err = readChunks(tx, fixes, part, slot, keep); err != nil {
			return nil, err
		}
	}
	fixes = between(inOrder(append(fixes, newest...)), from, to)
	return fixes[:min(limit, len(fixes))], nil
}

func segmentsBetween(tx *db.Tx, from, to clock.Time) ([]segment, error) {
	segments, err := db.All(tx, func(seg *segment) []any { return []any{&seg.id, &seg.first} },
		`SELECT id, first_at FROM track_segments WHERE last_at >= $1 AND first_at <= $2`, from, to)
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.first, b.first) })
	return segments, err
}

func readChunks(tx *db.Tx, fixes []geo.Fix, segments []segment, slot geo.Slot, keep func(clock.Time) bool) ([]geo.Fix, error) {
	chunks := make([]any, len(segments))
	for i, seg := range segments {
		chunks[i] = seg.id + int64(slot)
	}
	var data []byte
	fixes = slices.Grow(fixes, 32*len(segments))
	err := tx.Each([]any{&data}, func() (err error) {
		fixes, err = unpackChunk(fixes, data, keep)
		return err
	}, `SELECT data FROM track_chunks WHERE id IN (`+db.Marks(len(chunks))+`) ORDER BY id`, chunks...)
	return fixes, err
}

// inOrder sorts fixes by time. Of those taken at one time it keeps the one with the highest seq.
func inOrder(fixes []geo.Fix) []geo.Fix {
	tidy := true // as they usually are
	for i := 1; i < len(fixes) && tidy; i++ {
		tidy = fixes[i].At > fixes[i-1].At && fixes[i].PhoneTime() > fixes[i-1].PhoneTime()
	}
	if tidy {
		return fixes
	}
	by := func(key func(*geo.Fix) clock.Time) {
		slices.SortFunc(fixes, func(a, b geo.Fix) int {
			if c := cmp.Compare(key(&a), key(&b)); c != 0 {
				return c
			}
			return cmp.Or(cmp.Compare(b.Seq, a.Seq), cmp.Compare(a.At, b.At), cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon))
		})
	}
	by((*geo.Fix).PhoneTime)
	fixes = slices.CompactFunc(fixes, func(a, b geo.Fix) bool { return a.Repeats(&b) })
	by(func(f *geo.Fix) clock.Time { return f.At })
	return slices.CompactFunc(fixes, func(a, b geo.Fix) bool { return a.At == b.At })
}

// between cuts sorted fixes to [from, to].
func between(fixes []geo.Fix, from, to clock.Time) []geo.Fix {
	find := func(at clock.Time) int {
		i, _ := slices.BinarySearchFunc(fixes, at, func(f geo.Fix, at clock.Time) int { return cmp.Compare(f.At, at) })
		return i
	}
	return fixes[find(from):find(max(from, to+1))]
}
