// Package webhooks owns the posting of orders' events to other systems, signed by the Standard Webhooks scheme.
//
// A delivery is stored in its event's transaction, and each endpoint has a sender of its own, so none waits for another.
// The shared queue would not do that: it has one set of workers, and takes a transaction for each job.
package webhooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/loop"
	"reparto/internal/once"
	"reparto/internal/outbound"
	"reparto/internal/page"
	"reparto/internal/settings"
)

// maxEach is how many endpoints a merchant, or the company, can have.
const maxEach = 10

// ID identifies a webhook.
type ID string

// Webhook is an endpoint that gets every event of its merchant's orders.
type Webhook struct {
	ID        ID           `json:"id"`
	URL       string       `json:"url"`
	Merchant  ids.Merchant `json:"merchant_id,omitempty" doc:"Without one, it gets the events of all orders"`
	CreatedAt clock.Time   `json:"created_at"`
	Secret    string       `json:"secret,omitempty" doc:"Shown only when it is created"`
	Pending   int          `json:"pending" doc:"Events that it has not yet taken"`
	Failed    int          `json:"failed" doc:"Events that it did not take in a day"`
}

const webhookColumns = `id, url, merchant_id, created_at`

func (w *Webhook) fields() []any { return []any{&w.ID, &w.URL, &w.Merchant, &w.CreatedAt} }

// endpoint is a webhook in use.
type endpoint struct {
	Webhook
	news loop.Bell
}

// Hooks keeps the webhooks, and sends to them.
type Hooks struct {
	db              *db.DB
	clock           clock.Clock
	settings        *settings.Store
	log             *slog.Logger
	public, private *http.Client

	replaying sync.RWMutex // so that a replay and a sender never hold the same rows in opposite orders
	reloading sync.Mutex
	endpoints atomic.Pointer[[]*endpoint]
	changed   loop.Bell
}

// Open loads the webhooks.
func Open(ctx context.Context, d *db.DB, now clock.Clock, s *settings.Store, log *slog.Logger) (*Hooks, error) {
	h := &Hooks{db: d, clock: now, settings: s, log: log, public: outbound.Client(outbound.Public), private: outbound.Client(outbound.Nearby), changed: loop.NewBell()}
	h.endpoints.Store(&[]*endpoint{})
	return h, h.Reload(ctx)
}

// Reload reads the webhooks again. Those that are as they were keep their senders.
func (h *Hooks) Reload(ctx context.Context) error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	stored, err := db.All(h.db.Reader(context.WithoutCancel(ctx)), func(w *Webhook) []any { return append(w.fields(), &w.Secret) }, `SELECT `+webhookColumns+`, secret FROM webhooks`)
	if err != nil {
		return err
	}
	known, endpoints := map[Webhook]*endpoint{}, make([]*endpoint, len(stored))
	for _, e := range *h.endpoints.Load() {
		known[e.Webhook] = e
	}
	for i, w := range stored {
		endpoints[i] = cmp.Or(known[w], &endpoint{w, loop.NewBell()})
	}
	h.endpoints.Store(&endpoints)
	h.changed.Ring()
	return nil
}

// NewWebhook asks for one.
type NewWebhook struct {
	URL      string       `json:"url" maxLength:"2000"`
	Merchant ids.Merchant `json:"merchant_id,omitempty" maxLength:"100" doc:"For an admin: only this merchant's events"`
}

// checkURL refuses at once what it can. What a name leads to is checked at each dialling.
func checkURL(text string, allowPrivate bool) error {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fault.Invalid("url", "give a URL such as https://shop.example/reparto")
	}
	host, allowed := strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), outbound.Public
	if allowPrivate {
		allowed = outbound.Nearby
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		host = "127.0.0.1"
	}
	if address, err := netip.ParseAddr(host); err == nil && !allowed(address) {
		return fault.Invalid("url", "this is not a public address; an admin can allow private ones with the setting webhooks_allow_private").WithCode("private_address")
	}
	return nil
}

// Create adds a webhook, which gets the events from now on.
func (h *Hooks) Create(ctx context.Context, caller auth.Caller, n NewWebhook) (Webhook, error) {
	if err := checkURL(n.URL, h.settings.Get().WebhooksPrivate); err != nil {
		return Webhook{}, err
	}
	w, err := once.WriteSecret(ctx, h.db, func(tx *db.Tx) (Webhook, error) {
		w := Webhook{ID: ids.New[ID]("whk"), URL: n.URL, Merchant: cmp.Or(caller.Merchant, n.Merchant), CreatedAt: h.clock()}
		if n.Merchant != "" && (n.Merchant != w.Merchant || fault.As(auth.MerchantExists(tx, n.Merchant)) != nil) {
			return w, fault.Invalid("merchant_id", "this names no merchant whose events you may have")
		}
		added, err := tx.Count(`INSERT INTO webhooks (`+webhookColumns+`, secret) SELECT $1, $2, $3, $4, '' WHERE (SELECT count(*) FROM webhooks WHERE merchant_id = $3) < $5`,
			append(w.fields(), maxEach)...)
		if err == nil && added == 0 {
			err = fault.Conflict("too_many_webhooks", "there are %d webhooks already; delete one", maxEach)
		}
		return w, err
	}, func(tx *db.Tx, w *Webhook, _ bool) error {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // which never fails
		w.Secret = secretPrefix + base64.StdEncoding.EncodeToString(key)
		return tx.Exec(`UPDATE webhooks SET secret = $2 WHERE id = $1`, w.ID, w.Secret)
	})
	return w, cmp.Or(err, h.Reload(ctx))
}

const counted = `SELECT ` + webhookColumns + `,
	(SELECT count(*) FROM deliveries WHERE webhook_id = webhooks.id AND state = 'pending'), (SELECT count(*) FROM deliveries WHERE webhook_id = webhooks.id AND state = 'failed')
	FROM webhooks WHERE ($1 OR merchant_id = $2)`

func (w *Webhook) withCounts() []any { return append(w.fields(), &w.Pending, &w.Failed) }

// Webhook returns one to an admin, or to its merchant.
func (h *Hooks) Webhook(ctx context.Context, caller auth.Caller, id ID) (Webhook, error) {
	w, err := db.One(h.db.Reader(ctx), (*Webhook).withCounts, counted+` AND id = $3`, caller.Staff(), caller.Merchant, id)
	return w, db.Found(err, "webhook")
}

// List returns a merchant's own, or all for an admin.
func (h *Hooks) List(ctx context.Context, caller auth.Caller, r page.Request) (page.Of[Webhook], error) {
	after, err := page.After[ID](r)
	if err != nil {
		return page.Of[Webhook]{}, err
	}
	all, err := db.All(h.db.Reader(ctx), (*Webhook).withCounts, counted+` AND id > $3 ORDER BY id LIMIT $4`, caller.Staff(), caller.Merchant, after, r.Limit+1)
	if err != nil {
		return page.Of[Webhook]{}, err
	}
	return page.Cut(r, all, func(w Webhook) ID { return w.ID })
}

// Delete ends a webhook. What it has not yet taken is not sent.
func (h *Hooks) Delete(ctx context.Context, caller auth.Caller, id ID) (Webhook, error) {
	w, err := h.Webhook(ctx, caller, id)
	if err == nil {
		err = h.db.Write(ctx, func(tx *db.Tx) error { return tx.Exec(`DELETE FROM webhooks WHERE id = $1`, id) })
	}
	return w, cmp.Or(err, h.Reload(ctx))
}
