package queue_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/queue"
)

const chores = "chores"

type chore struct{ Name string }

func (chore) Kind() string { return "chore" }

// rig is one process of a small feature, which keeps a record of each chore and a log of their starts.
type rig struct {
	*queue.Queue
	t    *testing.T
	db   *db.DB
	jobs *queue.Jobs[chore]
}

func newConfig(t *testing.T) db.Config {
	t.Parallel()
	config := testkit.Config(t)
	config.Schema += `
		CREATE TABLE chores (name TEXT PRIMARY KEY, state TEXT NOT NULL);
		CREATE TABLE starts (seq BIGINT PRIMARY KEY, name TEXT NOT NULL);`
	return config
}

func succeed(context.Context, string) error { return nil }

func open(t *testing.T, config db.Config, workers int, do func(ctx context.Context, name string) error) *rig {
	d := testkit.Open(t, config)
	q, err := queue.Open(t.Context(), d, testkit.Log(t))
	require.NoError(t, err)
	t.Cleanup(q.Close)
	r := &rig{Queue: q, t: t, db: d}
	r.jobs, err = queue.Register(q, queue.Spec[chore]{
		Name:    chores,
		Workers: workers,
		Work: func(ctx context.Context, c chore) error {
			if err := r.logStart(ctx, c); err != nil {
				return err
			}
			if err := do(ctx, c.Name); err != nil {
				return err
			}
			return r.record(ctx, c, "done")
		},
		GiveUp: func(ctx context.Context, c chore, _ string) error { return r.record(ctx, c, "failed") },
		Tally: func(tx *db.Tx) (n queue.Tally, err error) {
			err = tx.Scan([]any{&n.Unfinished, &n.Failed},
				`SELECT count(*) FILTER (WHERE state = 'new'), count(*) FILTER (WHERE state = 'failed') FROM chores`)
			return n, err
		},
	})
	require.NoError(t, err)
	return r
}

func (r *rig) logStart(ctx context.Context, c chore) error {
	return r.db.Write(ctx, func(tx *db.Tx) error {
		seq, err := tx.Advance("starts", 1)
		if err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO starts (seq, name) VALUES ($1, $2)`, seq, c.Name)
	})
}

func (r *rig) record(ctx context.Context, c chore, state string) error {
	return r.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE chores SET state = $2 WHERE name = $1`, c.Name, state)
	})
}

// run works jobs until stop is called or the test ends.
func (r *rig) run() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(r.t, r.Run(ctx)) })
	stop = func() { cancel(); running.Wait() }
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) add(names ...string) {
	for _, name := range names {
		require.NoError(r.t, r.db.Write(r.t.Context(), func(tx *db.Tx) error {
			if err := tx.Exec(`INSERT INTO chores (name, state) VALUES ($1, 'new')`, name); err != nil {
				return err
			}
			return r.jobs.Enqueue(tx, chore{name})
		}))
	}
}

func (r *rig) column(query string) []string {
	values, err := db.Values[string](r.db.Reader(r.t.Context()), query)
	require.NoError(r.t, err)
	return values
}

func (r *rig) starts() []string { return r.column(`SELECT name FROM starts ORDER BY seq`) }

func (r *rig) status() queue.Status {
	status, err := r.Status(r.t.Context(), chores)
	require.NoError(r.t, err)
	return status
}

func (r *rig) change(c queue.Changes) queue.Status {
	status, err := r.Change(r.t.Context(), chores, c)
	require.NoError(r.t, err)
	return status
}

func (r *rig) awaitStarts(n int) {
	testkit.Eventually(r.t, "the chores have started", func() bool { return len(r.starts()) >= n })
}

func (r *rig) awaitEmpty() {
	testkit.Eventually(r.t, "the queue is empty", func() bool { s := r.status(); return s.Pending+s.Running == 0 })
}

// until makes every chore wait for release to be closed.
func until(release <-chan struct{}) func(context.Context, string) error {
	return func(ctx context.Context, _ string) error {
		select {
		case <-release:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
