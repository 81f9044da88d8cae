package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/closing"
	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/intake"
	"reparto/dispatch/ledger"
	"reparto/dispatch/messages"
	"reparto/dispatch/notify"
	"reparto/dispatch/reports"
	"reparto/dispatch/rounds"
	"reparto/dispatch/webhooks"
	"reparto/geo/addresses"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/loop"
	"reparto/internal/once"
	"reparto/internal/settings"
	"reparto/photos"
	"reparto/queue"
	"reparto/web"
	"reparto/web/api"
)

// shutdownPatience is how long requests under way get to finish.
const shutdownPatience = 10 * time.Second

// Config is what a server needs.
type Config struct {
	Database    db.Config
	Photos      photos.Storage
	GeocoderURL string       // of a Nominatim-compatible server; empty for none
	PushClient  *http.Client // for tests; by default one that reaches only public addresses
	Clock       clock.Clock
	Log         *slog.Logger
}

// Server is every feature, wired to one database.
type Server struct {
	api.Services
	DB *db.DB

	exclusive *db.Exclusive
	closers   []func() error
}

// Open takes the database for this process alone and loads what is kept in memory.
func Open(ctx context.Context, config Config) (*Server, error) {
	s := &Server{Services: api.Services{Log: config.Log, Clock: config.Clock, Streams: &api.Streams{}}}
	if err := s.open(ctx, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(ctx context.Context, config Config) (err error) {
	if s.DB, err = db.Open(ctx, config.Database); err != nil {
		return err
	}
	s.closers = append(s.closers, s.DB.Close)
	if s.exclusive, err = s.DB.Exclusive(ctx); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { return s.exclusive.Release(context.WithoutCancel(ctx)) })
	if err := s.openPhotos(ctx, config); err != nil {
		return err
	}
	s.Keys = auth.New(s.DB, s.Clock)
	if s.Fleet, err = fleet.Open(ctx, s.DB, s.Clock, s.Settings, s.Keys); err != nil {
		return err
	}
	if err := s.openMap(ctx, config); err != nil {
		return err
	}
	if s.Push, err = notify.OpenPush(ctx, s.DB, s.Log, config.PushClient); err != nil {
		return err
	}
	s.Desk, err = dispatch.OpenDesk(ctx, s.DB, s.Clock, dispatch.Parts{
		Settings: s.Settings, Fleet: s.Fleet, Photos: s.Photos, Addresses: s.Addresses, Atlas: s.Atlas, ETAs: s.ETAs, Push: s.Push,
	})
	if err != nil {
		return err
	}
	return s.openOffice(ctx, config)
}

// openOffice opens the features that stand on the desk.
func (s *Server) openOffice(ctx context.Context, config Config) (err error) {
	s.Post, err = messages.Open(ctx, messages.Parts{
		DB: s.DB, Clock: s.Clock, Log: s.Log, Settings: s.Settings, Keys: s.Keys, Desk: s.Desk, Photos: s.Photos, Queue: s.Queue, DataDir: config.Database.Dir,
	})
	if err != nil {
		return err
	}
	if s.Hooks, err = webhooks.Open(ctx, s.DB, s.Clock, s.Settings, s.Log); err != nil {
		return err
	}
	s.Desk.Listen(s.Hooks.Enqueue)
	s.Ledger = ledger.New(s.DB, s.Clock)
	s.Closing = &closing.Office{DB: s.DB, Clock: s.Clock, Settings: s.Settings, Fleet: s.Fleet, Desk: s.Desk, Ledger: s.Ledger}
	s.Reports = &reports.Reports{DB: s.DB, Clock: s.Clock, Settings: s.Settings, Fleet: s.Fleet, Desk: s.Desk, Ledger: s.Ledger}
	s.Intake = intake.New(s.DB, s.Clock, s.Settings, s.Desk)
	s.Planner, err = rounds.Open(s.DB, s.Clock, rounds.Parts{Settings: s.Settings, Fleet: s.Fleet, Desk: s.Desk, Atlas: s.Atlas, ETAs: s.ETAs, Queue: s.Queue})
	return err
}

func (s *Server) openMap(ctx context.Context, config Config) (err error) {
	s.Atlas = atlas.New(atlas.Dir(config.Database.Dir))
	_ = s.Atlas.Refresh(ctx) // a damaged map must not stop the deliveries; the task that refreshes it logs why
	s.Addresses = addresses.New(s.DB, s.Clock, s.Settings, s.Atlas, config.GeocoderURL, s.Log)
	if s.Uploads, err = atlas.OpenUploads(ctx, s.Atlas, s.DB, s.Queue, s.Clock, s.Log); err != nil {
		return err
	}
	s.ETAs, err = eta.Open(ctx, s.DB, s.Clock, s.Settings, s.Atlas)
	return err
}

// openPhotos opens all that a photo worker needs.
func (s *Server) openPhotos(ctx context.Context, config Config) (err error) {
	if s.Settings, err = settings.Open(ctx, s.DB); err != nil {
		return err
	}
	if s.Queue, err = queue.Open(ctx, s.DB, s.Log); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { s.Queue.Close(); return nil })
	s.Photos, err = photos.Open(ctx, s.DB, s.Queue, photos.Config{
		Storage: config.Photos, Dir: filepath.Join(config.Database.Dir, "photos"), Clock: s.Clock, Settings: s.Settings, Log: s.Log,
	})
	return err
}

