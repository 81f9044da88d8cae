package app_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/photos"
	"reparto/queue"
)

// courier keeps a server busy, and remembers all that it acknowledged. Its
// calls are retried across a crash, as the API tells clients to.
type courier struct {
	id            ids.Driver
	office, phone client.Client
	steps         atomic.Int64 // orders that have been through to their photo
	batches       atomic.Int64

	orders []ids.Order
	photos []photos.Photo
	fixes  []fleet.Position
}

// The load stops at these bounds even if the test does not.
const (
	mostOrders  = 500
	mostBatches = 50_000
)

func (c *courier) takeOrder(ctx context.Context, image []byte) error {
	order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodPost, "/v1/orders", company.OrderBody(company.JSON{"dispatch": "manual"}))
	if err != nil {
		return err
	}
	offer, err := client.Call[dispatch.Offer](ctx, c.office, http.MethodPost, "/v1/offers", dispatch.NewOffer{Orders: []ids.Order{order.ID}, Driver: c.id, TTL: 3600})
	if err != nil {
		return err
	}
	_, err = client.Call[dispatch.Offer](ctx, c.phone, http.MethodPost, "/v1/offers/"+string(offer.ID)+"/accept", dispatch.Acceptance{Version: offer.Version})
	if err != nil {
		return err
	}
	photo, err := client.Call[photos.Photo](ctx, c.phone, http.MethodPost, company.OrderPath(order.ID, "/photos"), image)
	c.orders, c.photos = append(c.orders, order.ID), append(c.photos, photo)
	return err
}

func (c *courier) sendFix(ctx context.Context, start clock.Time) error {
	n := len(c.fixes)
	fix := fleet.Position{Point: company.Near(float64(n)/100, 0), RecordedAt: start.Add(time.Duration(n) * time.Millisecond)}
	receipt, err := client.Call[fleet.Receipt](ctx, c.phone, http.MethodPost, "/v1/positions", company.JSON{"positions": []any{fix}})
	if err == nil && receipt.Accepted != 1 {
		err = fmt.Errorf("a fix was rejected: %v", receipt.Rejected)
	}
	c.fixes = append(c.fixes, fix)
	return err
}

func (c *courier) checkNothingIsLost(t *testing.T) {
	t.Helper()
	path := "/v1/drivers/" + string(c.id)
	require.Equal(t, c.fixes, list[fleet.Position](t, c.office, path+"/track?from=2000-01-01T00:00:00Z"))
	record := call[fleet.Driver](t, c.office, http.MethodGet, path, nil)
	require.Equal(t, &c.fixes[len(c.fixes)-1], record.Position)
	require.Equal(t, len(c.orders), record.Held)

	for i, id := range c.orders {
		order := call[dispatch.Order](t, c.office, http.MethodGet, company.OrderPath(id, ""), nil)
		require.Equal(t, dispatch.Accepted, order.State)
		require.Equal(t, c.id, order.Driver)
		require.Len(t, order.Photos, 1)
		require.Equal(t, c.photos[i].ID, order.Photos[0].ID)
		require.Equal(t, photos.Ready, order.Photos[0].State)
		image, err := c.office.Send(t.Context(), client.Request{Method: http.MethodGet, Path: "/v1/photos/" + string(c.photos[i].ID) + "/image"})
		require.NoError(t, err)
		require.Equal(t, "image/jpeg", http.DetectContentType(image.Body))
	}
}

func TestSIGKILLUnderLoadLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	const kills = 3
	server := serve(t, testkit.Config(t))
	image, start := sample.Photo(1, 640, 480), clock.System()
	load, ctx := errgroup.WithContext(t.Context())
	var enough atomic.Bool
	repeat := func(done *atomic.Int64, most int64, step func() error) {
		load.Go(func() (err error) {
			for ; err == nil && !enough.Load() && done.Load() < most; done.Add(1) {
				err = step()
			}
			return err
		})
	}
	couriers := make([]*courier, 4)
	for i := range couriers {
		driver := call[fleet.Driver](t, server.Admin, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: "Lucía", OnShift: true, Capacity: new(mostOrders)})
		couriers[i] = &courier{id: driver.ID, office: server.Admin, phone: server.Admin.As(driver.Token)}
	}
	for _, c := range couriers {
		repeat(&c.steps, mostOrders, func() error { return c.takeOrder(ctx, image) })
		repeat(&c.batches, mostBatches, func() error { return c.sendFix(ctx, start) })
	}

	backlog := func() queue.Status {
		return call[queue.Status](t, server.Admin, http.MethodGet, "/v1/queues/photos", nil)
	}
	for range kills {
		for _, c := range couriers {
			steps, batches := c.steps.Load()+2, c.batches.Load()+2
			testkit.Eventually(t, "the courier has done more", func() bool {
				return ctx.Err() != nil || c.steps.Load() > steps && c.batches.Load() > batches
			})
		}
		require.NoError(t, context.Cause(ctx))
		testkit.Eventually(t, "a photo is being processed", func() bool { return backlog().Running > 0 })
		require.NoError(t, server.Restart(t.Context()))
	}
	enough.Store(true)
	require.NoError(t, load.Wait())
	// Nothing follows this one, so whatever is found afterwards came from the disk.
	require.NoError(t, server.Restart(t.Context()))

	testkit.Eventually(t, "every photo is finished", func() bool { b := backlog(); return b.Pending+b.Running == 0 })
	var acknowledged, stored []ids.Order
	for _, c := range couriers {
		c.checkNothingIsLost(t)
		acknowledged = slices.Concat(acknowledged, c.orders)
	}
	for _, order := range list[dispatch.Order](t, server.Admin, "/v1/orders") {
		stored = append(stored, order.ID)
	}
	require.ElementsMatch(t, acknowledged, stored, "a retry must not make a second order")
	t.Logf("%d orders came through %d kills", len(stored), kills+1)
}
