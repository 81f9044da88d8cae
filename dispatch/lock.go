package dispatch

import (
	"maps"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// scope is what a change starts from. Locking adds the orders' open offers, the
// other orders in those offers, and every driver who holds or is offered one.
type scope struct {
	orders []ids.Order
	driver ids.Driver   // with their open offer
	others []ids.Driver // likewise
	held   bool         // and all that they hold
}

func (s *scope) drivers() []ids.Driver {
	return slices.DeleteFunc(append([]ids.Driver{s.driver}, s.others...), func(id ids.Driver) bool { return id == "" })
}

// lock takes the orders in id order and then the drivers in id order, as every
// transaction does, so none can deadlock. If what is locked turns out to involve
// more orders, it is too late to lock them in order: they are added to the scope
// and the transaction starts again.
func (c *change) lock(s *scope) error {
	if err := c.lockOrders(s.orders); err != nil {
		return err
	}
	drivers := map[ids.Driver]bool{}
	for _, id := range s.drivers() {
		drivers[id] = true
	}
	for _, o := range c.orders {
		drivers[o.Driver] = true
		if o.State == Offered && c.offerOf(o.ID) == nil {
			if err := c.readOffers(`id = (SELECT offer_id FROM leases WHERE order_id = $1)`, o.ID); err != nil {
				return err
			}
		}
	}
	for _, offer := range c.offers {
		drivers[offer.Driver] = true
	}
	delete(drivers, "")
	for _, id := range slices.Sorted(maps.Keys(drivers)) {
		d, err := fleet.Lock(c.tx, id)
		if err != nil {
			return err
		}
		c.drivers[id] = d
	}

	involved, err := c.involved(s)
	if err != nil {
		return err
	}
	if missing := slices.DeleteFunc(involved, func(id ids.Order) bool { return c.orders[id] != nil }); len(missing) > 0 {
		s.orders = append(slices.Clip(s.orders), missing...)
		return db.ErrRetry
	}
	// Only now: a wait for a lock can outlast a lease.
	c.now = c.desk.clock()
	return nil
}

func (c *change) lockOrders(wanted []ids.Order) error {
	if len(wanted) == 0 {
		return nil
	}
	var args db.Args
	orders, err := db.All(c.tx, (*Order).fields,
		c.tx.Locking(`SELECT `+orderColumns+` FROM orders WHERE `+db.In(c.tx, "id", &args, wanted)+` ORDER BY id`), args...)
	if err != nil {
		return err
	}
	for i := range orders {
		c.orders[orders[i].ID] = &orders[i]
	}
	if slices.ContainsFunc(wanted, func(id ids.Order) bool { return c.orders[id] == nil }) {
		return fault.NotFound("order")
	}
	return nil
}

// involved lists the orders that the locked rows lead to.
func (c *change) involved(s *scope) (orders []ids.Order, err error) {
	for _, id := range s.drivers() {
		if c.offerTo(id) == nil {
			if err := c.readOffers(`driver_id = $1 AND state = 'offered'`, id); err != nil {
				return nil, err
			}
		}
		if s.held && c.drivers[id].Held > 0 {
			held, err := db.Values[ids.Order](c.tx, `SELECT id FROM orders WHERE `+heldBy, id)
			if err != nil {
				return nil, err
			}
			orders = append(orders, held...)
		}
	}
	for _, offer := range c.offers {
		orders = append(orders, offer.Orders...)
	}
	return orders, nil
}

const heldBy = `driver_id = $1 AND state IN ('accepted', 'picked_up', 'failed')`

func (c *change) readOffers(where string, arg any) error {
	offers, err := db.All(c.tx, (*Offer).fields, `SELECT `+offerColumns+` FROM offers WHERE `+where, arg)
	for i := range offers {
		c.offers = append(c.offers, &offers[i])
	}
	return err
}

// offerOf returns the open offer of an order, or nil.
func (c *change) offerOf(order ids.Order) *Offer {
	return c.findOffer(func(offer *Offer) bool { return slices.Contains(offer.Orders, order) })
}

// offerTo returns the open offer to a driver, or nil.
func (c *change) offerTo(driver ids.Driver) *Offer {
	return c.findOffer(func(offer *Offer) bool { return offer.Driver == driver })
}

func (c *change) findOffer(match func(*Offer) bool) *Offer {
	for _, offer := range c.offers {
		if offer.State == Open && match(offer) {
			return offer
		}
	}
	return nil
}
