package db

import (
	"context"
	"errors"
	"fmt"
)

// Empty reports whether the Postgres database at url holds no table, view or
// sequence, Reparto's or anyone else's. Unlike Open, it writes nothing.
func Empty(ctx context.Context, url string) (bool, error) {
	d := &DB{config: Config{URL: url}}
	if err := d.connectPostgres(); err != nil {
		return false, err
	}
	empty, err := Value[bool](d.Reader(ctx), `
		SELECT count(*) = 0 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'`)
	if err != nil {
		err = fmt.Errorf("look into the database: %w", err)
	}
	return empty, errors.Join(err, d.Close())
}
