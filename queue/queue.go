// Package queue owns background jobs: the River client, each named queue's
// settings and figures, and recovery from a crash. It knows no kind of job;
// features register their own.
//
// A job runs at least once, and two runs of it may overlap.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/sync/semaphore"

	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/loop"
)

const (
	// River's default of 100 ms between fetches would cap four workers at 39 jobs a second.
	fetchCooldown = 2 * time.Millisecond
	jobTimeout    = 2 * time.Minute
	// How long a shutdown waits for running jobs before it cancels them.
	stopPatience = 5 * time.Second
)

// Queue is this process's part in all the named queues of a database.
type Queue struct {
	db       *db.DB
	log      *slog.Logger
	tick     time.Duration // between beats, and between looks for what nobody announced
	client   *river.Client[*sql.Tx]
	listener *pgxpool.Pool // nil on SQLite
	sqlite   *sqliteDriver // nil on Postgres
	workers  *river.Workers
	lanes    map[string]*lane // fixed once Run begins
	floor    *semaphore.Weighted
	pulse    pulse

	fixedWorkers int
}

// Open creates or upgrades River's tables. Features call Register between Open and Run.
func Open(ctx context.Context, d *db.DB, log *slog.Logger) (*Queue, error) {
	q := &Queue{
		db: d, log: log, tick: time.Second,
		workers: river.NewWorkers(), lanes: map[string]*lane{}, floor: semaphore.NewWeighted(wholeFloor),
	}
	if err := q.connect(ctx); err != nil {
		q.Close()
		return nil, fmt.Errorf("open the job queue: %w", err)
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context) error {
	driver, err := q.driver(ctx)
	if err != nil {
		return err
	}
	log := slog.New(warnings{q.log.Handler()})
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	err = q.db.Alone(ctx, func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	})
	if err != nil {
		return err
	}
	q.client, err = river.NewClient(driver, &river.Config{
		ID:                   ids.New[string]("proc"),
		Logger:               log,
		Workers:              q.workers,
		FetchCooldown:        fetchCooldown,
		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: 2 * time.Hour, // past any job's timeout; the heartbeats notice a crash long before
		SoftStopTimeout:      stopPatience,
		// River would discard a job without telling its feature, so the worker decides instead.
		MaxAttempts: math.MaxInt16,
		// A client that is made without a queue can never be given one.
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1}},
	})
	if err != nil {
		return err
	}
	return q.client.Queues().Remove(ctx, river.QueueDefault)
}

func (q *Queue) driver(ctx context.Context) (riverdriver.Driver[*sql.Tx], error) {
	if !q.db.Postgres() {
		q.sqlite = newSQLiteDriver(q.db.Pool())
		return q.sqlite, nil
	}
	config, err := pgxpool.ParseConfig(q.db.URL())
	if err != nil {
		// The parser's own message repeats the URL.
		return nil, errors.New("the pool options in the database URL are not valid")
	}
	config.MaxConns = 1
	if q.listener, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	return riverdatabasesql.NewWithPgxListener(q.db.Pool(), q.listener), nil
}

// FixWorkers gives this process its own number of workers, in place of the stored one. Call it before Run.
func (q *Queue) FixWorkers(n int) { q.fixedWorkers = n }

// Run works jobs until ctx ends, lets the running ones finish, and closes the Queue.
func (q *Queue) Run(ctx context.Context) error {
	defer q.Close()
	err := q.forgetProcesses(ctx)
	if err == nil {
		err = q.client.Start(ctx)
	}
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return fmt.Errorf("start the job queue: %w", err)
	}

	var tasks sync.WaitGroup
	defer tasks.Wait()
	start := func(ctx context.Context, task loop.Task) { tasks.Go(func() { task.Run(ctx, q.log) }) }

	// The heart beats until the last job has ended.
	alive, die := context.WithCancel(context.WithoutCancel(ctx))
	defer die()
	start(alive, loop.Task{Name: "heartbeat", Every: q.tick, Do: q.beat})
	start(ctx, loop.Task{Name: "recover interrupted jobs", Every: q.tick, Do: (&watch{queue: q}).look})
	for _, l := range q.lanes {
		start(ctx, loop.Task{Name: "staff the queue " + l.name, Every: q.tick, Bell: l.changed, Do: l.staff})
	}
	<-q.client.Stopped()
	return nil
}

// Close releases what Open took. Run does so itself.
func (q *Queue) Close() {
	if q.listener != nil {
		q.listener.Close()
	}
}

// warnings keeps River's running commentary out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
