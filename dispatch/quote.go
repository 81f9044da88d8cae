package dispatch

import (
	"cmp"
	"context"
	"time"

	"reparto/dispatch/eta"
	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/place"
)

// quoteMemory is how long an expired quote is still told from one that never was.
const quoteMemory = 24 * time.Hour

// QuoteID identifies a quote.
type QuoteID string

// NewQuote asks what an order would cost.
type NewQuote struct {
	Pickup   place.Place   `json:"pickup"`
	Dropoff  place.Place   `json:"dropoff"`
	Parcels  int           `json:"parcels,omitempty" minimum:"1" maximum:"1000" doc:"By default 1"`
	Size     prices.Size   `json:"size,omitempty" enum:"small,medium,large" doc:"By default small"`
	Vehicles []geo.Vehicle `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van" maxItems:"5" doc:"By default any"`
	Merchant ids.Merchant  `json:"merchant_id,omitempty" maxLength:"100" doc:"For staff: whose order it would be"`
}

// Quote is a price that holds for one order until it expires.
type Quote struct {
	ID         QuoteID      `json:"id"`
	Price      Money        `json:"price" doc:"0 while the company has no rate card"`
	Currency   string       `json:"currency"`
	Lines      prices.Lines `json:"lines" doc:"They add up to the price"`
	Multiplier float64      `json:"multiplier" doc:"For load; 1 unless the company has turned it on"`
	Distance   int          `json:"distance_m" doc:"From the pickup to the drop-off"`
	ETA        *eta.Arrival `json:"eta,omitempty" doc:"At the drop-off, by the soonest driver; absent with none near. It is no promise"`
	ExpiresAt  clock.Time   `json:"expires_at"`
}

// Quote prices an order without creating it.
func (d *Desk) Quote(ctx context.Context, caller auth.Caller, n NewQuote) (Quote, error) {
	if err := cmp.Or(n.Pickup.Check("pickup"), n.Dropoff.Check("dropoff")); err != nil {
		return Quote{}, err
	}
	sender, err := d.Sender(ctx, caller, n.Merchant)
	if err != nil {
		return Quote{}, err
	}
	merchant := sender.ID
	n.Pickup.LocatedBy, n.Dropoff.LocatedBy = "", ""
	_, err = d.pin(ctx, merchant, &n.Pickup, &n.Dropoff, false)
	if err := cmp.Or(err, needPin("pickup", n.Pickup), needPin("dropoff", n.Dropoff)); err != nil {
		return Quote{}, err
	}
	o := &Order{Merchant: merchant, Pickup: n.Pickup, Dropoff: n.Dropoff, Parcels: cmp.Or(n.Parcels, 1), Size: n.Size, Vehicles: n.Vehicles}
	q := d.appraise(o)
	if q.ETA, err = d.soonestArrival(ctx, o); err != nil {
		return Quote{}, err
	}
	return once.Write(ctx, d.db, func(tx *db.Tx) (Quote, error) {
		q.ID, q.ExpiresAt = ids.New[QuoteID]("quo"), d.clock().Add(d.settings.Get().QuoteTTL.Duration())
		t := terms{merchant, doorOf(o.Pickup), doorOf(o.Dropoff), o.Parcels, cmp.Or(o.Size, prices.Small), q.Price, q.Currency}
		return q, tx.Exec(`INSERT INTO quotes (id, terms, expires_at, order_id) VALUES ($1, $2, $3, '')`, q.ID, db.JSON(&t), q.ExpiresAt)
	})
}

func needPin(field string, p place.Place) error {
	if p.Pinned() {
		return nil
	}
	return fault.Invalid(field+".address", "that address was not found for sure; correct it, or give lat and lon")
}

// PruneQuotes deletes those that expired long ago. An order has its own copy of its price.
func (d *Desk) PruneQuotes(ctx context.Context) error {
	return d.db.Drain(ctx, `DELETE FROM quotes WHERE id IN (SELECT id FROM quotes WHERE expires_at < $1 LIMIT 500)`, d.clock().Add(-quoteMemory))
}
