// Package dispatch owns orders, offers, each driver's stops and the event log.
//
// An order never has two holders. Every change goes through transact, which
// locks the orders and then the drivers involved, and every change of state
// goes through the table in state.go.
package dispatch

import (
	"context"
	"sync"
	"sync/atomic"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/dispatch/notify"
	"reparto/dispatch/prices"
	"reparto/geo/addresses"
	"reparto/geo/atlas"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/loop"
	"reparto/internal/settings"
	"reparto/photos"
)

// Parts are the features that a desk works with.
type Parts struct {
	Settings  *settings.Store
	Fleet     *fleet.Fleet
	Photos    *photos.Store
	Addresses *addresses.Finder
	Atlas     *atlas.Atlas
	ETAs      *eta.Estimator
	Push      *notify.Push
}

// Desk is where orders meet drivers.
type Desk struct {
	// PublicURL is the base of the recipients' links. Set it before the first request.
	PublicURL string

	db        *db.DB
	clock     clock.Clock
	settings  *settings.Store
	fleet     *fleet.Fleet
	photos    *photos.Store
	addresses *addresses.Finder
	atlas     *atlas.Atlas
	etas      *eta.Estimator
	push      *notify.Push
	tokens    tokens

	wake loop.Bell // rung when an order or a driver becomes free

	sweeping sync.Mutex
	watched  map[ids.Driver]watched // under sweeping
	pool     pool                   // under sweeping
	pins     pinSearch

	surveys surveys
	cards   prices.Cards
	load    prices.Load[square]

	listeners []Listener
	watchers  watchers
	waiting   atomic.Pointer[map[ids.Order]match.Wait] // as of the latest round
}

// OpenDesk returns the desk of a database.
func OpenDesk(ctx context.Context, d *db.DB, now clock.Clock, p Parts) (*Desk, error) {
	tokens, err := openTokens(ctx, d)
	return &Desk{
		db: d, clock: now, tokens: tokens, wake: loop.NewBell(),
		settings: p.Settings, fleet: p.Fleet, photos: p.Photos, addresses: p.Addresses, atlas: p.Atlas, etas: p.ETAs, push: p.Push,
	}, err
}
