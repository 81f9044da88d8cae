package dispatch

import (
	"cmp"
	"slices"
	"strings"

	"reparto/dispatch/fleet"
	"reparto/dispatch/notify"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// State is how far an order has got.
type State string

// The states.
const (
	Pending   State = "pending"
	Offered   State = "offered"
	Accepted  State = "accepted"
	PickedUp  State = "picked_up"
	Delivered State = "delivered"
	Failed    State = "failed"
	Returned  State = "returned"
	Cancelled State = "cancelled"
)

func (s State) held() bool  { return s == Accepted || s == PickedUp || s == Failed }
func (s State) ended() bool { return s == Delivered || s == Returned || s == Cancelled }

func (s State) words() string { return strings.ReplaceAll(string(s), "_", " ") }

// transition is one arrow of the state diagram, named by the event that records it.
type transition struct {
	event EventType
	from  []State
	to    State
}

var transitions = []transition{
	{OrderOffered, []State{Pending}, Offered},
	{OfferExpired, []State{Offered}, Pending},
	{OfferDeclined, []State{Offered}, Pending},
	{OfferWithdrawn, []State{Offered}, Pending},
	{OrderAccepted, []State{Offered}, Accepted},
	// An offered order is assigned or cancelled by withdrawing its offer first.
	{OrderAssigned, []State{Pending, Accepted}, Accepted},
	{OrderUnassigned, []State{Accepted}, Pending},
	{OrderCancelled, []State{Pending, Accepted}, Cancelled},
	{OrderPickedUp, []State{Accepted}, PickedUp},
	{OrderHandedOver, []State{PickedUp}, PickedUp},
	{OrderHandedOver, []State{Failed}, Failed},
	{OrderDelivered, []State{PickedUp, Failed}, Delivered},
	{OrderFailed, []State{Accepted, PickedUp}, Failed},
	{OrderReturned, []State{Failed, Pending}, Returned},
	{OrderRetried, []State{Failed}, PickedUp},
	{OrderRetried, []State{Failed}, Pending},
	{OrderHandedIn, []State{PickedUp, Failed}, Pending},
	{OrderStranded, []State{PickedUp}, Pending},
	// A correction takes back a mis-tap.
	{OrderCorrected, []State{PickedUp, Failed}, Accepted},
	{OrderCorrected, []State{Delivered, Failed}, PickedUp},
	{OrderCorrected, []State{Delivered, Returned}, Failed},
	{OrderCorrected, []State{Cancelled, Returned}, Pending},
}

// move takes a locked order to a state and a driver, if the table allows it,
// and keeps custody, stops, capacity and flags in step.
func (c *change) move(o *Order, to State, driver ids.Driver, e Event) error {
	if !slices.ContainsFunc(transitions, func(t transition) bool { return t.event == e.Type && t.to == to && slices.Contains(t.from, o.State) }) {
		return forbidden(o, e.Type)
	}
	if o.Returning && o.State == Pending && (to == Offered || to == Accepted) {
		return fault.Conflict("invalid_state", "the goods are to go back to the sender; choose a day for another attempt first")
	}
	was, before := o.State, o.holder()
	o.State, o.Driver = to, driver
	o.Custody, o.EndedAt = o.custody(), 0
	if to.ended() {
		o.EndedAt = cmp.Or(e.OccurredAt, c.now)
	}
	after := o.holder()
	o.forgetScans(was)
	if to.ended() || to == PickedUp {
		o.NextAttempt, o.Returning = "", false
	}

	if before != "" && before != after {
		d := c.changeDriver(before)
		d.Held--
		d.Stops = withStops(d.Stops, o.ID)
	}
	if after != "" {
		d := c.changeDriver(after)
		if before != after {
			d.Held++
			if c.caller.Driver != after {
				c.push(notify.Message{Driver: after, Kind: notify.Assigned, TTL: 3600})
			}
		}
		d.Stops = withStops(d.Stops, o.ID, o.stopsLeft()...)
	}
	if to != Pending && to != Offered {
		o.refusals = refusals{}
		c.flag(o, Unaccepted, false)
	}
	if to == Pending && o.Dispatch == Auto || before != "" && before != after {
		c.tx.AfterCommit(c.desk.wake.Ring)
	}
	c.revise(o)
	c.log(o, e)
	c.flagPin(o)
	c.noteTrip(o, was, before, e)
	if before != after {
		c.flag(o, DriverSilent, false)
		c.flagOffShift(o)
	}
	return nil
}

func forbidden(o *Order, event EventType) *fault.Error {
	verb := strings.ReplaceAll(strings.TrimPrefix(string(event), "order."), "_", " ")
	if event == OrderCorrected {
		verb = "corrected to that state"
	}
	return fault.Conflict("invalid_state", "the order is %s, so it cannot be %s", o.State.words(), verb)
}

// custody follows from the state that the order has just reached.
func (o *Order) custody() Custody {
	switch {
	case o.State == PickedUp:
		return WithDriver
	case o.State == Delivered:
		return WithRecipient
	case o.State == Failed:
		return o.Custody
	case o.State != Returned && o.LeftWith != "":
		return WithOtherDriver
	case o.State != Returned && o.HandedInAt != nil:
		return AtDepot
	default:
		return WithSender
	}
}

func (o *Order) stopsLeft() []fleet.StopKind {
	switch o.State {
	case Accepted:
		return []fleet.StopKind{fleet.Pickup, fleet.Dropoff}
	case PickedUp:
		return []fleet.StopKind{fleet.Dropoff}
	default:
		return nil
	}
}

// withStops leaves an order with exactly these stops. Those already there keep
// their place; a new one goes before the order's next stop, or else last.
func withStops(stops []fleet.Stop, order ids.Order, kinds ...fleet.StopKind) []fleet.Stop {
	stops = slices.DeleteFunc(stops, func(s fleet.Stop) bool { return s.Order == order && !slices.Contains(kinds, s.Kind) })
	at := len(stops)
	for _, kind := range slices.Backward(kinds) {
		stop := fleet.Stop{Order: order, Kind: kind}
		if i := slices.Index(stops, stop); i >= 0 {
			at = i
		} else {
			stops = slices.Insert(stops, at, stop)
		}
	}
	return stops
}
