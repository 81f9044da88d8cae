package dispatch

import (
	"cmp"
	"context"
	"time"

	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Scan is a parcel's label, read somewhere.
type Scan struct {
	Timing
	Barcode string     `json:"barcode" maxLength:"100"`
	Step    Step       `json:"step" enum:"in,load,deliver" doc:"At the depot, which is for staff; into a van; or at the door"`
	Driver  ids.Driver `json:"driver_id,omitempty" maxLength:"100" doc:"For staff: whose van is being loaded. A waiting order is assigned to them"`
	Order   ids.Order  `json:"order_id,omitempty" maxLength:"100" doc:"The order that the parcel should belong to"`
	Force   bool       `json:"force,omitempty" doc:"Load past the driver's capacity, or take back what has just been loaded"`
}

// Scanned is what a scan found.
type Scanned struct {
	Order   *Order `json:"order"`
	Parcel  int    `json:"parcel" doc:"Its number in the order, from 1"`
	Repeat  bool   `json:"repeat" doc:"It had been scanned at this step already"`
	Missing []int  `json:"missing" nullable:"false" doc:"The order's parcels that have not been"`
}

// justLoaded is how long after leaving the depot a scan in is more likely the wrong button than a return.
const justLoaded = 10 * time.Minute

func errUnknownParcel() error {
	return fault.New(fault.KindNotFound, "none of your orders has this parcel; put it aside").WithCode("unknown_parcel")
}

// Scan records where a parcel is, and refuses one that is in the wrong place.
func (d *Desk) Scan(ctx context.Context, caller auth.Caller, s Scan) (Scanned, error) {
	code, parcel, err := readBarcode(s.Barcode)
	if err != nil {
		return Scanned{}, err
	}
	if !caller.Staff() {
		if s.Driver = ""; s.Step == In {
			return Scanned{}, fault.Invalid("step", "the office scans parcels in")
		}
	}
	found, err := db.Values[ids.Order](d.db.Reader(ctx), `SELECT id FROM orders WHERE code = $1`, code)
	if len(found) == 0 {
		return Scanned{}, cmp.Or(err, errUnknownParcel())
	}
	scanned, err := transact(ctx, d, caller, scope{orders: found, driver: s.Driver}, func(c *change) (Scanned, error) {
		o, e := c.orders[found[0]], reported{s.Timing, ParcelScanned, Details{"parcel": parcel, "step": s.Step}}.at(c.now)
		if !o.visibleTo(caller) {
			// A former holder's phone may be saying, late, that the parcel is in their van.
			if held, err := everHeld(c.tx, o, caller.Driver); !held || e.OccurredAt == 0 {
				return Scanned{}, cmp.Or(err, errUnknownParcel())
			}
			return Scanned{}, c.reportLate(o, e, errNotHolder())
		}
		if parcel > o.Parcels {
			return Scanned{}, errUnknownParcel()
		}
		repeat := o.Labels[parcel-1].Scan == s.Step
		if err := c.scan(o, parcel, s, e); err != nil {
			return Scanned{}, err
		}
		o.TrackingURL = d.linkStem(caller)
		return Scanned{o, parcel, repeat, o.unscanned(s.Step)}, addPhotos(c.tx, o)
	})
	d.AddLinks(caller, scanned.Order)
	return scanned, err
}

func (c *change) scan(o *Order, parcel int, s Scan, e Event) (err error) {
	repeat := o.Labels[parcel-1].Scan == s.Step
	switch {
	case s.Order != "" && s.Order != o.ID:
		return wrongParcel("this parcel belongs to another order")
	case s.Step == Load && (o.State == Returned || o.State == Failed && o.Custody != WithDriver):
		return c.refuse(o, e, fault.Conflict("invalid_state", "the order is %s; put the parcel aside", o.State.words()))
	case o.State.ended() && (!repeat || s.Step != Deliver), s.Step == Deliver && o.Custody != WithDriver && !repeat:
		return fault.Conflict("invalid_state", "the order is %s; put the parcel aside", o.State.words())
	case s.Step == In && o.State == PickedUp && o.HandedInAt != nil && o.LeftWith == "" && o.Labels[parcel-1].Scan == Load && !s.Force:
		var loaded Event
		if loaded, err = latest(c.tx, o.ID, OrderPickedUp, new(Details)); c.now.Sub(loaded.OccurredAt) < justLoaded {
			return wrongParcel("this parcel has just been loaded for %s; to take it back, scan it with force", c.drivers[o.Driver].Name)
		}
	case s.Step == Load && o.Labels[parcel-1].Scan == In:
		if late, err := c.overtaken(o, e, ParcelScanned); late || err != nil {
			return err
		}
		fallthrough
	case s.Step == Load:
		err = c.allot(o, s)
	}
	if err != nil {
		return err
	}
	if o.Labels[parcel-1].Scan = s.Step; !repeat {
		c.log(o, e)
	}
	whole := len(o.unscanned(s.Step)) == 0
	switch {
	case s.Step == In:
		return c.takeIn(o, whole, e)
	case s.Step == Load && whole && o.State == Accepted:
		return c.move(o, PickedUp, o.Driver, Event{Type: OrderPickedUp, OccurredAt: e.OccurredAt})
	default:
		return nil
	}
}

func wrongParcel(format string, args ...any) error {
	return fault.Conflict("wrong_parcel", format, args...)
}

// allot checks that a parcel is going into the right van, and gives a waiting order to that van's driver.
func (c *change) allot(o *Order, s Scan) error {
	switch holder := o.holder(); {
	case o.Returning && holder == "":
		return wrongParcel("this parcel goes back to its sender")
	case holder != "" && s.Driver != "" && holder != s.Driver:
		return wrongParcel("this parcel goes with %s", c.drivers[holder].Name)
	case holder != "":
		return nil
	case s.Driver == "":
		return fault.Invalid("driver_id", "nobody holds this order; say whose van it goes in")
	case o.NextAttempt > c.today():
		return wrongParcel("this parcel waits for %s", o.NextAttempt)
	default:
		return c.assign(o, Assignment{s.Driver, s.Force})
	}
}

// takeIn puts an order at the depot: a waiting one with its first parcel, and one that a driver brings with its last.
func (c *change) takeIn(o *Order, whole bool, scan Event) error {
	carried := o.State == PickedUp || o.State == Failed
	if carried && !whole || !carried && o.Custody == AtDepot {
		return nil
	}
	if err := cmp.Or(c.leaveAtDepot(o), c.withdrawOfferOf(o, "order_edited")); err != nil {
		return err
	}
	if carried {
		return c.release(o, Event{Type: OrderHandedIn, OccurredAt: scan.OccurredAt})
	}
	o.Custody = AtDepot
	c.revise(o)
	c.flagPin(o)
	return nil
}
