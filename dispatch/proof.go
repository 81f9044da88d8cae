package dispatch

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Proof is something that a delivery may have to come with.
type Proof string

// The kinds of proof.
const (
	ByPhoto     Proof = "photo"
	BySignature Proof = "signature"
	ByName      Proof = "name"
	ByPIN       Proof = "pin"
	ByScan      Proof = "scan"
)

// pinTries gives a guesser one chance in 2,000.
const pinTries = 5

func distinct(proof []Proof) []Proof {
	return slices.DeleteFunc([]Proof{ByPhoto, BySignature, ByName, ByPIN, ByScan}, func(p Proof) bool { return !slices.Contains(proof, p) })
}

func (o *Order) requires(p Proof) bool { return slices.Contains(o.Proof, p) }

// require sets an order's proof. Tries that were used stay used.
func (o *Order) require(proof []Proof) {
	if o.Proof = distinct(proof); o.requires(ByPIN) {
		o.PINTriesLeft = cmp.Or(o.PINTriesLeft, new(pinTries))
	}
}

// weighProof refuses a driver who is still at the door and lacks some proof. What
// a phone reports afterwards has happened, so it stands and staff are told. A photo may always follow.
func (c *change) weighProof(o *Order, r Delivery, e *Event) error {
	given := map[Proof]bool{
		ByPhoto: true, BySignature: len(r.Signature) > 0, ByName: strings.TrimSpace(r.ReceiverName) != "", ByPIN: r.PIN != "",
		ByScan: len(o.unscanned(Deliver)) < o.Parcels,
	}
	atTheDoor := e.OccurredAt == 0
	if missing := slices.DeleteFunc(slices.Clone(o.Proof), func(p Proof) bool { return given[p] }); len(missing) > 0 {
		if atTheDoor && !c.caller.Staff() {
			field := map[Proof]string{BySignature: "signature", ByName: "receiver_name", ByPIN: "pin", ByScan: "labels"}[missing[0]]
			return fault.Invalid(field, "the sender requires this proof: %v", missing).WithCode("proof_required")
		}
		e.Data = with(e.Data, "missing_proof", &missing)
		c.flag(o, ProofMissing, !c.caller.Staff())
	}
	if !o.requires(ByPIN) || r.PIN == "" {
		return nil
	}
	if atTheDoor && *o.PINTriesLeft == 0 {
		return errPINLocked()
	}
	right := c.tryPIN(o, r.PIN)
	if e.Data["pin_ok"] = right; !right && atTheDoor {
		c.refusal = fault.Invalid("pin", "that is not the recipient's PIN; tries left: %d", *o.PINTriesLeft).WithCode("wrong_pin")
	} else if !right {
		c.flag(o, PINMismatch, true)
	}
	return nil
}

func errPINLocked() error {
	return fault.Conflict("pin_locked", "%d wrong PINs were given; call the office, which can record the delivery without one", pinTries)
}

// tryPIN is the only place where a PIN is compared. Once the tries are used up, none is right.
func (c *change) tryPIN(o *Order, pin string) bool {
	left := *o.PINTriesLeft
	if left == 0 {
		return false
	}
	if subtle.ConstantTimeCompare([]byte(digits(pin)), []byte(c.desk.tokens.pin(o.ID))) == 1 {
		return true
	}
	o.PINTriesLeft = new(left - 1)
	c.log(o, Event{Type: PINRefused, Data: Details{"tries_left": left - 1}})
	c.flag(o, PINLocked, left == 1)
	return false
}

// PINTry is a PIN as the person at the door said it.
type PINTry struct {
	PIN string `json:"pin" minLength:"1" maxLength:"20"`
}

// PINVerdict says whether it was right.
type PINVerdict struct {
	OK        bool `json:"ok"`
	TriesLeft int  `json:"tries_left"`
}

// CheckPIN lets a driver find out before handing the goods over.
func (d *Desk) CheckPIN(ctx context.Context, caller auth.Caller, id ids.Order, try PINTry) (PINVerdict, error) {
	return transact(ctx, d, caller, scope{orders: []ids.Order{id}}, func(c *change) (v PINVerdict, err error) {
		switch o := c.orders[id]; {
		case !o.visibleTo(caller):
			return v, fault.NotFound("order")
		case !o.requires(ByPIN) || !o.State.held():
			return v, fault.Conflict("invalid_state", "the order needs no PIN now")
		case *o.PINTriesLeft == 0:
			return v, errPINLocked()
		default:
			v.OK = c.tryPIN(o, try.PIN)
			v.TriesLeft = *o.PINTriesLeft
			return v, nil
		}
	})
}

// Signature is strokes of x, y, x, y... Being small, it travels with its delivery, and needs no upload.
type Signature [][]int

const padWidth, padHeight, maxSignature = 1000, 500, 8000

func (s Signature) check() error {
	total := 0
	for _, stroke := range s {
		if total += len(stroke); total > maxSignature || len(stroke) == 0 || len(stroke)%2 != 0 {
			return fault.Invalid("signature", "give each stroke as pairs of x and y, and at most %d numbers in all", maxSignature)
		}
		for i, n := range stroke {
			if n < 0 || n > [2]int{padWidth, padHeight}[i%2] {
				return fault.Invalid("signature", "keep x within 0 to %d, and y within 0 to %d", padWidth, padHeight)
			}
		}
	}
	return nil
}

// SVG draws the signature, dark on white.
func (s Signature) SVG() []byte {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"><path fill="#fff" d="M0 0H%[1]dV%[2]dH0z"/>`+
		`<path fill="none" stroke="#123" stroke-width="6" stroke-linecap="round" stroke-linejoin="round" d="`, padWidth, padHeight)
	for _, stroke := range s {
		svg = fmt.Appendf(svg, "M%sh0", strings.Trim(fmt.Sprint(stroke), "[]")) // h0 makes a dot of a lone point
	}
	return append(svg, `"/></svg>`...)
}

// Signature returns the one that an order was delivered with.
func (d *Desk) Signature(ctx context.Context, caller auth.Caller, id ids.Order) (Signature, error) {
	tx := d.db.Reader(ctx)
	o, err := readOrder(tx, caller, id)
	if err != nil || !o.Signed {
		return nil, cmp.Or(err, error(fault.NotFound("signature")))
	}
	var data struct{ Signature Signature }
	_, err = latest(tx, id, OrderDelivered, &data)
	return data.Signature, err
}
