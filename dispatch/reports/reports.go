// Package reports owns the month's end: statements, drivers' work and service rates.
package reports

import (
	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/ledger"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/loop"
	"reparto/internal/settings"
)

// Reports reads what the other features have recorded.
type Reports struct {
	DB       *db.DB
	Clock    clock.Clock
	Settings *settings.Store
	Fleet    *fleet.Fleet
	Desk     *dispatch.Desk
	Ledger   *ledger.Book
}

// Tasks is the background work.
func (*Reports) Tasks() []loop.Task { return nil }
