// Package company runs a whole server for a test, on a real database and a real
// socket, with a clock that the test controls.
package company

import (
	"context"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/app"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/testkit"
)

// Company is a running server. Its own methods call as an admin.
type Company struct {
	Caller
	Server *app.Server
	Clock  *testkit.Clock
	Config db.Config
	// These take effect at a restart.
	GeocoderURL string
	PushClient  *http.Client

	client client.Client
	stop   func()
}

// Start runs a company with no drivers and no orders, until the test ends.
func Start(t testing.TB) *Company {
	t.Helper()
	c := &Company{Clock: &testkit.Clock{}, Config: testkit.Config(t)}
	c.Caller = Caller{t: t, company: c}
	c.start()
	t.Cleanup(func() { c.stop() })
	c.Key = c.NewKey(auth.Admin, "owner").Key
	return c
}

func (c *Company) start() {
	server, err := app.Open(c.t.Context(), app.Config{Database: c.Config, GeocoderURL: c.GeocoderURL, PushClient: c.PushClient, Clock: c.Clock.Now, Log: testkit.Log(c.t)})
	require.NoError(c.t, err)
	listener, err := new(net.ListenConfig).Listen(c.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(c.t, err)
	server.PublicURL = "http://" + listener.Addr().String()
	c.Server, c.client = server, client.New(server.PublicURL, "")

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	c.stop = func() {
		c.client.HTTP.CloseIdleConnections()
		cancel()
		require.NoError(c.t, <-served)
		require.NoError(c.t, server.Close())
	}
}

// Restart stops the server and starts another on the same data. Callers carry over.
func (c *Company) Restart() {
	c.stop()
	c.start()
}

// Now is the company's time.
func (c *Company) Now() clock.Time { return c.Clock.Now() }

// Wait moves the clock, and returns once dispatch has caught up with it.
func (c *Company) Wait(d time.Duration) {
	c.t.Helper()
	c.Clock.Advance(d)
	c.Settle()
}

// Settle returns once dispatch has done all that it would do unasked.
func (c *Company) Settle() {
	c.t.Helper()
	require.NoError(c.t, c.Server.Desk.Sweep(c.t.Context()))
}

// NewKey returns a caller with a new key. A merchant key's name is its merchant's.
func (c *Company) NewKey(role auth.Role, name string) Caller {
	c.t.Helper()
	key, err := c.Server.Keys.Create(c.t.Context(), auth.NewKey{Role: role, Name: name})
	require.NoError(c.t, err)
	return c.As(key.Secret)
}

// As returns a caller with any key, or none.
func (c *Company) As(key string) Caller { return Caller{t: c.t, company: c, Key: key} }
