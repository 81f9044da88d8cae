package dispatch

import (
	"cmp"
	"context"

	"reparto/dispatch/prices"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
	"reparto/internal/place"
)

// Merchant is a sender of orders, with what its orders start from. The zero Merchant is the company itself.
type Merchant struct {
	ID     ids.Merchant `json:"id"`
	Name   string       `json:"name"`
	Pickup *place.Place `json:"pickup,omitempty" doc:"Where its imported orders are collected, unless they say"`
	Proof  []Proof      `json:"proof" nullable:"false" enum:"photo,signature,name,pin,scan" doc:"What the delivery of a new order must come with"`

	rates *prices.Card // its own, if it has one
}

const selectMerchants = `SELECT id, name, coalesce(pickup, 'null'), coalesce(proof, '[]'), coalesce(rates, 'null') FROM merchants LEFT JOIN merchant_terms ON merchant_id = id`

func (m *Merchant) fields() []any {
	return []any{&m.ID, &m.Name, db.JSON(&m.Pickup), db.JSON(&m.Proof), db.JSON(&m.rates)}
}

func readMerchant(tx *db.Tx, id ids.Merchant) (Merchant, error) {
	m, err := db.One(tx, (*Merchant).fields, selectMerchants+` WHERE id = $1`, id)
	return m, db.Found(err, "merchant")
}

// Merchant returns one to staff, or to itself.
func (d *Desk) Merchant(ctx context.Context, caller auth.Caller, id ids.Merchant) (Merchant, error) {
	id, err := caller.ResolveMerchant(id)
	if err != nil {
		return Merchant{}, err
	}
	return d.recall(ctx, id)
}

// recall reads a merchant and notes its card. Whatever prices an order does so first, in any process, so no card is stale.
func (d *Desk) recall(ctx context.Context, id ids.Merchant) (Merchant, error) {
	m, err := readMerchant(d.db.Reader(ctx), id)
	if err == nil {
		d.cards.Note(id, m.rates)
	}
	return m, err
}

// Rates are what a merchant pays.
type Rates struct {
	Own  bool        `json:"own" doc:"Otherwise the card is the company's"`
	Card prices.Card `json:"card"`
}

// set tells a merchant's own card that charges nothing, which somebody chose, from the company's before anyone has filled it in.
func (r Rates) set() bool { return r.Own || !r.Card.Blank() }

func (d *Desk) ratesOf(own *prices.Card) Rates {
	if own != nil {
		return Rates{true, *own}
	}
	return Rates{false, prices.CompanyCard(d.settings.Get())}
}

// Rates returns a merchant's to staff, or to itself.
func (d *Desk) Rates(ctx context.Context, caller auth.Caller, id ids.Merchant) (Rates, error) {
	m, err := d.Merchant(ctx, caller, id)
	return d.ratesOf(m.rates), err
}

// SetRates gives a merchant a card of its own, or with none the company's again. Existing orders and quotes keep their prices.
func (d *Desk) SetRates(ctx context.Context, id ids.Merchant, own *prices.Card) (Rates, error) {
	return d.ratesOf(own), d.db.Write(ctx, func(tx *db.Tx) error {
		if err := auth.MerchantExists(tx, id); err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO merchant_terms (merchant_id, pickup, proof, rates) VALUES ($1, 'null', '[]', $2)
			ON CONFLICT (merchant_id) DO UPDATE SET rates = $2`, id, db.JSON(&own))
	})
}

// Sender returns whose order a caller is sending: a merchant's own, or for staff the one that they name, if any.
func (d *Desk) Sender(ctx context.Context, caller auth.Caller, named ids.Merchant) (Merchant, error) {
	if named = cmp.Or(named, caller.Merchant); named == "" {
		return Merchant{}, nil
	}
	m, err := d.Merchant(ctx, caller, named)
	if fault.As(err) != nil {
		err = fault.Invalid("merchant_id", "this names no merchant that you may send orders for")
	}
	return m, err
}

// Merchants lists them, oldest first.
func (d *Desk) Merchants(ctx context.Context, r page.Request) (page.Of[Merchant], error) {
	after, err := page.After[ids.Merchant](r)
	if err != nil {
		return page.Of[Merchant]{}, err
	}
	all, err := db.All(d.db.Reader(ctx), (*Merchant).fields, selectMerchants+` WHERE id > $1 ORDER BY id LIMIT $2`, after, r.Limit+1)
	if err != nil {
		return page.Of[Merchant]{}, err
	}
	return page.Cut(r, all, func(m Merchant) ids.Merchant { return m.ID })
}

// MerchantChanges describes a new merchant, or what is to change of one.
type MerchantChanges struct {
	Name   *string      `json:"name,omitempty" minLength:"1" maxLength:"200" doc:"Only staff can change it"`
	Pickup *place.Place `json:"pickup,omitempty" doc:"It replaces the old one whole; {} removes it"`
	Proof  *[]Proof     `json:"proof,omitempty" enum:"photo,signature,name,pin,scan" maxItems:"5"`
}

// AddMerchant creates one.
func (d *Desk) AddMerchant(ctx context.Context, m MerchantChanges) (Merchant, error) {
	m.Name = cmp.Or(m.Name, new(""))
	return d.saveMerchant(ctx, "", m)
}

// ChangeMerchant leaves the merchant's existing orders as they are.
func (d *Desk) ChangeMerchant(ctx context.Context, caller auth.Caller, id ids.Merchant, changes MerchantChanges) (Merchant, error) {
	m, err := d.Merchant(ctx, caller, id)
	if err != nil {
		return m, err
	}
	if !caller.Staff() && *cmp.Or(changes.Name, &m.Name) != m.Name {
		return m, fault.Invalid("name", "only the courier's office can rename a merchant")
	}
	return d.saveMerchant(ctx, m.ID, changes)
}

func (d *Desk) saveMerchant(ctx context.Context, known ids.Merchant, changes MerchantChanges) (Merchant, error) {
	pickup := changes.Pickup
	if pickup != nil && *pickup == (place.Place{}) {
		pickup = nil
	}
	if pickup != nil {
		if err := pickup.Check("pickup"); err != nil {
			return Merchant{}, err
		}
		pickup.After, pickup.Before, pickup.LocatedBy = 0, 0, ""
		if err := d.addresses.Pin(ctx, known, pickup, true); err != nil {
			return Merchant{}, err
		}
	}
	return once.Write(ctx, d.db, func(tx *db.Tx) (m Merchant, err error) {
		id := known
		if changes.Name != nil {
			if id, err = auth.NameMerchant(tx, known, *changes.Name); err != nil {
				return m, err
			}
		}
		proof := distinct(*cmp.Or(changes.Proof, &[]Proof{}))
		err = tx.Exec(`INSERT INTO merchant_terms (merchant_id, pickup, proof) VALUES ($1, $2, $3) ON CONFLICT (merchant_id) DO UPDATE SET
			pickup = CASE WHEN $4 THEN $2 ELSE merchant_terms.pickup END, proof = CASE WHEN $5 THEN $3 ELSE merchant_terms.proof END`,
			id, db.JSON(&pickup), db.JSON(&proof), changes.Pickup != nil, changes.Proof != nil)
		if err != nil {
			return m, err
		}
		return readMerchant(tx, id)
	})
}
