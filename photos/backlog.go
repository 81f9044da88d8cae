package photos

import (
	"context"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/page"
	"reparto/queue"
)

// The figures come from the photos' own rows, so they are the same whichever process did the work, and survive a restart.

// workSample is how many of the latest photos say how fast a worker is.
const workSample = 100

func tally(tx *db.Tx) (t queue.Tally, err error) {
	err = tx.Scan([]any{&t.Unfinished, &t.Failed}, `
		SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'failed')
		FROM photos WHERE `+unfinished)
	return t, err
}

// Backlog explains the photos that wait.
func (s *Store) Backlog(ctx context.Context) (queue.Backlog, error) {
	status, err := s.jobs.Status(ctx)
	if err != nil {
		return queue.Backlog{}, err
	}
	now, load := s.now(), queue.Load{Unfinished: status.Pending + status.Running}
	var oldest, finished clock.Time
	var work float64
	err = s.db.Reader(ctx).Scan(
		[]any{&oldest, &finished, &work, &load.LastMinute.Arrived, &load.LastMinute.Processed, &load.DayArrivals}, `SELECT
		(SELECT coalesce(min(received_at), 0) FROM photos WHERE `+unfinished+` AND state = 'pending'),
		(SELECT coalesce(max(processed_at), 0) FROM photos),
		(SELECT coalesce(avg(nullif(work_ms, 0)), 0) FROM (SELECT work_ms FROM photos WHERE processed_at > 0 ORDER BY processed_at DESC LIMIT $3) latest),
		(SELECT count(*) FROM photos WHERE received_at > $1),
		(SELECT count(*) FROM photos WHERE processed_at > $1),
		(SELECT count(*) FROM photos WHERE received_at > $2)`, now.Add(-time.Minute), now.Add(-24*time.Hour), workSample)
	if oldest != 0 {
		load.Oldest = max(0, now.Sub(oldest))
	}
	load.Idle, load.Work = now.Sub(finished), time.Duration(work*float64(time.Millisecond))
	return queue.Explain(status, load), err
}

// Minute is one minute of the queue's history.
type Minute struct {
	At clock.Time `json:"at" doc:"Its start"`
	queue.Flow
	Pending int `json:"pending" doc:"Unfinished at its end"`
}

// Minutes returns the last 24 hours, oldest first. The last minute is the one under way.
func (s *Store) Minutes(ctx context.Context) (page.Of[Minute], error) {
	const length clock.Time = 60_000
	minutes := make([]Minute, 24*60)
	start := (s.now()/length + 1 - clock.Time(len(minutes))) * length
	var now queue.Tally
	err := s.db.Read(ctx, func(tx *db.Tx) (err error) {
		for column, into := range map[string]func(*Minute) *int{
			"received_at":  func(m *Minute) *int { return &m.Arrived },
			"processed_at": func(m *Minute) *int { return &m.Processed },
		} {
			var minute, count int
			err := tx.Each([]any{&minute, &count}, func() error {
				*into(&minutes[min(minute, len(minutes)-1)]) += count // another machine's clock may be ahead
				return nil
			}, `SELECT (`+column+` - $1) / 60000, count(*) FROM photos WHERE `+column+` >= $1 GROUP BY 1`, start)
			if err != nil {
				return err
			}
		}
		now, err = tally(tx)
		return err
	})
	for i, pending := len(minutes)-1, now.Unfinished; i >= 0; i-- {
		minutes[i].At, minutes[i].Pending = start+clock.Time(i)*length, max(0, pending)
		pending += minutes[i].Processed - minutes[i].Arrived
	}
	return page.All(minutes), err
}
