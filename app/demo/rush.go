package demo

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/ids"
)

const (
	firstRush  = 10 * time.Second
	rushEvery  = 4 * time.Minute
	rushOrders = 9
	rushShops  = 3
)

// rushes now and then sends more orders than there are drivers, from a few shops, and tells how they went.
func (c *company) rushes(ctx context.Context) error {
	for wait, sent := firstRush, 0; ; wait, sent = rushEvery, sent+rushOrders {
		if err := pause(ctx, wait); err != nil {
			return err
		}
		if err := c.rush(ctx, sent); err != nil {
			return err
		}
	}
}

func (c *company) rush(ctx context.Context, before int) error {
	c.say("Rush hour: %d shops send %d orders at once.", rushShops, rushOrders)
	began, open := time.Now(), make([]ids.Order, rushOrders)
	for i := range open {
		from := c.shops[i%rushShops]
		door, err := c.doorNear(ctx, from.Point)
		if err != nil {
			return err
		}
		order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodPost, "/v1/orders",
			dispatch.NewOrder{Reference: fmt.Sprint("R-", before+i+1), Pickup: from.pinned(from.name), Dropoff: door.pinned(recipient(before + i))})
		if err != nil {
			return err
		}
		open[i] = order.ID
	}
	delivered := 0
	for len(open) > 0 {
		order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodGet, orderPath(open[0]), nil)
		if err == nil && order.EndedAt == 0 {
			err = pause(ctx, tick)
		} else if open = open[1:]; order.State == dispatch.Delivered {
			delivered++
		}
		if err != nil {
			return err
		}
	}
	c.say("The rush hour is over: %d of its %d orders were delivered, within %.0f s.", delivered, rushOrders, time.Since(began).Seconds())
	return nil
}
