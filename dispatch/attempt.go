package dispatch

import (
	"cmp"
	"context"
	"strings"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// Failure says why an attempt failed.
type Failure struct {
	Timing
	Reason string     `json:"reason" minLength:"1" maxLength:"100" doc:"nobody_home, refused, wrong_address, no_access, nothing_to_collect, damaged, recalled, or your own word"`
	Note   string     `json:"note,omitempty" maxLength:"500"`
	Date   clock.Date `json:"date,omitempty" format:"date" doc:"The day for another attempt, if one was agreed"`
}

// Fail records a failed attempt. The holder stays, and so does whoever has the goods.
func (d *Desk) Fail(ctx context.Context, caller auth.Caller, id ids.Order, r Failure) (*Order, error) {
	if strings.TrimSpace(r.Reason) == "" {
		return nil, fault.Invalid("reason", "say why, such as nobody_home")
	}
	data := with(with(nil, "reason", r.Reason), "note", r.Note)
	return d.report(ctx, caller, id, reported{r.Timing, OrderFailed, data}, func(c *change, o *Order, e Event) error {
		if o.State == Returned {
			return c.refuse(o, e, forbidden(o, e.Type))
		}
		o.Attempts, o.NextAttempt = o.Attempts+1, ""
		return cmp.Or(c.move(o, Failed, o.Driver, e), c.chooseDay(o, r.Date, e))
	})
}

// NextStep is what is to become of an order's goods.
type NextStep struct {
	Timing
	Date   clock.Date `json:"date,omitempty" format:"date" doc:"The day for another attempt"`
	Return bool       `json:"return,omitempty" doc:"They go back to the sender"`
}

// FollowUp decides what comes next for an order that has failed or is waiting. The goods stay where they are.
func (d *Desk) FollowUp(ctx context.Context, caller auth.Caller, id ids.Order, p NextStep) (*Order, error) {
	if p.Return == (p.Date != "") {
		return nil, fault.Invalid("date", "give either a date or return")
	}
	return d.report(ctx, caller, id, reported{p.Timing, OrderFollowedUp, with(with(nil, "date", p.Date), "return", p.Return)}, func(c *change, o *Order, e Event) error {
		if late, err := c.overtaken(o, e, OrderFollowedUp); late || err != nil {
			return err
		}
		if err := c.withdrawOfferOf(o, "order_edited"); err != nil {
			return err
		}
		switch {
		case o.State != Failed && o.State != Pending:
			return forbidden(o, OrderFollowedUp)
		case p.Return && o.State == Pending && o.Custody == WithSender:
			return fault.Conflict("invalid_state", "the sender still has the goods; cancel the order")
		case p.Return:
			o.NextAttempt, o.Returning = "", true
			c.revise(o)
			c.log(o, e)
			c.flag(o, Unaccepted, false)
			return nil
		}
		if err := c.chooseDay(o, p.Date, e); err != nil || o.State == Failed {
			return err
		}
		c.flag(o, Unaccepted, false)
		return c.moveToDay(o)
	})
}

// heedReturn keeps a driver from delivering what the office or the merchant wants back. If that has already happened, staff are told.
func (c *change) heedReturn(o *Order, e Event) error {
	if !o.Returning || c.caller.Staff() {
		return nil
	}
	decision, err := latest(c.tx, o.ID, OrderFollowedUp, new(Details))
	if err != nil || decision.Actor == c.caller.Owner() {
		return err
	}
	if e.OccurredAt == 0 {
		return fault.Conflict("invalid_state", "the goods are to go back to the sender; call the office")
	}
	c.flag(o, LateReport, true)
	return nil
}

func (c *change) today() clock.Date { return c.now.Date(c.desk.settings.Get().Location()) }

// chooseDay notes the day for another attempt, if there is one. A phone may report it after that day has passed.
func (c *change) chooseDay(o *Order, day clock.Date, cause Event) error {
	if day == "" {
		return nil
	}
	if cause.OccurredAt == 0 && day < c.today() || day > c.now.Add(longestOffline).Date(c.desk.settings.Get().Location()) {
		return fault.Invalid("date", "choose today, or a day within a year")
	}
	o.NextAttempt, o.Returning = day, false
	c.revise(o)
	c.log(o, Event{Type: OrderFollowedUp, OccurredAt: cause.OccurredAt, Data: Details{"date": day}})
	return nil
}

// moveToDay puts the order's window on the chosen day: the same hours if they are still to come, and otherwise all day.
// It waits until the attempt really starts, so that a mis-tap can be taken back whole.
func (c *change) moveToDay(o *Order) error {
	if o.NextAttempt == "" {
		return nil
	}
	s, day := c.desk.settings.Get(), max(o.NextAttempt, c.today())
	zone, door := s.Location(), &o.Dropoff
	first, last := s.Day(day.At(0, zone))
	after, before := day.At(door.After, zone), last
	if door.Before != 0 {
		before = day.At(door.Before, zone)
	}
	if severalDays := door.After != 0 && door.Before != 0 && door.After.Date(zone) != door.Before.Date(zone); severalDays || before <= c.now {
		after, before = first, last
	}
	door.After, door.Before = after, before
	o.Pickup.After, o.Pickup.Before, o.readyAt = first, 0, max(c.now, first)
	return o.update(c.tx, contentColumns, o.content())
}

// Retrial starts another attempt.
type Retrial struct {
	Remark
	HandedIn Custody    `json:"handed_in,omitempty" enum:"depot,sender" doc:"Where the holder has left the goods. Without it, a holder who has them tries again"`
	Date     clock.Date `json:"date,omitempty" format:"date" doc:"The day for it; by default the one chosen before, or else now"`
}

// Retry starts another attempt: by the holder, or from wherever the goods now are.
func (d *Desk) Retry(ctx context.Context, caller auth.Caller, id ids.Order, r Retrial) (*Order, error) {
	told := r.event(OrderRetried)
	told.data = with(told.data, "handed_in", r.HandedIn)
	return d.report(ctx, caller, id, told, func(c *change, o *Order, e Event) error {
		if o.State != Failed {
			return forbidden(o, OrderRetried)
		}
		if err := c.chooseDay(o, r.Date, e); err != nil {
			return err
		}
		switch {
		case o.Custody != WithDriver && r.HandedIn != "":
			return fault.Invalid("handed_in", "the driver never had the goods, so they are where they were")
		case o.Custody == WithDriver && r.HandedIn == "":
			if r.Date == "" && o.NextAttempt > c.today() {
				o.NextAttempt = "" // the holder is trying now after all
			}
			e.Data = with(e.Data, "state", PickedUp)
			return cmp.Or(c.heedReturn(o, e), c.moveToDay(o), c.move(o, PickedUp, o.Driver, e))
		case r.HandedIn == WithSender:
			o.HandedInAt, o.LeftWith, o.Returning = nil, "", false
		case r.HandedIn == AtDepot:
			if err := c.leaveAtDepot(o); err != nil {
				return err
			}
		default:
			o.Returning = false
		}
		e.Data = with(e.Data, "state", Pending)
		return c.release(o, e)
	})
}

// Depot is the depot as a merchant may read it, without its phone and notes. It is nil if the company has none.
func (d *Desk) Depot() *place.Place {
	if depot := d.settings.Get().Depot; depot != nil {
		return &place.Place{Lat: depot.Lat, Lon: depot.Lon, Address: depot.Address, Name: depot.Name}
	}
	return nil
}

func (c *change) leaveAtDepot(o *Order) error {
	if o.HandedInAt, o.LeftWith = c.desk.Depot(), ""; o.HandedInAt == nil {
		return fault.Conflict("no_depot", "the company has no depot; an admin sets one in the settings")
	}
	return nil
}

// release lets the holder go, and the order wait for its next attempt.
func (c *change) release(o *Order, e Event) error {
	e.Driver, o.readyAt = o.Driver, c.now
	return cmp.Or(c.moveToDay(o), c.move(o, Pending, "", e))
}

// Return ends an order that has failed, or waits at the depot, with the goods back at the sender's.
func (d *Desk) Return(ctx context.Context, caller auth.Caller, id ids.Order, r Remark) (*Order, error) {
	return d.report(ctx, caller, id, r.event(OrderReturned), func(c *change, o *Order, e Event) error {
		if o.State != Failed && !o.Custody.inTransit() {
			return forbidden(o, e.Type)
		}
		if err := c.withdrawOfferOf(o, "order_returned"); err != nil {
			return err
		}
		e.Data = with(with(e.Data, "from", o.Custody), "returning", o.Returning)
		return c.move(o, Returned, o.Driver, e)
	})
}
