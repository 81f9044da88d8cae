package api_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/once"
	"reparto/internal/sample"
	"reparto/internal/testkit/company"
)

func TestRepeatGetsTheFirstAnswerForSevenDays(t *testing.T) {
	c := start(t)
	body := company.OrderBody(JSON{"dispatch": "manual"})
	answers := make([]company.Answer, 6)
	var racing sync.WaitGroup
	for i := range answers {
		racing.Go(func() { answers[i] = c.Once("k").Post("/v1/orders", body).Is(http.StatusCreated) })
	}
	racing.Wait()
	first := company.Read[dispatch.Order](answers[0])
	c.Act(first.ID, "cancel", nil).OK()
	c.Wait(once.Lifetime)
	c.Restart()
	for _, answer := range append(answers, c.Once("k").Post("/v1/orders", body).Is(http.StatusCreated)) {
		assert.Equal(t, string(answers[0].Body), string(answer.Body))
	}
	require.Len(t, company.List[dispatch.Order](c.Caller, "/v1/orders"), 1)

	c.Once("old").ManualOrder()
	c.Wait(once.Lifetime + 1e6)
	assert.NotEqual(t, first.ID, c.Once("k").ManualOrder())
	require.NoError(t, once.Prune(t.Context(), c.Server.DB, c.Now()))
	kept, err := db.Values[string](c.Server.DB.Reader(t.Context()), `SELECT key FROM answers`)
	require.NoError(t, err)
	assert.Equal(t, []string{"k"}, kept)
}

func TestKeyCannotBeUsedForAnotherRequest(t *testing.T) {
	c := start(t)
	a, b := c.Once("order").ManualOrder(), c.ManualOrder()
	c.Once("cancel").Act(a, "cancel", nil).OK()
	c.Once("cancel").Act(a, "cancel", []byte(` { } `)).OK()
	c.Once("photo").Act(a, "photos", sample.Photo(1, 64, 48)).OK()
	for _, answer := range []company.Answer{
		c.Once("order").Post("/v1/orders", company.OrderBody(JSON{"dispatch": "manual", "cash_due": 1})),
		c.Once("cancel").Act(b, "cancel", nil),
		c.Once("photo").Act(a, "photos", sample.Photo(2, 64, 48)),
	} {
		answer.Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	}
	c.Once(strings.Repeat("k", 256)).Act(b, "cancel", nil).Blames("Idempotency-Key")
	assert.Equal(t, dispatch.Pending, c.Order(b).State)
}

func TestKeysBelongToTheirCaller(t *testing.T) {
	c := start(t)
	first := c.NewKey(auth.Merchant, "Bar Estrella").Once("1").ManualOrder()
	assert.NotEqual(t, first, c.NewKey(auth.Merchant, "Casa Paco").Once("1").ManualOrder())
	assert.Equal(t, first, c.NewKey(auth.Merchant, "Bar Estrella").Once("1").ManualOrder(), "a replaced key is the same caller")
}

func TestRefusalIsFinalUnderItsKey(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order := c.OrderFor(d)
	d.Once("too early").Act(order, "deliver", nil).Conflict("invalid_state")
	d.Act(order, "pickup", nil).OK()
	d.Once("too early").Act(order, "deliver", nil).Conflict("invalid_state")
	assert.Equal(t, dispatch.PickedUp, c.Order(order).State)
}
