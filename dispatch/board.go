package dispatch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/photos"
)

const (
	// maxOnBoard is the most orders that a board follows.
	maxOnBoard = 10_000
	// maxParked is the most of them that were imported and wait for a round, so that a large import leaves room for the day's other work.
	maxParked = 2000
	// A board starts with the latest orders that have ended, and keeps one for this long unless it needs a person.
	endedAtFirst = 100
	endedFor     = 12 * time.Hour
	// Every driver's ETAs are worked out again this often, and at once when their work changes.
	outlookEvery = 10 * time.Second
)

// BoardChange is how the board differs from when it was last looked at. The first holds all of it.
type BoardChange struct {
	fleet.Movement
	Records  []fleet.Driver `json:"records,omitempty" doc:"Drivers who are new or have changed"`
	Orders   []*Order       `json:"orders,omitempty" doc:"Those that are new or have changed, without photos, ETA or link"`
	Outlooks []Outlook      `json:"outlooks,omitempty" doc:"Each replaces the order's last"`
	Dropped  []ids.Order    `json:"dropped,omitempty" doc:"Orders that have left the board"`
	Offers   *[]Lease       `json:"offers,omitempty" doc:"Every open offer, if any may have changed"`
}

// Lease is an open offer.
type Lease struct {
	ID        OfferID     `json:"id"`
	Driver    ids.Driver  `json:"driver_id"`
	Orders    []ids.Order `json:"order_ids" nullable:"false"`
	CreatedAt clock.Time  `json:"created_at"`
	ExpiresAt clock.Time  `json:"expires_at"`
}

// Quiet reports whether there is nothing to tell.
func (c *BoardChange) Quiet() bool {
	return len(c.Drivers)+len(c.Gone)+len(c.Records)+len(c.Orders)+len(c.Outlooks)+len(c.Dropped) == 0 && c.Offers == nil
}

// Board follows the open orders and the drivers for one dispatcher's screen. One goroutine looks at it.
type Board struct {
	desk      *Desk
	view      *fleet.View
	roll      *fleet.Roll
	drivers   map[ids.Driver]*fleet.Driver
	orders    map[ids.Order]*Order // nil before the first look
	parked    map[ids.Order]bool
	outlooks  map[ids.Order]Outlook
	reviewed  clock.Time
	truncated bool
	waiting   *map[ids.Order]match.Wait // the round that it has seen
	news      *watcher
}

// Board starts to follow changes, until it is closed.
func (d *Desk) Board() *Board {
	return &Board{
		desk: d, view: d.fleet.View(fleet.Bounds{South: -90, West: -180, North: 90, East: 180}), roll: d.fleet.Roll(),
		drivers: map[ids.Driver]*fleet.Driver{}, parked: map[ids.Order]bool{}, outlooks: map[ids.Order]Outlook{}, news: d.watchers.add(),
	}
}

// Close stops following.
func (b *Board) Close() { b.news.stop() }

// Look returns what has changed. After an error the board is of no more use.
func (b *Board) Look(ctx context.Context) (c BoardChange, err error) {
	first, changed, tx := b.orders == nil, b.news.take(), b.desk.db.Reader(ctx)
	c.Movement = b.view.Look()
	if c.Records, err = b.roll.Call(ctx); err != nil {
		return c, err
	}
	if first {
		b.orders = map[ids.Order]*Order{}
		err = b.admit(&c, tx, `state IN ('offered', 'accepted', 'picked_up', 'failed') OR dispatch = 'auto' AND state = 'pending' LIMIT $1`, maxOnBoard+1)
		err = cmp.Or(err, b.admit(&c, tx, `dispatch = 'manual' AND state = 'pending' AND import_id = '' LIMIT $1`, maxOnBoard+1))
		err = cmp.Or(err, b.admit(&c, tx, `dispatch = 'manual' AND state = 'pending' AND import_id <> '' ORDER BY ready_at LIMIT $1`, maxParked+1))
		err = cmp.Or(err, b.admit(&c, tx, `attention <> '[]' AND ended_at <> 0 ORDER BY id DESC LIMIT 1000`))
		const lately = `ended_at > $1 AND ended_at > 0` // as the index has it; SQLite seeks by the first
		since := c.ServerTime.Add(-endedFor)
		err = cmp.Or(err, b.admit(&c, tx, lately+` ORDER BY ended_at DESC LIMIT $2`, since, endedAtFirst))
		err = cmp.Or(err, b.admit(&c, tx, lately+` AND custody = 'recipient' AND NOT photo_settled AND ($2 OR proof LIKE '%"photo"%') ORDER BY ended_at DESC LIMIT 1000`,
			since, b.desk.settings.Get().PhotoExpected))
		c.Orders = slices.Collect(maps.Values(b.orders))
	} else if len(changed) > 0 {
		var args db.Args
		err = b.admit(&c, tx, db.In(tx, "id", &args, changed), args...)
	}
	if err == nil && (first || len(changed) > 0) {
		var leases []Lease
		leases, err = db.All(tx, func(l *Lease) []any { return []any{&l.ID, &l.Driver, db.JSON(&l.Orders), &l.CreatedAt, &l.ExpiresAt} },
			`SELECT id, driver_id, order_ids, created_at, expires_at FROM offers WHERE state = 'offered'`)
		c.Offers = &leases
	}
	b.review(&c, first)
	c.Truncated = c.Truncated || b.truncated
	return c, err
}

func (b *Board) admit(c *BoardChange, tx *db.Tx, where string, args ...any) error {
	orders, err := db.All(tx, (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE `+where, args...)
	for i := range orders {
		o := &orders[i]
		parked := o.State == Pending && o.Dispatch == Manual && o.Import != ""
		if delete(b.parked, o.ID); b.orders[o.ID] == nil && (parked && len(b.parked) >= maxParked || len(b.orders) >= maxOnBoard*(1+min(1, len(o.Attention)))) {
			b.truncated = true
			continue
		}
		if o.Photos, b.orders[o.ID], c.Orders = []photos.Photo{}, o, append(c.Orders, o); parked {
			b.parked[o.ID] = true
		}
	}
	return err
}
