package dispatch

import (
	"cmp"
	"context"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/dispatch/notify"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/place"
)

// OfferID identifies an offer.
type OfferID string

// OfferState says whether an offer is open, or how it closed.
type OfferState string

// The states of an offer.
const (
	Open      OfferState = "offered"
	Taken     OfferState = "accepted"
	Declined  OfferState = "declined"
	Expired   OfferState = "expired"
	Withdrawn OfferState = "withdrawn"
)

// Visit is a stop with its place.
type Visit struct {
	fleet.Stop
	place.Place
}

// Offer is a lease: until it expires, one driver alone can take its orders, all or none.
type Offer struct {
	ID        OfferID     `json:"id"`
	Version   int64       `json:"version"`
	State     OfferState  `json:"state" enum:"offered,accepted,declined,expired,withdrawn"`
	Driver    ids.Driver  `json:"driver_id"`
	Orders    []ids.Order `json:"order_ids" nullable:"false"`
	Stops     []Visit     `json:"stops" nullable:"false" doc:"Without phones, notes or the recipient's name"`
	CreatedAt clock.Time  `json:"created_at"`
	ExpiresAt clock.Time  `json:"expires_at"`
	Round     bool        `json:"round,omitempty" doc:"It comes from a plan, and goes by parcels and weight in place of capacity"`

	round *Round // with the stops that its driver already had
}

const offerColumns = `id, version, state, driver_id, order_ids, stops, created_at, expires_at, round, planned`

func (o *Offer) fields() []any {
	return []any{&o.ID, &o.Version, &o.State, &o.Driver, db.JSON(&o.Orders), db.JSON(&o.Stops), &o.CreatedAt, &o.ExpiresAt, &o.Round, db.JSON(&o.round)}
}

// NewOffer asks for an offer.
type NewOffer struct {
	Orders []ids.Order   `json:"order_ids" nullable:"false" minItems:"1" maxItems:"1000" uniqueItems:"true" doc:"In the order of their stops"`
	Driver ids.Driver    `json:"driver_id" minLength:"1" maxLength:"100"`
	TTL    clock.Seconds `json:"ttl_s,omitempty" minimum:"1" maximum:"86400" doc:"By default the offer_ttl_s setting"`

	// For a round.
	round *Round
	data  Details
}

// Offer leases pending orders to a driver.
func (d *Desk) Offer(ctx context.Context, caller auth.Caller, n NewOffer) (*Offer, error) {
	return transact(ctx, d, caller, scope{orders: n.Orders, driver: n.Driver}, func(c *change) (*Offer, error) {
		return c.offer(n, match.Reasons{})
	})
}

func (c *change) offer(n NewOffer, reasons match.Reasons) (*Offer, error) {
	if err := c.expire(); err != nil {
		return nil, err
	}
	if err := c.canOffer(n); err != nil {
		return nil, err
	}
	offer := &Offer{
		ID: ids.New[OfferID]("ofr"), Version: 1, State: Open, Driver: n.Driver, Orders: n.Orders, Round: n.round != nil, round: n.round,
		CreatedAt: c.now, ExpiresAt: c.now.Add(cmp.Or(n.TTL, c.desk.settings.Get().OfferTTL).Duration()),
	}
	var stops []fleet.Stop
	for _, kind := range []fleet.StopKind{fleet.Pickup, fleet.Dropoff} {
		for _, id := range n.Orders {
			stops = append(stops, fleet.Stop{Order: id, Kind: kind})
		}
	}
	for _, stop := range c.arranged(stops, n.round) {
		visit := c.orders[stop.Order].visit(stop.Kind)
		if visit.Phone, visit.Email, visit.Notes = "", "", ""; stop.Kind == fleet.Dropoff {
			visit.Name = ""
		}
		offer.Stops = append(offer.Stops, visit)
	}
	fields := append(offer.fields(), db.JSON(&reasons))
	if err := c.tx.Exec(`INSERT INTO offers (`+offerColumns+`, reasons) VALUES (`+db.Marks(len(fields))+`)`, fields...); err != nil {
		return nil, err
	}
	for _, id := range n.Orders {
		if err := c.move(c.orders[id], Offered, "", Event{Type: OrderOffered, Driver: n.Driver, Offer: offer.ID, Data: n.data}); err != nil {
			return nil, err
		}
		if offer.Round {
			c.flag(c.orders[id], Unaccepted, false)
		}
		if err := c.tx.Exec(`INSERT INTO leases (order_id, offer_id) VALUES ($1, $2)`, id, offer.ID); err != nil {
			return nil, err
		}
	}
	c.offers = append(c.offers, offer)
	c.push(notify.Message{Driver: n.Driver, Kind: notify.Offered, TTL: clock.Seconds(offer.ExpiresAt.Sub(c.now).Seconds())})
	return offer, nil
}

