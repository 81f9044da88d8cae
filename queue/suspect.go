package queue

import (
	"context"
	"errors"

	"github.com/riverqueue/river/rivertype"

	"reparto/internal/db"
)

const (
	// A job that was interrupted this often may be what kills the process.
	suspectAfter = 2
	// A suspect that dies this often with no other job running is given up.
	maxLoneStarts = 3
	// An ordinary job takes one unit of the floor, and a suspect all of it.
	wholeFloor = 1 << 20
)

var errDeadly = errors.New("the job keeps killing the process")

// admit runs work, alone if the job is a suspect. A crash interrupts every job
// in hand, so only a crash with one job running says which is to blame.
func (q *Queue) admit(ctx context.Context, job *rivertype.JobRow, work func() error) error {
	// An earlier attempt that left no error never returned.
	suspect := job.Attempt-1-len(job.Errors) >= suspectAfter
	room := int64(1)
	if suspect {
		room = wholeFloor
	}
	if err := q.floor.Acquire(ctx, room); err != nil {
		return err
	}
	defer q.floor.Release(room)
	if !suspect {
		return work()
	}

	var starts int
	err := q.db.Write(ctx, func(tx *db.Tx) (err error) {
		starts, err = db.Value[int](tx, `
			INSERT INTO suspects (job_id, starts) VALUES ($1, 1)
			ON CONFLICT (job_id) DO UPDATE SET starts = suspects.starts + 1 RETURNING starts`, job.ID)
		return err
	})
	if err != nil {
		return err
	}
	if starts > maxLoneStarts {
		return errDeadly
	}
	return errors.Join(work(), q.dropSuspect(context.WithoutCancel(ctx), job.ID))
}

func (q *Queue) dropSuspect(ctx context.Context, job int64) error {
	return q.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`DELETE FROM suspects WHERE job_id = $1`, job)
	})
}
