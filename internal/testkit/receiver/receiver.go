// Package receiver is the other end of a webhook, on loopback. It checks each request with the Standard Webhooks library.
package receiver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"reparto/dispatch/webhooks"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Event is one that was taken.
type Event struct {
	Type      string
	Timestamp clock.Time
	Data      struct {
		Order ids.Order `json:"order_id"`
		Seq   int64
	}
	Body    string    `json:"-"`
	Arrived time.Time `json:"-"`
	Times   int       `json:"-"`
}

// Receiver takes the events of one webhook.
type Receiver struct {
	*httptest.Server
	Hook webhooks.Webhook

	mu     sync.Mutex
	events map[string]Event
	faults error
}

// Start registers a webhook with a key. mood gives each request's status, and may take its time.
func Start(ctx context.Context, c client.Client, mood func(*http.Request) int) (r *Receiver, err error) {
	r = &Receiver{events: map[string]Event{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		status := mood(request)
		if err == nil && status == http.StatusOK {
			r.take(request.Header, body)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
	}))
	r.Hook, err = client.Call[webhooks.Webhook](ctx, c, http.MethodPost, "/v1/webhooks", webhooks.NewWebhook{URL: r.URL})
	return r, err
}

// Healthy is the mood of a receiver that takes everything.
func Healthy(*http.Request) int { return http.StatusOK }

func (r *Receiver) take(header http.Header, body []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	verifier, err := standard.NewWebhook(r.Hook.Secret)
	if err == nil {
		err = verifier.Verify(body, header)
	}
	id := header.Get("Webhook-Id")
	e, repeat := r.events[id]
	if !repeat {
		err = errors.Join(err, json.Unmarshal(body, &e))
		e.Body, e.Arrived = string(body), time.Now()
	} else if e.Body != string(body) {
		err = errors.Join(err, errors.New("two different events came as "+id))
	}
	e.Times++
	r.events[id], r.faults = e, errors.Join(r.faults, err)
}

// Events returns those taken so far by their ids, and whatever was wrong with any.
func (r *Receiver) Events() (map[string]Event, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.events), r.faults
}
