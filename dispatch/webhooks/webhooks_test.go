package webhooks_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/intake"
	"reparto/dispatch/webhooks"
	"reparto/internal/auth"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/receiver"
)

type JSON = company.JSON

func start(t *testing.T) *company.Company {
	t.Parallel()
	c := company.Start(t)
	c.Patch("/v1/settings", JSON{"webhooks_allow_private": true}).OK()
	return c
}

func listen(t *testing.T, c company.Caller, mood func(*http.Request) int) *receiver.Receiver {
	r, err := receiver.Start(t.Context(), c.Client(), mood)
	t.Cleanup(r.Close)
	require.NoError(t, err)
	return r
}

func await(t *testing.T, r *receiver.Receiver, count int) (events map[string]receiver.Event) {
	t.Helper()
	testkit.Eventually(t, "the events arrive", func() bool {
		var err error
		events, err = r.Events()
		require.NoError(t, err)
		return len(events) >= count
	})
	return events
}

// latest waits for the newest delivery to be as wanted.
func latest(t *testing.T, c *company.Company, r *receiver.Receiver, state string, attempts int) (d webhooks.Delivery) {
	t.Helper()
	testkit.Eventually(t, "the log shows it "+state, func() bool {
		d = company.List[webhooks.Delivery](c.Caller, "/v1/webhooks/"+string(r.Hook.ID)+"/deliveries")[0]
		return d.State == state && d.Attempts == attempts
	})
	return d
}

func TestEachEventGoesSignedToItsOwnMerchantPastADeadEndpoint(t *testing.T) {
	c := start(t)
	shop, other, d := c.NewKey(auth.Merchant, "Bar Estrella"), c.NewKey(auth.Merchant, "Casa Paco"), c.Hire()
	listen(t, shop, func(*http.Request) int { <-t.Context().Done(); return http.StatusBadGateway })
	own, others, all := listen(t, shop, receiver.Healthy), listen(t, other, receiver.Healthy), listen(t, c.Caller, receiver.Healthy)
	order := shop.ManualOrder()
	d.Answer(c.OfferTo(d, order), "decline").OK()
	d.Act(order, "pickup", nil).Is(http.StatusNotFound) // what is refused tells nobody
	other.ManualOrder()

	story := c.Story(order)
	events := await(t, own, len(story))
	for _, e := range events {
		assert.Equal(t, []any{order, story[e.Data.Seq-1], c.Now()}, []any{e.Data.Order, e.Type, e.Timestamp})
		assert.NotContains(t, e.Body, d.ID, "who declined is the office's business")
	}
	assert.Len(t, await(t, all, len(story)+1), len(story)+1)
	for id := range await(t, others, 1) {
		assert.NotContains(t, events, id)
	}
	assert.NotContains(t, string(c.Get("/v1/webhooks").OK().Body), "whsec_")
	assert.Len(t, company.List[webhooks.Webhook](other, "/v1/webhooks"), 1)
	other.Post("/v1/webhooks", JSON{"url": own.URL, "merchant_id": own.Hook.Merchant}).Blames("merchant_id")
}

func TestEventIsTriedForADayAndCanBeReplayed(t *testing.T) {
	c := start(t)
	var status atomic.Int64
	status.Store(http.StatusFound)
	r := listen(t, c.Caller, func(request *http.Request) int {
		assert.Equal(t, "/", request.URL.Path, "no redirect is followed")
		return int(status.Load())
	})
	c.ManualOrder()
	assert.Equal(t, "302", latest(t, c, r, "pending", 1).Outcome)
	c.Clock.Advance(23 * time.Hour)
	latest(t, c, r, "pending", 2)
	c.Clock.Advance(time.Hour)
	failed := latest(t, c, r, "failed", 3)

	status.Store(http.StatusOK)
	replay := func(body JSON) int64 {
		return company.Read[webhooks.Replayed](c.Post("/v1/webhooks/"+string(r.Hook.ID)+"/replay", body)).Count
	}
	assert.EqualValues(t, 1, replay(JSON{}))
	latest(t, c, r, "delivered", 4)
	assert.Equal(t, []int64{0, 1}, []int64{replay(JSON{}), replay(JSON{"event_id": failed.Event})})
	latest(t, c, r, "delivered", 5)
	assert.Equal(t, 2, await(t, r, 1)[failed.Event].Times)

	c.Clock.Advance(8 * 24 * time.Hour)
	require.NoError(t, c.Server.Hooks.Prune(t.Context()))
	assert.Empty(t, company.List[webhooks.Delivery](c.Caller, "/v1/webhooks/"+string(r.Hook.ID)+"/deliveries"))
}

func TestPrivateAddressIsRefusedUnlessAllowed(t *testing.T) {
	c := start(t)
	r := listen(t, c.Caller, func(*http.Request) int { t.Error("it was reached"); return http.StatusOK })
	c.Patch("/v1/settings", JSON{"webhooks_allow_private": nil}).OK()
	for _, url := range []string{r.URL, "http://LOCALHOST./x", "http://[::ffff:127.0.0.1]/"} {
		c.Post("/v1/webhooks", JSON{"url": url}).Refused(http.StatusUnprocessableEntity, "private_address")
	}
	c.Post("/v1/webhooks", JSON{"url": "file:///orders"}).Blames("url")
	c.ManualOrder()
	assert.Equal(t, "private address", latest(t, c, r, "pending", 1).Outcome)
}

func TestEventsThatAreRefusedDoNotHoldUpOneThatIsWanted(t *testing.T) {
	c := start(t)
	r := listen(t, c.Caller, func(request *http.Request) int {
		if strings.HasSuffix(request.Header.Get("Webhook-Id"), "_2") {
			return http.StatusOK
		}
		return http.StatusNotFound
	})
	batch := company.Read[intake.Result](c.Post("/v1/orders/batch", JSON{"items": slices.Repeat([]JSON{company.OrderBody()}, 400)}))
	testkit.Eventually(t, "the endpoint is taken to be down", func() bool {
		return len(slices.DeleteFunc(company.List[webhooks.Delivery](c.Caller, "/v1/webhooks/"+string(r.Hook.ID)+"/deliveries?limit=1000"), func(d webhooks.Delivery) bool { return d.Attempts == 0 })) >= 20
	})
	c.Act(batch.Orders[399].ID, "cancel", nil).OK()
	await(t, r, 1)
}
