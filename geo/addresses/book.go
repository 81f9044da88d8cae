package addresses

import (
	"context"
	"maps"
	"slices"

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

// Lookup finds addresses for one merchant. It has read the address book for them all at once.
type Lookup struct {
	// Final is the edition in which asking again would find no more. It is the zero one if an outside geocoder might.
	Final Edition

	finder *Finder
	pins   map[string]geo.Point // by address
}

// Lookup prepares to find these addresses, and no others.
func (f *Finder) Lookup(ctx context.Context, merchant ids.Merchant, addresses ...string) (Lookup, error) {
	l, spellings := Lookup{finder: f, pins: map[string]geo.Point{}}, map[string][]string{}
	if f.outside == nil {
		l.Final = f.Edition()
	}
	for _, address := range addresses {
		key := places.Key(address)
		spellings[key] = append(spellings[key], address)
	}
	if len(spellings) == 0 {
		return l, nil
	}
	var key string
	var pin geo.Point
	tx, args := f.db.Reader(ctx), db.Args{merchant}
	where := db.In(tx, "key", &args, slices.Collect(maps.Keys(spellings)))
	return l, tx.Each([]any{&key, &pin.Lat, &pin.Lon}, func() error {
		for _, address := range spellings[key] {
			l.pins[address] = pin // the latest wins
		}
		return nil
	}, `SELECT key, lat, lon FROM address_book WHERE `+where+` AND merchant_id IN ('', $1) ORDER BY id`, args...)
}

// remembered labels the pin with the asker's own words, since the entry's may be another merchant's.
func (l Lookup) remembered(address string) []Candidate {
	pin, found := l.pins[address]
	if !found {
		return nil
	}
	return []Candidate{{places.Match{Point: pin, Label: address, Precision: places.House, Sure: true}, place.ByAddressBook}}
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
