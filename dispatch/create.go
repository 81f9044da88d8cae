package dispatch

import (
	"cmp"
	"context"

	"reparto/dispatch/fleet"
	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/place"
	"reparto/photos"
)

// NewOrder asks for an order.
type NewOrder struct {
	Reference string           `json:"reference,omitempty" maxLength:"200" doc:"The sender's own name for the order; it need not be unique"`
	Pickup    place.Place      `json:"pickup"`
	Dropoff   place.Place      `json:"dropoff"`
	Dispatch  Mode             `json:"dispatch,omitempty" enum:"auto,manual" doc:"By default auto. A manual order is never offered unasked"`
	CashDue   Money            `json:"cash_due,omitempty" minimum:"0" maximum:"1000000000000"`
	Parcels   int              `json:"parcels,omitempty" minimum:"1" maximum:"1000" doc:"By default 1"`
	Size      prices.Size      `json:"size,omitempty" enum:"small,medium,large" doc:"None is priced as small"`
	Quote     QuoteID          `json:"quote_id,omitempty" maxLength:"100" doc:"The order gets this quote's price; without one it is priced by the rate card"`
	Vehicles  []geo.Vehicle    `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van" maxItems:"5" doc:"It is offered unasked only to these; by default to any"`
	Remember  []fleet.StopKind `json:"remember,omitempty" enum:"pickup,dropoff" maxItems:"2" doc:"The places whose pins a person has set, for the address book"`
	Merchant  ids.Merchant     `json:"merchant_id,omitempty" maxLength:"100" doc:"For staff: whose order it is"`
}

// Create adds a pending order.
func (d *Desk) Create(ctx context.Context, caller auth.Caller, n NewOrder) (*Order, error) {
	if err := cmp.Or(n.Pickup.Check("pickup"), n.Dropoff.Check("dropoff")); err != nil {
		return nil, err
	}
	n.Pickup.LocatedBy, n.Dropoff.LocatedBy = "", ""
	if err := d.quotedPins(ctx, &n); err != nil {
		return nil, err
	}
	sender := cmp.Or(caller.Merchant, n.Merchant)
	matched, err := d.pin(ctx, sender, &n.Pickup, &n.Dropoff, true)
	if err != nil {
		return nil, err
	}
	content := Order{
		Reference: n.Reference, Dispatch: cmp.Or(n.Dispatch, Auto), Merchant: sender, Pickup: n.Pickup, Dropoff: n.Dropoff,
		Parcels: cmp.Or(n.Parcels, 1), Size: n.Size, Vehicles: n.Vehicles, CashDue: n.CashDue,
	}
	if n.Quote == "" {
		content.Price = d.cardPrice(&content)
	}
	o, err := once.Write(ctx, d.db, func(tx *db.Tx) (*Order, error) {
		if _, err := merchantFor(tx, caller, n.Merchant); err != nil {
			return nil, err
		}
		c := d.begin(tx, caller)
		c.now = d.clock()
		o := new(content)
		o.ID, o.State, o.Version, o.Custody = ids.New[ids.Order](orderPrefix), Pending, 1, WithSender
		o.Attention, o.Photos, o.TrackingURL = []Flag{}, []photos.Photo{}, d.linkStem(caller)
		o.CreatedAt, o.readyAt = c.now, max(c.now, n.Pickup.After)
		if n.Quote != "" {
			if err := c.redeem(n.Quote, o); err != nil {
				return nil, err
			}
		}
		for _, kind := range n.Remember {
			if p := o.place(kind); p.Pinned() && p.LocatedBy == "" {
				if err := d.addresses.Remember(tx, caller, p); err != nil {
					return nil, err
				}
			}
		}
		c.log(o, Event{Type: OrderCreated, Data: matched})
		c.flagPin(o)
		fields := o.fields()
		if err := tx.Exec(`INSERT INTO orders (`+orderColumns+`) VALUES (`+db.Marks(len(fields))+`)`, fields...); err != nil {
			return nil, err
		}
		if o.Price == nil && !d.card(sender).Blank() {
			if err := tx.Exec(`INSERT INTO unpriced_orders (order_id) VALUES ($1)`, o.ID); err != nil {
				return nil, err
			}
		}
		if o.Dispatch == Auto {
			tx.AfterCommit(d.wake.Ring)
		}
		return o, cmp.Or(o.index(tx), c.saveEvents())
	})
	d.addLinks(caller, o)
	return o, err
}

func merchantFor(tx *db.Tx, caller auth.Caller, named ids.Merchant) (ids.Merchant, error) {
	if named == "" || named == caller.Merchant {
		return caller.Merchant, nil
	}
	if caller.Staff() {
		if err := auth.MerchantExists(tx, named); fault.As(err) == nil {
			return named, err
		}
	}
	return "", fault.Invalid("merchant_id", "this names no merchant that you may send orders for")
}
