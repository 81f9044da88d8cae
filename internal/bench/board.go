package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/app/demo/town"
	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/place"
	"reparto/internal/testkit"
)

const (
	usableTarget   = time.Second
	changeTarget   = 500 * time.Millisecond
	boardJunctions = 10_000
)

func board(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	drivers := flags.Int("drivers", 500, "how many move, each with a fix every 4 s")
	open := flags.Int("open", 2000, "open orders, of which each driver holds up to two")
	old := flags.Int("old", 1_000_000, "orders that were delivered over the year before")
	return func(ctx context.Context, r rig) error {
		chromium, err := testkit.Browser()
		if err != nil {
			fmt.Println("not run:", err)
			return nil
		}
		return onEachDatabase(ctx, r, *database, *drivers, func(s *reparto) error {
			if err := s.fillBoard(ctx, r, *open, *old); err != nil {
				return err
			}
			moving, stop := context.WithCancel(ctx)
			var moves errgroup.Group
			moves.Go(func() error { return s.circle(moving) })
			err := errors.Join(s.timeBoard(ctx, chromium), s.timeSearches(ctx))
			stop()
			return errors.Join(err, moves.Wait())
		})
	}
}

// inTown is the same point for the same number.
func inTown(number int) geo.Point {
	random := rand.New(rand.NewPCG(seed, uint64(number)))
	north, east := math.Sincos(random.Float64() * 2 * math.Pi)
	metres := 0.9 * town.Radius(boardJunctions) * math.Sqrt(random.Float64())
	return town.Centre().Moved(north*metres, east*metres)
}

func (s *reparto) importTown(ctx context.Context, r rig) error {
	file := filepath.Join(s.storage.Dir, "town.osm")
	if err := town.WriteFile(file, boardJunctions); err != nil {
		return err
	}
	_, err := r.binary.Run(ctx, "map", "import", file, "--data", s.storage.Dir)
	return errors.Join(err, sleep(ctx, time.Second)) // for the server to take it up
}

func (s *reparto) fillBoard(ctx context.Context, r rig, open, old int) error {
	if err := s.importTown(ctx, r); err != nil {
		return err
	}
	err := inParallel(ctx, 4, open, func(_, n int) error {
		from, to := inTown(n%200), inTown(1000+n)
		order, err := client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders", dispatch.NewOrder{
			Reference: fmt.Sprint("B-", n), Dispatch: dispatch.Manual,
			Pickup:  place.Place{Lat: &from.Lat, Lon: &from.Lon, Name: fmt.Sprint("Tienda ", n%200), Address: "Calle Mayor 12, 41001 Villareparto", Phone: "+34954000000"},
			Dropoff: place.Place{Lat: &to.Lat, Lon: &to.Lon, Name: "Carmen Ruiz Molina", Address: fmt.Sprintf("Avenida del Mirador %d, 3º B, 41002 Villareparto", n), Phone: fmt.Sprint("+346", 10_000_000+n)},
		})
		if err == nil && n < min(2*len(s.ids), open/2) {
			_, err = client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders/"+string(order.ID)+"/assign", map[string]string{"driver_id": s.ids[n/2]})
		}
		return err
	})
	if err == nil {
		err = s.Stop()
	}
	if err == nil {
		err = s.withDatabase(ctx, func(d *db.DB) error { return addOldOrders(ctx, d, old) })
	}
	return errors.Join(err, s.Restart(ctx))
}

