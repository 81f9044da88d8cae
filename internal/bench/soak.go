package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	soakSearchEvery = time.Second / 200
	soakSearchers   = 8

	searchTarget       = 10 * time.Millisecond
	memoryTarget int64 = 600e6
)

// soakPlan is the flags of the benchmark.
type soakPlan struct {
	duration, line, outage time.Duration
	logFixes, checked      int
}

// soakRun is one server on its way through the plan.
type soakRun struct {
	soakPlan
	server  *reparto
	gateway *gateway
}

func soak(flags *flag.FlagSet) measurement {
	var plan soakPlan
	drivers := fleetFlag(flags)
	database := flags.String("database", "both", "sqlite, postgres or both")
	flags.DurationVar(&plan.duration, "duration", 15*time.Minute, "of the steady load")
	flags.DurationVar(&plan.line, "line", time.Minute, "the time between lines of figures")
	flags.DurationVar(&plan.outage, "outage", 30*time.Second, "the time from the kill to the restart")
	flags.IntVar(&plan.logFixes, "log-fixes", 5_900_000, "the load goes on until the log holds so many fixes, just short of a compaction; then comes the kill")
	flags.IntVar(&plan.checked, "check", 5000, "the drivers whose whole history is read back; 0 means all")
	return func(ctx context.Context, r rig) error {
		if plan.checked <= 0 || plan.checked > *drivers {
			plan.checked = *drivers
		}
		return onEachDatabase(ctx, r, *database, *drivers, func(s *reparto) error { return plan.follow(ctx, s) })
	}
}

func (plan soakPlan) follow(ctx context.Context, s *reparto) (err error) {
	g, err := openGateway(ctx, s, newModel(len(s.ids), metro(), time.Now()))
	if err != nil {
		return err
	}
	defer closing(&err, func() error { return g.close() }) // the crash replaces its sessions
	run := soakRun{plan, s, g}
	if err := run.hold(ctx); err != nil {
		return err
	}
	if err := run.crash(ctx); err != nil {
		return err
	}
	if _, err := s.settle(ctx); err != nil {
		return err
	}
	if err := s.checkHistory(ctx, g.model, g.sent(), plan.checked); err != nil {
		return err
	}
	return run.weighHistory(ctx)
}

// hold keeps up fixes and searches together.
func (r soakRun) hold(ctx context.Context) (err error) {
	searchers, err := openSessions(ctx, r.server.connect, soakSearchers)
	if err != nil {
		return err
	}
	defer closing(&err, searchers.close)
	g, points := r.gateway, metro().searches()
	var acks, searches latencies
	began := time.Now()
	c, err := costOf(r.server.pids(), func() error {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error {
			batches := max(g.model.fixesIn(r.duration)/batchSize, g.batchesOf(1))
			return g.relay(ctx, g.live(), below(batches), &acks)
		})
		group.Go(func() error {
			l := load{schedule: schedule{time.Now(), soakSearchEvery}, workers: len(searchers), more: below(int(r.duration / soakSearchEvery)), latencies: &searches}
			_, err := l.run(ctx, func(worker, n int) error { return searchers[worker].nearest(ctx, points[n%len(points)], nil) })
			return err
		})
		group.Go(func() error { return r.printLines(ctx, &acks, &searches) })
		return group.Wait()
	})
	if err != nil {
		return err
	}
	t := table{
		{"fixes", fmt.Sprintf("%d at %s", g.sent(), perSecond(g.sent(), time.Since(began)))},
		{"p99 acknowledgement", against(acks.all().percentile(99), ackTarget, millis)},
		{"slowest acknowledgement", millis(acks.all().percentile(100))},
		{"p99 search", against(searches.all().percentile(99), searchTarget, millis)},
		{"peak memory", against(c[0].peak, memoryTarget, megabytes)},
		{"CPU per fix, searches included", micros(c[:1].cpuPer(g.sent()))},
	}
	if len(c) > 1 {
		t.add("Postgres's own", micros(c[1:].cpuPer(g.sent()))+" per fix, "+megabytes(c[1].memory))
	}
	return t.print()
}

func (r soakRun) printLines(ctx context.Context, acks, searches *latencies) error {
	const row = "%8v %10s %12s %12s %8s\n"
	fmt.Printf(row, "time", "fixes", "p99 ack", "p99 search", "memory")
	var acked, searched int
	for began, elapsed := time.Now(), r.line; r.line > 0 && elapsed <= r.duration; elapsed += r.line {
		if err := sleep(ctx, time.Until(began.Add(elapsed))); err != nil {
			return err
		}
		a, s := acks.since(acked), searches.since(searched)
		acked, searched = acked+len(a), searched+len(s)
		u, err := usageOf(r.server.PID())
		if err != nil {
			return err
		}
		fmt.Printf(row, elapsed, perSecond(len(a)*batchSize, r.line), millis(a.percentile(99)), millis(s.percentile(99)), megabytes(u.memory))
	}
	return nil
}
