package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"reparto/geo"
	"reparto/internal/client"
)

const (
	emptyRatioTarget = 2.0
	checkedSearches  = 100
	// Slices of the two loads alternate, so that a change in the machine's speed falls on both.
	searchSlices = 3
)

// scene is a fleet that stands still while it is searched, so that all CPU is the searches'.
type scene struct {
	name    string
	drivers int
	area    area
	oneIn   int // of so many drivers, one is available
}

// nearbyBench is the settings and the results of the benchmark.
type nearbyBench struct {
	rig
	duration    time.Duration
	connections int
	results     table
}

func nearby(flags *flag.FlagSet) measurement {
	var b nearbyBench
	drivers := fleetFlag(flags)
	flags.DurationVar(&b.duration, "duration", 3*time.Second, "of the searches on each system in each scene")
	flags.IntVar(&b.connections, "connections", 16, "each searches again as soon as it is answered")
	systems := flags.String("systems", "sqlite,valkey,postgis,tile38", "which to run; postgres is another")
	scenes := flags.String("scenes", "full,5000,200,block,scarce", "which to run; block is 5,000 drivers in one, and scarce the full fleet with 1% available")
	return func(ctx context.Context, r rig) error {
		b.rig = r
		chosen, err := chooseContenders(*systems)
		if err != nil {
			return err
		}
		all := []scene{
			{"full", *drivers, metro(), 1}, {"5000", 5000, metro(), 1}, {"200", 200, metro(), 1},
			{"block", 5000, block(), 1}, {"scarce", *drivers, metro(), 100},
		}
		fmt.Printf("the nearest %d within %d m over %d connections; %d answers of each row are checked by brute force\n",
			searchLimit, searchRadius, b.connections, checkedSearches)
		for name := range strings.SplitSeq(*scenes, ",") {
			i := slices.IndexFunc(all, func(s scene) bool { return s.name == name })
			if i < 0 {
				return fmt.Errorf("there is no scene named %q; -h lists them", name)
			}
			if err := b.compare(ctx, all[i], chosen); err != nil {
				return err
			}
		}
		return nil
	}
}

func (b *nearbyBench) compare(ctx context.Context, sc scene, chosen []contender) error {
	fmt.Printf("\n-- %s: %d drivers over %.0f m, %d%% available\n", sc.name, sc.drivers, sc.area.width, 100/sc.oneIn)
	b.results = table{{"system", "found", "rate", "CPU/search", "p50", "p99", "CPU to the empty request"}}
	for _, c := range chosen {
		if err := unlessMissing(c.name, b.measure(ctx, sc, c)); err != nil {
			return err
		}
	}
	return b.results.print()
}

func (b *nearbyBench) measure(ctx context.Context, sc scene, c contender) (err error) {
	s, err := c.start(ctx, b.rig, sc.drivers)
	if err != nil {
		return err
	}
	defer closing(&err, s.close)
	t, err := sc.stage(ctx, s)
	if err != nil {
		return err
	}
	points := sc.area.searches()
	subject := searcher{pids: s.pids()}
	if subject.sessions, err = openSessions(ctx, s.connect, b.connections); err != nil {
		return err
	}
	defer closing(&err, subject.close)
	hits := 0
	for i, p := range points[:checkedSearches] { // these also warm every connection
		var found []string
		if err := subject.sessions[i%b.connections].nearest(ctx, p, &found); err != nil {
			return err
		}
		if err := t.check(p, found, c.tolerance); err != nil {
			return err
		}
		hits += len(found)
	}
	found := fmt.Sprintf("%.1f", float64(hits)/checkedSearches)
	if own, isOwn := s.(*reparto); isOwn {
		return b.besideEmpty(ctx, own, &subject, points, c.name, found)
	}
	if err := subject.search(ctx, points, b.duration); err != nil {
		return err
	}
	b.results.add(subject.row(c.name, found, "")...)
	return nil
}

func (b *nearbyBench) besideEmpty(ctx context.Context, own *reparto, subject *searcher, points []geo.Point, name, found string) (err error) {
	child, address, err := startEmpty(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, child.Kill)
	empty := searcher{pids: []int{child.PID()}}
	empty.sessions, err = openSessions(ctx, func(ctx context.Context) (session, error) { return own.connectTo(ctx, address) }, b.connections)
	if err != nil {
		return err
	}
	defer closing(&err, empty.close)
	for range searchSlices {
		for _, s := range []*searcher{&empty, subject} {
			if err := s.search(ctx, points, b.duration/searchSlices); err != nil {
				return err
			}
		}
	}
	b.results.add(empty.row("empty echo", "-", "")...)
	b.results.add(subject.row(name, found, against(float64(subject.cpuPerSearch())/float64(empty.cpuPerSearch()), emptyRatioTarget, times))...)
	return nil
}

// stage puts a system's drivers in their places.
func (sc scene) stage(ctx context.Context, s system) (_ truth, err error) {
	const rounds = 2 // so that the index is one that has been updated
	if own, isOwn := s.(*reparto); isOwn {
		if _, err := client.Call[struct{}](ctx, own.Admin, http.MethodPatch, "/v1/settings", map[string]int{"position_max_age_s": 86400}); err != nil {
			return nil, err
		}
	}
	m := newModel(sc.drivers, sc.area, time.Now().Add(-rounds*fixEvery))
	g, err := openGateway(ctx, s, m)
	if err != nil {
		return nil, err
	}
	defer closing(&err, g.close)
	for round := range rounds {
		if err := g.relay(ctx, schedule{}, below(g.batchesOf(round+1)), nil); err != nil {
			return nil, err
		}
	}
	err = inParallel(ctx, len(g.sessions), sc.drivers, func(worker, driver int) error {
		if driver%sc.oneIn == 0 {
			return nil
		}
		return g.sessions[worker].withdraw(ctx, driver)
	})
	if p, isPostGIS := s.(postGIS); isPostGIS && err == nil {
		err = p.tidy(ctx)
	}
	return truthOf(s.driverIDs(), m.positions(g.sent()), sc.oneIn), err
}

// searcher searches one server as fast as it answers, and adds up what that costs.
type searcher struct {
	sessions
	pids      []int
	searches  int
	took      time.Duration
	cost      cost
	latencies latencies
}

func (s *searcher) search(ctx context.Context, points []geo.Point, duration time.Duration) error {
	c, err := costOf(s.pids, func() (err error) {
		began := time.Now()
		l := load{workers: len(s.sessions), first: s.searches, more: lasting(duration), latencies: &s.latencies}
		s.searches, err = l.run(ctx, func(worker, n int) error { return s.sessions[worker].nearest(ctx, points[n%len(points)], nil) })
		s.took += time.Since(began)
		return err
	})
	s.cost = append(s.cost, c...)
	return err
}

func (s *searcher) cpuPerSearch() time.Duration { return s.cost.cpuPer(s.searches) }

func (s *searcher) row(name, found, ratio string) []string {
	d := s.latencies.all()
	return []string{name, found, perSecond(s.searches, s.took), micros(s.cpuPerSearch()), millis(d.percentile(50)), millis(d.percentile(99)), ratio}
}
