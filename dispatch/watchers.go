package dispatch

import (
	"maps"
	"slices"
	"sync"

	"reparto/internal/ids"
)

// watchers are told only which orders have changed, after the commit. Each reads the present state, so none can see changes out of order.
type watchers struct {
	mu  sync.Mutex
	all []*watcher
}

type watcher struct {
	of      *watchers
	changed map[ids.Order]bool
}

func (ws *watchers) add() *watcher {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w := &watcher{ws, map[ids.Order]bool{}}
	ws.all = append(ws.all, w)
	return w
}

func (ws *watchers) tell(id ids.Order) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.all {
		w.changed[id] = true
	}
}

// take returns the orders that have changed since it was last called.
func (w *watcher) take() []ids.Order {
	w.of.mu.Lock()
	defer w.of.mu.Unlock()
	changed := slices.Collect(maps.Keys(w.changed))
	clear(w.changed)
	return changed
}

func (w *watcher) stop() {
	w.of.mu.Lock()
	defer w.of.mu.Unlock()
	w.of.all = slices.DeleteFunc(w.of.all, func(other *watcher) bool { return other == w })
}
