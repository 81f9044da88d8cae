// Package render owns the pixels: which files are photos, and how one becomes two clean JPEGs.
package render

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"

	"reparto/internal/clock"
)

const (
	// budget is the memory that the photos being decoded at one time may take.
	budget = 768_000_000
	// heavy is the estimate above which a photo is left to a child process, whose garbage ends with it.
	heavy = 160_000_000
	// deadline leaves a job time to wait for memory and to store the copies.
	deadline = 60 * time.Second
)

// Copies is what is kept of a photo.
type Copies struct {
	Image, Thumbnail []byte
	TakenAt          clock.Time // by the camera's clock, if it says
}

// Renderer is shared by all the workers of a process.
type Renderer struct {
	memory   *semaphore.Weighted // first come, first served, so small photos cannot starve a large one
	deadline time.Duration
}

// New returns a renderer.
func New() *Renderer { return &Renderer{semaphore.NewWeighted(budget), deadline} }

// Unusable is the error for a file that will never render. Its text may be shown to anyone.
type Unusable struct{ Cause string }

func (u *Unusable) Error() string { return u.Cause }

// Render fails with *Unusable, or with an error that may pass. A capture time with no offset is read in zone.
func (r *Renderer) Render(ctx context.Context, original []byte, zone *time.Location) (Copies, error) {
	h, err := readHeader(bytes.NewReader(original))
	if err != nil {
		return Copies{}, &Unusable{"the file " + err.Error()}
	}
	work, weight := develop, 2*h.memory // the collector lets garbage grow as large as what is in use
	if !h.format.interruptible || h.memory > heavy {
		work, weight = developInChild, h.memory
	}
	if err := r.memory.Acquire(ctx, weight); err != nil {
		return Copies{}, fmt.Errorf("wait for memory to decode a photo: %w", err)
	}
	defer r.memory.Release(weight)
	if h.memory > heavy {
		debug.FreeOSMemory() // the child cannot reuse what earlier photos left in this process
	}

	limited, cancel := context.WithTimeout(ctx, r.deadline)
	defer cancel()
	d, err := work(limited, original, h)
	switch {
	case err == nil:
		return Copies{d.Image, d.Thumbnail, d.Taken.in(zone)}, nil
	case ctx.Err() != nil:
		return Copies{}, fmt.Errorf("decode a photo: %w", ctx.Err())
	case limited.Err() != nil:
		return Copies{}, &Unusable{fmt.Sprintf("the image was not decoded within %g seconds", r.deadline.Seconds())}
	}
	return Copies{}, err
}
