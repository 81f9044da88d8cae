package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo/addresses"
	"reparto/geo/places"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/loop"
	"reparto/internal/place"
)

const unpinned = `attention <> '[]' AND attention LIKE '%"no_pin"%'`

// lacksPin reports whether a stop that is still to come has no coordinates.
func (o *Order) lacksPin() bool {
	return !o.State.ended() && (!o.Dropoff.Pinned() || o.Custody != WithDriver && !o.place(fleet.Pickup).Pinned())
}

// flagPin holds back an order that lacks a pin.
func (c *change) flagPin(o *Order) {
	missing := o.lacksPin()
	if missing {
		c.tx.AfterCommit(func() { c.desk.pins.news.Store(true) })
	}
	c.flag(o, NoPin, missing)
}

// lookUp prepares to find those of some places that have only an address.
func (d *Desk) lookUp(ctx context.Context, merchant ids.Merchant, all ...place.Place) (addresses.Lookup, error) {
	var wanted []string
	for _, p := range all {
		if !p.Pinned() {
			wanted = append(wanted, p.Address)
		}
	}
	return d.addresses.Lookup(ctx, merchant, wanted...)
}

// pin looks up those of an order's places that have only an address, and returns what each matched.
func (d *Desk) pin(ctx context.Context, merchant ids.Merchant, pickup, dropoff *place.Place, local bool) (Details, error) {
	lookup, err := d.lookUp(ctx, merchant, *pickup, *dropoff)
	if err != nil {
		return nil, err
	}
	return pinBoth(ctx, lookup, pickup, dropoff, local)
}

func pinBoth(ctx context.Context, lookup addresses.Lookup, pickup, dropoff *place.Place, local bool) (matched Details, err error) {
	for name, p := range map[string]*place.Place{"pickup_match": pickup, "dropoff_match": dropoff} {
		label, failure := lookup.Pin(ctx, p, local)
		matched, err = with(matched, name, label), errors.Join(err, failure)
	}
	return matched, err
}

// repin says where an edited place's coordinates came from, and reports whether a person has just set them.
// Those that were found or set for an address go when the address does.
func repin(was place.Place, now *place.Place) (corrected bool) {
	now.LocatedBy = ""
	switch {
	case !now.Pinned():
	case !was.Pinned() || pointOf(was) != pointOf(*now):
		if places.Key(now.Address) != "" {
			now.LocatedBy = place.ByAddressBook
		}
		return true
	case was.LocatedBy != "" && now.Address != "" && places.Key(was.Address) != places.Key(now.Address):
		now.Lat, now.Lon = nil, nil
	default:
		now.LocatedBy = was.LocatedBy
	}
	return false
}

// Pinning is the background work that looks again for the addresses of waiting orders.
func (d *Desk) Pinning() loop.Task {
	return loop.Task{Name: "find pins", Every: 500 * time.Millisecond, Do: d.FindPins}
}

// FindPins asks the outside geocoder about new orders with no pin, and tries them all again when the map or the address book changes.
func (d *Desk) FindPins(ctx context.Context) error {
	p := &d.pins
	p.Lock()
	defer p.Unlock()
	if edition := d.addresses.Edition(); p.tried == nil || edition != p.edition {
		p.edition, p.tried, p.failures = edition, map[ids.Order]int64{}, map[ids.Order]int{}
	} else if time.Since(p.failedAt) < geocoderPause {
		return p.failure
	} else if !p.news.Load() {
		return nil
	}
	p.news.Store(false)
	for id, edition := range p.sought.Range {
		if p.sought.Delete(id); edition == p.edition {
			p.tried[id.(ids.Order)] = 1
		}
	}
	orders, err := db.All(d.db.Reader(ctx), func(o *Order) []any { return []any{&o.ID, &o.Version} }, `SELECT id, version FROM orders WHERE `+unpinned+` ORDER BY id`)
	orders = slices.DeleteFunc(orders, func(o Order) bool { return p.tried[o.ID] == o.Version })
	// An address that the geocoder always fails on must not keep the others from it.
	slices.SortStableFunc(orders, func(a, b Order) int { return cmp.Compare(p.failures[a.ID], p.failures[b.ID]) })
	for i := range orders {
		// Once the geocoder has failed, the rest are not kept waiting for it.
		switch failure := d.findPin(ctx, orders[i].ID, err != nil); {
		case err != nil:
		case failure != nil:
			err = failure
			p.failures[orders[i].ID]++
		default:
			p.tried[orders[i].ID] = orders[i].Version
		}
	}
	if p.failure = err; err != nil {
		p.news.Store(true)
		p.failedAt = time.Now()
	}
	return err
}

// geocoderPause is the wait after a failure.
const geocoderPause = 3 * time.Second

// pinSearch is how far FindPins has got.
type pinSearch struct {
	news   atomic.Bool // an order with no pin has been added or changed
	sought sync.Map    // the edition in which each new order was looked for

	sync.Mutex
	edition  addresses.Edition
	tried    map[ids.Order]int64 // versions, in that edition
	failures map[ids.Order]int
	failure  error
	failedAt time.Time
}

func (d *Desk) findPin(ctx context.Context, id ids.Order, local bool) error {
	seen, err := readAnyOrder(d.db.Reader(ctx), id)
	if err != nil {
		return err
	}
	matched, err := d.pin(ctx, seen.Merchant, &seen.Pickup, &seen.Dropoff, local)
	if len(matched) == 0 {
		return err
	}
	_, failure := transact(ctx, d, auth.Caller{}, scope{orders: []ids.Order{seen.ID}}, func(c *change) (struct{}, error) {
		o := c.orders[seen.ID]
		if o.Version != seen.Version {
			return struct{}{}, nil
		}
		o.Pickup, o.Dropoff = seen.Pickup, seen.Dropoff
		return struct{}{}, c.rewrite(o, Event{Type: OrderLocated, Data: matched})
	})
	return errors.Join(err, failure)
}
