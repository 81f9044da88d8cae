package dispatch

import (
	"context"
	"slices"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// Decline is a driver's "no".
func (d *Desk) Decline(ctx context.Context, caller auth.Caller, id OfferID) (*Offer, error) {
	return d.endOffer(ctx, caller, id, Declined, "")
}

// Withdraw is the office taking an offer back.
func (d *Desk) Withdraw(ctx context.Context, caller auth.Caller, id OfferID) (*Offer, error) {
	return d.endOffer(ctx, caller, id, Withdrawn, "by_staff")
}

func (d *Desk) endOffer(ctx context.Context, caller auth.Caller, id OfferID, state OfferState, cause string) (*Offer, error) {
	return d.changeOffer(ctx, caller, id, func(c *change, offer *Offer) error {
		switch {
		case offer.State == state:
			return nil
		case offer.State != Open || offer.ExpiresAt <= c.now:
			return closed(offer)
		}
		// Either way, the same driver must not be asked again at once.
		c.refuseAll(offer)
		return c.lapse(offer, state, Event{Data: with(nil, "cause", cause)})
	})
}

// expire closes those of the locked offers whose lease has ended.
func (c *change) expire() error {
	for _, offer := range c.offers {
		if offer.State == Open && offer.ExpiresAt <= c.now {
			c.refuseAll(offer)
			if err := c.lapse(offer, Expired, Event{OccurredAt: offer.ExpiresAt, Actor: auth.Caller{}.Owner()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// withdrawOfferOf closes the whole offer that an order is in, if any.
func (c *change) withdrawOfferOf(o *Order, cause string) error {
	return c.withdraw(c.offerOf(o.ID), cause)
}

func (c *change) withdraw(offer *Offer, cause string) error {
	if err := c.expire(); err != nil || offer == nil || offer.State != Open {
		return err
	}
	return c.lapse(offer, Withdrawn, Event{Data: Details{"cause": cause}})
}

// lapse closes an open offer, and its orders wait again.
func (c *change) lapse(offer *Offer, state OfferState, e Event) error {
	offer.State = state
	offer.Version++
	e.Type, e.Driver, e.Offer = EventType("offer."+state), offer.Driver, offer.ID
	for _, id := range offer.Orders {
		if err := c.move(c.orders[id], Pending, "", e); err != nil {
			return err
		}
		if offer.Round && e.Data["cause"] != "by_staff" {
			c.flag(c.orders[id], Unaccepted, true) // nothing will offer it again
		}
	}
	if err := c.tx.Exec(`UPDATE offers SET state = $2, version = $3 WHERE id = $1`, offer.ID, offer.State, offer.Version); err != nil {
		return err
	}
	return c.endLeases(offer)
}

func (c *change) endLeases(offer *Offer) error {
	c.tx.AfterCommit(c.desk.wake.Ring) // the driver can be asked about another order
	var args db.Args
	return c.tx.Exec(`DELETE FROM leases WHERE `+db.In(c.tx, "order_id", &args, offer.Orders), args...)
}

func (c *change) refuseAll(offer *Offer) {
	for _, id := range offer.Orders {
		c.orders[id].refusals.add(offer.Driver, c.now)
	}
}

func (r *refusals) add(driver ids.Driver, now clock.Time) {
	if r.Last = now; !slices.Contains(r.Drivers, driver) {
		r.Drivers = append(r.Drivers, driver)
	}
}
