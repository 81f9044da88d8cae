package dispatch

import (
	"context"

	"reparto/internal/db"
)

// InCustody returns the orders whose goods the company has: in a vehicle or at the depot, cancelled or not.
func (d *Desk) InCustody(ctx context.Context) ([]Order, error) {
	return db.All(d.db.Reader(ctx), (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE custody IN ('driver', 'depot', 'other_driver') ORDER BY id`)
}
