package queue

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"reparto/internal/db"
)

// Silence is counted in looks, not read from a clock, so machines need not
// agree on the time and an outage of the database condemns nobody.
const silentLooks = 3

// recordingTime is ample for River, which records the ends of jobs in batches.
const recordingTime = 3 * time.Second

// pulse knows whether the process has jobs to vouch for. An idle one writes nothing.
type pulse struct {
	held   atomic.Int64
	inHand sync.Map    // of job ids
	recent atomic.Bool // a job ended since the last beat
	beats  int64       // only beat uses it
}

func (p *pulse) hold(job int64) (release func()) {
	p.inHand.Store(job, nil)
	p.held.Add(1)
	return func() {
		p.inHand.Delete(job)
		p.recent.Store(true)
		p.held.Add(-1)
	}
}

func (q *Queue) beat(ctx context.Context) error {
	if q.pulse.held.Load() == 0 && !q.pulse.recent.Swap(false) {
		return nil
	}
	q.pulse.beats++
	return q.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO processes (id, beat) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET beat = $2`, q.client.ID(), q.pulse.beats)
	})
}

// forgetProcesses drops the rows of past processes. A live one writes its own again at its next beat.
func (q *Queue) forgetProcesses(ctx context.Context) error {
	return q.db.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM processes`) })
}

// claim is one attempt at a job, and the latest beat of the process that makes it.
type claim struct {
	job, attempt int64
	queue        string
	process      string
	beat         int64
}

// watch finds the jobs of crashed processes, which River would leave for many minutes.
type watch struct {
	queue *Queue
	seen  map[claim]int // in how many looks in a row
}

func (w *watch) look(ctx context.Context) error {
	before := w.seen
	w.seen = map[claim]int{}
	claims, err := w.queue.claims(ctx)
	if err != nil {
		return err
	}
	for _, c := range claims {
		looks := silentLooks
		if c.process == w.queue.client.ID() {
			// A process needs no heartbeat to know its own jobs. One that is not in hand
			// ended while the database was away, and would stay claimed for as long as the heart beats.
			if _, inHand := w.queue.pulse.inHand.Load(c.job); inHand {
				continue
			}
			c.process, c.beat, looks = "", 0, max(looks, int(recordingTime/w.queue.tick))
		}
		if w.seen[c] = before[c] + 1; w.seen[c] > looks {
			if err := w.queue.requeue(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *Queue) claims(ctx context.Context) ([]claim, error) {
	process := `j.attempted_by ->> '$[#-1]'`
	if q.db.Postgres() {
		process = `j.attempted_by[cardinality(j.attempted_by)]`
	}
	return db.All(q.db.Reader(ctx), func(c *claim) []any { return []any{&c.job, &c.attempt, &c.queue, &c.process, &c.beat} }, `
		SELECT j.id, j.attempt, j.queue, coalesce(`+process+`, ''), coalesce(p.beat, 0)
		FROM river_job j LEFT JOIN processes p ON p.id = `+process+`
		WHERE j.state = 'running' ORDER BY j.scheduled_at, j.id`)
}

// requeue frees a job, unless it or its process has moved since the look. It
// leaves scheduled_at alone, which is the job's place in the queue.
func (q *Queue) requeue(ctx context.Context, c claim) error {
	return q.db.Write(ctx, func(tx *db.Tx) error {
		freed, err := tx.Count(`
			UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'
			AND NOT EXISTS (SELECT 1 FROM processes WHERE id = $3 AND beat <> $4)`, c.job, c.attempt, c.process, c.beat)
		if freed > 0 {
			tx.AfterCommit(func() { q.log.Info("requeued an interrupted job", "job", c.job, "process", c.process) })
		}
		return err
	})
}
