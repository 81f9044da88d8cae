package api

import (
	"context"
	"slices"
	"sync"

	"reparto/internal/fault"
)

// Streams tracks the connections that stay open, which an http.Server would not end by itself.
type Streams struct {
	mu      sync.Mutex
	closed  bool
	byOwner map[string][]*stream
	running sync.WaitGroup
}

type stream struct{ end context.CancelFunc }

// open returns the context of a new stream, and what to call when it is over.
// Past an owner's limit their oldest is ended: it is most likely one that a
// change of network has left for dead.
func (s *Streams) open(owner string, limit int) (context.Context, func(), error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, nil, fault.New(fault.KindUnavailable, "the server is stopping; connect again in a moment")
	}
	if s.byOwner == nil {
		s.byOwner = map[string][]*stream{}
	}
	ctx, end := context.WithCancel(context.Background())
	opened := &stream{end}
	others := s.byOwner[owner]
	if len(others) >= limit {
		others[0].end()
		others = others[1:]
	}
	s.byOwner[owner] = append(others, opened)
	s.running.Add(1)
	return ctx, func() {
		defer s.running.Done()
		end()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.byOwner[owner] = slices.DeleteFunc(s.byOwner[owner], func(other *stream) bool { return other == opened }); len(s.byOwner[owner]) == 0 {
			delete(s.byOwner, owner)
		}
	}, nil
}

// Close ends every stream, and waits for them.
func (s *Streams) Close() {
	s.mu.Lock()
	s.closed = true
	for _, streams := range s.byOwner {
		for _, open := range streams {
			open.end()
		}
	}
	s.mu.Unlock()
	s.running.Wait()
}
