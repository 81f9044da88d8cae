package dispatch

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/photos"
)

// TrackingPath is where a recipient's page is, before its token.
const TrackingPath = "/t/"

const orderPrefix = "ord"

// tokens makes a recipient's token by encrypting the order's id, which is one
// block. So it is stored nowhere, tells nothing, and a guess decrypts to no order.
type tokens struct{ block cipher.Block }

func openTokens(ctx context.Context, d *db.DB) (tokens, error) {
	secret, err := d.Secret(ctx, "tracking", rand.Text())
	if err != nil {
		return tokens{}, err
	}
	block, err := aes.NewCipher(auth.Hash(secret))
	return tokens{block}, err
}

func (t tokens) seal(id ids.Order) []byte {
	number := ulid.MustParse(strings.TrimPrefix(string(id), orderPrefix+"_"))
	t.block.Encrypt(number[:], number[:])
	return number[:]
}

func (t tokens) of(id ids.Order) string { return base64.RawURLEncoding.EncodeToString(t.seal(id)) }

// pin comes from encrypting the token again, so it too is stored nowhere.
func (t tokens) pin(id ids.Order) string {
	block := t.seal(id)
	t.block.Encrypt(block, block)
	return fmt.Sprintf("%04d", binary.BigEndian.Uint64(block)%10_000)
}

func (t tokens) order(token string) ids.Order {
	var number ulid.ULID
	if block, err := base64.RawURLEncoding.Strict().DecodeString(token); err == nil && len(block) == len(number) {
		t.block.Decrypt(number[:], block)
	}
	return ids.Order(orderPrefix + "_" + strings.ToLower(number.String()))
}

// linkStem is the part of a link that is no secret. A stored answer holds it, so that a repeat
// gets the first answer even if the server has moved. Drivers get no link: it would outlast their hold on the order.
func (d *Desk) linkStem(caller auth.Caller) string {
	if caller.Driver != "" {
		return ""
	}
	return d.PublicURL + TrackingPath
}

// AddLinks gives orders their recipients' links. It comes after any answer is stored.
func (d *Desk) AddLinks(caller auth.Caller, orders ...*Order) {
	for _, o := range orders {
		if stem := d.linkStem(caller); o != nil && stem != "" {
			o.TrackingURL = cmp.Or(o.TrackingURL, stem) + d.tokens.of(o.ID)
		}
	}
}

// Tracking is what the recipient of an order may know. It says nothing of any other order.
type Tracking struct {
	State       State        `json:"state" enum:"pending,offered,accepted,picked_up,delivered,failed,returned,cancelled"`
	Reference   string       `json:"reference,omitempty"`
	Sender      string       `json:"sender,omitempty"`
	CashDue     Money        `json:"cash_due,omitempty" doc:"Until the order ends"`
	PIN         string       `json:"pin,omitempty" doc:"What the recipient tells the driver, until the order ends"`
	NextAttempt clock.Date   `json:"next_attempt_on,omitempty" format:"date"`
	Returning   bool         `json:"returning,omitempty"`
	DriverName  string       `json:"driver_name,omitempty" doc:"The first name"`
	Vehicle     geo.Vehicle  `json:"vehicle,omitempty" enum:"foot,bicycle,moped,car,van"`
	ETA         *eta.Arrival `json:"eta,omitempty"`
	// Both are there only while this drop-off is the driver's next stop.
	DriverPosition *geo.Point `json:"driver_position,omitempty" doc:"Only after pickup, while this drop-off is the driver's next stop"`
	Destination    *geo.Point `json:"destination,omitempty" doc:"With driver_position"`
	CreatedAt      clock.Time `json:"created_at"`
	PickedUpAt     clock.Time `json:"picked_up_at,omitempty"`
	EndedAt        clock.Time `json:"ended_at,omitempty"`
	PhotoURL       string     `json:"photo_url,omitempty" doc:"The proof of a delivery, once it is ready"`
}

func (d *Desk) tracked(ctx context.Context, token string) (*Order, error) {
	tx := d.db.Reader(ctx)
	o, err := readAnyOrder(tx, d.tokens.order(token))
	if fault.As(err) != nil || err == nil && o.EndedAt != 0 && d.clock() > o.EndedAt.Add(d.settings.Get().TrackingTTL.Duration()) {
		return nil, fault.New(fault.KindNotFound, "this link is wrong, or has expired")
	}
	return o, err
}

