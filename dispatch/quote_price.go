package dispatch

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// loadMetres is how far from a pickup orders and drivers count toward its load.
const loadMetres = 2000

// card is the rates that a merchant pays, as of its latest recall.
func (d *Desk) card(id ids.Merchant) prices.Card { return d.ratesOf(d.cards.Own(id)).Card }

// appraise is the one way to a price, for a quote or an order. It needs both pins, and finds a route, so no transaction may wait for it.
func (d *Desk) appraise(o *Order) Quote {
	s, from := d.settings.Get(), pointOf(o.Pickup)
	q := Quote{Currency: s.Currency, Multiplier: d.load.Multiplier(d.clock(), squareOf(from), s.PriceLoadMax)}
	if o.EndedAt != 0 {
		q.Multiplier = 1 // today's load says nothing of that day's
	}
	q.Distance = int(math.Round(d.atlas.Map().Roads.Route(pricedVehicle(o.Vehicles), from, pointOf(o.Dropoff)).Metres))
	q.Lines = d.card(o.Merchant).Price(prices.Job{Metres: q.Distance, Parcels: o.Parcels, Size: o.Size}, q.Multiplier)
	q.Price = q.Lines.Total()
	return q
}

// pricedVehicle is the one whose route is charged for, whoever turns out to be free.
func pricedVehicle(allowed []geo.Vehicle) geo.Vehicle {
	for _, v := range []geo.Vehicle{geo.Car, geo.Van, geo.Moped, geo.Bicycle, geo.Foot} {
		if slices.Contains(allowed, v) {
			return v
		}
	}
	return geo.Car
}

// cardPrice is nil without a rate card, or without both pins. An order that has ended will get no pin, and needs none if distance is free.
func (d *Desk) cardPrice(o *Order) *Money {
	switch rates := d.ratesOf(d.cards.Own(o.Merchant)); {
	case !rates.set():
		return nil
	case o.Pickup.Pinned() && o.Dropoff.Pinned():
		return new(d.appraise(o).Price)
	case o.EndedAt != 0 && rates.Card.PerKm == 0:
		return new(rates.Card.Price(prices.Job{Parcels: o.Parcels, Size: o.Size}, 1).Total())
	default:
		return nil
	}
}

// HasCard reports whether a merchant's orders, or with none the company's, get a price.
func (d *Desk) HasCard(ctx context.Context, id ids.Merchant) (_ bool, err error) {
	var m Merchant
	if id != "" {
		m, err = d.recall(ctx, id)
	}
	return d.ratesOf(m.rates).set(), err
}

// PriceLater has orders priced from the present card, in the background. One that has a price by then keeps it.
func (d *Desk) PriceLater(ctx context.Context, orders []ids.Order) error {
	for some := range slices.Chunk(orders, 2000) {
		err := d.db.Write(ctx, func(tx *db.Tx) error {
			_, err := db.Insert(tx, `unpriced_orders`, `order_id`, `ON CONFLICT (order_id) DO NOTHING`, some, func(id *ids.Order) []any { return []any{id} })
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// PriceLocated prices the orders that wait for it: those that were created without a pin and now have both, and those of PriceLater.
func (d *Desk) PriceLocated(ctx context.Context) error {
	const atOnce = 50
	for {
		orders, err := db.All(d.db.Reader(ctx), (*Order).fields, `SELECT `+orderColumns+` FROM orders
			WHERE id IN (SELECT order_id FROM unpriced_orders WHERE (SELECT ended_at > 0 OR NOT (`+unpinned+`) FROM orders WHERE id = order_id) LIMIT $1)`, atOnce)
		if len(orders) > 0 && err == nil {
			err = d.price(ctx, orders)
		}
		if len(orders) < atOnce || err != nil {
			return err
		}
	}
}

// price leaves an order that changes meanwhile for the next time.
func (d *Desk) price(ctx context.Context, seen []Order) error {
	found, wanted, recalled := make([]*Money, len(seen)), make([]ids.Order, len(seen)), map[ids.Merchant]bool{"": true}
	for i := range seen {
		if merchant := seen[i].Merchant; !recalled[merchant] {
			if _, err := d.recall(ctx, merchant); err != nil {
				return err
			}
			recalled[merchant] = true
		}
		found[i], wanted[i] = d.cardPrice(&seen[i]), seen[i].ID
	}
	_, err := transact(ctx, d, auth.Caller{}, scope{orders: wanted}, func(c *change) (_ struct{}, err error) {
		for i := 0; i < len(seen) && err == nil; i++ {
			o := c.orders[seen[i].ID]
			if o.Version != seen[i].Version {
				continue
			}
			if o.Price == nil && found[i] != nil {
				c.touch(o)
				o.Price = found[i]
			}
			err = cmp.Or(o.update(c.tx, contentColumns, o.content()), c.tx.Exec(`DELETE FROM unpriced_orders WHERE order_id = $1`, o.ID))
		}
		return struct{}{}, err
	})
	return err
}

// ObserveLoad is called on a timer and never by a quote, so that asking moves no price.
func (d *Desk) ObserveLoad(ctx context.Context) error {
	pressures := map[square]float64{}
	if d.settings.Get().PriceLoadMax > 0 {
		s, err := d.survey(ctx)
		if err != nil {
			return err
		}
		waiting, idle := map[square]int{}, map[square]int{}
		for at, t := range s.tallies {
			for near := range at.around(loadMetres) {
				waiting[near] += t.waiting
				idle[near] += len(t.idle)
			}
		}
		for at, orders := range waiting {
			if p := prices.Pressure(orders, idle[at]); p > 0 {
				pressures[at] = p
			}
		}
	}
	d.load.Observe(d.clock(), pressures)
	return nil
}
