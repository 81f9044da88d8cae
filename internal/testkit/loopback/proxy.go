package loopback

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy stands in front of an HTTP server.
type Proxy struct {
	URL     string
	instead atomic.Pointer[http.HandlerFunc]
}

// NewProxy forwards to target until the test ends.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	address, err := url.Parse(target)
	require.NoError(t, err)
	transport := &http.Transport{}
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.Transport, forward.ErrorLog = transport, log.New(io.Discard, "", 0)

	p := &Proxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if instead := p.instead.Load(); instead != nil {
			(*instead)(w, r)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(transport.CloseIdleConnections)
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Break gives every request to instead, until Mend.
func (p *Proxy) Break(instead http.HandlerFunc) { p.instead.Store(&instead) }

// Mend forwards requests again.
func (p *Proxy) Mend() { p.instead.Store(nil) }

// HangUp drops the connection.
func HangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// Stall never answers.
func Stall(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice the caller leaving
	<-r.Context().Done()
}
