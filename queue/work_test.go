package queue_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/queue"
)

func TestJobsStartOldestFirst(t *testing.T) {
	r := open(t, newConfig(t), 1, succeed)
	r.add("c", "a", "d")
	r.run()
	r.add("b", "e")
	r.awaitEmpty()
	require.Equal(t, []string{"c", "a", "d", "b", "e"}, r.starts())
}

func TestNewJobStartsWithoutWaitingForAPoll(t *testing.T) {
	r := open(t, newConfig(t), 2, succeed)
	r.Tick(time.Hour)
	r.run()
	for i, name := range []string{"a", "b", "c"} {
		r.add(name)
		testkit.Eventually(t, "the job has ended", func() bool {
			return len(r.column(`SELECT kind FROM river_job WHERE state = 'completed'`)) > i
		})
	}
	require.Equal(t, []string{"a", "b", "c"}, r.starts())
}

func TestJobOfRolledBackTransactionNeverRuns(t *testing.T) {
	r := open(t, newConfig(t), 1, succeed)
	r.run()
	refusal := errors.New("refused")
	require.ErrorIs(t, r.db.Write(t.Context(), func(tx *db.Tx) error {
		require.NoError(t, r.jobs.Enqueue(tx, chore{"undone"}))
		return refusal
	}), refusal)
	r.add("kept")
	r.awaitEmpty()
	require.Equal(t, []string{"kept"}, r.starts())
}

func TestFailedJobStaysPendingAndIsRetriedBehindTheOthers(t *testing.T) {
	var mended atomic.Bool
	r := open(t, newConfig(t), 1, func(_ context.Context, name string) error {
		switch {
		case mended.Load():
		case name == "errs":
			return errors.New("the disk is full")
		case name == "panics":
			panic("a bug")
		}
		return nil
	})
	r.add("errs", "panics", "sound")
	r.run()
	testkit.Eventually(t, "only the retries are left", func() bool {
		return len(r.starts()) >= 3 && r.status() == queue.Status{Pending: 2, Workers: 1}
	})
	require.Contains(t, r.starts(), "sound")

	mended.Store(true)
	r.awaitEmpty()
	require.Zero(t, r.status().Failed)
}

func TestJobIsGivenUpAfterItsLastAttempt(t *testing.T) {
	r := open(t, newConfig(t), 1, func(context.Context, string) error { return errors.New("the disk is full") })
	r.add("hopeless")
	require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error {
		return tx.Exec(`UPDATE river_job SET attempt = $1`, queue.MaxAttempts-2)
	}))
	r.run()
	r.awaitEmpty()
	require.Equal(t, queue.Status{Failed: 1, Workers: 1}, r.status())
	require.Len(t, r.starts(), 2)
}

func TestShutdownLetsRunningJobFinish(t *testing.T) {
	release := make(chan struct{})
	r := open(t, newConfig(t), 1, until(release))
	r.add("running")
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- r.Run(ctx) }()
	r.awaitStarts(1)

	stop()
	close(release)
	require.NoError(t, <-stopped)
	require.Equal(t, queue.Status{Workers: 1}, r.status())
	require.Equal(t, []string{"completed"}, r.column(`SELECT state FROM river_job`))
}

func TestJobCutShortByShutdownKeepsItsPlace(t *testing.T) {
	config := newConfig(t)
	before := open(t, config, 1, until(nil))
	before.add("endless")
	stop := before.run()
	before.awaitStarts(1)
	before.add("later")
	stop()

	after := open(t, config, 1, succeed)
	after.run()
	after.awaitEmpty()
	require.Equal(t, []string{"endless", "endless", "later"}, after.starts())
}

func TestRunThatIsStoppedAtOnceIsNoError(t *testing.T) {
	r := open(t, newConfig(t), 1, succeed)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	require.NoError(t, r.Run(ctx))
}
