package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"reparto/geo"
	"reparto/internal/testkit/postgres"
)

const (
	postGISSchema = `
		CREATE EXTENSION postgis;
		CREATE TABLE live (driver text PRIMARY KEY, at bigint NOT NULL, point geography NOT NULL, available boolean NOT NULL DEFAULT true);
		CREATE INDEX ON live USING gist (point) WHERE available;
		CREATE TABLE history (
			driver text, at bigint, seq bigint, lat float8, lon float8, accuracy real, speed real, heading real,
			PRIMARY KEY (driver, at))`

	postGISStore = `
		WITH fixes AS (
			SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::float8[], $5::float8[], $6::float8[], $7::float8[], $8::float8[])
				AS f (driver, at, seq, lat, lon, accuracy, speed, heading)
		), moved AS (
			INSERT INTO live (driver, at, point) SELECT driver, at, ST_Point(lon, lat, 4326)::geography FROM fixes
			ON CONFLICT (driver) DO UPDATE SET at = excluded.at, point = excluded.point WHERE live.at < excluded.at
		)
		INSERT INTO history SELECT * FROM fixes ON CONFLICT DO NOTHING`

	// Cutting to the radius afterwards lets the index give the nearest and stop.
	postGISNearest = `
		SELECT driver, ST_Y(point::geometry), ST_X(point::geometry), distance FROM (
			SELECT driver, point, point <-> ST_Point($2, $1, 4326)::geography AS distance
			FROM live WHERE available ORDER BY distance LIMIT %d
		) nearest WHERE distance <= %d ORDER BY distance`
)

type postGIS struct {
	server *postgres.Server
	pid    int
	ids    []string
}

// startPostgres starts a server that syncs every commit, with memory and a log fit for the load.
func startPostgres(ctx context.Context) (*postgres.Server, int, error) {
	server, err := postgres.Start(ctx, "shared_buffers=512MB", "max_wal_size=4GB")
	if err != nil {
		return nil, 0, err
	}
	pid, err := server.PID()
	if err != nil {
		return nil, 0, errors.Join(err, server.Close())
	}
	return server, pid, nil
}

func startPostGIS(ctx context.Context, _ rig, drivers int) (system, error) {
	server, pid, err := startPostgres(ctx)
	if err != nil {
		return nil, err
	}
	p := postGIS{server, pid, peerIDs(drivers)}
	if err := p.install(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p postGIS) install(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, p.server.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) //nolint:errcheck // the schema is already committed
	var available bool
	if err := conn.QueryRow(ctx, `SELECT count(*) > 0 FROM pg_available_extensions WHERE name = 'postgis'`).Scan(&available); err != nil {
		return err
	}
	if !available {
		return fmt.Errorf("the extension is %w", errNotInstalled)
	}
	_, err = conn.Exec(ctx, postGISSchema)
	return err
}

// tidy does what autovacuum would in time, so that searches meet no dead rows.
func (p postGIS) tidy(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, p.server.URL)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `VACUUM ANALYZE`)
	return errors.Join(err, conn.Close(ctx))
}

func (p postGIS) pids() []int         { return []int{p.pid} }
func (p postGIS) driverIDs() []string { return p.ids }
func (p postGIS) close() error        { return p.server.Close() }

func (p postGIS) connect(ctx context.Context) (session, error) {
	conn, err := pgx.Connect(ctx, p.server.URL)
	return postGISSession{conn, p.ids, fmt.Sprintf(postGISNearest, searchLimit, searchRadius)}, err
}

type postGISSession struct {
	conn   *pgx.Conn
	ids    []string
	search string
}

func column[T any](fixes []fix, of func(fix) T) []T {
	values := make([]T, len(fixes))
	for i, f := range fixes {
		values[i] = of(f)
	}
	return values
}

func (s postGISSession) store(ctx context.Context, fixes []fix) error {
	tag, err := s.conn.Exec(ctx, postGISStore,
		column(fixes, func(f fix) string { return s.ids[f.driver] }),
		column(fixes, func(f fix) int64 { return int64(f.at) }),
		column(fixes, func(f fix) int64 { return int64(f.seq) }),
		column(fixes, func(f fix) float64 { return f.Lat }),
		column(fixes, func(f fix) float64 { return f.Lon }),
		column(fixes, func(f fix) float64 { return f.accuracy }),
		column(fixes, func(f fix) float64 { return f.speed }),
		column(fixes, func(f fix) float64 { return f.heading }))
	if err != nil {
		return err
	}
	return allAccepted(int(tag.RowsAffected()), len(fixes))
}

func (s postGISSession) nearest(ctx context.Context, p geo.Point, found *[]string) error {
	rows, err := s.conn.Query(ctx, s.search, p.Lat, p.Lon)
	if err != nil {
		return err
	}
	var id string
	_, err = pgx.ForEachRow(rows, []any{&id, nil, nil, nil}, func() error {
		if found != nil {
			*found = append(*found, id)
		}
		return nil
	})
	return err
}

func (s postGISSession) withdraw(ctx context.Context, driver int) error {
	_, err := s.conn.Exec(ctx, `UPDATE live SET available = false WHERE driver = $1`, s.ids[driver])
	return err
}

func (s postGISSession) close() error { return s.conn.Close(context.Background()) }
