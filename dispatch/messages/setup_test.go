package messages_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/messages"
	"reparto/internal/testkit/company"
)

func TestTrialReportsWhatTheMailServerSaid(t *testing.T) {
	c := start(t)
	c.Post("/v1/messaging/trial", JSON{"channel": "email", "to": "ana@example.com"}).Blames("channel")
	try := func(setup JSON) messages.Message {
		c.Put("/v1/messaging/email", setup).OK()
		return trial(c, "email", "ana@example.com")
	}
	for _, security := range []string{"starttls", "tls", "none"} {
		r := newRelay(t, security)
		assert.Empty(t, try(r.setup).Cause, security)
		assert.Contains(t, try(with(r.setup, JSON{"password": "hunter22"})).Cause, "wrong password ********")
		if security == "none" {
			delete(r.setup, "security")
			assert.Contains(t, try(r.setup).Cause, "STARTTLS", "the default never falls back to plain text")
		} else {
			assert.Contains(t, try(with(r.setup, JSON{"certificate": ""})).Cause, "certificate")
		}
		assert.Len(t, r.all(), 1)
	}
	assert.NotContains(t, string(c.Get("/v1/messages").OK().Body), "hunter22")
}

func TestSecretsAreKeptButNeverShownNorSentElsewhere(t *testing.T) {
	c := start(t)
	r := useRelay(t, c)
	g := useGateway(t, c, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, "unknown\x00 key ", r.URL.RawQuery, r.Header.Get("X-Key"), r.Header.Get("Authorization"))
	})
	c.Put("/v1/messaging/sms", with(g.setup, JSON{
		"form": JSON{}, "headers": JSON{"X-Key": "Bearer s3cret-h"}, "query": JSON{"key": "s3cret/q"},
		"json": JSON{"auth": JSON{"key": "s3cret-j"}, "to": []any{"{to}"}, "text": "{text}", "flash": false},
	})).OK()
	c.Restart()
	answer := c.Get("/v1/messaging").OK()
	assert.NotContains(t, string(answer.Body), "s3cret")
	shown := company.Read[map[string]JSON](answer)
	c.Put("/v1/messaging/email", with(shown["email"], JSON{"host": "localhost"})).Blames("password")
	c.Put("/v1/messaging/sms", with(shown["sms"], JSON{"url": g.setup["url"].(string) + "2", "password": "new"})).Is(http.StatusUnprocessableEntity)
	for channel, setup := range shown {
		assert.NotContains(t, string(c.Put("/v1/messaging/"+channel, setup).OK().Body), "s3cret")
	}

	for range 2 {
		c.Once("same").Post("/v1/messaging/trial", JSON{"channel": "email", "to": "ana@example.com"}).OK()
	}
	assert.Len(t, r.all(), 1)
	assert.Equal(t, "the gateway answered 401: unknown key key=****************Basic ********", trial(c, "sms", "600 12 34 56").Cause)
	got := g.all()[0]
	assert.JSONEq(t, `{"auth": {"key": "s3cret-j"}, "to": ["+34600123456"], "text": "Reparto puede enviarte mensajes.", "flash": false}`, got.body)
	assert.Equal(t, []string{"s3cret/q", "Bearer s3cret-h", "application/json"}, []string{got.URL.Query().Get("key"), got.Header.Get("X-Key"), got.Header.Get("Content-Type")})

	c.Put("/v1/messaging/sms", JSON{"url": g.setup["url"], "method": "GET", "query": JSON{"n": "{to}", "t": "a&b={text}"}}).OK()
	trial(c, "sms", "+44 7400 123456")
	require.Len(t, g.all(), 2)
	assert.Equal(t, "n=%2B447400123456&t=a%26b%3DReparto+puede+enviarte+mensajes.", g.all()[1].URL.RawQuery)
}

func TestBadSetupIsRefusedByField(t *testing.T) {
	c := start(t)
	r, g := useRelay(t, c), useGateway(t, c, nil)
	for field, value := range (JSON{"host": "smtp://localhost", "from": "a@example.com\r\nBcc: b@example.com", "certificate": "x", "username": ""}) {
		c.Put("/v1/messaging/email", with(r.setup, JSON{field: value})).Blames(field)
	}
	for field, value := range (JSON{"url": "http://127.0.0.1/?key=1", "method": "GET", "form": JSON{"To": "{to}"}, "json": JSON{"a": 1}, "headers": JSON{"A": "b\nc"}}) {
		c.Put("/v1/messaging/sms", with(g.setup, JSON{field: value})).Blames(field)
	}
	c.Put("/v1/messaging/preferences", JSON{"alerts_to": []string{"marta"}}).Blames("alerts_to")
	c.Post("/v1/messaging/trial", JSON{"channel": "sms", "to": "6000"}).Blames("to")
}
