package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/riverqueue/river"

	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/loop"
)

// MaxWorkers is the most workers that a queue can be given.
const MaxWorkers = 64

// Status is a named queue's backlog and settings.
type Status struct {
	Pending int  `json:"pending" doc:"Waiting for a worker, or for another attempt"`
	Running int  `json:"running"`
	Failed  int  `json:"failed"`
	Workers int  `json:"workers"`
	Paused  bool `json:"paused"`

	WorkersElsewhere int `json:"workers_elsewhere" doc:"Busy now in other processes, on top of workers"`
}

// Changes are new settings for a named queue. Nil leaves one as it is.
type Changes struct {
	Paused  *bool `json:"paused,omitempty"`
	Workers *int  `json:"workers,omitempty" minimum:"1" maximum:"64"`
}

// lane is one named queue.
type lane struct {
	queue          *Queue
	name           string
	defaultWorkers int
	tally          func(*db.Tx) (Tally, error)
	changed        loop.Bell
	running        atomic.Int64
	inOutage       atomic.Bool
	staffed        int // the workers that River has now; only staff uses it
}

func (q *Queue) lane(name string) (*lane, error) {
	l, ok := q.lanes[name]
	if !ok {
		return nil, fault.NotFound("queue")
	}
	return l, nil
}

// Status reports on a named queue.
func (q *Queue) Status(ctx context.Context, name string) (Status, error) {
	l, err := q.lane(name)
	if err != nil {
		return Status{}, err
	}
	tx := q.db.Reader(ctx)
	set, err := l.settings(tx)
	if err != nil {
		return Status{}, err
	}
	tally, err := l.tally(tx)
	if err != nil {
		return Status{}, err
	}
	claims, err := q.claims(ctx)
	status := Status{Failed: tally.Failed, Workers: set.workers, Paused: set.paused}
	for _, c := range claims {
		if c.queue == name && c.process != q.client.ID() && q.db.Postgres() {
			status.WorkersElsewhere++
		}
	}
	// A job returns a moment after its record is finished.
	status.Running = min(int(l.running.Load())+status.WorkersElsewhere, tally.Unfinished)
	status.Pending = tally.Unfinished - status.Running
	return status, err
}

// Change stores new settings without waiting for running jobs. A pause holds
// from the moment that it returns; a resumption or a new worker count, once the
// jobs that are running have ended.
func (q *Queue) Change(ctx context.Context, name string, c Changes) (Status, error) {
	l, err := q.lane(name)
	if err != nil {
		return Status{}, err
	}
	if c.Workers != nil && (*c.Workers < 1 || *c.Workers > MaxWorkers) {
		return Status{}, fault.Invalid("workers", "must be from 1 to %d; to stop the work, pause the queue", MaxWorkers)
	}
	err = q.db.Write(ctx, func(tx *db.Tx) error {
		tx.AfterCommit(l.changed.Ring)
		return tx.Exec(`
			INSERT INTO queues (name, workers, paused) VALUES ($1, coalesce($2, 0), coalesce($3, FALSE))
			ON CONFLICT (name) DO UPDATE SET workers = coalesce($2, queues.workers), paused = coalesce($3, queues.paused)`,
			name, c.Workers, c.Paused)
	})
	if err != nil {
		return Status{}, err
	}
	return q.Status(ctx, name)
}

type settings struct {
	workers int
	paused  bool
}

func (l *lane) settings(tx *db.Tx) (settings, error) {
	var s settings
	err := tx.Scan([]any{&s.workers, &s.paused}, `SELECT workers, paused FROM queues WHERE name = $1`, l.name)
	if err != nil && !errors.Is(err, db.ErrNoRow) {
		return s, err
	}
	if s.workers == 0 {
		s.workers = l.defaultWorkers
	}
	return s, nil
}

// staff gives River the stored number of workers, which is none while paused.
func (l *lane) staff(ctx context.Context) error {
	wanted, err := l.wanted(ctx)
	if err != nil || wanted == l.staffed {
		return err
	}
	// River cannot resize a queue. Removing one waits for its running jobs.
	queues := l.queue.client.Queues()
	err = queues.Remove(ctx, l.name)
	if _, absent := errors.AsType[*river.QueueNotFoundError](err); err != nil && !absent {
		return fmt.Errorf("stop the workers: %w", err)
	}
	l.staffed = 0
	if wanted, err = l.wanted(ctx); err != nil || wanted == 0 {
		return err
	}
	if err := queues.Add(l.name, river.QueueConfig{MaxWorkers: wanted, FetchPollInterval: l.queue.tick}); err != nil {
		return fmt.Errorf("start the workers: %w", err)
	}
	l.staffed = wanted
	// Go lets a busy goroutine run for 10 ms, and a request waits that long at each step
	// if workers hold every slot. Given a spare one, the system lets it in at once.
	if runtime.GOMAXPROCS(0) <= wanted {
		runtime.GOMAXPROCS(wanted + 1)
	}
	return nil
}

func (l *lane) wanted(ctx context.Context) (workers int, err error) {
	s, err := l.settings(l.queue.db.Reader(ctx))
	if err != nil || s.paused {
		return 0, err
	}
	return cmp.Or(l.queue.fixedWorkers, s.workers), nil
}
