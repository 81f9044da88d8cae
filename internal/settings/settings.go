// Package settings owns what the company can change while the server runs.
package settings

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	_ "time/tzdata" // a small VM may have no zone files

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/place"
)

// Settings is every setting. Only those that were changed are stored.
type Settings struct {
	Name            string        `json:"company_name" required:"false" maxLength:"200" doc:"Shown to staff, drivers and recipients"`
	OfferTTL        clock.Seconds `json:"offer_ttl_s" required:"false" minimum:"1" maximum:"86400" doc:"The lease: how long a driver has to answer"`
	OfferLead       clock.Seconds `json:"offer_lead_s" required:"false" minimum:"1" maximum:"86400" doc:"How long before its driver has to leave an offer goes out"`
	OfferPause      clock.Seconds `json:"offer_pause_s" required:"false" minimum:"1" maximum:"86400" doc:"The wait before an order that every candidate refused goes round again"`
	OfferRadius     float64       `json:"offer_radius_m" required:"false" minimum:"1" maximum:"20100000" doc:"A driver farther than this from the pickup is no candidate"`
	PickupTime      clock.Seconds `json:"pickup_time_s" required:"false" minimum:"0" maximum:"7200" doc:"How long a driver spends at a pickup, for ETAs"`
	DropoffTime     clock.Seconds `json:"dropoff_time_s" required:"false" minimum:"0" maximum:"7200" doc:"How long a driver spends at a drop-off, for ETAs"`
	LateAfter       clock.Seconds `json:"late_after_s" required:"false" minimum:"60" maximum:"604800" doc:"An automatic order with no window is running late if it is expected this long after it was ready"`
	PositionMaxAge  clock.Seconds `json:"position_max_age_s" required:"false" minimum:"1" maximum:"86400" doc:"A driver silent for longer is no candidate"`
	ShiftMax        clock.Seconds `json:"shift_max_s" required:"false" minimum:"1" maximum:"604800" doc:"A shift with no planned end closes itself after this, flagged"`
	PositionDays    int           `json:"position_retention_days" required:"false" minimum:"1" maximum:"3650" doc:"Fixes older than this are deleted"`
	PhotoDays       int           `json:"photo_retention_days" required:"false" minimum:"0" maximum:"36500" doc:"The files of photos older than this are deleted, and their records stay; 0 keeps them for ever"`
	PhotoExpected   bool          `json:"photo_expected" required:"false" doc:"Drivers are asked for a photo at the door, and the board shows a delivery without one"`
	TrackingTTL     clock.Seconds `json:"tracking_ttl_s" required:"false" minimum:"60" maximum:"31536000" doc:"How long a recipient's link lasts after the order ends"`
	TileURL         string        `json:"tile_url" required:"false" maxLength:"500" doc:"Raster tiles for the console, with {z}, {x} and {y}, in place of the imported map's"`
	TileAttribution string        `json:"tile_attribution" required:"false" maxLength:"200" doc:"The credit that those tiles need, as plain text"`
	WebhooksPrivate bool          `json:"webhooks_allow_private" required:"false" doc:"Whether a webhook may go to a private or loopback address"`
	Depot           *place.Place  `json:"depot,omitempty" doc:"Where parcels are handed in; null removes it"`
	Timezone        string        `json:"timezone" required:"false" maxLength:"64" doc:"An IANA name; sets the working day"`
	Country         string        `json:"country" required:"false" minLength:"2" maxLength:"2" doc:"ISO 3166 code"`
	Currency        string        `json:"currency" required:"false" minLength:"3" maxLength:"3" doc:"ISO 4217 code"`

	// The rate card, in the currency's minor unit. While every amount is 0, orders get no price.
	PriceBase      int64         `json:"price_base" required:"false" minimum:"0" maximum:"1000000000" doc:"Charged for every order"`
	PricePerKm     int64         `json:"price_per_km" required:"false" minimum:"0" maximum:"1000000000" doc:"For each kilometre from pickup to drop-off beyond those included, by the metre"`
	PriceIncluded  int           `json:"price_included_m" required:"false" minimum:"0" maximum:"1000000" doc:"The distance that the base price covers"`
	PricePerParcel int64         `json:"price_per_parcel" required:"false" minimum:"0" maximum:"1000000000" doc:"For each parcel after the first"`
	PriceSmall     int64         `json:"price_small" required:"false" minimum:"0" maximum:"1000000000" doc:"Added for a small order, or one with no size"`
	PriceMedium    int64         `json:"price_medium" required:"false" minimum:"0" maximum:"1000000000" doc:"Added for a medium order"`
	PriceLarge     int64         `json:"price_large" required:"false" minimum:"0" maximum:"1000000000" doc:"Added for a large order"`
	PriceMinimum   int64         `json:"price_minimum" required:"false" minimum:"0" maximum:"1000000000" doc:"No order costs less"`
	PriceLoadMax   int           `json:"price_load_max_pct" required:"false" minimum:"0" maximum:"200" doc:"The most that load near the pickup adds to a price, in percent; 0 turns it off"`
	QuoteTTL       clock.Seconds `json:"quote_ttl_s" required:"false" minimum:"1" maximum:"86400" doc:"How long a quote holds"`

	location *time.Location
}

