// Package dispatch owns orders, offers, each driver's stops and the event log.
//
// An order never has two holders. Every change goes through transact, which
// locks the orders and then the drivers involved, and every change of state
// goes through the table in state.go.
package dispatch

import (
	"sync"

	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/geo/addresses"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/loop"
	"reparto/internal/settings"
	"reparto/photos"
)

// Desk is where orders meet drivers.
type Desk struct {
	db        *db.DB
	clock     clock.Clock
	settings  *settings.Store
	fleet     *fleet.Fleet
	photos    *photos.Store
	addresses *addresses.Finder
	etas      *eta.Estimator

	wake loop.Bell // rung when an order or a driver becomes free

	sweeping sync.Mutex
	watched  map[ids.Driver]watched // under sweeping
	pins     pinSearch
}

// New returns the desk of a database.
func New(d *db.DB, now clock.Clock, s *settings.Store, f *fleet.Fleet, p *photos.Store, a *addresses.Finder, e *eta.Estimator) *Desk {
	return &Desk{db: d, clock: now, settings: s, fleet: f, photos: p, addresses: a, etas: e, wake: loop.NewBell()}
}
