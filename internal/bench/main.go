// Bench measures the built binary beside its peers, on loopback and on Linux.
//
//	go run ./internal/bench [-data DIR] [NAME [flags]]
//	go run ./internal/bench mdrp DIR
//	go run ./internal/bench vrp -seconds S FILE
//
// Without a name it runs the usual set. A missed target is only printed; the
// exit code is for wrong results.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"reparto/internal/testkit/process"
)

// benchmark is one name on the command line.
type benchmark struct {
	name, about string
	usual       bool
	// define declares the flags, and returns what to run once they are parsed.
	define func(*flag.FlagSet) measurement
}

type measurement func(context.Context, rig) error

// rig is what every benchmark is given.
type rig struct {
	binary process.Binary
	data   string // the folder of real data sets, if one was named
}

func benchmarks() []benchmark {
	return []benchmark{
		{"ingest", "CPU per fix, beside the peers", true, ingest},
		{"nearby", "CPU per search, beside an empty request and the peers", true, nearby},
		{"history", "the time to read a driver's day", true, history},
		{"sockets", "CPU and memory per WebSocket", true, sockets},
		{"peak", "uploads and accepts while 600 photos wait", true, peak},
		{"render", "CPU per photo, beside the peers", true, renderPhotos},
		{"addresses", "real addresses found, typed in varied ways", true, addresses},
		{"routes", "distances and times in Heidelberg, against Valhalla's", true, routes},
		{"valhalla", "the time to route in Heidelberg, beside Valhalla", true, valhalla},
		{"city", "import and routing in a generated city", true, city},
		{"meals", "real meal-delivery days through the matcher", true, meals},
		{"rounds", "the time for one round of the matcher", true, rounds},
		{"offers", "the time from an order to its offer, through HTTP", true, offers},
		{"board", "the console's board in Chromium, with a busy company", true, board},
		{"imports", "spreadsheets and labels, and accepts meanwhile", true, imports},
		{"plans", "a morning's rounds through the API", true, plans},
		{"hooks", "webhooks to a healthy receiver beside a dead one", true, hooks},
		{"statement", "a month's statements, reports and exports", true, statement},
		{"soak", "the full load for a long time, then a crash", false, soak},
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	var r rig
	flag.StringVar(&r.data, "data", "", "the folder of real data sets, for the benchmarks that use them")
	empty := flag.Bool(emptyFlag, false, "be the empty HTTP server that the benchmarks start for comparison")
	flag.Usage = printUsage
	flag.Parse()
	if *empty {
		return serveEmpty(ctx)
	}

	if flag.Arg(0) == "mdrp" {
		return solveDay(flag.Args()[1:])
	}
	if flag.Arg(0) == "vrp" {
		return solveRoutes(ctx, r.data, flag.Args()[1:])
	}
	chosen := slices.DeleteFunc(benchmarks(), func(b benchmark) bool {
		return b.name != flag.Arg(0) && (flag.NArg() > 0 || !b.usual)
	})
	if len(chosen) == 0 {
		printUsage()
		return fmt.Errorf("there is no benchmark named %q", flag.Arg(0))
	}
	measurements := make([]measurement, len(chosen))
	for i, b := range chosen {
		flags := flag.NewFlagSet(b.name, flag.ExitOnError)
		measurements[i] = b.define(flags)
		if err := flags.Parse(flag.Args()[min(1, flag.NArg()):]); err != nil {
			return err
		}
		if flags.NArg() > 0 {
			return fmt.Errorf("%q is not a flag of %s; name one benchmark at a time", flags.Arg(0), b.name)
		}
	}

	if r.binary, err = process.Build(ctx); err != nil {
		return err
	}
	defer closing(&err, r.binary.Remove)
	fmt.Printf("%s, %d cores shared by the servers and the load\n", runtime.Version(), runtime.NumCPU())
	for i, b := range chosen {
		fmt.Printf("\n== %s: %s\n", b.name, b.about)
		if failure := measurements[i](ctx, r); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", b.name, failure))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return err
}

func printUsage() {
	fmt.Fprintln(os.Stderr, "usage: go run ./internal/bench [-data DIR] [NAME [flags]]\nWithout a name, those marked * run. NAME -h lists its flags.\n`mdrp DIR` prints the solution of one meal-delivery day, and `vrp FILE` of a routing instance; `vrp` alone scores those in -data.")
	for _, b := range benchmarks() {
		mark := " "
		if b.usual {
			mark = "*"
		}
		fmt.Fprintf(os.Stderr, "  %s %-9s %s\n", mark, b.name, b.about)
	}
}

// closing is deferred, and adds the failure of a clean-up to a function's error.
func closing(err *error, cleanUp func() error) { *err = errors.Join(*err, cleanUp()) }
