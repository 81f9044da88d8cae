package dispatch

import (
	"context"
	"slices"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Acceptance takes an offer.
type Acceptance struct {
	Version int64 `json:"version" doc:"The version of the offer that the driver saw"`
}

// Accept gives a driver the orders of their offer, if its lease still runs.
func (d *Desk) Accept(ctx context.Context, caller auth.Caller, id OfferID, a Acceptance) (*Offer, error) {
	return d.changeOffer(ctx, caller, id, func(c *change, offer *Offer) error {
		// The orders and the driver are locked, and c.now was read after that. This
		// statement alone decides: nothing relies on the sweep having run.
		won, err := c.tx.Count(`
			UPDATE offers SET state = 'accepted', version = version + 1
			WHERE id = $1 AND driver_id = $2 AND version = $3 AND state = 'offered' AND expires_at > $4`,
			id, caller.Driver, a.Version, c.now)
		if err != nil {
			return err
		}
		if won != 1 {
			return c.whyNotAccepted(offer, a.Version)
		}
		offer.State = Taken
		offer.Version++

		driver := c.changeDriver(offer.Driver)
		for _, visit := range offer.Stops {
			driver.Stops = append(driver.Stops, visit.Stop)
		}
		if offer.Round {
			driver.Stops, driver.Schedule = c.arranged(driver.Stops, offer.round), offer.round.Schedule
		}
		for _, order := range offer.Orders {
			if err := c.move(c.orders[order], Accepted, offer.Driver, Event{Type: OrderAccepted, Offer: id}); err != nil {
				return err
			}
		}
		return c.endLeases(offer)
	})
}

// whyNotAccepted is nil for a repeat of an accept that succeeded, which gets the same answer again.
func (c *change) whyNotAccepted(offer *Offer, version int64) error {
	switch {
	case offer.State == Taken && slices.ContainsFunc(offer.Orders, func(id ids.Order) bool { return c.orders[id].Driver != offer.Driver }):
		return fault.Conflict("offer_withdrawn", "you accepted this offer, but the office has since taken an order of it back")
	case offer.State == Taken && (version == offer.Version-1 || version == offer.Version):
		return nil
	case offer.State == Taken || offer.State == Open && offer.ExpiresAt > c.now:
		return fault.Conflict("version_mismatch", "that is not the version of this offer; read it again")
	default:
		return closed(offer)
	}
}

// closed is the refusal for an offer that has ended, or whose lease has.
func closed(offer *Offer) error {
	switch offer.State {
	case Open, Expired:
		return fault.Conflict("offer_expired", "the offer ran out at %s", offer.ExpiresAt)
	case Taken:
		return fault.Conflict("offer_accepted", "the offer has been accepted; unassign its orders to give them up")
	default:
		return fault.Conflict("offer_withdrawn", "the offer was %s", offer.State)
	}
}
