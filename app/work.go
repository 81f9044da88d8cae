package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/urfave/cli/v3"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/loop"
	"reparto/queue"
	"reparto/web/api"
)

func (c commands) work() *cli.Command {
	return &cli.Command{
		Name:        "work",
		Usage:       "run more photo workers, on this machine or another",
		Description: "Needs the server's Postgres database and its photos: the same S3 flags, or the same data folder.",
		Flags: slices.Concat(storageFlags(&cli.IntFlag{
			Name: "workers", Sources: variable("workers"), HideDefault: true,
			Usage: "work on `N` photos at once; by default the number set for the queue",
		}), s3Flags(), logFlags("info")),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			return unlessInterrupted(c.runWork(ctx, cmd))
		},
	}
}

func (c commands) runWork(ctx context.Context, cmd *cli.Command) (err error) {
	config, workers := Config{Database: c.storage(cmd), Clock: clock.System}, cmd.Int("workers")
	if config.Log, err = logger(cmd); err != nil {
		return err
	}
	if config.Photos.S3, err = s3(cmd); err != nil {
		return err
	}
	if cmd.IsSet("workers") && (workers < 1 || workers > queue.MaxWorkers) {
		return fmt.Errorf("--workers must be from 1 to %d", queue.MaxWorkers)
	}
	if config.Database.URL == "" {
		return errors.New("`reparto work` needs Postgres: give it the server's --database-url. " +
			"On SQLite the workers run inside `reparto serve`, and PATCH /v1/queues/photos sets their number")
	}

	s := &Server{Services: api.Services{Log: config.Log, Clock: config.Clock}}
	defer func() { err = errors.Join(err, s.Close()) }()
	if s.DB, err = db.Open(ctx, config.Database); err != nil {
		return err
	}
	s.closers = append(s.closers, s.DB.Close)
	if err := s.openPhotos(ctx, config); err != nil {
		return err
	}
	s.Queue.FixWorkers(workers)

	ctx, stop := context.WithCancel(ctx)
	var refreshing sync.WaitGroup
	defer refreshing.Wait()
	defer stop()
	refreshing.Go(func() {
		loop.Task{Name: "notice new settings", Every: time.Second, Do: s.Settings.Refresh}.Run(ctx, s.Log)
	})
	s.Log.Info("working", "photos", s.Photos.Where())
	defer s.Log.Info("stopped")
	return s.Queue.Run(ctx)
}