// addOldOrders copies an open order as delivered ones, without their events, which the board does not read.
func addOldOrders(ctx context.Context, d *db.DB, count int) error {
	const batch, year = 20_000, 365 * 24 * 3600 * 1000
	const numbers = `WITH RECURSIVE n (i) AS (SELECT CAST($1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < $2) `
	const id = `'ord_0' || (100000000 + i) || 'aaaaaaaaaaaaaaaa'`
	const first = `(SELECT * FROM orders WHERE reference = 'B-0') AS o`
	for from := 0; from < count; from += batch {
		err := d.Write(ctx, func(tx *db.Tx) error {
			to, at := min(count, from+batch), fmt.Sprintf("%d + i * %d", clock.System()-year, year/count)
			if err := tx.Exec(numbers+`INSERT INTO orders SELECT `+id+`, '0' || i, '', 4, 'OLD-' || i, merchant_id, 'delivered', dispatch, driver_id, 'recipient', pickup, dropoff,
				handed_in_at, parcels, vehicles, 0, 0, NULL, '', '[]', refusals, 0, 0, TRUE, `+at+`, `+at+`, `+at+`, size, price,
				weight_g, proof, labels, signed, pin_tries_left, next_attempt, going_back, left_with FROM n, `+first, from, to); err != nil {
				return err
			}
			return tx.Exec(numbers+`INSERT INTO order_texts SELECT `+id+`, 'old-' || i || ' ' || words FROM n, `+first+` JOIN order_texts ON order_id = o.id`, from, to)
		})
		if err != nil {
			return err
		}
	}
	if d.Postgres() { // as autovacuum would long since have done
		_, err := d.Pool().ExecContext(ctx, `VACUUM ANALYZE`)
		return err
	}
	return nil
}

// circle sends a twentieth of the drivers' fixes every 200 ms, until ctx ends.
func (s *reparto) circle(ctx context.Context) error {
	const parts = 20
	for step := 0; ; step++ {
		var fixes []map[string]any
		for i, id := range s.ids {
			if step == 0 || i%parts == step%parts {
				north, east := math.Sincos(float64(step)/100 + float64(i))
				at := inTown(5000+i).Moved(150*north, 150*east)
				fixes = append(fixes, map[string]any{"driver_id": id, "lat": at.Lat, "lon": at.Lon, "recorded_at": clock.System()})
			}
		}
		_, err := client.Call[fleet.Receipt](ctx, s.Admin, http.MethodPost, "/v1/positions", map[string]any{"positions": fixes})
		if sleep(ctx, 4*time.Second/parts) != nil {
			return nil //nolint:nilerr // it was told to stop
		}
		if err != nil {
			return err
		}
	}
}

func (s *reparto) timeBoard(ctx context.Context, chromium string) error {
	member, err := client.Call[auth.Member](ctx, s.Admin, http.MethodPost, "/v1/staff", auth.NewMember{Name: "Ana", Email: "ana@example.com", Role: auth.Dispatcher})
	if err != nil {
		return err
	}
	_, token, _ := strings.Cut(member.Link, "#")
	node := exec.CommandContext(ctx, "node", filepath.Join(testkit.Root(), "web", "browser", "time-board.js"), chromium, s.URL, token)
	node.Stderr = os.Stderr
	output, err := node.Output()
	var timed struct{ FirstVisit, Usable, Map, Change, Click distribution }
	if err = errors.Join(err, json.Unmarshal(output, &timed)); err != nil {
		return err
	}
	t := table{{"", "samples", "median", "slowest"}}
	for _, row := range []struct {
		name    string
		samples distribution
		target  time.Duration
	}{
		{"lists usable, first visit", timed.FirstVisit, usableTarget}, {"lists usable, later visits", timed.Usable, usableTarget}, {"map started, later visits", timed.Map, usableTarget},
		{"a change is painted", timed.Change, changeTarget}, {"a click is answered", timed.Click, changeTarget},
	} {
		slices.Sort(row.samples)
		t.add(row.name, fmt.Sprint(len(row.samples)), against(row.samples.percentile(50), row.target, millis), against(row.samples.percentile(100), row.target, millis))
	}
	return t.print()
}

func (s *reparto) timeSearches(ctx context.Context) error {
	t := table{{"search of all orders", "found", "time"}}
	for _, q := range []string{"carmen ruiz", "610 001 234", "old-123456", "nobody"} {
		began := time.Now()
		found, err := client.Call[struct{ Items []dispatch.Order }](ctx, s.Admin, http.MethodGet, "/v1/orders?newest=true&limit=50&q="+url.QueryEscape(q), nil)
		if err != nil {
			return err
		}
		t.add(q, fmt.Sprint(len(found.Items)), millis(time.Since(began)))
	}
	return t.print()
}
