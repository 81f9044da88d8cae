package dispatch

import (
	"context"

	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// quoteSlack is how many metres a pin may be from where it was quoted.
const quoteSlack = 50

// terms are what a quote was for.
type terms struct {
	Merchant ids.Merchant `json:"merchant_id,omitempty"`
	Pickup   place.Place  `json:"pickup"`
	Dropoff  place.Place  `json:"dropoff"`
	Parcels  int          `json:"parcels"`
	Size     prices.Size  `json:"size"`
	Price    Money        `json:"price"`
	Currency string       `json:"currency"`
}

// doorOf leaves out whoever is there, which a quote has no need to keep.
func doorOf(p place.Place) place.Place {
	return place.Place{Lat: p.Lat, Lon: p.Lon, Address: p.Address, LocatedBy: p.LocatedBy}
}

// quotedPins gives an order's bare addresses the pins that its quote found for them,
// which a second look-up might not. Whatever is wrong with the quote is left to redeem.
func (d *Desk) quotedPins(ctx context.Context, n *NewOrder) error {
	if n.Quote == "" || n.Pickup.Pinned() && n.Dropoff.Pinned() {
		return nil
	}
	var t terms
	return d.db.Reader(ctx).Each([]any{db.JSON(&t)}, func() error {
		for p, quoted := range map[*place.Place]place.Place{&n.Pickup: t.Pickup, &n.Dropoff: t.Dropoff} {
			if !p.Pinned() && quoted.Address != "" && places.Key(p.Address) == places.Key(quoted.Address) {
				p.Lat, p.Lon, p.LocatedBy = quoted.Lat, quoted.Lon, quoted.LocatedBy
			}
		}
		return nil
	}, `SELECT terms FROM quotes WHERE id = $1`, n.Quote)
}

// redeem spends a quote on a new order. The quote's lock lets only one of two racing orders have it.
func (c *change) redeem(id QuoteID, o *Order) error {
	var t terms
	var expires clock.Time
	var usedBy ids.Order
	err := db.Found(c.tx.Scan([]any{db.JSON(&t), &expires, &usedBy}, c.tx.Locking(`SELECT terms, expires_at, order_id FROM quotes WHERE id = $1`), id), "quote")
	switch {
	case err != nil && fault.As(err) == nil:
		return err
	case err != nil || !c.caller.Staff() && t.Merchant != o.Merchant:
		return fault.Invalid("quote_id", "this names no quote of yours; ask for a new one").WithCode("quote_unknown")
	case usedBy != "":
		return fault.Conflict("quote_used", "the quote was used for order %s; ask for a new one", usedBy)
	case c.now >= expires:
		return fault.Conflict("quote_expired", "the quote expired at %s; ask for a new one", expires)
	case t.Currency != c.desk.settings.Get().Currency:
		return fault.Conflict("quote_expired", "the quote is in %s, which the company no longer uses; ask for a new one", t.Currency)
	}
	if err := t.cover(o); err != nil {
		return err
	}
	o.Price = &t.Price
	return c.tx.Exec(`UPDATE quotes SET order_id = $2 WHERE id = $1`, id, o.ID)
}

func (t terms) cover(o *Order) error {
	refuse := func(field string, quoted any) error {
		return fault.Invalid(field, "the quote was for %v; ask for a new one", quoted).WithCode("quote_mismatch")
	}
	moved := func(p, quoted place.Place) bool {
		return !p.Pinned() || geo.Distance(pointOf(p), pointOf(quoted)) > quoteSlack
	}
	switch {
	case t.Merchant != "" && t.Merchant != o.Merchant:
		return refuse("merchant_id", "merchant "+t.Merchant)
	case moved(o.Pickup, t.Pickup):
		return refuse("pickup", "another pickup")
	case moved(o.Dropoff, t.Dropoff):
		return refuse("dropoff", "another drop-off")
	case o.Parcels > t.Parcels:
		return refuse("parcels", "fewer parcels")
	case o.Size.Exceeds(t.Size):
		return refuse("size", "a "+t.Size+" order")
	default:
		return nil
	}
}