// Close releases the database. Serve must have returned.
func (s *Server) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// Serve answers requests and does the background work until ctx ends. Then it
// finishes the requests under way, and only after them stops what they rely on.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	failure := make(chan error, 1)
	fatal := func(err error) {
		if err != nil && !errors.Is(err, http.ErrServerClosed) {
			select {
			case failure <- err:
			default:
			}
		}
	}
	s.Desk.PublicURL = s.PublicURL
	server := web.New(s.Services)
	running.Go(func() { fatal(server.Serve(listener)) })
	running.Go(func() { fatal(s.Queue.Run(background)) })
	running.Go(func() { s.Fleet.History().Run(background) })
	running.Go(func() { s.Push.Run(background, s.PublicURL) })
	running.Go(func() { s.Hooks.Run(background) })
	for _, task := range s.tasks(fatal) {
		running.Go(func() { task.Run(background, s.Log) })
	}

	var err error
	select {
	case <-ctx.Done():
	case err = <-failure:
	}
	running.Go(s.Streams.Close)
	patience, cancel := context.WithTimeout(background, shutdownPatience)
	defer cancel()
	if server.Shutdown(patience) != nil {
		s.Log.Warn("some requests were still running at shutdown, and were cut off")
		return errors.Join(err, server.Close())
	}
	return err
}

func (s *Server) tasks(fatal func(error)) []loop.Task {
	return slices.Concat(s.Photos.Chores(), s.Post.Tasks(), s.Reports.Tasks(), []loop.Task{
		s.Desk.Sweeping(),
		s.Desk.Pinning(),
		{Name: "price located orders", Every: time.Second, Do: s.Desk.PriceLocated},
		{Name: "observe the load", Every: 5 * time.Second, Do: s.Desk.ObserveLoad},
		{Name: "prune quotes", Every: time.Hour, Do: s.Desk.PruneQuotes},
		{Name: "prune imported rows", Every: time.Hour, Do: s.Intake.Prune},
		{Name: "prune plans", Every: time.Hour, Do: s.Planner.Prune},
		{Name: "prune the webhooks' log", Every: time.Hour, Do: s.Hooks.Prune},
		{Name: "reread the webhooks", Every: 5 * time.Second, Do: s.Hooks.Reload}, // after a commit whose outcome was unknown
		{Name: "notice a new map", Every: 250 * time.Millisecond, Do: s.Atlas.Refresh},
		{Name: "learn from trips", Every: 5 * time.Second, Do: s.ETAs.Learn},
		{Name: "expire trips", Every: time.Hour, Do: s.ETAs.Expire},
		s.Fleet.History().Compaction(),
		{Name: "tidy the index", Every: 2 * time.Second, Do: s.Fleet.Tidy},
		{Name: "notice other commands", Every: 500 * time.Millisecond, Do: func(ctx context.Context) error {
			return errors.Join(s.Keys.Refresh(ctx), s.Settings.Refresh(ctx), s.Desk.Notice(ctx))
		}},
		{Name: "expire positions", Every: 10 * time.Minute, Do: s.Fleet.Expire},
		{Name: "prune stored answers", Every: time.Hour, Do: func(ctx context.Context) error { return once.Prune(ctx, s.DB, s.Clock()) }},
		{Name: "keep the database lock", Every: time.Second, Do: func(ctx context.Context) error {
			err := s.exclusive.Keep(ctx)
			if errors.Is(err, db.ErrInUse) {
				fatal(err)
			}
			return err
		}},
	})
}
