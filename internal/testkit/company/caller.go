package company

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/client"
)

// JSON is a request's body, written as a client would write it.
type JSON = map[string]any

// Caller makes requests with one key.
type Caller struct {
	Key     string
	t       testing.TB
	company *Company
	once    string
}

// Client is for requests whose failure the test handles itself.
func (c Caller) Client() client.Client { return c.company.client.As(c.Key) }

// Once returns the same caller, sending an idempotency key.
func (c Caller) Once(key string) Caller {
	c.once = key
	return c
}

// Send makes any request.
func (c Caller) Send(r client.Request) Answer {
	c.t.Helper()
	r.IdempotencyKey = c.once
	response, err := c.Client().Send(c.t.Context(), r)
	require.NoError(c.t, err)
	return Answer{response, c.t, r.Method + " " + r.Path}
}

// Do makes a request with a body.
func (c Caller) Do(method, path string, body any) Answer {
	c.t.Helper()
	return c.Send(client.Request{Method: method, Path: path, Body: body})
}

// Get is Do for GET.
func (c Caller) Get(path string) Answer {
	c.t.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// Post is Do for POST.
func (c Caller) Post(path string, body any) Answer {
	c.t.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Put is Do for PUT.
func (c Caller) Put(path string, body any) Answer {
	c.t.Helper()
	return c.Do(http.MethodPut, path, body)
}

// Patch is Do for PATCH.
func (c Caller) Patch(path string, body any) Answer {
	c.t.Helper()
	return c.Do(http.MethodPatch, path, body)
}

// Answer is a response that a test makes demands of.
type Answer struct {
	client.Response
	t       testing.TB
	request string
}

// Is demands a status.
func (a Answer) Is(status int) Answer {
	a.t.Helper()
	require.Equal(a.t, status, a.Status, "%s: %s", a.request, a.Body)
	return a
}

// OK demands a success.
func (a Answer) OK() Answer {
	a.t.Helper()
	require.Nil(a.t, a.Refusal(), "%s: %s", a.request, a.Body)
	return a
}

// Refused demands a problem with a status and a code.
func (a Answer) Refused(status int, code string) {
	a.t.Helper()
	refusal := a.Is(status).Refusal()
	require.Equal(a.t, "application/problem+json", a.Header.Get("Content-Type"), a.request)
	require.Equal(a.t, code, refusal.Code, "%s: %s", a.request, a.Body)
	require.NotEmpty(a.t, refusal.Detail, a.request)
}

// Conflict demands a 409.
func (a Answer) Conflict(code string) {
	a.t.Helper()
	a.Refused(http.StatusConflict, code)
}

// Blames demands a 422 that names one field.
func (a Answer) Blames(field string) {
	a.t.Helper()
	a.Refused(http.StatusUnprocessableEntity, "invalid")
	refusal := a.Refusal()
	require.Len(a.t, refusal.Errors, 1, "%s: %s", a.request, a.Body)
	require.Equal(a.t, field, refusal.Errors[0].Field, "%s: %s", a.request, a.Body)
}

// Read demands a success, and decodes it.
func Read[T any](a Answer) (value T) {
	a.t.Helper()
	require.NoError(a.t, json.Unmarshal(a.OK().Body, &value), "%s: %s", a.request, a.Body)
	return value
}

// List reads every page of a list.
func List[T any](c Caller, path string) []T {
	c.t.Helper()
	items, err := client.List[T](c.t.Context(), c.Client(), path)
	require.NoError(c.t, err)
	return items
}
