package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reparto/geo"
	"reparto/internal/db"
)

const (
	restartTarget = 5 * time.Second
	// A small fleet's log is compacted for its age before it is full.
	oldestLog = 14 * time.Minute
)

// crash kills the server under load with its log nearly full, which is the
// most that a restart has to replay, and then sends what accrued meanwhile.
func (r soakRun) crash(ctx context.Context) error {
	g := r.gateway
	logged, err := r.logged(ctx)
	if err != nil {
		return err
	}
	missing := max(0, min(r.logFixes, g.model.fixesIn(oldestLog))-logged)
	fmt.Printf("\nfilling the log with %d more fixes, then SIGKILL and %v without a server\n", missing, r.outage)
	unanswered, err := r.killAt(ctx, g.next+missing/batchSize)
	if err != nil {
		return err
	}
	killed := time.Now()
	point, t, err := r.undoubtedSearch(unanswered[0])
	if err != nil {
		return err
	}
	if err := sleep(ctx, time.Until(killed.Add(r.outage))); err != nil {
		return err
	}
	restart, err := r.restart(ctx, point, t)
	if err != nil {
		return err
	}
	if logged, err = r.logged(ctx); err != nil {
		return err
	}

	// Sending every acknowledged batch again would hide the loss of one, so every other is left out.
	again := slices.Clone(unanswered)
	for batch := max(0, unanswered[0]-g.batchesOf(1)); batch < unanswered[0]; batch += 2 {
		again = append(again, batch)
	}
	began, before := time.Now(), g.sent()
	if err := r.drain(ctx, again); err != nil {
		return err
	}
	took, drained := time.Since(began), g.sent()-before+len(again)*batchSize
	u, err := usageOf(r.server.PID())
	if err != nil {
		return err
	}
	return table{
		{"in the log at the kill", fmt.Sprintf("about %d fixes", logged)},
		{"restart to a correct search", against(restart, restartTarget, seconds)},
		{"sent again", fmt.Sprintf("%d unanswered fixes and %d acknowledged ones", len(unanswered)*batchSize, (len(again)-len(unanswered))*batchSize)},
		{"drain to the present", fmt.Sprintf("%d fixes in %s, %s", drained, seconds(took), perSecond(drained, took))},
		{"peak memory since the restart", against(u.peak, memoryTarget, megabytes)},
	}.print()
}

// logged is how many of the fixes sent are newer than every segment.
func (r soakRun) logged(ctx context.Context) (fixes int, err error) {
	fixes = r.gateway.sent()
	err = r.server.withDatabase(ctx, func(d *db.DB) error {
		p, err := readProgress(ctx, d)
		if m := r.gateway.model; p.segments > 0 {
			fixes -= m.fixesIn(p.newest.UTC().Sub(m.epoch))
		}
		return err
	})
	return fixes, err
}

// killAt keeps up the load, and kills the server when a batch is due. It returns
// that batch and the others that got no answer, in order.
func (r soakRun) killAt(ctx context.Context, last int) (unanswered []int, err error) {
	g := r.gateway
	var mu sync.Mutex
	var killing atomic.Bool
	l := load{schedule: g.live(), workers: len(g.sessions), first: g.next, more: below(last + 1)}
	g.next, err = l.run(ctx, func(worker, batch int) error {
		if batch == last {
			killing.Store(true)
			return r.server.Kill()
		}
		err := g.send(ctx, worker, batch)
		if err != nil && killing.Load() {
			mu.Lock()
			defer mu.Unlock()
			unanswered, err = append(unanswered, batch), nil
		}
		return err
	})
	slices.Sort(unanswered)
	return append(unanswered, last), err
}

// undoubtedSearch finds a search whose answer is the same whether or not the
// batches in flight at the kill reached the disk.
func (r soakRun) undoubtedSearch(firstUnanswered int) (geo.Point, truth, error) {
	m, ids := r.gateway.model, r.server.ids
	without := truthOf(ids, m.positions(firstUnanswered*batchSize), 1)
	with := truthOf(ids, m.positions(r.gateway.sent()-batchSize), 1)
	for _, p := range metro().searches() {
		if want := without.nearest(p, searchRadius); len(want) > 0 && slices.Equal(want, with.nearest(p, searchRadius)) {
			return p, without, nil
		}
	}
	return geo.Point{}, nil, errors.New("every search depends on a batch that was in flight; use more drivers")
}

// restart returns the time from starting the process to its first correct answer.
func (r soakRun) restart(ctx context.Context, p geo.Point, t truth) (took time.Duration, err error) {
	began := time.Now()
	if err := r.server.Restart(ctx); err != nil {
		return 0, err
	}
	s, err := r.server.connect(ctx)
	if err != nil {
		return 0, err
	}
	defer closing(&err, s.close)
	var found []string
	if err := s.nearest(ctx, p, &found); err != nil {
		return 0, err
	}
	// A server that listens must be right at once: a dispatcher would act on its answer.
	return time.Since(began), t.check(p, found, exact)
}

// drain sends some batches again, and then the backlog until it has caught up with the fleet.
func (r soakRun) drain(ctx context.Context, again []int) error {
	g := r.gateway
	fresh, err := openSessions(ctx, r.server.connect, len(g.sessions))
	if err != nil {
		return err
	}
	err, g.sessions = g.close(), fresh
	if err != nil {
		return err
	}
	if err := inParallel(ctx, len(fresh), len(again), func(worker, n int) error { return g.send(ctx, worker, again[n]) }); err != nil {
		return err
	}
	behind, inTime := func(batch int) bool { return time.Since(g.live().due(batch)) > 0 }, lasting(patience+r.outage)
	if err := g.relay(ctx, schedule{}, func(batch int) bool { return behind(batch) && inTime(batch) }, nil); err != nil {
		return err
	}
	if !inTime(g.next) {
		fmt.Println("MISSED: the drain never caught up, and was stopped", seconds(time.Since(g.live().due(g.next))), "behind")
	}
	return nil
}