func (c *change) canOffer(n NewOffer) error {
	driver := c.drivers[n.Driver]
	switch {
	case slices.ContainsFunc(n.Orders, func(id ids.Order) bool { return c.orders[id].State == Offered }):
		return fault.Conflict("already_offered", "an order is already on offer; withdraw that offer, or assign the order")
	case !driver.OnShift:
		return fault.Conflict("off_shift", "the driver is not on shift")
	case c.offerTo(n.Driver) != nil:
		return fault.Conflict("driver_busy", "the driver has an open offer; wait for the answer, or withdraw it")
	case n.round == nil && !driver.Fits(len(n.Orders)):
		return overCapacity(driver)
	default:
		return nil
	}
}

func (o *Order) visit(kind fleet.StopKind) Visit {
	return Visit{fleet.Stop{Order: o.ID, Kind: kind}, o.place(kind)}
}

// Offers lists open offers: a driver's own, or all of them for staff.
func (d *Desk) Offers(ctx context.Context, caller auth.Caller, r page.Request) (page.Of[Offer], error) {
	after, err := page.After[OfferID](r)
	if err != nil {
		return page.Of[Offer]{}, err
	}
	var offers []Offer
	if caller.Staff() {
		offers, err = db.All(d.db.Reader(ctx), (*Offer).fields, `
			SELECT `+offerColumns+` FROM offers WHERE id IN (SELECT offer_id FROM leases WHERE offer_id > $1) AND expires_at > $2
			ORDER BY id LIMIT $3`, after, d.clock(), r.Limit+1)
	} else {
		offers, err = offersTo(d.db.Reader(ctx), caller.Driver, d.clock())
	}
	if err != nil {
		return page.Of[Offer]{}, err
	}
	return page.Cut(r, offers, func(o Offer) OfferID { return o.ID })
}

func offersTo(tx *db.Tx, driver ids.Driver, now clock.Time) ([]Offer, error) {
	return db.All(tx, (*Offer).fields, `SELECT `+offerColumns+` FROM offers WHERE driver_id = $1 AND state = 'offered' AND expires_at > $2`, driver, now)
}

// GetOffer returns an offer in any state to staff, or to its driver.
func (d *Desk) GetOffer(ctx context.Context, caller auth.Caller, id OfferID) (*Offer, error) {
	offer, err := readOffer(d.db.Reader(ctx), id)
	if err == nil && !caller.Staff() && caller.Driver != offer.Driver {
		return nil, fault.NotFound("offer")
	}
	if err == nil && offer.State == Open && offer.ExpiresAt <= d.clock() {
		offer.State = Expired
	}
	return offer, err
}

func readOffer(tx *db.Tx, id OfferID) (*Offer, error) {
	offer, err := db.One(tx, (*Offer).fields, `SELECT `+offerColumns+` FROM offers WHERE id = $1`, id)
	return &offer, db.Found(err, "offer")
}

// changeOffer is transact for an action on an offer that the caller can see.
func (d *Desk) changeOffer(ctx context.Context, caller auth.Caller, id OfferID, fn func(*change, *Offer) error) (*Offer, error) {
	// An offer's orders and driver never change, so they can be read before the locks.
	seen, err := d.GetOffer(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	return transact(ctx, d, caller, scope{orders: seen.Orders, driver: seen.Driver}, func(c *change) (offer *Offer, err error) {
		if offer = c.findOffer(func(o *Offer) bool { return o.ID == id }); offer == nil {
			if offer, err = readOffer(c.tx, id); err != nil {
				return nil, err
			}
		}
		return offer, fn(c, offer)
	})
}
