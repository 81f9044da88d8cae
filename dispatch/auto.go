package dispatch

import (
	"context"
	"errors"
	"slices"
	"time"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// offersPerRound keeps a round short, each offer being a commit, so that a new order never waits behind a crowd's.
const offersPerRound = 100

// offerWaiting runs a round of the matcher, and carries out its plan. asked is the drivers who already have an offer.
func (d *Desk) offerWaiting(ctx context.Context, asked map[ids.Driver]bool) error {
	if err := d.pool.refresh(ctx, d); err != nil {
		return err
	}
	round, err := d.round(ctx, asked)
	if err != nil {
		return err
	}
	plan := match.Decide(round)
	d.waiting.Store(&plan.Waiting)
	if len(plan.Offers) > offersPerRound {
		plan.Offers = plan.Offers[:offersPerRound]
		d.wake.Ring()
	}
	errOffers := each(plan.Offers, func(offer match.Offer) error { return unlessOvertaken(d.carryOut(ctx, offer)) })

	var overlooked []*Order
	for id, wait := range plan.Waiting {
		if o := d.pool.orders[id]; o.overlooked(wait, &round) {
			overlooked = append(overlooked, o)
		}
	}
	return errors.Join(errOffers, each(overlooked, func(seen *Order) error {
		_, err := transact(ctx, d, auth.Caller{}, scope{orders: []ids.Order{seen.ID}}, func(c *change) (struct{}, error) {
			if o := c.orders[seen.ID]; o.Version == seen.Version {
				c.flag(o, Unaccepted, true)
			}
			return struct{}{}, nil
		})
		return unlessOvertaken(err)
	}))
}

// unlessOvertaken lets a decision that was made on data that has since changed just fail its guard.
func unlessOvertaken(err error) error {
	if fault.As(err) == nil {
		return err
	}
	return nil
}

// overlooked reports whether a waiting order should now be flagged. One with a driver pencilled in is given longer.
func (o *Order) overlooked(wait match.Wait, r *match.Round) bool {
	patience := r.Pause
	if wait.Driver != "" {
		patience += 10 * time.Minute
	}
	return !slices.Contains(o.Attention, Unaccepted) && (wait.Cause == match.AllDeclined || r.Now >= r.Due(new(o.forMatcher())).Add(patience))
}

func (d *Desk) carryOut(ctx context.Context, offer match.Offer) error {
	_, err := transact(ctx, d, auth.Caller{}, scope{orders: offer.Orders, driver: offer.Driver}, func(c *change) (*Offer, error) {
		changed := func(id ids.Order) bool { return c.orders[id].Version != d.pool.orders[id].Version }
		if slices.ContainsFunc(offer.Orders, changed) || d.fleet.Live(offer.Driver).Vouched < d.settings.Get().FreshSince(c.now) {
			return nil, nil
		}
		for _, id := range offer.Orders {
			if o := c.orders[id]; slices.Contains(o.refusals.Drivers, offer.Driver) { // another lap begins
				c.flag(o, Unaccepted, true)
				o.refusals = refusals{}
			}
		}
		return c.offer(NewOffer{Orders: offer.Orders, Driver: offer.Driver}, offer.Reasons)
	})
	if err == nil {
		d.pool.lastOffer[offer.Driver] = d.clock()
	}
	return err
}

func (o *Order) forMatcher() match.Order {
	pickup := o.place(fleet.Pickup)
	return match.Order{
		ID: o.ID, Pickup: pointOf(pickup), Dropoff: pointOf(o.Dropoff), Sender: string(o.Merchant), Vehicles: o.Vehicles,
		Ready: o.readyAt, PickupBy: pickup.Before, DropAfter: o.Dropoff.After, DropBy: o.Dropoff.Before,
		Refused: o.refusals.Drivers, LastRefusal: o.refusals.Last, Unwanted: o.refusals.Last != 0 && slices.Contains(o.Attention, Unaccepted),
	}
}
