package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"reparto/internal/sample"
	"reparto/photos/render"
)

// photoFile is a photo to be shrunk.
type photoFile struct {
	name string
	data []byte
}

// shrinker does the whole job on a photo, and returns the CPU that it took.
type shrinker struct {
	name   string
	shrink func(context.Context, photoFile) (time.Duration, error)
}

func renderPhotos(flags *flag.FlagSet) measurement {
	rounds := flags.Int("rounds", 5, "how many times each photo is shrunk by each program")
	programs := flags.String("vips", "vips", "libvips's `programs`, separated by commas; the targets are against the first")
	return func(ctx context.Context, r rig) (err error) {
		if *rounds < 1 {
			return fmt.Errorf("-rounds is %d, and must be at least 1", *rounds)
		}
		originals, err := twelveMegapixels(r.data)
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "reparto-render-")
		if err != nil {
			return err
		}
		defer closing(&err, func() error { return os.RemoveAll(dir) })
		libvips, err := vipsShrinkers(ctx, dir, strings.Split(*programs, ","))
		if err != nil {
			return err
		}
		ours, err := repartoShrinkers(ctx, originals)
		if err != nil {
			return err
		}
		// With one thread, a library that spreads its work is not charged for that.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		shrinkers := slices.Concat(ours, []shrinker{inProcess("kovidgoyal/imaging", shrinkWithImaging)}, libvips)
		means, err := compareShrinkers(ctx, shrinkers, originals, *rounds)
		if err != nil {
			return err
		}
		return printRenderTargets(shrinkers, means)
	}
}

// twelveMegapixels reads the real photos of that size, or makes some up.
func twelveMegapixels(data string) (originals []photoFile, err error) {
	if data == "" {
		for seed := range uint64(2) {
			originals = append(originals, photoFile{fmt.Sprint("generated ", seed+1), sample.Photo(seed, 4032, 3024)})
		}
		return originals, nil
	}
	dir := filepath.Join(data, "photos")
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "pixel6pro_") || strings.HasPrefix(name, "progressive_12mp") {
			file, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			originals = append(originals, photoFile{name, file})
		}
	}
	if len(originals) == 0 {
		return nil, fmt.Errorf("%s has no pixel6pro_* or progressive_12mp* photo", dir)
	}
	return originals, nil
}

// repartoShrinkers are the job on an original, and on what a phone would have shrunk it to.
func repartoShrinkers(ctx context.Context, originals []photoFile) ([]shrinker, error) {
	renderer, shrunk := render.New(), map[string][]byte{}
	for _, photo := range originals {
		copies, err := renderer.Render(ctx, photo.data, time.UTC)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", photo.name, err)
		}
		shrunk[photo.name] = copies.Image
	}
	job := func(ctx context.Context, file []byte) error {
		_, err := renderer.Render(ctx, file, time.UTC)
		return err
	}
	return []shrinker{
		inProcess("reparto", func(ctx context.Context, p photoFile) error { return job(ctx, p.data) }),
		inProcess("reparto, phone-shrunk", func(ctx context.Context, p photoFile) error { return job(ctx, shrunk[p.name]) }),
	}, nil
}

// compareShrinkers prints each photo's median CPU, and returns each shrinker's mean of them.
// They take turns, so that a busy moment falls on all alike.
func compareShrinkers(ctx context.Context, shrinkers []shrinker, originals []photoFile, rounds int) ([]time.Duration, error) {
	t, means := table{{"CPU per photo"}}, make([]time.Duration, len(shrinkers))
	for _, s := range shrinkers {
		t[0] = append(t[0], s.name)
	}
	for _, photo := range originals {
		costs := make([]latencies, len(shrinkers))
		for range rounds {
			for i, s := range shrinkers {
				cpu, err := s.shrink(ctx, photo)
				if err != nil {
					return nil, fmt.Errorf("%s on %s: %w", s.name, photo.name, err)
				}
				costs[i].add(cpu)
			}
		}
		row := []string{photo.name}
		for i := range costs {
			median := costs[i].all().percentile(50)
			row, means[i] = append(row, millis(median)), means[i]+median/time.Duration(len(originals))
		}
		t.add(row...)
	}
	row := []string{"mean"}
	for _, mean := range means {
		row = append(row, millis(mean))
	}
	t.add(row...)
	return means, t.print()
}

// printRenderTargets takes Reparto's two jobs, then imaging, then each libvips.
func printRenderTargets(shrinkers []shrinker, means []time.Duration) error {
	const firstVips = 3
	original, shrunk := means[0], means[1]
	t := table{{"figure", "measured"}}
	t.add("one worker's CPU per original", against(original, time.Minute/210, func(d time.Duration) string {
		return fmt.Sprintf("%s, or %.0f a minute", millis(d), 1/d.Minutes())
	}))
	t.add("an original, over "+shrinkers[2].name, against(original.Seconds()/means[2].Seconds(), 0.5, times))
	for i := firstVips; i < len(means); i++ {
		show := func(ours time.Duration, most float64) string {
			ratio := ours.Seconds() / means[i].Seconds()
			if i > firstVips {
				return times(ratio)
			}
			return against(ratio, most, times)
		}
		t.add("an original, over "+shrinkers[i].name, show(original, 2))
		t.add("a phone-shrunk photo, over "+shrinkers[i].name+" on its original", show(shrunk, 0.5))
	}
	return t.print()
}
