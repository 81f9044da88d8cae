package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"time"
)

const (
	ackTarget         = 100 * time.Millisecond
	valkeyShareTarget = 0.25
)

// ingestRun is what one system made of the load.
type ingestRun struct {
	contender
	fixes    int
	took     time.Duration
	cost     cost
	acks     distribution
	segments string
}

func ingest(flags *flag.FlagSet) measurement {
	drivers := fleetFlag(flags)
	duration := flags.Duration("duration", 2*time.Minute, "of the load; the default is one compaction cycle of the full fleet")
	shorter := flags.Duration("slow-duration", 20*time.Second, "of the load on postgis and tile38, if that is shorter")
	systems := flags.String("systems", "sqlite,postgres,valkey,postgis,tile38", "which to run")
	return func(ctx context.Context, r rig) error {
		chosen, err := chooseContenders(*systems)
		if err != nil {
			return err
		}
		fmt.Printf("%d drivers, %s offered in batches of %d over %d connections\n", *drivers, perSecond(*drivers, fixEvery), batchSize, gatewayConnections)
		var runs []ingestRun
		for _, c := range chosen {
			length := *duration
			if c.slow {
				length = min(length, *shorter)
			}
			fmt.Printf("%s: %s\n", c.name, c.about)
			run, err := measureIngest(ctx, r, c, *drivers, length)
			if err == nil {
				runs = append(runs, run)
			}
			if err := unlessMissing(c.name, err); err != nil {
				return err
			}
		}
		return printIngest(runs)
	}
}

func measureIngest(ctx context.Context, r rig, c contender, drivers int, duration time.Duration) (run ingestRun, err error) {
	s, err := c.start(ctx, r, drivers)
	if err != nil {
		return run, err
	}
	defer closing(&err, s.close)
	m := newModel(drivers, metro(), time.Now())
	g, err := openGateway(ctx, s, m)
	if err != nil {
		return run, err
	}
	defer closing(&err, g.close)

	// A driver's first fix creates their records, which is not the steady cost.
	if err := g.relay(ctx, g.live(), below(g.batchesOf(1)), nil); err != nil {
		return run, err
	}
	// A system that fell behind in that round starts level.
	pace := g.live()
	pace.start = pace.start.Add(max(0, time.Since(pace.due(g.next))))
	end, inTime := g.next+m.fixesIn(duration)/batchSize, lasting(duration*3/2)

	run = ingestRun{contender: c, segments: "-"}
	own, isOwn := s.(*reparto)
	var acks latencies
	run.cost, err = costOf(s.pids(), func() error {
		began := time.Now()
		err := g.relay(ctx, pace, func(batch int) bool { return batch < end && inTime(batch) }, &acks)
		if run.took = time.Since(began); err != nil || !isOwn {
			return err
		}
		p, err := own.settle(ctx)
		run.segments = strconv.Itoa(p.segments)
		return err
	})
	run.fixes, run.acks = g.sent()-drivers, acks.all()
	if err != nil || !isOwn {
		return run, err
	}
	return run, own.checkHistory(ctx, m, g.sent(), 500)
}

func printIngest(runs []ingestRun) error {
	find := func(name string) int { return slices.IndexFunc(runs, func(r ingestRun) bool { return r.name == name }) }
	sqlite, valkey := find("sqlite"), find("valkey")
	ratio := func(a, b ingestRun) float64 { return float64(a.cost.cpuPer(a.fixes)) / float64(b.cost.cpuPer(b.fixes)) }

	t := table{{"system", "fixes", "rate", "compactions", "CPU/fix", "to sqlite", "p50 ack", "p99 ack", "memory"}}
	for _, run := range runs {
		relative, p99 := "-", millis(run.acks.percentile(99))
		if sqlite >= 0 {
			relative = times(ratio(run, runs[sqlite]))
		}
		if run.segments != "-" {
			p99 = against(run.acks.percentile(99), ackTarget, millis)
		}
		var memory int64
		for _, u := range run.cost {
			memory += u.memory
		}
		t.add(run.name, strconv.Itoa(run.fixes), perSecond(run.fixes, run.took), run.segments, micros(run.cost.cpuPer(run.fixes)),
			relative, millis(run.acks.percentile(50)), p99, megabytes(memory))
		if len(run.cost) == 2 {
			for i, part := range []string{"  the binary", "  its database"} {
				t.add(part, "", "", "", micros(run.cost[i:i+1].cpuPer(run.fixes)), "", "", "", megabytes(run.cost[i].memory))
			}
		}
	}
	if err := t.print(); err != nil {
		return err
	}
	if sqlite >= 0 && valkey >= 0 {
		fmt.Println("CPU per fix on SQLite, to Valkey's:", against(ratio(runs[sqlite], runs[valkey]), valkeyShareTarget, times))
	}
	if slices.ContainsFunc(runs, func(r ingestRun) bool { return r.segments == "0" }) {
		fmt.Println("This run was too short for a compaction, so Reparto's CPU leaves that out.")
	}
	return nil
}
