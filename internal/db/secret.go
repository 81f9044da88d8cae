package db

import "context"

// Secret returns one of the installation's own secrets. fresh becomes it, if there is none yet.
func (d *DB) Secret(ctx context.Context, name, fresh string) (secret string, err error) {
	err = d.Write(ctx, func(tx *Tx) error {
		secret, err = Value[string](tx, `INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING value`, name, fresh)
		return err
	})
	return secret, err
}
