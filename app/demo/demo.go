// Package demo owns the simulated company. It knows the server only by its URL
// and a key, and tells only what the server answered.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/settings"
	"reparto/queue"
)

// lease is short, so that nobody has to wait long to see an offer run out.
const lease = 5

// Config says where the simulation runs.
type Config struct {
	URL   string
	Key   string // an admin's
	Album *Album
	Out   io.Writer
}

type company struct {
	office    client.Client
	album     *Album
	delivered chan delivery // the first few, for the peak

	mu  sync.Mutex // keeps lines whole
	out io.Writer
}

// delivery is an order that a driver may still add photos to.
type delivery struct {
	order  ids.Order
	driver *driver
}

// Run simulates the company until ctx ends, which is no error.
func Run(ctx context.Context, config Config) error {
	c := &company{office: client.New(config.URL, config.Key), album: config.Album, out: config.Out, delivered: make(chan delivery, peakOrders)}
	defer c.office.HTTP.CloseIdleConnections()
	if err := c.run(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *company) run(ctx context.Context) error {
	set, err := client.Call[settings.Settings](ctx, c.office, http.MethodPatch, "/v1/settings", map[string]int{"offer_ttl_s": lease})
	if err != nil {
		return err
	}
	// With one worker, the peak shows on a fast machine too.
	backlog, err := client.Call[queue.Status](ctx, c.office, http.MethodPatch, photoQueue, queue.Changes{Workers: new(1)})
	if err != nil {
		return err
	}
	drivers := crew()
	for _, d := range drivers {
		if err := d.hire(ctx, c); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(c.out, welcome, c.office.URL, c.office.Key, len(drivers), set.OfferTTL, backlog.Workers); err != nil {
		return err
	}

	actors, ctx := errgroup.WithContext(ctx)
	for _, d := range drivers {
		actors.Go(func() error { return c.play(ctx, d.name, d.work) })
	}
	actors.Go(func() error { return c.play(ctx, "The shops", c.sendOrders) })
	actors.Go(func() error { return c.play(ctx, "The photo peak", c.peak) })
	return actors.Wait()
}

const welcome = `Reparto is running a simulated courier company in Seville. Ctrl-C ends it.

  URL        %[1]s
  Admin key  %[2]s

See the drivers, or send an order of your own and watch it here:

  curl -H 'Authorization: Bearer %[2]s' %[1]s/v1/drivers

  curl -H 'Authorization: Bearer %[2]s' -H 'Content-Type: application/json' %[1]s/v1/orders \
    -d '{"reference": "mine", "pickup": {"lat": 37.3891, "lon": -5.9945}, "dropoff": {"lat": 37.3858, "lon": -5.9931}}'

%[3]d drivers are on shift, and ride faster than life. An offer lasts %[4]d s. Photo workers: %[5]d.

`

// play runs one actor. A refusal ends that actor alone, because a visitor with
// the admin key may well have caused it, say by revoking a driver's phone.
func (c *company) play(ctx context.Context, name string, act func(context.Context) error) error {
	err := act(ctx)
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		c.say("%s cannot go on: %v.", name, refusal)
		return nil
	}
	return err
}

func (c *company) say(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(c.out, "%s  %s\n", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}

// pause fails if ctx ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
