package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"reparto/dispatch/rounds/solve"
	"reparto/internal/bench/vrp"
)

// vrpSets are the folders of the data's vrp, with each one's time and the most that its mean gap should be, in percent.
var vrpSets = []struct {
	folder       string
	seconds, gap float64
}{{"solomon", 1, 0.6}, {"li_lim_100", 2, 1}, {"homberger_1000", 60, 2.2}}

// solveRoutes prints the solution of one file, or with none scores the three sets.
func solveRoutes(ctx context.Context, data string, args []string) error {
	flags := flag.NewFlagSet("vrp", flag.ExitOnError)
	seconds := flags.Float64("seconds", 0, "the time for each instance, reading it included; by default 1 for a file, and each set's own")
	steps := flags.Int("steps", 0, "search for this many steps in place of a time")
	seed := flags.Uint64("seed", 1, "")
	only := flags.String("only", "", "score only the instances whose path holds this")
	if err := flags.Parse(args); err != nil {
		return err
	}
	runtime.GOMAXPROCS(1)
	run := func(path string, usual float64) (in *vrp.Instance, routes [][]int, err error) {
		began := time.Now()
		if in, err = vrp.Read(path); err != nil {
			return nil, nil, err
		}
		if *seconds > 0 {
			usual = *seconds
		}
		// The matrix is made inside the time too.
		budget := time.Duration(usual*float64(time.Second)) - time.Since(began) - time.Duration(len(in.Sites)*len(in.Sites))*15
		routes, err = in.Solve(ctx, solve.Options{Budget: budget, Steps: *steps, Seed: *seed})
		return in, routes, err
	}
	if flags.NArg() == 0 && data != "" {
		return scoreRoutes(filepath.Join(data, "vrp"), *only, run)
	}
	if flags.NArg() != 1 {
		return errors.New("usage: vrp -seconds S FILE, or -data DIR vrp")
	}
	in, routes, err := run(flags.Arg(0), 1)
	if err != nil {
		return err
	}
	_, err = in.Verify(routes)
	return errors.Join(json.NewEncoder(os.Stdout).Encode(map[string]any{"routes": routes}), err)
}

func scoreRoutes(dir, only string, run func(string, float64) (*vrp.Instance, [][]int, error)) error {
	file, err := os.Open(filepath.Join(dir, "best-known.csv"))
	if err != nil {
		return err
	}
	defer file.Close()
	known, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	each, means := table{{"instance", "vehicles", "distance", "best known", "gap"}}, table{{"set", "instances", "vehicles", "mean gap", "worst"}}
	percent := func(x float64) string { return fmt.Sprintf("%.2f%%", x) }
	for _, set := range vrpSets {
		var count, vehicles int
		var total, worst float64
		for _, row := range known {
			best, err := strconv.ParseFloat(row[1], 64)
			if err != nil || filepath.Dir(row[0]) != set.folder || !strings.Contains(row[0], only) {
				continue
			}
			in, routes, err := run(filepath.Join(dir, row[0]), set.seconds)
			if err != nil {
				return err
			}
			distance, err := in.Verify(routes)
			if err != nil {
				return fmt.Errorf("%s: %w", row[0], err)
			}
			gap := 100 * (distance/best - 1)
			each.add(row[0], fmt.Sprint(len(routes)), fmt.Sprintf("%.2f", distance), row[1], percent(gap))
			count, vehicles, total, worst = count+1, vehicles+len(routes), total+max(gap, 0), max(worst, gap)
		}
		if count > 0 {
			means.add(set.folder, fmt.Sprint(count), fmt.Sprint(vehicles), against(total/float64(count), set.gap, percent), percent(worst))
		}
	}
	return errors.Join(each.print(), means.print())
}
