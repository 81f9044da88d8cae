package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"

	"reparto/geo"
	"reparto/internal/testkit/postgres"
	"reparto/internal/testkit/process"
)

// The search that every system answers.
const (
	searchLimit  = 10
	searchRadius = 2000 // metres
)

// system is a running server that keeps positions: Reparto or a peer.
type system interface {
	connect(context.Context) (session, error)
	// pids are the roots of its process trees, the server's own first.
	pids() []int
	// driverIDs are in the model's order.
	driverIDs() []string
	close() error
}

// session is one connection to a system.
type session interface {
	// store returns once the fixes are acknowledged, and fails unless all were accepted.
	store(context.Context, []fix) error
	// nearest puts the drivers' ids in found, unless that is nil.
	nearest(ctx context.Context, p geo.Point, found *[]string) error
	// withdraw makes a driver unavailable.
	withdraw(ctx context.Context, driver int) error
	close() error
}

// contender is a system that can be started.
type contender struct {
	name, about string
	start       func(ctx context.Context, r rig, drivers int) (system, error)
	tolerance   float64 // metres by which its distances may differ from the model's
	slow        bool    // runs for a shorter time
}

func contenders() []contender {
	onDatabase := func(database string) func(context.Context, rig, int) (system, error) {
		return func(ctx context.Context, r rig, drivers int) (system, error) {
			return startReparto(ctx, r, database, drivers)
		}
	}
	return []contender{
		{"sqlite", "Reparto on SQLite; on disk before it answers", onDatabase("sqlite"), exact, false},
		{"postgres", "Reparto on Postgres; on disk before it answers", onDatabase("postgres"), exact, false},
		// Its geohash cells are 0.6 m wide, and its earth is a little larger.
		{"valkey", "Valkey or Redis; answers up to a second before the disk", startValkey, 2, false},
		{"postgis", "PostGIS; on disk before it answers", startPostGIS, exact, true},
		{"tile38", "Tile38; no history, no time guard, answers before the disk", startTile38, exact, true},
	}
}

// chooseContenders reads a list of names with commas between.
func chooseContenders(names string) (chosen []contender, err error) {
	all := contenders()
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(c contender) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no system named %q; -h lists them", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

var errNotInstalled = errors.New("not installed")

// unlessMissing turns the error of a system that is not installed into a line that says so.
func unlessMissing(name string, err error) error {
	if errors.Is(err, errNotInstalled) || errors.Is(err, postgres.ErrNotInstalled) {
		fmt.Printf("%s: not run: %v\n", name, err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// sessions is a connection for each worker of a load.
type sessions []session

func openSessions(ctx context.Context, connect func(context.Context) (session, error), count int) (sessions, error) {
	var all sessions
	for range count {
		s, err := connect(ctx)
		if err != nil {
			return nil, errors.Join(err, all.close())
		}
		all = append(all, s)
	}
	return all, nil
}

func (all sessions) close() (err error) {
	for _, s := range all {
		err = errors.Join(err, s.close())
	}
	return err
}

func allAccepted(accepted, sent int) error {
	if accepted != sent {
		return fmt.Errorf("%d of %d fixes were accepted", accepted, sent)
	}
	return nil
}

// peerIDs makes ids as long as Reparto's own.
func peerIDs(drivers int) []string {
	ids := make([]string, drivers)
	for i := range ids {
		ids[i] = fmt.Sprintf("drv_%026d", i)
	}
	return ids
}

// startProgram runs the first of the programs that is on the PATH, and waits for it to write ready.
func startProgram(ctx context.Context, programs []string, ready string, args ...string) (*process.Process, []string, error) {
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		p, err := process.Binary{Path: path}.Start(ctx, args...)
		if err != nil {
			return nil, nil, err
		}
		match, err := p.Await(ready)
		if err != nil {
			return nil, nil, errors.Join(err, p.Kill())
		}
		return p, match, nil
	}
	return nil, nil, fmt.Errorf("%s is %w", strings.Join(programs, " or "), errNotInstalled)
}

func listenOnLoopback(ctx context.Context) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
}
