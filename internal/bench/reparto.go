package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync/atomic"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/db"
	"reparto/internal/page"
	"reparto/internal/testkit/process"
)

// reparto is the binary on a database of its own, with a fleet on shift.
type reparto struct {
	*process.Server
	storage     db.Config
	databasePID []int // Postgres's, or none
	cleanUps    []func() error

	gatewayKey  string
	ids, tokens []string
	turnedAway  atomic.Int64 // answers of 503, each followed by another try
}

func startReparto(ctx context.Context, r rig, database string, drivers int) (_ *reparto, err error) {
	s := &reparto{}
	defer func() {
		if err != nil {
			closing(&err, s.close)
		}
	}()
	if s.storage.Dir, err = os.MkdirTemp("", "reparto-bench-"); err != nil {
		return nil, err
	}
	s.cleanUps = append(s.cleanUps, func() error { return os.RemoveAll(s.storage.Dir) })
	if database == "postgres" {
		server, pid, err := startPostgres(ctx)
		if err != nil {
			return nil, err
		}
		s.storage.URL, s.databasePID, s.cleanUps = server.URL, []int{pid}, append(s.cleanUps, server.Close)
	}
	if s.Server, err = r.binary.Serve(ctx, s.storage); err != nil {
		return nil, err
	}
	key, err := client.Call[auth.Key](ctx, s.Admin, http.MethodPost, "/v1/keys", auth.NewKey{Role: auth.Gateway, Name: "bench"})
	if err != nil {
		return nil, err
	}
	s.gatewayKey = key.Secret
	return s, s.hire(ctx, drivers)
}

// onEachDatabase measures a new server on "sqlite", "postgres" or "both".
func onEachDatabase(ctx context.Context, r rig, choice string, drivers int, measure func(*reparto) error) error {
	databases := map[string][]string{"sqlite": {"sqlite"}, "postgres": {"postgres"}, "both": {"sqlite", "postgres"}}[choice]
	if databases == nil {
		return fmt.Errorf("-database is sqlite, postgres or both, not %q", choice)
	}
	for _, database := range databases {
		fmt.Printf("\n-- %d drivers on %s\n", drivers, database)
		s, err := startReparto(ctx, r, database, drivers)
		if err == nil {
			err = errors.Join(measure(s), s.close())
		}
		if err := unlessMissing(database, err); err != nil {
			return err
		}
	}
	return nil
}

func (s *reparto) hire(ctx context.Context, drivers int) error {
	for len(s.ids) < drivers {
		batch := make([]fleet.NewDriver, min(1000, drivers-len(s.ids)))
		for i := range batch {
			batch[i] = fleet.NewDriver{Name: fmt.Sprint("Driver ", len(s.ids)+i), OnShift: true}
		}
		hired, err := client.Call[page.Of[fleet.Driver]](ctx, s.Admin, http.MethodPost, "/v1/drivers/batch", map[string]any{"items": batch})
		if err != nil {
			return err
		}
		for _, d := range hired.Items {
			s.ids, s.tokens = append(s.ids, string(d.ID)), append(s.tokens, d.Token)
		}
	}
	// Fixes that came in the order of hiring would walk the server's memory in order, as real ones never do.
	rand.New(rand.NewPCG(seed, 2)).Shuffle(drivers, func(i, j int) {
		s.ids[i], s.ids[j] = s.ids[j], s.ids[i]
		s.tokens[i], s.tokens[j] = s.tokens[j], s.tokens[i]
	})
	return nil
}

func (s *reparto) pids() []int         { return append([]int{s.PID()}, s.databasePID...) }
func (s *reparto) driverIDs() []string { return s.ids }

func (s *reparto) connect(ctx context.Context) (session, error) {
	return s.connectTo(ctx, strings.TrimPrefix(s.URL, "http://"))
}

// connectTo sends this server's requests to any address.
func (s *reparto) connectTo(ctx context.Context, address string) (session, error) {
	w, err := dialWire(ctx, address)
	return &repartoSession{wire: w, server: s}, err
}

func (s *reparto) close() (err error) {
	if s.Server != nil {
		err = s.Kill()
	}
	for _, cleanUp := range s.cleanUps {
		closing(&err, cleanUp)
	}
	return err
}
