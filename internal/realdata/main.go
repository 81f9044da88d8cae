// Command realdata puts real GPS traces and real photos through the built
// binary, on SQLite and on Postgres if it is installed, and checks what comes back.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"reparto/internal/db"
	"reparto/internal/testkit/postgres"
	"reparto/internal/testkit/process"
)

func main() {
	data := flag.String("data", "", "the `DIR` that holds traces/porto-taxi-1500.csv and photos/")
	out := flag.String("out", "", "keep the served images in `DIR`")
	flag.Parse()
	if err := run(*data, *out); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

// trial is what is the same on every database.
type trial struct {
	binary    process.Binary
	trips     []trip
	originals []original
	out       string
}

func run(data, out string) (err error) {
	if data == "" {
		return errors.New("give the folder of real data with -data DIR")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	t := trial{out: out}
	if t.trips, err = readTrips(filepath.Join(data, "traces", "porto-taxi-1500.csv")); err != nil {
		return err
	}
	if t.originals, err = readOriginals(filepath.Join(data, "photos")); err != nil {
		return err
	}
	if t.binary, err = process.Build(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.binary.Remove()) }()

	if err := t.on(ctx, "SQLite", ""); err != nil {
		return err
	}
	server, err := postgres.Start(ctx)
	if errors.Is(err, postgres.ErrNotInstalled) {
		fmt.Printf("Passed on SQLite. Not run on Postgres: %v.\n", err)
		return nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(t.on(ctx, "Postgres", server.URL), server.Close()); err != nil {
		return err
	}
	fmt.Println("Passed on SQLite and on Postgres.")
	return nil
}

func (t trial) on(ctx context.Context, database, url string) (err error) {
	fmt.Println("On", database)
	dir, err := os.MkdirTemp("", "reparto-realdata-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	server, err := t.binary.Serve(ctx, db.Config{Dir: dir, URL: url})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	taxis, err := replay(ctx, server.Admin, t.trips)
	if err != nil {
		return err
	}
	if err := checkPositions(ctx, server.Admin, taxis); err != nil {
		return err
	}
	if err := server.Restart(ctx); err != nil {
		return err
	}
	report("killed the server with SIGKILL and started it again")
	if err := checkPositions(ctx, server.Admin, taxis); err != nil {
		return err
	}
	shots, err := deliverAll(ctx, server.Admin, taxis, t.originals)
	if err != nil {
		return err
	}
	if t.out != "" {
		if err := keep(filepath.Join(t.out, strings.ToLower(database)), shots); err != nil {
			return err
		}
	}
	return checkShots(shots)
}

func report(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }
