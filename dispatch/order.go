package dispatch

import (
	"encoding/json"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/dispatch/prices"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/place"
	"reparto/photos"
)

// Mode says whether an order is offered without being asked.
type Mode string

// The modes.
const (
	Auto   Mode = "auto"
	Manual Mode = "manual"
)

// Custody is who has the goods. It is kept apart from the state, so that a
// parcel in a van is never offered from the shop.
type Custody string

// Those who can have the goods.
const (
	WithSender      Custody = "sender"
	WithDriver      Custody = "driver"
	AtDepot         Custody = "depot"
	WithOtherDriver Custody = "other_driver" // whose vehicle has broken down
	WithRecipient   Custody = "recipient"
)

// inTransit reports whether the company has the goods, and the order's holder does not.
func (c Custody) inTransit() bool { return c == AtDepot || c == WithOtherDriver }

// Money is an amount in the currency's minor unit.
type Money = prices.Money

// Order is goods to be taken from one place to another.
type Order struct {
	ID            ids.Order      `json:"id"`
	Reference     string         `json:"reference"`
	State         State          `json:"state" enum:"pending,offered,accepted,picked_up,delivered,failed,returned,cancelled"`
	Version       int64          `json:"version" doc:"Grows with every change of state or content"`
	Dispatch      Mode           `json:"dispatch" enum:"auto,manual"`
	Merchant      ids.Merchant   `json:"merchant_id,omitempty"`
	Import        ids.Import     `json:"import_id,omitempty"`
	Driver        ids.Driver     `json:"driver_id,omitempty" doc:"Who holds the order, or held it when it ended"`
	Custody       Custody        `json:"custody" enum:"sender,driver,depot,other_driver,recipient" doc:"Who has the goods"`
	Pickup        place.Place    `json:"pickup"`
	Dropoff       place.Place    `json:"dropoff"`
	HandedInAt    *place.Place   `json:"handed_in_at,omitempty" doc:"Where the next attempt collects the goods, if not at the pickup"`
	LeftWith      ids.Driver     `json:"left_with,omitempty" doc:"The driver whose vehicle that is, if it is one"`
	Parcels       int            `json:"parcels"`
	Labels        []Label        `json:"labels" nullable:"false" doc:"One for each parcel"`
	Weight        int            `json:"weight_g,omitempty" doc:"Of all its parcels"`
	Size          prices.Size    `json:"size,omitempty" enum:"small,medium,large"`
	Vehicles      []geo.Vehicle  `json:"vehicles,omitempty" enum:"foot,bicycle,moped,car,van" maxItems:"5" doc:"It is offered unasked only to these; by default to any"`
	Attempts      int            `json:"attempts" doc:"How many attempts have failed"`
	NextAttempt   clock.Date     `json:"next_attempt_on,omitempty" format:"date" doc:"The day chosen for another attempt"`
	Returning     bool           `json:"returning,omitempty" doc:"The goods are to go back to the sender"`
	Price         *Money         `json:"price,omitempty" doc:"What the sender pays for the delivery; never shown to drivers, nor on the board's stream"`
	CashDue       Money          `json:"cash_due"`
	CashCollected *Money         `json:"cash_collected,omitempty"`
	Proof         []Proof        `json:"proof" nullable:"false" enum:"photo,signature,name,pin,scan" doc:"What a delivery must come with"`
	PINTriesLeft  *int           `json:"pin_tries_left,omitempty" doc:"If its proof has a PIN"`
	Signed        bool           `json:"signed,omitempty"`
	ReceiverName  string         `json:"receiver_name,omitempty"`
	Attention     []Flag         `json:"attention" nullable:"false" enum:"unaccepted,no_pin,driver_silent,driver_off_shift,late_report,cash_mismatch,pin_mismatch,pin_locked,proof_missing,parcel_missing" doc:"Why the order needs a person"`
	ETA           *ETA           `json:"eta,omitempty" doc:"While a driver with a position holds the order; only in the answer to a GET"`
	Waiting       *match.Wait    `json:"waiting,omitempty" doc:"Why a pending order has not been offered; only in the answer to a GET"`
	Photos        []photos.Photo `json:"photos" nullable:"false"`
	CreatedAt     clock.Time     `json:"created_at"`
	UpdatedAt     clock.Time     `json:"updated_at"`
	EndedAt       clock.Time     `json:"ended_at,omitempty" doc:"When it was delivered, returned or cancelled, by the word of whoever did it"`
	TrackingURL   string         `json:"tracking_url,omitempty" doc:"The recipient's page; never shown to drivers"`

	code         string // how its barcodes begin
	refusals     refusals
	readyAt      clock.Time
	events       int64 // how many it has
	photoSettled bool
}

