// Package addresses owns the finding of an address: in the address book, then on
// the map, then at an outside geocoder if the operator has named one.
package addresses

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"

	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/geo/places"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/place"
	"reparto/internal/settings"
)

// Candidate is a place that an address may mean.
type Candidate struct {
	places.Match
	Source place.Locator `json:"source" enum:"address_book,map,geocoder"`
}

// Finder looks in every source.
type Finder struct {
	db      *db.DB
	clock   clock.Clock
	log     *slog.Logger
	atlas   *atlas.Atlas
	outside *nominatim // nil if there is none
	changes atomic.Int64
}

// New returns a finder. geocoderURL may be empty.
func New(d *db.DB, now clock.Clock, s *settings.Store, a *atlas.Atlas, geocoderURL string, log *slog.Logger) *Finder {
	return &Finder{db: d, clock: now, log: log, atlas: a, outside: newNominatim(geocoderURL, s)}
}

// Edition differs whenever an address that was not found might now be.
type Edition struct {
	mapID string
	book  int64
}

// Edition returns the present one.
func (f *Finder) Edition() Edition { return Edition{f.atlas.Map().Info.ID, f.changes.Load() + 1} }

// Query is an address as someone typed it.
type Query struct {
	Text  string `query:"q" required:"true" minLength:"1" maxLength:"500"`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"10"`
	Local bool   `query:"local" doc:"Never ask the outside geocoder, as while someone is still typing"`
}

// Search lists what an address may mean to a merchant, or with none to the company, best first.
func (f *Finder) Search(ctx context.Context, merchant ids.Merchant, q Query) (page.Of[Candidate], error) {
	l, err := f.Lookup(ctx, merchant, q.Text)
	if err != nil {
		return page.Of[Candidate]{}, err
	}
	found, err := l.search(ctx, q)
	if errors.Is(err, errGeocoder) && len(found) > 0 {
		f.log.Warn("an address was looked for on the map alone", "error", err)
		err = nil
	}
	return page.All(found), err
}

func (l Lookup) search(ctx context.Context, q Query) (found []Candidate, err error) {
	if strings.TrimSpace(q.Text) == "" {
		return nil, fault.Invalid("q", "give an address")
	}
	f, found := l.finder, l.remembered(q.Text)
	corrected := len(found) > 0
	for _, match := range f.atlas.Map().Places.Search(q.Text, q.Limit) {
		match.Sure = match.Sure && !corrected
		found = append(found, Candidate{match, place.ByMap})
	}
	if f.outside != nil && !q.Local && (len(found) == 0 || !found[0].Sure) {
		var others []Candidate
		// It knows less of the company's town than the map does, so it goes first only for a house that the map lacks.
		if others, err = f.outside.search(ctx, q.Text); len(found) > 0 && found[0].Precision == places.House {
			for i := range others {
				others[i].Sure = false
			}
		}
		if len(others) > 0 && others[0].Sure {
			found = slices.Concat(others, found)
		} else {
			found = append(found, others...)
		}
	}
	return found[:min(len(found), q.Limit)], err
}

// Pin gives coordinates to a place that has only an address, if a source is sure of them.
// It returns what was matched, or nothing. Unless local, it may wait for the outside geocoder.
func (l Lookup) Pin(ctx context.Context, p *place.Place, local bool) (label string, err error) {
	if p.Pinned() {
		return "", nil
	}
	found, err := l.search(ctx, Query{p.Address, 1, local})
	if err != nil || len(found) == 0 || !found[0].Sure {
		return "", err
	}
	p.Lat, p.Lon, p.LocatedBy = &found[0].Lat, &found[0].Lon, found[0].Source
	return found[0].Label, nil
}

// Pin is Lookup.Pin for one place.
func (f *Finder) Pin(ctx context.Context, merchant ids.Merchant, p *place.Place, local bool) error {
	l, err := f.Lookup(ctx, merchant, p.Address)
	if err == nil {
		_, err = l.Pin(ctx, p, local)
	}
	return err
}

// Reverse names what is at a point, if the map knows.
func (f *Finder) Reverse(p geo.Point) page.Of[Candidate] {
	if match, found := f.atlas.Map().Places.Reverse(p); found {
		return page.All([]Candidate{{match, place.ByMap}})
	}
	return page.All[Candidate](nil)
}

// PinDepot finds the depot in a change of settings, if it is given by its address alone.
func (f *Finder) PinDepot(ctx context.Context, changes settings.Changes) (err error) {
	var depot place.Place
	if json.Unmarshal(changes["depot"], &depot) != nil || depot.Check("depot") != nil {
		return nil //nolint:nilerr // there is none, or the settings will say what is wrong with it
	}
	if err = f.Pin(ctx, "", &depot, false); err == nil {
		changes["depot"], err = json.Marshal(depot)
	}
	return err
}
