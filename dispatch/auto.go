package dispatch

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// ordersPerRound bounds one call of the matcher, whose work grows with its square.
const ordersPerRound = 100

// offerWaiting offers each order that is due to the driver that the matcher
// chooses. asked is the drivers who already have an offer.
func (d *Desk) offerWaiting(ctx context.Context, asked map[ids.Driver]bool) error {
	s, now := d.settings.Get(), d.clock()
	where, args := `ready_at <= $1`, []any{now.Add(s.OfferLead.Duration())}
	if !d.fleet.AnyAvailable(func(id ids.Driver) bool { return asked[id] }) {
		// With nobody to ask, only the flags are left to raise, however long the queue.
		where += ` AND attention = '[]'`
	}
	waiting, err := db.All(d.db.Reader(ctx), func(o *Order) []any {
		return []any{&o.ID, &o.Version, db.JSON(&o.Pickup), db.JSON(&o.HandedInAt), db.JSON(&o.Attention), db.JSON(&o.refusals), &o.readyAt}
	}, `SELECT id, version, pickup, handed_in_at, attention, refusals, ready_at FROM orders
		WHERE dispatch = 'auto' AND state = 'pending' AND `+where+` ORDER BY ready_at, id`, args...)
	if err != nil {
		return err
	}
	slices.SortStableFunc(waiting, func(a, b Order) int { return cmp.Compare(a.turn(), b.turn()) })
	return each(slices.Collect(slices.Chunk(waiting, ordersPerRound)), func(orders []Order) error {
		byID := map[ids.Order]*Order{}
		for i := range orders {
			byID[orders[i].ID] = &orders[i]
		}
		return each(match.Decide(d.round(orders, asked, now)), func(decision match.Decision) error {
			if decision.Driver != "" {
				asked[decision.Driver] = true
			} else if !d.overlooked(byID[decision.Order], now) {
				return nil
			}
			// A decision made on data that has since changed just fails its guard.
			if err := d.carryOut(ctx, decision, byID[decision.Order].Version); fault.As(err) == nil {
				return err
			}
			return nil
		})
	})
}

// turn is an order's place in the queue. One that everybody has refused goes to
// the back, or two such orders could keep a driver from ever seeing a third.
func (o *Order) turn() clock.Time {
	if slices.Contains(o.Attention, Unaccepted) {
		return max(o.readyAt, o.refusals.Last)
	}
	return o.readyAt
}

// round gathers the candidates. Each order adds the nearest drivers that are
// not yet among them, one more than it has refusals, so its best one is there.
func (d *Desk) round(orders []Order, asked map[ids.Driver]bool, now clock.Time) match.Round {
	s := d.settings.Get()
	round := match.Round{Now: now, Radius: s.OfferRadius, Pause: s.OfferPause.Duration()}
	gathered := map[ids.Driver]bool{}
	for i := range orders {
		o := &orders[i]
		pickup := pointOf(o.place(fleet.Pickup))
		round.Orders = append(round.Orders, match.Order{ID: o.ID, Pickup: pickup, Refused: o.refusals.Drivers, LastRefusal: o.refusals.Last})
		for _, near := range d.fleet.Nearby(pickup, s.OfferRadius, len(o.refusals.Drivers)+1, func(id ids.Driver) bool { return asked[id] || gathered[id] }) {
			gathered[near.Driver] = true
			round.Drivers = append(round.Drivers, match.Driver{ID: near.Driver, At: near.Point})
		}
	}
	return round
}

// overlooked reports whether an order that found no driver should now be flagged.
func (d *Desk) overlooked(o *Order, now clock.Time) bool {
	return !slices.Contains(o.Attention, Unaccepted) &&
		(len(o.refusals.Drivers) > 0 || now >= o.readyAt.Add(d.settings.Get().OfferPause.Duration()))
}

func (d *Desk) carryOut(ctx context.Context, decision match.Decision, version int64) error {
	_, err := transact(ctx, d, auth.Caller{}, scope{orders: []ids.Order{decision.Order}, driver: decision.Driver}, func(c *change) (*Offer, error) {
		o := c.orders[decision.Order]
		if o.Version != version {
			return nil, nil
		}
		if decision.Driver == "" || decision.NewLap {
			c.flag(o, Unaccepted, true)
		}
		if decision.Driver == "" || d.fleet.Live(decision.Driver).Vouched < d.settings.Get().FreshSince(c.now) {
			return nil, nil
		}
		if decision.NewLap {
			o.refusals = refusals{}
		}
		return c.offer(NewOffer{Orders: []ids.Order{o.ID}, Driver: decision.Driver}, Details{"distance_m": math.Round(decision.Distance)})
	})
	return err
}
