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

// card is the rates that a merchant pays, which are the company's for all of them.
func (d *Desk) card(ids.Merchant) prices.Card { return prices.CompanyCard(d.settings.Get()) }

// appraise is the one way to a price, for a quote or an order. It needs both pins, and finds a route, so no transaction may wait for it.
func (d *Desk) appraise(o *Order) Quote {
	s, from := d.settings.Get(), pointOf(o.Pickup)
	q := Quote{Currency: s.Currency, Multiplier: d.load.Multiplier(d.clock(), squareOf(from), s.PriceLoadMax)}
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

// cardPrice is nil without a rate card, or without both pins.
func (d *Desk) cardPrice(o *Order) *Money {
	if d.card(o.Merchant).Blank() || !o.Pickup.Pinned() || !o.Dropoff.Pinned() {
		return nil
	}
	return new(d.appraise(o).Price)
}

// PriceLocated prices the orders that were created without a pin and now have both.
func (d *Desk) PriceLocated(ctx context.Context) error {
	orders, err := db.All(d.db.Reader(ctx), (*Order).fields,
		`SELECT `+orderColumns+` FROM orders WHERE id IN (SELECT order_id FROM unpriced_orders) AND NOT (`+unpinned+`)`)
	for i := 0; i < len(orders) && err == nil; i++ {
		seen := &orders[i]
		price := d.cardPrice(seen)
		_, err = transact(ctx, d, auth.Caller{}, scope{orders: []ids.Order{seen.ID}}, func(c *change) (struct{}, error) {
			o := c.orders[seen.ID]
			if o.Version != seen.Version {
				return struct{}{}, nil
			}
			if o.Price == nil && price != nil {
				c.touch(o)
				o.Price = price
			}
			return struct{}{}, cmp.Or(o.update(c.tx, contentColumns, o.content()), c.tx.Exec(`DELETE FROM unpriced_orders WHERE order_id = $1`, o.ID))
		})
	}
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
