package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"reparto/dispatch/match"
	"reparto/internal/bench/mdrp"
)

// solveDay prints a solution alone on standard output, so that anyone can score it.
func solveDay(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: go run ./internal/bench mdrp DIR")
	}
	day, err := mdrp.Read(args[0])
	if err != nil {
		return err
	}
	solution := day.Replay(match.DefaultWeights(), mdrp.Noise{})
	score, err := day.Score(solution)
	fmt.Fprintf(os.Stderr, "%d orders, %d undelivered; minutes an order: %.2f from click to door, %.2f of driving\n", score.Orders, score.Undelivered, score.ClickToDoor, score.Driving)
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(solution))
}

func meals(*flag.FlagSet) measurement {
	return func(_ context.Context, r rig) error {
		dirs, _ := filepath.Glob(filepath.Join(r.data, "mdrp", "*", "orders.txt"))
		if r.data == "" || len(dirs) == 0 {
			fmt.Println("not run: it needs the instances in DATA/mdrp")
			return nil
		}
		t := table{{"", "instances", "orders", "undelivered", "click to door", "driving an order", "in bundles", "each"}}
		for _, noise := range []struct {
			name string
			mdrp.Noise
		}{{"", mdrp.Noise{}}, {", with noise", mdrp.Noise{ReadyError: 5, Declines: 0.1, Seed: seed}}} {
			for _, set := range []string{"half size", "full days"} {
				var total mdrp.Score
				var each []string
				for _, file := range dirs {
					if dir := filepath.Dir(file); strings.Contains(filepath.Base(dir), "o100t") == (set == "full days") {
						s, err := scoreDay(dir, noise.Noise)
						if err != nil {
							return err
						}
						total = mdrp.Score{
							Orders: total.Orders + s.Orders, Undelivered: total.Undelivered + s.Undelivered, Bundled: total.Bundled + s.Bundled,
							ClickToDoor: total.ClickToDoor + s.ClickToDoor, Driving: total.Driving + s.Driving,
						}
						each = append(each, fmt.Sprintf("%.2f", s.ClickToDoor))
					}
				}
				mean := func(sum float64) string { return fmt.Sprintf("%.2f min", sum/float64(len(each))) }
				t.add(set+noise.name, fmt.Sprint(len(each)), fmt.Sprint(total.Orders), fmt.Sprint(total.Undelivered), mean(total.ClickToDoor), mean(total.Driving),
					inPercent(float64(total.Bundled)/float64(total.Orders)), strings.Join(each, " "))
			}
		}
		return t.print()
	}
}

func scoreDay(dir string, noise mdrp.Noise) (mdrp.Score, error) {
	day, err := mdrp.Read(dir)
	if err != nil {
		return mdrp.Score{}, err
	}
	return day.Score(day.Replay(match.DefaultWeights(), noise))
}
