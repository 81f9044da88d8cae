package demo

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
)

const (
	tick = time.Second
	// stride is the metres ridden in a tick: quick to watch, but short of what looks like a GPS jump.
	stride = 55.0
	// stroll is the metres that an idle driver wanders in a tick.
	stroll = 3.0
	// roaming is how many metres from their shop an idle driver heads for.
	roaming = 100
)

// habit is how a driver departs from the happy path.
type habit int

const (
	choosy     habit = iota + 1 // declines every other offer
	distracted                  // now and then answers an offer after it has run out
	poorSignal                  // now and then a fix is overtaken by the next
)

// driver is a person and their phone. Only work touches one after it is hired, apart from name and phone.
type driver struct {
	name    string
	vehicle geo.Vehicle
	habit   habit
	haunt   geo.Point // where they wait for work

	at, goal geo.Point
	way      way // from one to the other, if they are under way

	company *company
	phone   client.Client
	offers  int             // how many they have seen
	ignored *dispatch.Offer // seen, and not yet answered
	fixes   int             // how many the phone has taken
	delayed *fleet.Position // taken, and not yet sent
}

func (d *driver) hire(ctx context.Context, c *company) error {
	record, err := client.Call[fleet.Driver](ctx, c.office, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: d.name, Vehicle: &d.vehicle, Capacity: new(2), OnShift: true})
	if err != nil {
		return err
	}
	d.company, d.phone = c, c.office.As(record.Token)
	return d.report(ctx)
}

func (d *driver) work(ctx context.Context) error {
	for {
		if err := pause(ctx, tick); err != nil {
			return err
		}
		err := d.step(ctx)
		// The office may cancel or take back an order at any moment. The next agenda shows it.
		if refusal, ok := errors.AsType[*client.Refusal](err); ok && refusal.Status != http.StatusUnauthorized {
			d.company.say("%s is refused: %v.", d.name, refusal)
		} else if err != nil {
			return err
		}
	}
}

// step acts on the agenda alone, so a visitor's order is treated like any other.
func (d *driver) step(ctx context.Context) error {
	agenda, err := client.Call[dispatch.Agenda](ctx, d.phone, http.MethodGet, "/v1/drivers/me/agenda", nil)
	if err != nil || !agenda.OnShift {
		return err
	}
	arrived, err := d.ride(ctx, agenda.Stops, stride)
	if err != nil {
		return err
	}
	if err := d.report(ctx); err != nil {
		return err
	}
	if err := d.consider(ctx, agenda); err != nil || !arrived {
		return err
	}
	stop := agenda.Stops[0]
	order := agenda.Orders[slices.IndexFunc(agenda.Orders, func(o *dispatch.Order) bool { return o.ID == stop.Order })]
	if stop.Kind == fleet.Pickup {
		return d.pickUp(ctx, order)
	}
	return d.deliver(ctx, order)
}

// ride moves the driver along the roads by one tick, and reports whether they are at their next stop.
func (d *driver) ride(ctx context.Context, stops []dispatch.Visit, stride float64) (arrived bool, err error) {
	goal, metres := d.goal, stroll
	switch {
	case len(stops) > 0 && !stops[0].Pinned():
		return false, nil // until the office says where it is
	case len(stops) > 0:
		goal, metres = pointOf(stops[0].Place), stride
	case d.way == nil:
		goal = around(d.haunt, between(0, roaming))
	}
	if d.way == nil || goal != d.goal {
		way, err := findWay(ctx, d.phone, d.vehicle, d.at, goal)
		if err != nil {
			return false, err
		}
		if len(stops) == 0 && len(way) > 2 {
			way = way[:len(way)-1] // the last step leaves the street for a door
		}
		d.goal, d.way = goal, way
	}
	d.at, d.way = d.way.advance(metres)
	return len(stops) > 0 && d.way == nil, nil
}

func (d *driver) pickUp(ctx context.Context, order *dispatch.Order) error {
	order, err := client.Call[*dispatch.Order](ctx, d.phone, http.MethodPost, orderPath(order.ID)+"/pickup", nil)
	if err != nil {
		return err
	}
	promise, err := d.company.promise(ctx, order.ID)
	d.company.say("%s picks up %s, %s.%s", d.name, title(order), d.means(), promise)
	return err
}

func (d *driver) means() string {
	if d.vehicle == geo.Foot {
		return "on foot"
	}
	return "by " + string(d.vehicle)
}

func (d *driver) deliver(ctx context.Context, order *dispatch.Order) error {
	order, err := client.Call[*dispatch.Order](ctx, d.phone, http.MethodPost, orderPath(order.ID)+"/deliver", dispatch.Delivery{CashCollected: &order.CashDue})
	if err != nil {
		return err
	}
	d.company.say("%s delivers %s, %.0f s after it was sent.", d.name, title(order), order.UpdatedAt.Sub(order.CreatedAt).Seconds())
	select {
	case d.company.delivered <- delivery{order.ID, d}:
	default:
	}
	return d.photograph(ctx, order.ID)
}
