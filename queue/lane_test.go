package queue_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/fault"
	"reparto/internal/testkit"
	"reparto/queue"
)

func TestNoJobStartsOncePauseHasReturned(t *testing.T) {
	config := newConfig(t)
	r := open(t, config, 1, succeed)
	r.run()
	r.add("before")
	r.awaitEmpty()

	// The working process is told nothing of a pause by another, so River goes on fetching for a while.
	other := open(t, config, 1, succeed)
	require.True(t, other.change(queue.Changes{Paused: new(true)}).Paused)
	want := []string{"before"}
	for i := range 20 {
		want = append(want, strconv.Itoa(i))
		r.add(want[i+1])
		require.Equal(t, queue.Status{Pending: i + 1, Workers: 1, Paused: true}, r.status())
	}
	require.Equal(t, want[:1], r.starts())

	other.change(queue.Changes{Paused: new(false)})
	r.awaitEmpty()
	require.ElementsMatch(t, want, r.starts())
}

func TestPauseHoldsBackJobThatWasAlreadyFetched(t *testing.T) {
	config := newConfig(t)
	other := open(t, config, 1, succeed)
	r := open(t, config, 1, func(ctx context.Context, name string) error {
		_, err := other.Change(ctx, chores, queue.Changes{Paused: new(name == "pauses")})
		return err
	})
	r.add("pauses", "next")
	stop := r.run()
	testkit.Eventually(t, "River has seen the first job end", func() bool {
		return len(r.column(`SELECT kind FROM river_job WHERE state = 'completed'`)) > 0
	})
	stop()
	require.Equal(t, []string{"pauses"}, r.starts())
	require.Equal(t, []string{"0"}, r.column(`SELECT attempt FROM river_job WHERE state = 'available'`))
}

func TestWorkerCountChangesWithoutWaitingForRunningJobs(t *testing.T) {
	turns := make(chan struct{})
	r := open(t, newConfig(t), 1, until(turns))
	r.add("first")
	r.run()
	r.awaitStarts(1)
	require.Equal(t, queue.Status{Running: 1, Workers: 3}, r.change(queue.Changes{Workers: new(3)}))

	// The old worker may take one more job before it hears of the change.
	r.add("a", "b", "c", "d")
	testkit.Eventually(t, "three jobs run at once", func() bool {
		status := r.status()
		if status.Running == 1 {
			started := len(r.starts())
			turns <- struct{}{}
			r.add(strconv.Itoa(started))
			r.awaitStarts(started + 1)
		}
		return status == queue.Status{Pending: 2, Running: 3, Workers: 3}
	})
	close(turns)
	r.awaitEmpty()
}

func TestSettingsSurviveRestart(t *testing.T) {
	config := newConfig(t)
	open(t, config, 2, succeed).change(queue.Changes{Paused: new(true)})

	second := open(t, config, 3, succeed)
	require.Equal(t, queue.Status{Workers: 3, Paused: true}, second.status(), "a pause alone leaves the count at its default")
	second.change(queue.Changes{Workers: new(7)})

	third := open(t, config, 2, succeed)
	third.add("waiting")
	third.run()
	require.Equal(t, queue.Status{Pending: 1, Workers: 7, Paused: true}, third.change(queue.Changes{}))
	require.Equal(t, 7, third.change(queue.Changes{Paused: new(false)}).Workers)
	third.awaitEmpty()
}

func TestBadChangeIsRefusedWhole(t *testing.T) {
	r := open(t, newConfig(t), 2, succeed)
	for _, workers := range []int{-1, 0, queue.MaxWorkers + 1} {
		_, err := r.Change(t.Context(), chores, queue.Changes{Paused: new(true), Workers: &workers})
		require.Equal(t, "workers", fault.As(err).Field)
	}
	require.Equal(t, queue.Status{Workers: 2}, r.status())

	_, err := r.Change(t.Context(), "errands", queue.Changes{})
	require.Equal(t, fault.KindNotFound, fault.As(err).Kind)
	_, err = r.Status(t.Context(), "errands")
	require.Equal(t, fault.KindNotFound, fault.As(err).Kind)
}
