package messages

import (
	"context"
	"errors"

	"reparto/queue"
)

// Watch does what the timers do each minute.
func (p *Post) Watch(ctx context.Context) (err error) {
	for _, w := range p.watches {
		err = errors.Join(err, p.check(ctx, w))
	}
	return errors.Join(err, p.forget(ctx))
}

func (p *Post) replace(kind Kind, look func(context.Context) (trouble, error)) {
	for _, w := range p.watches {
		if w.kind == kind {
			w.mu.Lock()
			w.look = look
			w.mu.Unlock()
		}
	}
}

// SetFreeSpace stands in for a disk of 100 GB.
func (p *Post) SetFreeSpace(free uint64) {
	p.replace(LowDisk, p.lowDisk(func(string) (uint64, uint64, error) { return free, 100e9, nil }))
}

// SetBacklog stands in for the photos' figures.
func (p *Post) SetBacklog(b queue.Backlog) {
	p.replace(PhotoBacklog, func(context.Context) (trouble, error) { return p.backlogTrouble(b), nil })
}