// Track needs no key: the token is one.
func (d *Desk) Track(ctx context.Context, token string) (t Tracking, err error) {
	o, err := d.tracked(ctx, token)
	if err != nil {
		return t, err
	}
	tx := d.db.Reader(ctx)
	t = Tracking{State: o.State, Reference: o.Reference, Sender: o.Pickup.Name, CreatedAt: o.CreatedAt, EndedAt: o.EndedAt}
	if !o.State.ended() {
		t.CashDue, t.NextAttempt, t.Returning = o.CashDue, o.NextAttempt, o.Returning
		if o.requires(ByPIN) {
			t.PIN = d.tokens.pin(o.ID)
		}
	}
	switch _, err := proofOf(tx, o); {
	case fault.As(err) != nil:
	case err != nil:
		return t, err
	default:
		t.PhotoURL = d.PublicURL + "/v1/tracking/" + token + "/photo"
	}
	if o.Custody != WithSender {
		if t.PickedUpAt, err = db.Value[clock.Time](tx, `SELECT coalesce(max(occurred_at), 0) FROM events WHERE order_id = $1 AND type = $2`, o.ID, OrderPickedUp); err != nil {
			return t, err
		}
	}
	if o.Driver == "" {
		return t, nil
	}
	driver, err := fleet.Read(tx, o.Driver)
	if err == nil {
		err = d.addETAs(ctx, o)
	}
	if err != nil {
		return t, err
	}
	t.DriverName, t.Vehicle = givenName(driver.Name, d.settings.Get().Country), driver.Vehicle
	if o.ETA != nil {
		t.ETA = o.ETA.Dropoff
	}
	live, next := d.fleet.Live(driver.ID), slices.Index(driver.Stops, fleet.Stop{Order: o.ID, Kind: fleet.Dropoff}) == 0
	if o.State == PickedUp && next && driver.InShift(live.Fix.At) && live.Seen >= d.settings.Get().FreshSince(d.clock()) {
		if t.DriverPosition = new(live.Fix.Point()); o.Dropoff.Pinned() {
			t.Destination = new(pointOf(o.Dropoff))
		}
	}
	return t, nil
}

// givenName is the last word where the family's name is written first.
func givenName(name, country string) string {
	words := strings.Fields(name)
	if slices.Contains([]string{"VN", "HU", "CN", "TW", "KR", "JP"}, country) {
		return words[len(words)-1]
	}
	return words[0]
}

// proofLead is how long before the tap on "delivered" its photo may have been sent.
const proofLead = 10 * time.Minute

// proofOf is the latest photo of a delivery that is ready. One from a pickup, a failed
// attempt or a former holder may show someone else's parcels or door.
func proofOf(tx *db.Tx, o *Order) (proof photos.Photo, err error) {
	if o.State != Delivered {
		return proof, fault.NotFound("photo")
	}
	events, err := db.All(tx, (*Event).fields, `SELECT `+eventColumns+` FROM events WHERE order_id = $1 AND type IN ($2, $3) ORDER BY seq DESC`, o.ID, PhotoReceived, OrderFailed)
	if err = cmp.Or(err, addPhotos(tx, o)); err != nil {
		return proof, err
	}
	for _, e := range events {
		if e.Type == OrderFailed || e.At < o.EndedAt.Add(-proofLead) {
			break
		}
		ready := func(p photos.Photo) bool { return string(p.ID) == e.Data["photo_id"] && p.State == photos.Ready }
		if i := slices.IndexFunc(o.Photos, ready); i >= 0 && e.Driver == o.Driver {
			return o.Photos[i], nil
		}
	}
	return proof, fault.NotFound("photo")
}

// Proof opens the photo that a recipient may see.
func (d *Desk) Proof(ctx context.Context, token string) (io.ReadSeekCloser, error) {
	o, err := d.tracked(ctx, token)
	if err != nil {
		return nil, err
	}
	p, err := proofOf(d.db.Reader(ctx), o)
	if err != nil {
		return nil, err
	}
	return d.photos.Read(ctx, p, photos.Image)
}
