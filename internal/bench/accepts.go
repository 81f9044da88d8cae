package main

import (
	"context"
	"net/http"
	"time"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/ids"
)

func (s *reparto) newOrder(ctx context.Context) (ids.Order, error) {
	place := map[string]float64{"lat": 37.39, "lon": -5.98}
	o, err := client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders", map[string]any{"pickup": place, "dropoff": place, "dispatch": "manual"})
	return o.ID, err
}

// timeAccepts has the first driver accept a new offer every few milliseconds.
func (s *reparto) timeAccepts(ctx context.Context, more func(int) bool) (distribution, error) {
	var accepts latencies
	l := load{schedule: schedule{time.Now(), acceptEvery}, workers: 1, more: more}
	_, err := l.run(ctx, func(int, int) error {
		order, err := s.newOrder(ctx)
		if err != nil {
			return err
		}
		offer, err := client.Call[dispatch.Offer](ctx, s.Admin, http.MethodPost, "/v1/offers", dispatch.NewOffer{Orders: []ids.Order{order}, Driver: ids.Driver(s.ids[0])})
		if err != nil {
			return err
		}
		began := time.Now()
		if _, err := client.Call[dispatch.Offer](ctx, s.Admin.As(s.tokens[0]), http.MethodPost, "/v1/offers/"+string(offer.ID)+"/accept", dispatch.Acceptance{Version: offer.Version}); err != nil {
			return err
		}
		accepts.add(time.Since(began))
		_, err = client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders/"+string(order)+"/cancel", nil)
		return err
	})
	return accepts.all(), err
}
