// Package loop runs background work on a timer, and sooner when asked.
package loop

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

// Bell wakes a loop early. Rings that come while it works count as one.
type Bell chan struct{}

// NewBell returns a silent bell.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Task is work that repeats for as long as the process lives.
type Task struct {
	Name  string
	Every time.Duration
	Bell  Bell // optional
	Do    func(context.Context) error
}

// Run does the task now and then on every tick or ring, until ctx ends. A
// failure is tried again, and logged when it begins and when it passes.
func (t Task) Run(ctx context.Context, log *slog.Logger) {
	tick := time.NewTicker(t.Every)
	defer tick.Stop()
	var failure string
	for {
		err := t.try(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && err.Error() != failure:
			failure = err.Error()
			log.Error("background task failed", "task", t.Name, "error", err)
		case err == nil && failure != "":
			failure = ""
			log.Info("background task recovered", "task", t.Name)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		case <-t.Bell:
		}
	}
}

// try keeps a fault in one task from stopping the server.
func (t Task) try(ctx context.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return t.Do(ctx)
}
