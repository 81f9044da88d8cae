// Package messages owns email and SMS: updates to recipients, and alerts to the owner.
package messages

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/disk"
	"reparto/internal/loop"
	"reparto/internal/outbound"
	"reparto/internal/settings"
	"reparto/photos"
	"reparto/queue"
)

// Parts are the features that messages work with.
type Parts struct {
	DB       *db.DB
	Clock    clock.Clock
	Log      *slog.Logger
	Settings *settings.Store
	Keys     *auth.Keys
	Desk     *dispatch.Desk
	Photos   *photos.Store
	Queue    *queue.Queue
	DataDir  string
}

// Post sends them.
type Post struct {
	Parts
	setup    atomic.Pointer[Setup] // with its secrets; replaced whole, never changed
	changing sync.Mutex
	gateway  *http.Client
	emails   *queue.Jobs[emailJob]
	texts    *queue.Jobs[smsJob]
	turns    turns
	watches  []*watch
	admins   atomic.Pointer[[]string] // as last read, for when the database cannot be
}

// Each channel has a queue of its own, so that a dead one holds up no other.
type (
	job struct {
		Message ID `json:"message"`
	}
	emailJob job
	smsJob   job
)

func (emailJob) Kind() string { return "send_email" }
func (smsJob) Kind() string   { return "send_sms" }

// Open registers the queues, and listens to the desk.
func Open(ctx context.Context, parts Parts) (p *Post, err error) {
	p = &Post{Parts: parts, gateway: outbound.Client(outbound.Nearby)}
	p.watches = []*watch{
		{kind: Unaccepted, patience: 2 * time.Minute, look: p.unaccepted},
		{kind: PhotoBacklog, patience: 10 * time.Minute, look: p.photoBacklog},
		{kind: LowDisk, look: p.lowDisk(disk.Space)},
	}
	setup := new(Setup)
	p.setup.Store(setup)
	err = p.load(ctx, setupName, setup)
	for _, w := range p.watches {
		err = errors.Join(err, p.resume(ctx, w))
	}
	if err != nil {
		return nil, fmt.Errorf("read how messages are sent: %w", err)
	}
	if p.emails, err = register[emailJob](p, Email); err != nil {
		return nil, err
	}
	if p.texts, err = register[smsJob](p, SMS); err != nil {
		return nil, err
	}
	p.Desk.Listen(p.hear)
	return p, nil
}

func register[T interface {
	emailJob | smsJob
	queue.Args
}](p *Post, channel Channel) (*queue.Jobs[T], error) {
	return queue.Register(p.Queue, queue.Spec[T]{
		Name: string(channel), Workers: 4,
		Work:   func(ctx context.Context, j T) error { return p.work(ctx, job(j).Message) },
		GiveUp: func(ctx context.Context, j T, cause string) error { return p.giveUp(ctx, job(j).Message, cause) },
		Tally:  func(tx *db.Tx) (queue.Tally, error) { return tally(tx, channel) },
	})
}

// Tasks is the background work. Each watch has its own, so that the disk's never waits for a query of another's.
func (p *Post) Tasks() []loop.Task {
	tasks := []loop.Task{{Name: "forget old messages", Every: time.Hour, Do: p.forget}}
	for _, w := range p.watches {
		tasks = append(tasks, loop.Task{Name: "watch for " + string(w.kind), Every: time.Minute, Do: func(ctx context.Context) error { return p.check(ctx, w) }})
	}
	return tasks
}

// load leaves value as it is if nothing was stored.
func (p *Post) load(ctx context.Context, name string, value any) error {
	return p.DB.Reader(ctx).Each([]any{db.JSON(value)}, func() error { return nil }, `SELECT value FROM messaging WHERE name = $1`, name)
}

func (p *Post) store(ctx context.Context, name string, value any) error {
	return p.DB.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO messaging (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, db.JSON(value))
	})
}
