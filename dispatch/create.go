package dispatch

import (
	"cmp"
	"context"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/geo/addresses"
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
	Weight    int              `json:"weight_g,omitempty" minimum:"0" maximum:"100000000" doc:"Of all its parcels"`
	Proof     *[]Proof         `json:"proof,omitempty" enum:"photo,signature,name,pin,scan" maxItems:"5" doc:"What a delivery must come with; by default what the merchant requires"`
	Size      prices.Size      `json:"size,omitempty" enum:"small,medium,large" doc:"None is priced as small"`
	Quote     QuoteID          `json:"quote_id,omitempty" maxLength:"100" doc:"The order gets this quote's price; without one it is priced by the rate card"`
	Vehicles  []geo.Vehicle    `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van" maxItems:"5" doc:"It is offered unasked only to these; by default to any"`
	Remember  []fleet.StopKind `json:"remember,omitempty" enum:"pickup,dropoff" maxItems:"2" doc:"The places whose pins a person has set, for the address book"`
	Merchant  ids.Merchant     `json:"merchant_id,omitempty" maxLength:"100" doc:"For staff: whose order it is"`
}

// Create adds a pending order.
func (d *Desk) Create(ctx context.Context, caller auth.Caller, n NewOrder) (*Order, error) {
	sender, err := d.Sender(ctx, caller, n.Merchant)
	if err != nil {
		return nil, err
	}
	drafts, err := d.Drafts(ctx, sender, n)
	if err != nil {
		return nil, err
	}
	if drafts[0].Refusal != nil {
		return nil, drafts[0].Refusal
	}
	o, err := once.Write(ctx, d.db, func(tx *db.Tx) (*Order, error) {
		orders, err := d.Add(tx, caller, "", drafts)
		if err != nil {
			return nil, err
		}
		return orders[0], nil
	})
	d.AddLinks(caller, o)
	return o, err
}

// Draft is an order that is checked, pinned and priced, which no transaction may wait for, and not yet stored.
type Draft struct {
	Refusal *fault.Error // why it cannot be

	content  Order
	matched  Details
	sought   addresses.Edition
	quote    QuoteID
	remember []fleet.StopKind
}

// Drafts prepares orders of a sender's.
func (d *Desk) Drafts(ctx context.Context, sender Merchant, wanted ...NewOrder) ([]Draft, error) {
	var stops []place.Place
	for _, n := range wanted {
		stops = append(stops, n.Pickup, n.Dropoff)
	}
	lookup, err := d.lookUp(ctx, sender.ID, stops...)
	drafts := make([]Draft, len(wanted))
	for i := 0; i < len(wanted) && err == nil; i++ {
		if drafts[i], err = d.draft(ctx, lookup, sender, wanted[i]); fault.As(err) != nil {
			drafts[i].Refusal, err = fault.As(err), nil
		}
	}
	return drafts, err
}

func (d *Desk) draft(ctx context.Context, lookup addresses.Lookup, sender Merchant, n NewOrder) (Draft, error) {
	if err := cmp.Or(n.Pickup.Check("pickup"), n.Dropoff.Check("dropoff")); err != nil {
		return Draft{}, err
	}
	n.Pickup.LocatedBy, n.Dropoff.LocatedBy = "", ""
	if err := d.quotedPins(ctx, &n); err != nil {
		return Draft{}, err
	}
	matched, err := pinBoth(ctx, lookup, &n.Pickup, &n.Dropoff, true)
	o := Order{
		Reference: n.Reference, Dispatch: cmp.Or(n.Dispatch, Auto), Merchant: sender.ID, Pickup: n.Pickup, Dropoff: n.Dropoff,
		Parcels: cmp.Or(n.Parcels, 1), Weight: n.Weight, Size: n.Size, Vehicles: n.Vehicles, CashDue: n.CashDue,
		State: Pending, Version: 1, Custody: WithSender, Labels: []Label{}, Attention: []Flag{}, Photos: []photos.Photo{},
	}
	o.require(*cmp.Or(n.Proof, &sender.Proof))
	if n.Quote == "" && err == nil {
		o.Price = d.cardPrice(&o)
	}
	return Draft{nil, o, matched, lookup.Final, n.Quote, n.Remember}, err
}

