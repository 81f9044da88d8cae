package addresses

import (
	"context"

	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/place"
)

// EntryID identifies an entry of the address book.
type EntryID string

// Entry is a pin that a person put on an address. What staff pin holds for
// everyone; what a merchant pins holds for that merchant, who can mislead no other.
type Entry struct {
	ID       EntryID      `json:"id"`
	Merchant ids.Merchant `json:"merchant_id,omitempty"`
	Address  string       `json:"address"`
	geo.Point
	PinnedAt clock.Time `json:"pinned_at"`
}

const entryColumns = `id, merchant_id, address, lat, lon, pinned_at`

func (e *Entry) fields() []any {
	return []any{&e.ID, &e.Merchant, &e.Address, &e.Lat, &e.Lon, &e.PinnedAt}
}

// Remember keeps a corrected pin for the next order to its address.
func (f *Finder) Remember(tx *db.Tx, by auth.Caller, p place.Place) error {
	key := places.Key(p.Address)
	if key == "" {
		return nil
	}
	tx.AfterCommit(func() { f.changes.Add(1) })
	e := Entry{ids.New[EntryID]("adr"), by.Merchant, p.Address, geo.Point{Lat: *p.Lat, Lon: *p.Lon}, f.clock()}
	return tx.Exec(`INSERT INTO address_book (`+entryColumns+`, key) VALUES (`+db.Marks(7)+`)
		ON CONFLICT (key, merchant_id) DO UPDATE SET id = $1, address = $3, lat = $4, lon = $5, pinned_at = $6`, append(e.fields(), key)...)
}

// remembered labels the pin with the asker's own words, since the entry's may be another merchant's.
func (f *Finder) remembered(ctx context.Context, merchant ids.Merchant, address string) ([]Candidate, error) {
	return db.All(f.db.Reader(ctx), func(c *Candidate) []any {
		c.Label, c.Precision, c.Sure, c.Source = address, places.House, true, place.ByAddressBook
		return []any{&c.Lat, &c.Lon}
	}, `SELECT lat, lon FROM address_book WHERE key = $1 AND merchant_id IN ('', $2) ORDER BY id DESC LIMIT 1`, places.Key(address), merchant)
}

// Book lists a merchant's own entries, or all of them for staff, oldest first.
func (f *Finder) Book(ctx context.Context, caller auth.Caller, r page.Request) (page.Of[Entry], error) {
	after, err := page.After[EntryID](r)
	if err != nil {
		return page.Of[Entry]{}, err
	}
	entries, err := db.All(f.db.Reader(ctx), (*Entry).fields,
		`SELECT `+entryColumns+` FROM address_book WHERE id > $1 AND ($2 OR merchant_id = $3) ORDER BY id LIMIT $4`, after, caller.Staff(), caller.Merchant, r.Limit+1)
	if err != nil {
		return page.Of[Entry]{}, err
	}
	return page.Cut(r, entries, func(e Entry) EntryID { return e.ID })
}

// Forget deletes an entry. Orders that it has pinned keep their pins.
func (f *Finder) Forget(ctx context.Context, caller auth.Caller, id EntryID) (e Entry, err error) {
	err = f.db.Write(ctx, func(tx *db.Tx) error {
		e, err = db.One(tx, (*Entry).fields, `DELETE FROM address_book WHERE id = $1 AND ($2 OR merchant_id = $3) RETURNING `+entryColumns, id, caller.Staff(), caller.Merchant)
		return db.Found(err, "address")
	})
	return e, err
}
