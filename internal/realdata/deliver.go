package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/photos"
)

// deliverAll delivers one order for each photo, along a real trip, and returns what the server made of the photos.
func deliverAll(ctx context.Context, office client.Client, taxis []*taxi, originals []original) ([]shot, error) {
	live, err := readFleet(ctx, office)
	if err != nil {
		return nil, err
	}
	routes := slices.DeleteFunc(slices.Clone(taxis), func(t *taxi) bool { return len(t.points) == 0 })
	shots := make([]shot, len(originals))
	for i, o := range originals {
		route := routes[i%len(routes)].points
		shots[i].original = o
		offer, err := order(ctx, office, live, route[0], route[len(route)-1])
		if err == nil {
			driver := taxis[slices.IndexFunc(taxis, func(t *taxi) bool { return t.driver == offer.Driver })]
			shots[i].id, err = driver.deliver(ctx, offer, o.file)
		}
		if err != nil {
			return nil, fmt.Errorf("the order for %s: %w", o.name, err)
		}
	}
	report("%d orders were each offered to the nearest driver, accepted, picked up and delivered with a photo", len(originals))
	for i := range shots {
		if err := shots[i].fetch(ctx, office); err != nil {
			return nil, fmt.Errorf("%s: %w", shots[i].name, err)
		}
	}
	return shots, nil
}

// order returns the offer that a new order leads to, which must be to the nearest driver.
func order(ctx context.Context, office client.Client, live fleetMap, pickup, dropoff geo.Point) (dispatch.Offer, error) {
	created, err := client.Call[dispatch.Order](ctx, office, http.MethodPost, "/v1/orders", map[string]geo.Point{"pickup": pickup, "dropoff": dropoff})
	if err != nil {
		return dispatch.Offer{}, err
	}
	offers, err := poll(ctx, office, "/v1/offers", func(open struct{ Items []dispatch.Offer }) bool { return len(open.Items) > 0 })
	if err != nil {
		return dispatch.Offer{}, err
	}
	offer := offers.Items[0]
	if len(offers.Items) != 1 || len(offer.Orders) != 1 || offer.Orders[0] != created.ID {
		return offer, fmt.Errorf("order %s led to the offers %+v", created.ID, offers.Items)
	}
	if got, nearest := haversine(pickup, live[offer.Driver].Point), live.distances(pickup, math.Inf(1))[0]; got > nearest+tolerance {
		return offer, fmt.Errorf("it was offered to a driver %.2f m away, although one is %.2f m away", got, nearest)
	}
	return offer, nil
}

func (t *taxi) deliver(ctx context.Context, offer dispatch.Offer, image []byte) (photos.ID, error) {
	path := "/v1/orders/" + string(offer.Orders[0])
	if _, err := client.Call[dispatch.Offer](ctx, t.phone, http.MethodPost, "/v1/offers/"+string(offer.ID)+"/accept", dispatch.Acceptance{Version: offer.Version}); err != nil {
		return "", err
	}
	if _, err := client.Call[dispatch.Order](ctx, t.phone, http.MethodPost, path+"/pickup", nil); err != nil {
		return "", err
	}
	photo, err := client.Call[photos.Photo](ctx, t.phone, http.MethodPost, path+"/photos", image)
	if err != nil {
		return "", err
	}
	done, err := client.Call[dispatch.Order](ctx, t.phone, http.MethodPost, path+"/deliver", nil)
	if err == nil && (done.State != dispatch.Delivered || done.Driver != t.driver || len(done.Photos) != 1 || done.Photos[0].ID != photo.ID) {
		err = fmt.Errorf("it ended as %+v", done)
	}
	return photo.ID, err
}

func (s *shot) fetch(ctx context.Context, office client.Client) error {
	path := "/v1/photos/" + string(s.id)
	photo, err := poll(ctx, office, path, func(p photos.Photo) bool { return p.State != photos.Pending })
	if err != nil {
		return err
	}
	if photo.State != photos.Ready {
		return fmt.Errorf("the photo is %s: %s", photo.State, photo.Cause)
	}
	s.served = map[photos.Size][]byte{}
	for _, size := range []photos.Size{photos.Image, photos.Thumbnail} {
		response, err := office.Send(ctx, client.Request{Method: http.MethodGet, Path: path + "/" + string(size)})
		if err != nil {
			return err
		}
		if kind := response.Header.Get("Content-Type"); response.Status != http.StatusOK || kind != "image/jpeg" {
			return fmt.Errorf("the %s was answered with %d and %s", size, response.Status, kind)
		}
		s.served[size] = response.Body
	}
	return nil
}

// poll reads a path until its answer is the one awaited.
func poll[T any](ctx context.Context, c client.Client, path string, done func(T) bool) (T, error) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		answer, err := client.Call[T](ctx, c, http.MethodGet, path, nil)
		if err != nil || done(answer) {
			return answer, err
		}
		if time.Now().After(deadline) {
			return answer, errors.New("gave up waiting on " + path)
		}
	}
}