// Preview is the order as it would be stored, but for its id, labels, times, link and price.
func (draft Draft) Preview() *Order {
	if draft.content.lacksPin() {
		draft.content.Attention = []Flag{NoPin}
	}
	return &draft.content
}

// Add stores drafts in the caller's transaction. The orders lack their links until AddLinks.
func (d *Desk) Add(tx *db.Tx, caller auth.Caller, from ids.Import, drafts []Draft) ([]*Order, error) {
	c := d.begin(tx, caller)
	c.now = d.clock()
	orders := make([]*Order, len(drafts))
	var unpriced []ids.Order
	for i, draft := range drafts {
		o := &draft.content
		o.ID, o.Import, o.code, o.TrackingURL = ids.New[ids.Order](orderPrefix), from, newCode(), d.linkStem(caller)
		o.CreatedAt, o.readyAt = c.now, max(c.now, o.Pickup.After)
		o.relabel()
		c.orders[o.ID] = o
		if err := c.admit(o, draft); err != nil {
			return nil, err
		}
		if orders[i] = o; o.Price == nil && !d.card(o.Merchant).Blank() {
			unpriced = append(unpriced, o.ID)
		}
	}
	added, err := db.Insert(tx, `orders`, orderColumns, `ON CONFLICT (code) DO NOTHING`, orders, func(o **Order) []any { return (*o).fields() })
	if err != nil || added < len(orders) {
		return nil, cmp.Or(err, db.ErrRetry) // with other codes
	}
	if slices.ContainsFunc(orders, (*Order).awaitsOffer) {
		tx.AfterCommit(d.wake.Ring)
	}
	return orders, cmp.Or(enlist(tx, `unpriced_orders`, unpriced), index(tx, orders), c.saveEvents())
}

func (c *change) admit(o *Order, draft Draft) error {
	if draft.quote != "" {
		if err := c.redeem(draft.quote, o); err != nil {
			return err
		}
	}
	for _, kind := range draft.remember {
		if p := o.place(kind); p.Pinned() && p.LocatedBy == "" {
			if err := c.desk.addresses.Remember(c.tx, c.caller, p); err != nil {
				return err
			}
		}
	}
	c.log(o, Event{Type: OrderCreated, Data: draft.matched})
	if o.lacksPin() {
		c.tx.AfterCommit(func() { c.desk.pins.sought.Store(o.ID, draft.sought) })
	}
	c.flagPin(o)
	return nil
}

func enlist(tx *db.Tx, table string, orders []ids.Order) error {
	_, err := db.Insert(tx, table, `order_id`, ``, orders, func(id *ids.Order) []any { return []any{id} })
	return err
}

// Announce is for a command that adds orders beside the server, which reads them in Notice.
func Announce(tx *db.Tx, orders []*Order) error {
	return enlist(tx, `unnoticed_orders`, idsOf(orders))
}

// Notice takes up the orders that other commands have announced.
func (d *Desk) Notice(ctx context.Context) error {
	added, err := db.Values[ids.Order](d.db.Reader(ctx), `SELECT order_id FROM unnoticed_orders LIMIT 5000`)
	if len(added) == 0 {
		return err
	}
	for _, id := range added {
		d.watchers.tell(id)
	}
	d.pins.news.Store(true)
	d.wake.Ring()
	return d.db.Write(ctx, func(tx *db.Tx) error {
		var args db.Args
		where := db.In(tx, "order_id", &args, added)
		return tx.Exec(`DELETE FROM unnoticed_orders WHERE `+where, args...)
	})
}
