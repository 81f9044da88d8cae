package track

import (
	"context"
	"sync"
	"time"

	"reparto/geo"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/loop"
)

const (
	// maxWaiting bounds the fixes held in memory while the database stalls: two seconds at full load.
	maxWaiting = 100_000
	// maxWait is how long a caller waits for a stalled database.
	maxWait = 3 * time.Second

	// A commit costs as much as a hundred fixes, so it waits a moment for company.
	fullGroup = 16 // batches
	maxLinger = 45 * time.Millisecond
	// When company does not come, up to this many commits go without waiting.
	maxHurry = 256
)

// group is the batches that will share one commit.
type group struct {
	data    []byte
	batches int
	fixes   int
	done    chan struct{}
	err     error // set before done is closed
}

// intake gathers batches into groups.
type intake struct {
	mu   sync.Mutex
	next *group
	bell loop.Bell // rung when a group opens and when it is full

	// Only Run uses these.
	logID   int64
	reports []geo.Report
	hurry   int // commits left that do not linger
	backoff int
}

func stalled() error {
	return fault.New(fault.KindUnavailable, "the database is not keeping up with positions; send these again in a moment")
}

// Append returns nil once the reports are on disk and in the index. After an
// error they may still get there, and sending them again does no harm.
func (s *Store) Append(ctx context.Context, reports []geo.Report) error {
	g := s.intake.join(reports)
	if g == nil {
		return stalled()
	}
	timeout := time.NewTimer(maxWait)
	defer timeout.Stop()
	select {
	case <-g.done:
		return g.err
	case <-timeout.C:
		return stalled()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (in *intake) join(reports []geo.Report) *group {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.next == nil {
		in.next = &group{done: make(chan struct{}), data: make([]byte, 0, 24*len(reports)*fullGroup)}
	}
	g := in.next
	if g.fixes+len(reports) > maxWaiting {
		return nil
	}
	g.data = packBatch(g.data, reports)
	g.fixes += len(reports)
	if g.batches++; g.batches == 1 || g.batches == fullGroup {
		in.bell.Ring()
	}
	return g
}

// Run commits groups until ctx ends.
func (s *Store) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.intake.bell:
		}
		if g := s.intake.gather(); g != nil {
			g.err = s.commit(ctx, g.data)
			close(g.done)
		}
	}
}

// gather closes the open group. Lingering pays only when other callers are
// about, so each time that it fails to fill a group it is skipped for longer.
func (in *intake) gather() *group {
	if g := in.take(fullGroup); g != nil {
		in.hurry = 0
		return g
	}
	if in.hurry > 0 {
		in.hurry--
		return in.take(1)
	}
	timeout := time.NewTimer(maxLinger)
	defer timeout.Stop()
	for {
		select {
		case <-in.bell:
			if g := in.take(fullGroup); g != nil {
				in.backoff = 0
				return g
			}
		case <-timeout.C:
			in.backoff = min(4*in.backoff+1, maxHurry)
			in.hurry = in.backoff
			return in.take(1)
		}
	}
}

// take returns the open group if it has at least so many batches.
func (in *intake) take(batches int) (g *group) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.next != nil && in.next.batches >= batches {
		g, in.next = in.next, nil
	}
	return g
}

func (s *Store) commit(ctx context.Context, data []byte) error {
	if s.recent.size() > 2*segmentFixes {
		return stalled() // compaction is failing, and memory must not grow
	}
	s.intake.logID++ // a commit that reports failure may have used the id all the same
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO track_log (id, data) VALUES ($1, $2)`, s.intake.logID, data)
	})
	if err != nil {
		return err
	}
	return s.apply(s.intake.logID, data)
}
