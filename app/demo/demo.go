// Package demo owns the simulated company. It knows the server only by its URL
// and a key, and tells only what the server answered.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/place"
	"reparto/internal/settings"
	"reparto/queue"
)

// lease is short, so that nobody has to wait long to see an offer run out.
const lease = 5

// Config says where the simulation runs.
type Config struct {
	URL   string
	Key   string // an admin's
	Town  string // what to call the server's map
	Album *Album
	Out   io.Writer
	Ready func(Pages) // optional
}

type company struct {
	office    client.Client
	town      string
	album     *Album
	shops     []shop
	delivered chan delivery // the first few, for the peak
	actors    *errgroup.Group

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
	c := &company{office: client.New(config.URL, config.Key), town: config.Town, album: config.Album, out: config.Out, delivered: make(chan delivery, peakOrders)}
	defer c.office.HTTP.CloseIdleConnections()
	if err := c.run(ctx, config.Ready); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *company) run(ctx context.Context, ready func(Pages)) error {
	set, err := client.Call[settings.Settings](ctx, c.office, http.MethodPatch, "/v1/settings", map[string]any{"offer_ttl_s": lease, "company_name": "Mensajería La Veloz"})
	if err != nil {
		return err
	}
	// With one worker, the peak shows on a fast machine too.
	backlog, err := client.Call[queue.Status](ctx, c.office, http.MethodPatch, photoQueue, queue.Changes{Workers: new(1)})
	if err != nil {
		return err
	}
	centre, err := c.centre(ctx)
	if err != nil {
		return err
	}
	drivers, err := c.cast(ctx, centre)
	if err != nil {
		return err
	}
	sample, err := c.sampleOrder(ctx)
	if err != nil {
		return err
	}
	visitor, pages, err := c.admit(ctx)
	if err != nil {
		return err
	}
	for _, d := range drivers {
		if err := d.hire(ctx, c); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(c.out, welcome, c.office.URL, c.office.Key, len(drivers), set.OfferTTL, backlog.Workers, c.town, sample, pages.Console, pages.Driver, pages.Recipient); err != nil {
		return err
	}
	if ready != nil {
		ready(pages)
	}

	actors, ctx := errgroup.WithContext(ctx)
	c.actors = actors
	for _, d := range drivers {
		actors.Go(func() error { return c.play(ctx, d.name, d.work) })
	}
	actors.Go(func() error { return c.play(ctx, visitor.name, visitor.host) })
	actors.Go(func() error { return c.play(ctx, "The shops", c.sendOrders) })
	actors.Go(func() error { return c.play(ctx, "The rush hour", c.rushes) })
	actors.Go(func() error { return c.play(ctx, "The parcel morning", c.parcelMorning) })
	actors.Go(func() error { return c.play(ctx, "The photo peak", c.peak) })
	return actors.Wait()
}

const welcome = `Reparto is running a simulated courier company in %[6]s. Ctrl-C ends it.

  Console    %[8]s
  Driver     %[9]s
  Recipient  %[10]s

One driver is left for you: start the shift on the driver's page, and deliver the order that the recipient is waiting for.

  URL        %[1]s
  Admin key  %[2]s

See the drivers, or send an order of your own and watch it here:

  curl -H 'Authorization: Bearer %[2]s' %[1]s/v1/drivers

  curl -H 'Authorization: Bearer %[2]s' -H 'Content-Type: application/json' %[1]s/v1/orders \
    -d '%[7]s'

%[3]d other drivers are on shift, and follow the roads faster than life. An offer lasts %[4]d s. Photo workers: %[5]d.

`

// sampleOrder is the body of the welcome's order, ready to go between a shell's single quotes.
func (c *company) sampleOrder(ctx context.Context) (string, error) {
	from := c.shops[0]
	door, err := c.doorNear(ctx, from.Point)
	if err != nil {
		return "", err
	}
	body, err := json.Marshal(struct {
		Reference string      `json:"reference"`
		Pickup    place.Place `json:"pickup"`
		Dropoff   place.Place `json:"dropoff"`
	}{"mine", from.typed(), door.typed()})
	return strings.ReplaceAll(string(body), "'", `\u0027`), err
}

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
