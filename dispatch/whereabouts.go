package dispatch

import (
	"context"

	"reparto/internal/db"
)

// InCustody returns the orders whose goods the company has: in a vehicle or at the depot, cancelled or not.
func (d *Desk) InCustody(ctx context.Context) ([]Order, error) {
	return db.All(d.db.Reader(ctx), (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE custody IN ('driver', 'depot', 'other_driver') ORDER BY id`)
}

// InDoubt returns the orders whose parcels may not all be where their custody says.
func (d *Desk) InDoubt(ctx context.Context) ([]Order, error) {
	return db.All(d.db.Reader(ctx), (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE id IN (
		SELECT id FROM orders WHERE attention <> '[]' AND (attention LIKE '%"late_report"%' OR attention LIKE '%"parcel_missing"%')
		UNION SELECT id FROM orders WHERE state = 'accepted' AND labels LIKE '%"load"%') ORDER BY id`)
}
