// Command suite runs the tests on SQLite and then, if its binaries are
// installed, on a temporary Postgres. Arguments after -- go to `go test`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"reparto/internal/testkit"
	"reparto/internal/testkit/postgres"
)

func main() {
	required := flag.Bool("require-postgres", false, "fail if Postgres is not installed")
	flag.Parse()
	if err := run(*required, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(required bool, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := test(ctx, "SQLite", "", args); err != nil {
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
	if err := errors.Join(test(ctx, "Postgres", server.URL, args), server.Close()); err != nil {
		return err
	}
	fmt.Println("Passed on SQLite and on Postgres.")
	return nil
}

func test(ctx context.Context, name, serverURL string, args []string) error {
	fmt.Println("Testing on", name)
	cmd := exec.CommandContext(ctx, "go", append([]string{"test"}, args...)...)
	cmd.Env = append(os.Environ(), testkit.PostgresVariable+"="+serverURL)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the tests on %s: %w", name, err)
	}
	return nil
}
