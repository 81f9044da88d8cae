package demo

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

const (
	// The first orders come close together, to get the story going.
	openingOrders = 4
	openingGap    = 1500 * time.Millisecond
	orderGap      = 7 * time.Second
	// One order in so many goes to the next shop's part of town, which may be over a bridge.
	acrossTownEvery = 7
)

// sendOrders has the shops take turns. They wait while no driver is idle, so that a visitor's order is not kept waiting.
func (c *company) sendOrders(ctx context.Context) error {
	for sent := 0; ; {
		idle, err := c.anyoneIdle(ctx)
		if err != nil {
			return err
		}
		if idle {
			if err := c.sendOrder(ctx, sent); err != nil {
				return err
			}
			sent++
		}
		gap := orderGap
		if sent < openingOrders {
			gap = openingGap
		}
		if err := pause(ctx, gap); err != nil {
			return err
		}
	}
}

func (c *company) anyoneIdle(ctx context.Context) (bool, error) {
	drivers, err := client.List[fleet.Driver](ctx, c.office, "/v1/drivers?on_shift=true")
	return slices.ContainsFunc(drivers, func(d fleet.Driver) bool { return d.Held == 0 }), err
}

// sendOrder sends the order of that number, from 0. Every other one has only the words of its address.
func (c *company) sendOrder(ctx context.Context, number int) error {
	from := c.shops[number%len(c.shops)]
	quarter := from
	if number%acrossTownEvery == acrossTownEvery-1 {
		quarter = c.shops[(number+1)%len(c.shops)]
	}
	door, err := c.doorNear(ctx, quarter.Point)
	if err != nil {
		return err
	}
	dropoff := door.pinned("")
	if number%2 == 1 {
		dropoff = door.typed()
	}
	dropoff.Name = recipient(number)
	order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodPost, "/v1/orders",
		dispatch.NewOrder{Reference: fmt.Sprint("S-", number+1), Pickup: from.pinned(from.name), Dropoff: dropoff})
	if err != nil {
		return err
	}
	told := fmt.Sprintf("%s sends %s to %s", order.Pickup.Name, title(&order), cmp.Or(order.Dropoff.Address, "a door"))
	if !order.Dropoff.Pinned() {
		c.say("%s. The server is unsure where that is, so the order waits for a pin.", told)
		return nil
	}
	if !dropoff.Pinned() {
		told += ", with no pin. The server finds it"
	}
	c.say("%s, %.0f m away.", told, geo.Distance(pointOf(order.Pickup), pointOf(order.Dropoff)))
	return nil
}

// promise tells the server's ETA at the door, if it has one.
func (c *company) promise(ctx context.Context, id ids.Order) (string, error) {
	order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodGet, orderPath(id), nil)
	if err != nil || order.ETA == nil || order.ETA.Dropoff == nil {
		return "", err
	}
	now, arrival := clock.System(), order.ETA.Dropoff
	in := func(t clock.Time) time.Duration { return max(0, t.Sub(now)).Round(time.Second) }
	return fmt.Sprintf(" ETA at a real pace: %v to %v.", in(arrival.Earliest), in(arrival.Latest)), nil
}

func orderPath(id ids.Order) string { return "/v1/orders/" + string(id) }

func title(o *dispatch.Order) string { return "order " + cmp.Or(o.Reference, string(o.ID)) }

// titleOf asks the office, because an offer does not carry its orders' references.
func (c *company) titleOf(ctx context.Context, offer dispatch.Offer) (string, error) {
	if len(offer.Orders) > 1 {
		return fmt.Sprintf("%d orders", len(offer.Orders)), nil
	}
	order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodGet, orderPath(offer.Orders[0]), nil)
	return title(&order), err
}
