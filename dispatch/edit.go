package dispatch

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// Edit corrects an order. What it leaves out stays as it is.
type Edit struct {
	Version   int64            `json:"version" doc:"The version that you read"`
	Reference *string          `json:"reference,omitempty" maxLength:"200"`
	Pickup    place.Patch      `json:"pickup,omitempty" doc:"The fields to change; a null removes one"`
	Dropoff   place.Patch      `json:"dropoff,omitempty" doc:"The fields to change; a null removes one"`
	Dispatch  *Mode            `json:"dispatch,omitempty" enum:"auto,manual"`
	CashDue   *Money           `json:"cash_due,omitempty" minimum:"0" maximum:"1000000000000"`
	Parcels   *int             `json:"parcels,omitempty" minimum:"1" maximum:"1000"`
	Weight    *int             `json:"weight_g,omitempty" minimum:"0" maximum:"100000000"`
	Proof     *[]Proof         `json:"proof,omitempty" enum:"photo,signature,name,pin,scan" maxItems:"5"`
	Rough     []fleet.StopKind `json:"approximate,omitempty" enum:"pickup,dropoff" maxItems:"2" doc:"The places whose new pins are not at the door, and so stay out of the address book"`
	Size      *prices.Size     `json:"size,omitempty" enum:"small,medium,large"`
	Price     *Money           `json:"price,omitempty" minimum:"0" maximum:"1000000000000" doc:"For staff. No other change moves the price"`
	Vehicles  *[]geo.Vehicle   `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van" maxItems:"5" doc:"An empty list allows any"`
}

// Edit changes an order until it ends; a merchant can until it is picked up.
// The old values go in the log. An open offer, made for the old ones, is withdrawn.
func (d *Desk) Edit(ctx context.Context, caller auth.Caller, id ids.Order, edit Edit) (*Order, error) {
	// Addresses are looked up before the locks. The version then shows that the places are still these.
	seen, err := readOrder(d.db.Reader(ctx), caller, id)
	if err != nil {
		return nil, err
	}
	if err := edit.check(caller, seen); err != nil {
		return nil, err
	}
	pickup, errPickup := edit.Pickup.Apply(seen.Pickup, "pickup")
	dropoff, errDropoff := edit.Dropoff.Apply(seen.Dropoff, "dropoff")
	if err := cmp.Or(errPickup, errDropoff); err != nil {
		return nil, err
	}
	var corrected []place.Place
	if repin(seen.Pickup, &pickup) && !slices.Contains(edit.Rough, fleet.Pickup) {
		corrected = append(corrected, pickup)
	}
	if repin(seen.Dropoff, &dropoff) && !slices.Contains(edit.Rough, fleet.Dropoff) {
		corrected = append(corrected, dropoff)
	}
	matched, err := d.pin(ctx, seen.Merchant, &pickup, &dropoff, true)
	if err != nil {
		return nil, err
	}

	return d.changeOrder(ctx, caller, id, func(c *change, o *Order) error {
		if err := edit.check(caller, o); err != nil {
			return err
		}
		was := edit.apply(o, pickup, dropoff)
		if edit.Price != nil && !reflect.DeepEqual(o.Price, edit.Price) {
			// The driver reads the log, so it holds no amount.
			o.Price, matched = edit.Price, with(matched, "repriced", true)
		} else if len(was) == 0 {
			return nil
		}
		if err := c.withdrawOfferOf(o, "order_edited"); err != nil {
			return err
		}
		for _, p := range corrected {
			if err := d.addresses.Remember(c.tx, caller, p); err != nil {
				return err
			}
		}
		if _, moved := was["pickup"]; moved {
			o.readyAt, o.refusals = max(o.CreatedAt, o.Pickup.After), refusals{}
		}
		if o.Dispatch == Manual || o.readyAt > c.now {
			c.flag(o, Unaccepted, false)
		}
		return c.rewrite(o, Event{Type: OrderEdited, Data: with(matched, "was", &was)})
	})
}

// rewrite saves a change to a locked order's content.
func (c *change) rewrite(o *Order, e Event) error {
	c.revise(o)
	c.log(o, e)
	c.flagPin(o)
	c.tx.AfterCommit(c.desk.wake.Ring)
	return cmp.Or(o.update(c.tx, contentColumns, o.content()), index(c.tx, []*Order{o}))
}

func (edit Edit) check(caller auth.Caller, o *Order) error {
	switch {
	case o.State.ended():
		return forbidden(o, OrderEdited)
	case !caller.Staff() && (o.Custody != WithSender || o.State == Failed):
		return fault.Conflict("invalid_state", "the order is under way, so only the courier's office can change it")
	case !caller.Staff() && edit.Price != nil:
		return fault.Invalid("price", "only the courier's office can change a price")
	case edit.Version != o.Version:
		return fault.Conflict("version_mismatch", "the order is now at version %d; read it again before you change it", o.Version)
	default:
		return nil
	}
}

// apply returns the old values of what it changed.
func (edit Edit) apply(o *Order, pickup, dropoff place.Place) Details {
	was := Details{}
	replace(was, "reference", &o.Reference, edit.Reference)
	replace(was, "pickup", &o.Pickup, &pickup)
	replace(was, "dropoff", &o.Dropoff, &dropoff)
	replace(was, "dispatch", &o.Dispatch, edit.Dispatch)
	replace(was, "cash_due", &o.CashDue, edit.CashDue)
	replace(was, "parcels", &o.Parcels, edit.Parcels)
	replace(was, "weight_g", &o.Weight, edit.Weight)
	replace(was, "proof", &o.Proof, edit.Proof)
	replace(was, "size", &o.Size, edit.Size)
	replace(was, "vehicles", &o.Vehicles, edit.Vehicles)
	o.relabel()
	o.require(o.Proof)
	return was
}

func replace[T any](was Details, name string, field, value *T) {
	if value != nil && !reflect.DeepEqual(field, value) {
		was[name], *field = *field, *value
	}
}
