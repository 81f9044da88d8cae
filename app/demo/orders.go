package demo

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/ids"
)

const (
	// The first orders come close together, to get the story going.
	openingOrders = 4
	openingGap    = 1500 * time.Millisecond
	orderGap      = 7 * time.Second
)

// sendOrders has the shops take turns. They wait while no driver is idle, so that a visitor's order is not kept waiting.
func (c *company) sendOrders(ctx context.Context) error {
	all := shops()
	for sent := 0; ; {
		idle, err := c.anyoneIdle(ctx)
		if err != nil {
			return err
		}
		if idle {
			if err := c.sendOrder(ctx, all[sent%len(all)], fmt.Sprintf("S-%d", sent+1)); err != nil {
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

func (c *company) sendOrder(ctx context.Context, from shop, reference string) error {
	door := around(from.at, 200+200*rand.Float64())
	order, err := client.Call[dispatch.Order](ctx, c.office, http.MethodPost, "/v1/orders",
		dispatch.NewOrder{Reference: reference, Pickup: placeAt(from.at, from.name), Dropoff: placeAt(door, "")})
	if err == nil {
		c.say("%s sends %s, to a door %.0f m away.", order.Pickup.Name, title(&order), geo.Distance(pointOf(order.Pickup), pointOf(order.Dropoff)))
	}
	return err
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
