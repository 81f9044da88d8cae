package queue_test

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/queue"
)

const (
	childDir  = "QUEUE_TEST_DIR"
	childURL  = "QUEUE_TEST_URL"
	quickBeat = 100 * time.Millisecond
)

// crash runs the calling test again in a process of its own, where inChild takes over.
func crash(t *testing.T, config db.Config) (killed bool) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childDir+"="+config.Dir, childURL+"="+config.URL)
	output, err := child.CombinedOutput()
	if err != nil {
		require.EqualError(t, err, "signal: killed", "%s", output)
	}
	return err != nil
}

// inChild works until the queue is empty or a chore kills the process.
func inChild(t *testing.T, workers int, do func(ctx context.Context, name string) error) bool {
	if os.Getenv(childDir) == "" {
		return false
	}
	r := open(t, db.Config{Dir: os.Getenv(childDir), URL: os.Getenv(childURL)}, workers, do)
	r.Tick(quickBeat)
	r.run()
	r.awaitEmpty()
	return true
}

func die() error {
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Kill()
	}
	if err == nil {
		select {}
	}
	return err
}

func TestJobOfKilledProcessResumesInItsOldPlace(t *testing.T) {
	if inChild(t, 1, func(context.Context, string) error { return die() }) {
		return
	}
	config := newConfig(t)
	r := open(t, config, 1, succeed)
	r.add("interrupted", "second", "third")
	require.True(t, crash(t, config))

	r.change(queue.Changes{Paused: new(true)})
	r.run()
	testkit.Eventually(t, "the job is requeued", func() bool {
		return len(r.column(`SELECT kind FROM river_job WHERE state = 'available'`)) == 3
	})
	r.change(queue.Changes{Paused: new(false)})
	r.awaitEmpty()
	require.Equal(t, []string{"interrupted", "interrupted", "second", "third"}, r.starts())
}

func TestJobThatKeepsKillingTheProcessFailsAndItsNeighbourDoesNot(t *testing.T) {
	if inChild(t, 2, func(_ context.Context, name string) error {
		if name == "deadly" {
			return die()
		}
		time.Sleep(time.Second) // its work is slow enough to be cut short whenever the two run together
		return nil
	}) {
		return
	}
	config := newConfig(t)
	r := open(t, config, 2, succeed)
	r.add("deadly", "neighbour")
	for crashes := 0; crash(t, config); crashes++ {
		require.Less(t, crashes, 10)
	}
	require.Equal(t, []string{"failed", "done"}, r.column(`SELECT state FROM chores ORDER BY name`))
	require.Equal(t, queue.Status{Failed: 1, Workers: 2}, r.status())
	require.Empty(t, r.column(`SELECT job_id FROM suspects`))
}

func TestSlowJobOfLiveProcessIsLeftAlone(t *testing.T) {
	config := newConfig(t)
	release := make(chan struct{})
	slow := open(t, config, 1, until(release))
	slow.Tick(quickBeat)
	slow.add("slow")
	slow.run()
	slow.awaitStarts(1)

	watcher := open(t, config, 1, succeed)
	watcher.Tick(3 * quickBeat)
	watcher.run()
	testkit.Eventually(t, "the job has outlasted many looks", func() bool {
		return len(slow.column(`SELECT id FROM processes WHERE beat > 25`)) > 0
	})
	require.Equal(t, []string{"1"}, slow.column(`SELECT attempt FROM river_job WHERE state = 'running'`))
	close(release)
	slow.awaitEmpty()
	require.Equal(t, []string{"slow"}, slow.starts())
}
