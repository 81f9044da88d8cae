package demo

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/photos"
	"reparto/queue"
)

const (
	photoQueue = "/v1/queues/photos"

	// The peak is peakPhotos more photos for each of the first peakOrders deliveries.
	peakOrders = 2
	peakPhotos = 16
	backlogGap = 2 * time.Second
)

// photograph uploads one photo of an order. One that is refused, such as a damaged file in the album, is only told of.
func (d *driver) photograph(ctx context.Context, order ids.Order) error {
	image, err := d.company.album.next()
	if err != nil {
		return err
	}
	_, err = client.Call[photos.Photo](ctx, d.phone, http.MethodPost, orderPath(order)+"/photos", image)
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		d.company.say("A photo from %s is refused: %v.", d.name, refusal)
		return nil
	}
	return err
}

// peak has phones upload many photos at once, and then follows the backlog until it is gone.
func (c *company) peak(ctx context.Context) error {
	var deliveries []delivery
	for len(deliveries) < peakOrders {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case d := <-c.delivered:
			deliveries = append(deliveries, d)
		}
	}
	c.say("Photo peak: phones find wifi and send %d photos at once. Deliveries do not wait for them.", peakOrders*peakPhotos)
	var uploads errgroup.Group
	for _, d := range deliveries {
		for range peakPhotos {
			uploads.Go(func() error { return d.driver.photograph(ctx, d.order) })
		}
	}
	if err := uploads.Wait(); err != nil {
		return err
	}
	return c.followBacklog(ctx)
}

func (c *company) followBacklog(ctx context.Context) error {
	for told := 0; ; {
		status, err := client.Call[queue.Status](ctx, c.office, http.MethodGet, photoQueue, nil)
		if err != nil {
			return err
		}
		left := status.Pending + status.Running
		if left == 0 {
			c.say("The photo backlog has drained, and %d photos failed.", status.Failed)
			return nil
		}
		if left != told {
			told = left
			c.say("Photo backlog: %2d %s", left, strings.Repeat("#", min(left, 60)))
		}
		if err := pause(ctx, backlogGap); err != nil {
			return err
		}
	}
}
