package queue

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"reparto/internal/db"
	"reparto/internal/loop"
)

const (
	// The wait before a retry doubles from a second up to this.
	longestBackoff = 5 * time.Minute
	// With that backoff, a job is tried for a day.
	maxAttempts = 300
)

// Args is what a job carries, as JSON. Its Kind is stored with it, and so must never change.
type Args = river.JobArgs

// Spec describes a named queue and the one kind of job in it.
type Spec[T Args] struct {
	Name    string
	Workers int           // until Change says otherwise
	Timeout time.Duration // for one try; by default two minutes, and never above an hour

	// Work must be idempotent. An error is retried, so a job that can never
	// succeed records that itself and returns nil.
	Work func(context.Context, T) error
	// GiveUp records that the job will not be tried again. The cause is fit to show to anyone.
	GiveUp func(ctx context.Context, args T, cause string) error
	// Tally counts the feature's own records, which are the truth: River's lag behind and expire.
	Tally func(*db.Tx) (Tally, error)
}

// Tally counts the work that has not succeeded.
type Tally struct{ Unfinished, Failed int }

// Jobs takes jobs for a named queue, which starts them oldest first.
type Jobs[T Args] struct{ lane *lane }

// Register adds a named queue. It must be called before Run.
func Register[T Args](q *Queue, spec Spec[T]) (*Jobs[T], error) {
	if _, taken := q.lanes[spec.Name]; taken {
		return nil, fmt.Errorf("the queue %s is registered twice", spec.Name)
	}
	l := &lane{queue: q, name: spec.Name, defaultWorkers: spec.Workers, tally: spec.Tally, changed: loop.NewBell()}
	if err := river.AddWorkerSafely(q.workers, &worker[T]{lane: l, spec: spec}); err != nil {
		return nil, fmt.Errorf("register the queue %s: %w", spec.Name, err)
	}
	q.lanes[spec.Name] = l
	return &Jobs[T]{l}, nil
}

// Enqueue adds a job that exists only if tx commits.
func (j *Jobs[T]) Enqueue(tx *db.Tx, args T) error {
	ctx, raw := tx.Raw()
	if _, err := j.lane.queue.client.InsertTx(ctx, raw, args, &river.InsertOpts{Queue: j.lane.name}); err != nil {
		return fmt.Errorf("enqueue a job: %w", err)
	}
	if sqlite := j.lane.queue.sqlite; sqlite != nil {
		tx.AfterCommit(func() { sqlite.announce(j.lane.name) })
	}
	return nil
}

// Status reports on the jobs' queue.
func (j *Jobs[T]) Status(ctx context.Context) (Status, error) {
	return j.lane.queue.Status(ctx, j.lane.name)
}

// ErrOutage marks the failure of something that every job needs. The job keeps
// its place and is tried again shortly, however long the outage lasts.
var ErrOutage = errors.New("outage")

// worker stands between River and a feature.
type worker[T Args] struct {
	river.WorkerDefaults[T]
	lane *lane
	spec Spec[T]
}

// errPaused is for a job that River fetched before it heard of a pause.
var errPaused = errors.New("the queue is paused")

func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) error {
	q := w.lane.queue
	defer q.pulse.hold(job.ID)()

	// Through an outage the job stays in hand, so that it is still the oldest that goes
	// first. It is put back now and then, so that a try never starts short of time.
	err, outage := ctx.Err(), true
	for began := time.Now(); outage && ctx.Err() == nil && time.Since(began) < jobTimeout/8; {
		err = q.admit(ctx, job.JobRow, func() error { return w.attempt(ctx, job.Args) })
		outage = w.lane.noteOutage(ctx, err)
	}
	switch {
	case err == nil:
		return nil
	case outage, errors.Is(err, errPaused), errors.Is(ctx.Err(), context.Canceled):
		// Snoozing until the time when it was first due keeps its place, and costs no attempt.
		return &rivertype.JobSnoozeError{Duration: time.Until(job.ScheduledAt)}
	case errors.Is(err, errDeadly):
		return w.giveUp(ctx, job, err, "the server stopped every time that it worked on this")
	case job.Attempt >= maxAttempts:
		return w.giveUp(ctx, job, err, "every attempt failed; the server's log says why")
	}
	q.log.Warn("job failed, and will be tried again", "queue", job.Queue, "args", job.Args, "attempt", job.Attempt, "error", err)
	return err
}

// noteOutage reports whether err is an outage, and if so keeps the worker from spinning on it.
func (l *lane) noteOutage(ctx context.Context, err error) bool {
	outage := errors.Is(err, ErrOutage) || ctx.Err() == nil && db.Passing(err)
	switch log := l.queue.log; {
	case outage && !l.inOutage.Swap(true):
		log.Error("jobs are waiting for an outage to end", "queue", l.name, "error", err)
	case err == nil && l.inOutage.Swap(false):
		log.Info("the outage has ended", "queue", l.name)
	}
	if outage {
		select {
		case <-ctx.Done():
		case <-time.After(l.queue.tick):
		}
	}
	return outage
}

func (w *worker[T]) attempt(ctx context.Context, args T) (err error) {
	set, err := w.lane.settings(w.lane.queue.db.Reader(ctx))
	if err != nil {
		return err
	}
	if set.paused {
		return errPaused
	}
	w.lane.running.Add(1)
	defer w.lane.running.Add(-1)
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return w.spec.Work(ctx, args)
}

func (w *worker[T]) giveUp(ctx context.Context, job *river.Job[T], failure error, cause string) error {
	q := w.lane.queue
	q.log.Error("gave up on a job", "queue", job.Queue, "args", job.Args, "error", failure)
	ctx = context.WithoutCancel(ctx) // the failure may be that the job ran out of time
	if err := w.spec.GiveUp(ctx, job.Args, cause); err != nil {
		return err
	}
	return river.JobCancel(errors.Join(failure, q.dropSuspect(ctx, job.ID)))
}

func (w *worker[T]) NextRetry(job *river.Job[T]) time.Time {
	return time.Now().Add(min(time.Second<<min(len(job.Errors), 16), longestBackoff))
}

func (w *worker[T]) Timeout(*river.Job[T]) time.Duration { return w.spec.Timeout }
