// Package client calls the HTTP API as an outside program would. The demo, the
// tests and the benchmarks share it.
package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"reparto/internal/page"
)

// Client is a server's address and a key.
type Client struct {
	URL  string
	Key  string
	HTTP *http.Client
}

// New returns a client with its own connections, and no proxy.
func New(serverURL, key string) Client {
	return Client{serverURL, key, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: time.Minute}}
}

// As returns a client with another key and the same connections.
func (c Client) As(key string) Client {
	c.Key = key
	return c
}

// Request is one request. A Body of []byte is sent as it is; any other, as JSON.
type Request struct {
	Method, Path   string
	Body           any
	ContentType    string
	IdempotencyKey string
}

// Response is one answer, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Refusal is an answer that is not a success.
type Refusal struct {
	Status int
	Code   string
	Detail string
	Errors []struct{ Field, Message string }
}

func (r *Refusal) Error() string { return fmt.Sprintf("%d %s: %s", r.Status, r.Code, r.Detail) }

// Code returns the code of the refusal in err, if there is one.
func Code(err error) string {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

// Refusal is nil for a success.
func (r Response) Refusal() *Refusal {
	if r.Status < http.StatusMultipleChoices {
		return nil
	}
	refusal := &Refusal{Status: r.Status}
	if json.Unmarshal(r.Body, refusal) != nil {
		refusal.Detail = string(r.Body)
	}
	return refusal
}

// Send makes a request once.
func (c Client) Send(ctx context.Context, r Request) (Response, error) {
	body, raw := r.Body.([]byte)
	if !raw && r.Body != nil {
		var err error
		if body, err = json.Marshal(r.Body); err != nil {
			return Response{}, err
		}
		r.ContentType = "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, c.URL+r.Path, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for name, value := range map[string]string{"Content-Type": r.ContentType, "Idempotency-Key": r.IdempotencyKey} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, body}, err
}

// patience is how long Call keeps trying.
const patience = 2 * time.Minute

// Call makes a request, and repeats it under one idempotency key for as long as
// the API says to. It decodes a success into T; any other answer is a *Refusal.
func Call[T any](ctx context.Context, c Client, method, path string, body any) (answer T, err error) {
	request := Request{Method: method, Path: path, Body: body}
	if method == http.MethodPost {
		request.IdempotencyKey = rand.Text()
	}
	for deadline := time.Now().Add(patience); ; {
		response, err := c.Send(ctx, request)
		if err == nil {
			refusal := response.Refusal()
			if refusal == nil {
				return answer, json.Unmarshal(response.Body, &answer)
			}
			if err = refusal; refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusTooManyRequests && refusal.Code != "in_progress" {
				deadline = time.Time{}
			}
		}
		if time.Now().After(deadline) {
			return answer, fmt.Errorf("%s %s: %w", method, path, err)
		}
		select {
		case <-ctx.Done():
			return answer, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// List reads every page of a list.
func List[T any](ctx context.Context, c Client, path string) (items []T, err error) {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	for cursor := ""; ; {
		next, err := Call[page.Of[T]](ctx, c, http.MethodGet, path+separator+"limit=1000&cursor="+url.QueryEscape(cursor), nil)
		if items, cursor = append(items, next.Items...), next.NextCursor; err != nil || cursor == "" {
			return items, err
		}
	}
}
