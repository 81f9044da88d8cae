package main

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// schedule says when each of a run of numbered operations is due. In the zero
// schedule, each is due as soon as a worker is free.
type schedule struct {
	start time.Time // when number 0 is due
	every time.Duration
}

func (s schedule) due(n int) time.Time {
	if s.start.IsZero() {
		return time.Now()
	}
	return s.start.Add(time.Duration(n) * s.every)
}

// load is numbered operations, shared among workers.
type load struct {
	schedule
	workers   int
	first     int
	more      func(n int) bool // the first false ends the load
	latencies *latencies       // optional
}

func below(end int) func(int) bool { return func(n int) bool { return n < end } }

func lasting(d time.Duration) func(int) bool {
	deadline := time.Now().Add(d)
	return func(int) bool { return time.Now().Before(deadline) }
}

// run does every operation from first up to the end that it returns. Latency
// counts from when one was due, so a stall is charged to all that queued behind it.
func (l load) run(ctx context.Context, do func(worker, n int) error) (end int, err error) {
	var mu sync.Mutex
	end, over := l.first, false
	claim := func() (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		if over = over || !l.more(end); over {
			return 0, false
		}
		end++
		return end - 1, true
	}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range l.workers {
		group.Go(func() error {
			for n, ok := claim(); ok; n, ok = claim() {
				due := l.due(n)
				if err := sleep(ctx, time.Until(due)); err != nil {
					return err
				}
				if err := do(worker, n); err != nil {
					return err
				}
				if l.latencies != nil {
					l.latencies.add(time.Since(due))
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return end, err
}

// inParallel does count operations as fast as the workers can.
func inParallel(ctx context.Context, workers, count int, do func(worker, n int) error) error {
	_, err := load{workers: workers, more: below(count)}.run(ctx, do)
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
	}
	return ctx.Err()
}
