// Package messages owns email and SMS: updates to recipients, and alerts to the owner.
package messages

import (
	"context"
	"log/slog"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/loop"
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
type Post struct{ Parts }

// Open registers the queue, and listens to the desk.
func Open(_ context.Context, p Parts) (*Post, error) { return &Post{p}, nil }

// Tasks is the background work.
func (*Post) Tasks() []loop.Task { return nil }
