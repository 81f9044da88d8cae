package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

const (
	visitorLease = 120
	// The visitor's own browser reports where they really are. A fix from the town that is dated a little ahead wins over it.
	visitorLead = 20 * time.Second
	// They ride slowly enough to be watched from the recipient's page.
	visitorStride = 12.0
)

// Pages are the links that a visitor starts from.
type Pages struct{ Console, Driver, Recipient string }

// visitor is the driver who is left for a person to play. The demo moves them about the town and finds them work; the rest is theirs.
type visitor struct {
	driver
	id     ids.Driver
	order  dispatch.Order // the one that is meant for them
	number int
}

// admit prepares an account, a driver and a first order for the visitor.
func (c *company) admit(ctx context.Context) (v *visitor, p Pages, err error) {
	const email = "demo@example.com"
	member, err := client.Call[auth.Member](ctx, c.office, http.MethodPost, "/v1/staff", auth.NewMember{Name: "Visitor", Email: email, Role: auth.Admin})
	if err != nil {
		return nil, p, err
	}
	_, token, _ := strings.Cut(member.Link, "#")
	password := rand.Text()
	if _, err := client.Call[auth.Session](ctx, c.office, http.MethodPost, "/v1/password", auth.PasswordChoice{Token: token, Password: password}); err != nil {
		return nil, p, err
	}

	v = &visitor{driver: driver{name: "Alex (you)", vehicle: geo.Moped, haunt: c.shops[0].Point, company: c, phone: c.office}}
	if v.at, err = c.approach(ctx, v.vehicle, v.haunt); err != nil {
		return nil, p, err
	}
	record, err := client.Call[fleet.Driver](ctx, c.office, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: v.name, Vehicle: &v.vehicle, Capacity: new(1)})
	if err != nil {
		return nil, p, err
	}
	v.id = record.ID
	enrolment, err := client.Call[struct{ Link string }](ctx, c.office, http.MethodPost, v.path("/enrolment"), nil)
	if err == nil {
		err = v.nextOrder(ctx)
	}
	return v, Pages{c.office.URL + "/console/sign-in#" + url.Values{"email": {email}, "password": {password}}.Encode(), enrolment.Link, v.order.TrackingURL}, err
}

func (v *visitor) path(more string) string { return "/v1/drivers/" + string(v.id) + more }

func (v *visitor) nextOrder(ctx context.Context) error {
	c := v.company
	from := c.shops[v.number%len(c.shops)]
	v.number++
	door, err := c.doorNear(ctx, from.Point)
	if err != nil {
		return err
	}
	v.order, err = client.Call[dispatch.Order](ctx, c.office, http.MethodPost, "/v1/orders", dispatch.NewOrder{
		Reference: fmt.Sprint("V-", v.number), Dispatch: dispatch.Manual, CashDue: 1850, Pickup: from.pinned(from.name), Dropoff: door.pinned(recipient(v.number)),
	})
	return err
}

func (v *visitor) host(ctx context.Context) error {
	for {
		if err := pause(ctx, tick); err != nil {
			return err
		}
		// The visitor is the office too, and may have done anything meanwhile.
		if err := v.serve(ctx); err != nil {
			if refusal, ok := errors.AsType[*client.Refusal](err); !ok || refusal.Status == http.StatusUnauthorized {
				return err
			}
		}
	}
}

func (v *visitor) serve(ctx context.Context) error {
	office := v.company.office
	agenda, err := client.Call[dispatch.Agenda](ctx, office, http.MethodGet, v.path("/agenda"), nil)
	if err != nil || !agenda.OnShift {
		return err
	}
	if len(agenda.Offers)+len(agenda.Orders) == 0 {
		if v.order, err = client.Call[dispatch.Order](ctx, office, http.MethodGet, orderPath(v.order.ID), nil); err == nil && v.order.State != dispatch.Pending {
			err = v.nextOrder(ctx)
		}
		if err != nil {
			return err
		}
		if _, err := client.Call[dispatch.Offer](ctx, office, http.MethodPost, "/v1/offers", dispatch.NewOffer{Orders: []ids.Order{v.order.ID}, Driver: v.id, TTL: visitorLease}); err != nil {
			return err
		}
		v.company.say("You are offered %s. Its recipient sees %s", title(&v.order), v.order.TrackingURL)
	}
	if _, err := v.ride(ctx, agenda.Stops, visitorStride); err != nil {
		return err
	}
	fix := map[string]any{"driver_id": v.id, "lat": v.at.Lat, "lon": v.at.Lon, "recorded_at": clock.System().Add(visitorLead)}
	_, err = client.Call[fleet.Receipt](ctx, office, http.MethodPost, "/v1/positions", map[string]any{"positions": []any{fix}})
	return err
}
