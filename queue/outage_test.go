package queue_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/queue"
)

func TestOutageCostsNoJobItsPlaceOrAnAttempt(t *testing.T) {
	var over atomic.Bool
	r := open(t, newConfig(t), 1, func(context.Context, string) error {
		if over.Load() {
			return nil
		}
		return fmt.Errorf("%w: the store is away", queue.ErrOutage)
	})
	r.Tick(10 * time.Millisecond)
	r.add("a", "b", "c")
	r.run()
	r.awaitStarts(6)
	require.Equal(t, []string{"0"}, r.column(`SELECT CAST(count(*) AS TEXT) FROM river_job WHERE attempt > 1`))
	over.Store(true)
	r.awaitEmpty()
	require.Equal(t, queue.Status{Workers: 1}, r.status())
	require.Equal(t, []string{"a", "b", "c"}, slices.Compact(r.starts()))
}

func TestJobLeftClaimedByABusyProcessIsFreed(t *testing.T) {
	release := make(chan struct{})
	r := open(t, newConfig(t), 2, func(ctx context.Context, name string) error {
		if name == "long" {
			return until(release)(ctx, name)
		}
		return nil
	})
	r.Tick(20 * time.Millisecond)
	r.add("long", "short")
	r.run()
	testkit.Eventually(t, "the short one is done", func() bool { return len(r.column(`SELECT queue FROM river_job WHERE state = 'completed'`)) == 1 })
	// As River leaves a job whose end it could not record.
	require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error {
		return tx.Exec(`UPDATE river_job SET state = 'running', finalized_at = NULL WHERE state = 'completed'`)
	}))
	r.awaitStarts(3)
	close(release)
	require.ElementsMatch(t, []string{"long", "short", "short"}, r.starts())
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	config := newConfig(t)
	d := testkit.Open(t, config)
	errs := make([]error, 1)
	if d.Postgres() {
		errs = make([]error, 4)
	}
	var opening sync.WaitGroup
	for i := range errs {
		opening.Go(func() {
			var q *queue.Queue
			if q, errs[i] = queue.Open(t.Context(), d, testkit.Log(t)); q != nil {
				q.Close()
			}
		})
	}
	opening.Wait()
	require.Equal(t, make([]error, len(errs)), errs)
}
