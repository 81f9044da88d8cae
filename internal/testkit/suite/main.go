// Command suite runs the tests on SQLite and then, if its binaries are
// installed, on a temporary Postgres. If SeaweedFS is installed, both runs
// have it as their S3 store. Arguments after -- go to `go test`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"reparto/internal/testkit"
	"reparto/internal/testkit/paper"
	"reparto/internal/testkit/postgres"
	"reparto/internal/testkit/seaweed"
)

func main() {
	required := flag.Bool("strict", false, "fail if Postgres, SeaweedFS, Chromium, Poppler or ZBar is not installed, and use the race detector on Postgres")
	flag.Parse()
	if err := run(*required, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(required bool, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if _, err := testkit.Browser(); err != nil && required {
		return err
	} else if err != nil {
		defer fmt.Printf("The pages were not tested in a browser: %v.\n", err)
	}
	if err := paper.Installed(); err != nil && required {
		return err
	} else if err != nil {
		defer fmt.Printf("The labels were not read back: %v.\n", err)
	}
	store, err := seaweed.Start(ctx)
	if errors.Is(err, seaweed.ErrNotInstalled) && !required {
		defer fmt.Printf("Photos were tested in a folder, and not in S3: %v.\n", err)
		return onEachDatabase(ctx, required, "", args)
	}
	if err != nil {
		return err
	}
	fmt.Println("Photos are tested in a folder and in S3, on SeaweedFS.")
	return errors.Join(onEachDatabase(ctx, required, store.Described, args), store.Close())
}

func onEachDatabase(ctx context.Context, required bool, store string, args []string) error {
	if err := test(ctx, "SQLite", "", store, args); err != nil {
		return err
	}
	// The tests kill Reparto but never the machine, so Postgres need not wait for the disk.
	server, err := postgres.Start(ctx, "fsync=off", "max_connections=400")
	if errors.Is(err, postgres.ErrNotInstalled) && !required {
		fmt.Printf("Passed on SQLite. Not run on Postgres: %v.\n", err)
		return nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(onPostgres(ctx, required, server.URL, store, args), server.Close()); err != nil {
		return err
	}
	fmt.Println("Passed on SQLite and on Postgres.")
	return nil
}

// raced are the packages in which goroutines share the most.
var raced = []string{
	"reparto/dispatch", "reparto/dispatch/fleet", "reparto/dispatch/intake", "reparto/dispatch/rounds", "reparto/dispatch/webhooks",
	"reparto/geo", "reparto/geo/track", "reparto/queue", "reparto/web/api",
}

// onPostgres adds the race detector if strict, in which case args are all packages. Only Postgres
// lets writes overlap, and the detector makes SQLite, which is Go too, several times slower.
func onPostgres(ctx context.Context, strict bool, serverURL, store string, args []string) error {
	if !strict {
		return test(ctx, "Postgres", serverURL, store, args)
	}
	listed, err := exec.CommandContext(ctx, "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(strings.Fields(string(listed)), func(name string) bool { return slices.Contains(raced, name) })
	// The others spend much of their time waiting, which is when these are compiled.
	var both errgroup.Group
	both.Go(func() error { return test(ctx, "Postgres", serverURL, store, others) })
	both.Go(func() error {
		return test(ctx, "Postgres, with the race detector", serverURL, store, append([]string{"-race", "-p=1"}, raced...))
	})
	return both.Wait()
}

func test(ctx context.Context, name, serverURL, store string, args []string) error {
	fmt.Println("Testing on", name)
	cmd := exec.CommandContext(ctx, "go", append([]string{"test"}, args...)...)
	cmd.Env = append(os.Environ(), testkit.PostgresVariable+"="+serverURL, seaweed.Variable+"="+store)
	if slices.Contains(args, "-race") {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the tests on %s: %w", name, err)
	}
	return nil
}
