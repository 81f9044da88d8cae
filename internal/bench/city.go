package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"reparto/app/demo/town"
	"reparto/geo"
	"reparto/geo/atlas"
)

const (
	importTarget       = time.Minute
	importMemoryTarget = int64(1e9)
	openTarget         = time.Second
	crossingTarget     = 50 * time.Millisecond
	rankingTarget      = 20 * time.Millisecond

	rankedDrivers = 50
)

func city(flags *flag.FlagSet) measurement {
	junctions := flags.Int("junctions", 200_000, "the size of the generated town")
	count := flags.Int("questions", 50, "how many are timed for each row")
	return func(ctx context.Context, r rig) (err error) {
		if *count < 1 {
			return errors.New("give at least one question")
		}
		data, err := os.MkdirTemp("", "reparto-bench-")
		if err != nil {
			return err
		}
		defer closing(&err, func() error { return os.RemoveAll(data) })
		m, err := importCity(ctx, r, data, *junctions)
		if err != nil {
			return err
		}
		return crossCity(ctx, askNetwork(m.Roads), town.Radius(*junctions), *count)
	}
}

func importCity(ctx context.Context, r rig, data string, junctions int) (*atlas.Map, error) {
	source, dir := filepath.Join(data, "city.osm"), atlas.Dir(data)
	if err := town.WriteFile(source, junctions); err != nil {
		return nil, err
	}
	began := time.Now()
	memory, err := runForPeak(ctx, r, "map", "import", "--data", data, source)
	if err != nil {
		return nil, err
	}
	imported := time.Now()
	m, err := atlas.Load(dir)
	if err != nil {
		return nil, err
	}
	opened := time.Now()
	for _, v := range geo.Vehicles() { // each one's streets are read when first wanted
		m.Roads.Route(v, town.Centre(), town.Centre())
	}
	used := time.Now()
	read, errRead := bytesUnder(source)
	written, errWritten := bytesUnder(dir)
	return m, errors.Join(errRead, errWritten, table{
		{"junctions", "XML", "import", "peak memory", "map on disk", "open, from the page cache", "with all five vehicles"},
		{
			fmt.Sprint(junctions), megabytes(read), against(imported.Sub(began), importTarget, seconds),
			against(memory, importMemoryTarget, megabytes), megabytes(written), against(opened.Sub(imported), openTarget, millis),
			against(used.Sub(imported), openTarget, millis),
		},
	}.print())
}

// runForPeak adds up the most that a command and each of its children ever had resident. It watches
// them, because the kernel's count at exit is of the largest alone, and starts from this program's own.
func runForPeak(ctx context.Context, r rig, args ...string) (memory int64, err error) {
	p, err := r.binary.Start(ctx, args...)
	if err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- p.Wait() }()
	for peaks := map[int]int64{}; ; {
		select {
		case err := <-ended:
			for _, peak := range peaks {
				memory += peak
			}
			return memory, err
		case <-time.After(50 * time.Millisecond):
		}
		tree, _ := processTree(p.PID()) // it may just have exited
		for _, member := range tree {
			if status, err := member.NewStatus(); err == nil {
				peaks[member.PID] = max(peaks[member.PID], int64(status.VmHWM))
			}
		}
	}
}

func bytesUnder(root string) (bytes int64, err error) {
	err = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return err
	})
	return bytes, err
}

func crossCity(ctx context.Context, ask asker, radius float64, count int) error {
	random := rand.New(rand.NewPCG(seed, 4))
	t := table{{"", "vehicle", "mean trip", "median", "slowest"}}
	for _, row := range []struct {
		name      string
		target    time.Duration
		questions []question
	}{
		{"route across town", crossingTarget, crossings(random, radius, count)},
		{"nearest 50 of 500", rankingTarget, rankings(random, radius, count, 500)},
		{"nearest 50 of 5,000", rankingTarget, rankings(random, radius, count, 5000)},
	} {
		for _, v := range []geo.Vehicle{geo.Car, geo.Bicycle, geo.Foot} {
			timed, err := ask.timeWarm(ctx, v, row.questions)
			if err != nil {
				return err
			}
			if timed.routed() < 1 {
				return fmt.Errorf("%s by %s: only %s were routed by road", row.name, v, inPercent(timed.routed()))
			}
			var metres float64
			for _, m := range timed.metres {
				metres += m / float64(len(timed.metres))
			}
			t.add(row.name, string(v), fmt.Sprintf("%.1f km", metres/1000), against(timed.median, row.target, millis), against(timed.slowest, row.target, millis))
		}
	}
	return t.print()
}

// crossings go from edge to edge through the centre, in every direction.
func crossings(random *rand.Rand, radius float64, count int) (questions []question) {
	for range count {
		angle := 2 * math.Pi * random.Float64()
		questions = append(questions, question{[]geo.Point{fromCentre(radius, angle)}, []geo.Point{fromCentre(-radius, angle)}})
	}
	return questions
}

// rankings each have a pickup, and the drivers nearest to it in a straight line, of a fleet spread evenly over the town.
func rankings(random *rand.Rand, radius float64, count, drivers int) (questions []question) {
	anywhere := func() geo.Point { return fromCentre(radius*math.Sqrt(random.Float64()), 2*math.Pi*random.Float64()) }
	fleet := make([]geo.Point, drivers)
	for i := range fleet {
		fleet[i] = anywhere()
	}
	for range count {
		pickup := anywhere()
		plane := geo.PlaneAt(pickup.Spot())
		slices.SortFunc(fleet, func(a, b geo.Point) int { return cmp.Compare(plane.To(a.Spot()), plane.To(b.Spot())) })
		questions = append(questions, question{slices.Clone(fleet[:rankedDrivers]), []geo.Point{pickup}})
	}
	return questions
}

func fromCentre(metres, angle float64) geo.Point {
	north, east := math.Sincos(angle)
	return town.Centre().Moved(north*metres, east*metres)
}
