// Package notify owns telling people what has happened when they are not looking: Web Push to a driver's phone.
package notify

import (
	"cmp"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/SherClockHolmes/webpush-go"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/outbound"
)

const (
	senders = 8
	// A push is no use once its offer has ended, so it waits only in memory, and is dropped rather than delay dispatch.
	waiting = 4096
)

// Push sends to the phones that have asked for it. A message names no order and no place.
type Push struct {
	db              *db.DB
	log             *slog.Logger
	client          *http.Client
	private, public string
	queue           chan Message

	mu        sync.Mutex
	listening map[ids.Driver]bool // who may have a subscription
	queued    map[Message]bool
}

// Kind is what a push is about.
type Kind string

// The kinds.
const (
	Offered  Kind = "offer"
	Assigned Kind = "assigned"
)

// Message wakes a driver's phones.
type Message struct {
	Driver ids.Driver    `json:"-"`
	Kind   Kind          `json:"type"`
	TTL    clock.Seconds `json:"ttl_s"`
}

// OpenPush makes the server's key the first time. With no client, only public addresses are reached.
func OpenPush(ctx context.Context, d *db.DB, log *slog.Logger, client *http.Client) (*Push, error) {
	private, public, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		return nil, err
	}
	pair, errPair := d.Secret(ctx, "vapid", private+" "+public)
	drivers, err := db.Values[ids.Driver](d.Reader(ctx), `SELECT driver_id FROM push_subscriptions`)
	p := &Push{db: d, log: log, client: cmp.Or(client, outbound.Client(outbound.Public)), queue: make(chan Message, waiting), listening: map[ids.Driver]bool{}, queued: map[Message]bool{}}
	p.private, p.public, _ = strings.Cut(pair, " ")
	for _, id := range drivers {
		p.listening[id] = true
	}
	return p, errors.Join(errPair, err)
}

// PushKey is what a browser needs to subscribe.
type PushKey struct {
	Public string `json:"public_key" doc:"VAPID, in base64url"`
}

// Key returns the server's.
func (p *Push) Key() PushKey { return PushKey{p.public} }

// Subscription is as a browser gives it.
type Subscription struct {
	Endpoint string `json:"endpoint" maxLength:"2000"`
	Keys     struct {
		P256dh string `json:"p256dh" maxLength:"200"`
		Auth   string `json:"auth" minLength:"16" maxLength:"200"`
	} `json:"keys"`
}

// Subscribed says whether a phone gets pushes.
type Subscribed struct {
	On bool `json:"subscribed"`
}

// Subscribe ties a subscription to the caller's token, so that it ends when the phone is revoked.
func (p *Push) Subscribe(ctx context.Context, caller auth.Caller, id ids.Driver, s Subscription) (Subscribed, error) {
	if _, err := caller.Resolve(id); err != nil {
		return Subscribed{}, err
	}
	if u, err := url.Parse(s.Endpoint); err != nil || u.Scheme != "https" || u.Host == "" {
		return Subscribed{}, fault.Invalid("endpoint", "give the https URL of the browser's subscription")
	}
	point, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(s.Keys.P256dh, "="))
	if _, err := ecdh.P256().NewPublicKey(point); err != nil {
		return Subscribed{}, fault.Invalid("keys.p256dh", "give the subscription's public key, in base64url")
	}
	return Subscribed{true}, p.db.Write(ctx, func(tx *db.Tx) error {
		tx.AfterCommit(func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.listening[caller.Driver] = true
		})
		// A phone that has passed to another driver keeps its endpoint.
		if err := tx.Exec(`DELETE FROM push_subscriptions WHERE endpoint = $1`, s.Endpoint); err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO push_subscriptions (key_id, driver_id, endpoint, p256dh, auth) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (key_id) DO UPDATE SET endpoint = $3, p256dh = $4, auth = $5`, caller.Key, caller.Driver, s.Endpoint, s.Keys.P256dh, s.Keys.Auth)
	})
}

// Unsubscribe stops the pushes to the caller's phone.
func (p *Push) Unsubscribe(ctx context.Context, caller auth.Caller, id ids.Driver) (Subscribed, error) {
	if _, err := caller.Resolve(id); err != nil {
		return Subscribed{}, err
	}
	return Subscribed{}, p.forget(ctx, `key_id = $1`, caller.Key)
}

func (p *Push) forget(ctx context.Context, where string, value any) error {
	return p.db.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM push_subscriptions WHERE `+where, value) })
}

// Send never blocks. A message that is already waiting is not sent twice, so a round of 40 orders is one push.
func (p *Push) Send(m Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listening[m.Driver] && !p.queued[m] && len(p.queue) < waiting {
		p.queued[m] = true
		p.queue <- m
	}
}

// Run sends until ctx ends. contact is how a push service can find the operator.
func (p *Push) Run(ctx context.Context, contact string) {
	var running sync.WaitGroup
	defer running.Wait()
	for range senders {
		running.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case m := <-p.queue:
					if err := p.deliver(ctx, m, contact); err != nil && ctx.Err() == nil {
						p.log.Warn("a push was not sent", "driver", m.Driver, "error", err)
					}
				}
			}
		})
	}
}

func (p *Push) deliver(ctx context.Context, m Message, contact string) error {
	p.mu.Lock()
	delete(p.queued, m)
	p.mu.Unlock()
	phones, err := db.All(p.db.Reader(ctx), func(s *webpush.Subscription) []any { return []any{&s.Endpoint, &s.Keys.P256dh, &s.Keys.Auth} },
		`SELECT endpoint, p256dh, auth FROM push_subscriptions WHERE driver_id = $1 AND key_id IN (SELECT id FROM keys WHERE driver_id = $1 AND revoked_at = 0)`, m.Driver)
	for i := range phones {
		err = errors.Join(err, p.deliverTo(ctx, &phones[i], m, contact))
	}
	return err
}

func (p *Push) deliverTo(ctx context.Context, phone *webpush.Subscription, m Message, contact string) error {
	payload, err := json.Marshal(m)
	if err != nil {
		return err
	}
	response, err := webpush.SendNotificationWithContext(ctx, payload, phone, &webpush.Options{
		HTTPClient: p.client, RecordSize: 256, TTL: int(m.TTL), Urgency: webpush.UrgencyHigh,
		Subscriber: strings.Replace(contact, "http:", "https:", 1), VAPIDPublicKey: p.public, VAPIDPrivateKey: p.private,
	})
	if failure, hasURL := errors.AsType[*url.Error](err); hasURL {
		return failure.Err // the URL is a secret
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusGone:
		return p.forget(ctx, `endpoint = $1`, phone.Endpoint)
	case response.StatusCode >= http.StatusMultipleChoices:
		return errors.New(response.Status)
	default:
		return nil
	}
}
