// Package live tells whoever is watching that something has changed. It carries
// no data: a watcher reads the present state, so none can fall behind or miss a step.
package live

import (
	"slices"
	"sync"
)

// Hub connects changes to watchers, by a topic such as a driver's id.
type Hub[Topic comparable] struct {
	mu       sync.Mutex
	watchers map[Topic][]*func()
}

// Watch calls changed after each change to the topic, until stop is called. changed must not block or use the hub.
func (h *Hub[Topic]) Watch(topic Topic, changed func()) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers == nil {
		h.watchers = map[Topic][]*func(){}
	}
	h.watchers[topic] = append(h.watchers[topic], &changed)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.watchers[topic] = slices.DeleteFunc(h.watchers[topic], func(w *func()) bool { return w == &changed }); len(h.watchers[topic]) == 0 {
			delete(h.watchers, topic)
		}
	}
}

// Changed tells a topic's watchers. Call it only after the change has committed.
func (h *Hub[Topic]) Changed(topic Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, changed := range h.watchers[topic] {
		(*changed)()
	}
}