// MarshalJSON writes the price only beside the recipient's link, which only staff and merchants are given.
// So an answer that forgets to ask who is reading shows a driver neither.
func (o *Order) MarshalJSON() ([]byte, error) {
	type plain Order
	shown := plain(*o)
	if shown.TrackingURL == "" {
		shown.Price = nil
	}
	return json.Marshal(&shown)
}

// refusals are the drivers who have turned an order down in its current lap.
type refusals struct {
	Drivers []ids.Driver `json:"drivers,omitempty"`
	Last    clock.Time   `json:"last,omitempty"`
}

// The columns are in two groups, because most changes write only the first.
const (
	progressColumns = `version, state, driver_id, custody, handed_in_at, attempts, cash_collected, receiver_name, attention, refusals, ready_at, events, photo_settled, updated_at, ended_at,
		labels, signed, pin_tries_left, next_attempt, going_back, left_with`
	contentColumns = `reference, dispatch, pickup, dropoff, parcels, vehicles, cash_due, size, price, weight_g, proof`
	orderColumns   = `id, code, merchant_id, import_id, created_at, ` + progressColumns + `, ` + contentColumns
)

func (o *Order) progress() []any {
	return []any{
		&o.Version, &o.State, db.Null(&o.Driver), &o.Custody, db.JSON(&o.HandedInAt), &o.Attempts, &o.CashCollected,
		&o.ReceiverName, db.JSON(&o.Attention), db.JSON(&o.refusals), &o.readyAt, &o.events, &o.photoSettled, &o.UpdatedAt, &o.EndedAt,
		db.JSON(&o.Labels), &o.Signed, &o.PINTriesLeft, &o.NextAttempt, &o.Returning, &o.LeftWith,
	}
}

func (o *Order) content() []any {
	return []any{&o.Reference, &o.Dispatch, db.JSON(&o.Pickup), db.JSON(&o.Dropoff), &o.Parcels, db.JSON(&o.Vehicles), &o.CashDue, &o.Size, &o.Price, &o.Weight, db.JSON(&o.Proof)}
}

func (o *Order) fields() []any {
	return append(append([]any{&o.ID, &o.code, db.Null(&o.Merchant), &o.Import, &o.CreatedAt}, o.progress()...), o.content()...)
}

func (o *Order) update(tx *db.Tx, columns string, values []any) error {
	args := db.Args(values)
	marks := db.Marks(len(args))
	return tx.Exec(`UPDATE orders SET (`+columns+`) = (`+marks+`) WHERE id = `+args.Add(o.ID), args...)
}

// holder is empty unless the order counts against a driver's capacity.
func (o *Order) holder() ids.Driver {
	if o.State.held() {
		return o.Driver
	}
	return ""
}

// place is where a stop of the order is.
func (o *Order) place(kind fleet.StopKind) place.Place {
	switch {
	case kind == fleet.Dropoff:
		return o.Dropoff
	case o.HandedInAt != nil:
		return *o.HandedInAt
	default:
		return o.Pickup
	}
}

func (o *Order) visibleTo(caller auth.Caller) bool {
	return caller.Staff() || caller.Merchant != "" && caller.Merchant == o.Merchant || caller.Driver != "" && caller.Driver == o.Driver
}

func pointOf(p place.Place) geo.Point { return geo.Point{Lat: *p.Lat, Lon: *p.Lon} }

func idsOf(orders []*Order) []ids.Order {
	all := make([]ids.Order, len(orders))
	for i, o := range orders {
		all[i] = o.ID
	}
	return all
}

// addPhotos fills in the photos of orders.
func addPhotos(tx *db.Tx, orders ...*Order) error {
	found, err := photos.Of(tx, idsOf(orders))
	for _, o := range orders {
		o.Photos = append([]photos.Photo{}, found[o.ID]...)
	}
	return err
}
