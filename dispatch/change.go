package dispatch

import (
	"context"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/notify"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
)

// change is one transaction: the rows that it has locked, and what it has done to them.
type change struct {
	desk   *Desk
	tx     *db.Tx
	caller auth.Caller
	now    clock.Time // read after the last lock was taken

	orders  map[ids.Order]*Order
	drivers map[ids.Driver]*fleet.Driver
	offers  []*Offer

	changedOrders  map[*Order]bool // true if its version has grown
	changedDrivers map[*fleet.Driver]bool
	events         []Event
	pushes         []notify.Message
	refusal        *fault.Error // the answer, although the change is kept
}

func (d *Desk) begin(tx *db.Tx, caller auth.Caller) *change {
	return &change{
		desk: d, tx: tx, caller: caller,
		orders: map[ids.Order]*Order{}, drivers: map[ids.Driver]*fleet.Driver{},
		changedOrders: map[*Order]bool{}, changedDrivers: map[*fleet.Driver]bool{},
	}
}

// transact locks the scope, runs fn, and saves what it changed together with its answer.
func transact[T any](ctx context.Context, d *Desk, caller auth.Caller, s scope, fn func(*change) (T, error)) (T, error) {
	return once.Write(ctx, d.db, func(tx *db.Tx) (answer T, err error) {
		c := d.begin(tx, caller)
		if err := c.lock(&s); err != nil {
			return answer, err
		}
		if answer, err = fn(c); err != nil {
			return answer, err
		}
		return answer, c.save()
	})
}

// changeOrder is transact for an action on one order that the caller can see.
func (d *Desk) changeOrder(ctx context.Context, caller auth.Caller, id ids.Order, fn func(*change, *Order) error) (*Order, error) {
	return d.changeOrderFor(ctx, caller, id, "", func(c *change, o *Order) error {
		if !o.visibleTo(caller) {
			return fault.NotFound("order")
		}
		return fn(c, o)
	})
}

// changeOrderFor also locks a driver, if one is given, and leaves it to fn to say who may act.
func (d *Desk) changeOrderFor(ctx context.Context, caller auth.Caller, id ids.Order, driver ids.Driver, fn func(*change, *Order) error) (*Order, error) {
	o, err := transact(ctx, d, caller, scope{orders: []ids.Order{id}, driver: driver}, func(c *change) (*Order, error) {
		o := c.orders[id]
		if err := fn(c, o); err != nil {
			return nil, err
		}
		o.TrackingURL = d.linkStem(caller)
		return o, addPhotos(c.tx, o)
	})
	d.AddLinks(caller, o)
	return o, err
}

// touch marks an order as changed in a way that need not spoil anyone's edit.
func (c *change) touch(o *Order) {
	if _, touched := c.changedOrders[o]; !touched {
		c.changedOrders[o], o.UpdatedAt = false, max(c.now, o.UpdatedAt)
		c.tx.AfterCommit(func() { c.desk.watchers.tell(o.ID) })
	}
}

// revise marks an order as changed, and gives it its next version.
func (c *change) revise(o *Order) {
	c.touch(o)
	if !c.changedOrders[o] {
		c.changedOrders[o] = true
		o.Version++
	}
}

func (c *change) changeDriver(id ids.Driver) *fleet.Driver {
	d := c.drivers[id]
	c.changedDrivers[d] = true
	return d
}

func (c *change) save() error {
	for o := range c.changedOrders {
		if err := o.update(c.tx, progressColumns, o.progress()); err != nil {
			return err
		}
	}
	for d := range c.changedDrivers {
		if err := c.desk.fleet.Save(c.tx, d); err != nil {
			return err
		}
	}
	for id := range c.drivers {
		c.tx.AfterCommit(func() { c.desk.fleet.Changes.Changed(id) })
	}
	if err := c.saveEvents(); err != nil {
		return err
	}
	if c.refusal != nil {
		return once.Keep(c.refusal)
	}
	return nil
}

// push tells a driver once, however many orders a change gives them.
func (c *change) push(m notify.Message) {
	if !slices.Contains(c.pushes, m) {
		c.pushes = append(c.pushes, m)
		c.tx.AfterCommit(func() { c.desk.push.Send(m) })
	}
}