// Defaults are a new company's settings.
func Defaults() Settings {
	return Settings{
		OfferTTL: 30, OfferLead: 60, OfferPause: 30, OfferRadius: 25000, PickupTime: 120, DropoffTime: 120, LateAfter: 3600,
		PositionMaxAge: 120, ShiftMax: 50400, PositionDays: 60, PhotoExpected: true, TrackingTTL: 172800, QuoteTTL: 900,
		Timezone: "Europe/Madrid", Country: "ES", Currency: "EUR",
	}
}

// Location is the company's time zone.
func (s *Settings) Location() *time.Location { return s.location }

// tileURL allows nothing in its origin that could end a header's value.
var tileURL = regexp.MustCompile(`^(https?://[A-Za-z0-9.-]+(:[0-9]+)?)/\S*$`)

// TileOrigin is the scheme and host of the tile URL, or empty.
func (s *Settings) TileOrigin() string {
	if match := tileURL.FindStringSubmatch(s.TileURL); match != nil {
		return match[1]
	}
	return ""
}

// CurrencyDecimals is how many places the minor unit has. Pages are told, since browsers disagree on some currencies.
func (s *Settings) CurrencyDecimals() int {
	places, _ := currency.Standard.Rounding(currency.MustParseISO(s.Currency))
	return places
}

// Day returns the bounds of the company's working day that holds t.
func (s *Settings) Day(t clock.Time) (first, last clock.Time) {
	y, m, d := t.UTC().In(s.location).Date()
	return clock.Of(time.Date(y, m, d, 0, 0, 0, 0, s.location)), clock.Of(time.Date(y, m, d+1, 0, 0, 0, 0, s.location)) - 1
}

// FreshSince returns the oldest last_seen that still counts as present at now.
func (s *Settings) FreshSince(now clock.Time) clock.Time {
	return now.Add(-s.PositionMaxAge.Duration())
}

// KeptSince returns the time of the oldest fix that is still kept at now.
func (s *Settings) KeptSince(now clock.Time) clock.Time {
	return now.Add(-time.Duration(s.PositionDays) * 24 * time.Hour)
}

// Changes maps the names of settings to their new values. A null restores the default.
type Changes map[string]json.RawMessage

// settings returns the defaults with the changes applied.
func (c Changes) settings() (*Settings, error) {
	s := Defaults()
	text, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fault.Invalid("body", "%v", err)
	}
	if s.location, err = time.LoadLocation(s.Timezone); err != nil || s.Timezone == "" || s.Timezone == "Local" {
		return nil, fault.Invalid("timezone", "give an IANA time zone, such as Europe/Madrid")
	}
	if region, err := language.ParseRegion(s.Country); err != nil || !region.IsCountry() {
		return nil, fault.Invalid("country", "give a two-letter country code, such as ES")
	}
	if _, err := currency.ParseISO(s.Currency); err != nil {
		return nil, fault.Invalid("currency", "give a three-letter currency code, such as EUR")
	}
	if u := s.TileURL; u != "" && (s.TileOrigin() == "" || !strings.Contains(u, "{z}") || !strings.Contains(u, "{x}") || !strings.Contains(u, "{y}")) {
		return nil, fault.Invalid("tile_url", "give a URL such as https://tiles.example.com/{z}/{x}/{y}.png")
	}
	s.Country, s.Currency = strings.ToUpper(s.Country), strings.ToUpper(s.Currency)
	if s.Depot != nil {
		if err = s.Depot.Check("depot"); err == nil && !s.Depot.Pinned() {
			err = fault.Invalid("depot.lat", "that address was not found for sure, so give lat and lon too")
		}
	}
	return &s, err
}

// Store keeps the settings in the database, and the current ones in memory.
type Store struct {
	db      *db.DB
	current atomic.Pointer[Settings]
	mu      sync.Mutex // held from reading the table to publishing what was read
}

// Open loads the settings.
func Open(ctx context.Context, d *db.DB) (*Store, error) {
	s := &Store{db: d}
	return s, s.Refresh(ctx)
}

// Get returns the current settings, which the caller must not change.
func (s *Store) Get() *Settings { return s.current.Load() }

// Refresh reads the settings again.
func (s *Store) Refresh(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	loaded, err := load(s.db.Reader(ctx), nil)
	if err == nil {
		s.current.Store(loaded)
	}
	return err
}

// Change applies all of the changes or none.
func (s *Store) Change(ctx context.Context, changes Changes) (*Settings, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		changed, err := load(tx, changes)
		if err != nil {
			return err
		}
		for name, value := range changes {
			err := tx.Exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`,
				name, db.JSON(&value))
			if err != nil {
				return err
			}
		}
		tx.AfterCommit(func() { s.current.Store(changed) })
		return nil
	})
	return s.Get(), err
}

func load(tx *db.Tx, changes Changes) (*Settings, error) {
	stored := Changes{}
	var name, value string
	err := tx.Each([]any{&name, &value}, func() error {
		stored[name] = json.RawMessage(value)
		return nil
	}, `SELECT name, value FROM settings`)
	if err != nil {
		return nil, err
	}
	maps.Copy(stored, changes)
	return stored.settings()
}
