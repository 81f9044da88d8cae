package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"reparto/dispatch"
	"reparto/dispatch/reports"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/place"
)

const (
	statementTarget = 2 * time.Second
	statementMonth  = "2026-03"
	statementPrice  = 450
	statementCash   = 2350
	statementShops  = 20
)

func statement(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	orders := flags.Int("orders", 100_000, "delivered in the month, each with a deadline, a price and cash in the ledger")
	runs := flags.Int("runs", 3, "of each request")
	return func(ctx context.Context, r rig) error {
		return onEachDatabase(ctx, r, *database, 50, func(s *reparto) error {
			if err := s.fillMonth(ctx, *orders); err != nil {
				return err
			}
			all, err := client.Call[reports.Statements](ctx, s.Admin, http.MethodGet, "/v1/reports/statements?month="+statementMonth, nil)
			if n := dispatch.Money(*orders); err != nil || all.Total.Charged != n*statementPrice || all.Total.Cash.OwedAtEnd != n*statementCash {
				return errors.Join(err, fmt.Errorf("the statements of %d orders come to %+v", n, all.Total))
			}
			return s.timeReports(ctx, *orders, max(1, *runs))
		})
	}
}

// fillMonth copies one order over 30 days, and gives each driver a shift on each.
func (s *reparto) fillMonth(ctx context.Context, count int) error {
	const day = 24 * 3600 * 1000
	first, from, to := clock.Date(statementMonth+"-01").At(0, time.UTC), inTown(1), inTown(2)
	_, err := client.Call[dispatch.Order](ctx, s.Admin, http.MethodPost, "/v1/orders", dispatch.NewOrder{
		Reference: "B-0", Dispatch: dispatch.Manual,
		Pickup: place.Place{Lat: &from.Lat, Lon: &from.Lon, Name: "Tienda", Address: "Calle Mayor 12, 41001 Villareparto", Phone: "+34954000000"},
		Dropoff: place.Place{
			Lat: &to.Lat, Lon: &to.Lon, Name: "Carmen Ruiz Molina", Address: "Avenida del Mirador 7, 3º B, 41002 Villareparto", Phone: "+34610000000", Before: clock.System().Add(time.Hour),
		},
	})
	if err := errors.Join(err, s.Stop()); err != nil {
		return err
	}
	numbers := func(n int) string {
		return fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) `, n)
	}
	at := fmt.Sprintf("%d + i * %d", first, 30*day/count)
	err = s.withDatabase(ctx, func(d *db.DB) error {
		for _, query := range []string{
			numbers(statementShops) + `INSERT INTO merchants SELECT 'mer_' || i, 'Tienda ' || i, 'tienda ' || i FROM n`,
			numbers(30) + fmt.Sprintf(`INSERT INTO shifts SELECT 'shf_0' || i || id, id, %[1]d + i * %[2]d, 0, %[1]d + i * %[2]d + %[2]d / 3, FALSE, '[]' FROM n, drivers`, first+day/3, day),
			numbers(count) + fmt.Sprintf(`INSERT INTO orders SELECT 'ord_0' || (100000000 + i) || 'aaaaaaaaaaaaaaaa', '0' || i, '', 4, 'REF-' || i, 'mer_' || (i %% %[1]d), 'delivered', dispatch,
				(SELECT id FROM drivers WHERE slot = (SELECT min(slot) FROM drivers) + i %% %[2]d), 'recipient', pickup, dropoff, handed_in_at, parcels, vehicles, 0, %[3]d, %[3]d, '', '[]', refusals, 0, 0, TRUE,
				%[4]s, %[4]s, %[4]s, size, %[5]d, weight_g, proof, labels, signed, pin_tries_left, next_attempt, going_back, left_with FROM n, (SELECT * FROM orders WHERE reference = 'B-0') AS o`,
				statementShops, len(s.ids), statementCash, at, statementPrice),
			`INSERT INTO ledger SELECT 'csh' || substr(id, 4), 'collected', cash_collected, driver_id, merchant_id, id, '', ended_at, ended_at, driver_id, '' FROM orders WHERE ended_at > 0`,
			`INSERT INTO balances SELECT 'merchant ' || merchant_id, -sum(amount) FROM ledger GROUP BY merchant_id UNION ALL SELECT 'driver ' || driver_id, sum(amount) FROM ledger GROUP BY driver_id`,
		} {
			if err := d.Write(ctx, func(tx *db.Tx) error { return tx.Exec(query) }); err != nil {
				return err
			}
		}
		if d.Postgres() { // as autovacuum would long since have done
			_, err := d.Pool().ExecContext(ctx, `VACUUM ANALYZE`)
			return err
		}
		return nil
	})
	return errors.Join(err, s.Restart(ctx))
}

// timeReports goes from the least memory to the most, since a process has only one peak.
func (s *reparto) timeReports(ctx context.Context, orders, runs int) error {
	t := table{{fmt.Sprint(orders, " orders"), "median", "first byte", "CPU", "size", "server's peak memory"}}
	for _, report := range []struct {
		name, path string
		lines      int // that its file must have
	}{
		{"summary", "statements?", 0}, {"one merchant's totals", "statements?merchant_id=mer_0", 0}, {"drivers", "drivers?", 0}, {"service", "service?", 0},
		{"lines as CSV", "statements/lines?format=csv", orders + 1}, {"ledger as CSV", "cash?format=csv", orders + 1}, {"lines as XLSX", "statements/lines?format=xlsx", 0},
	} {
		var whole, first distribution
		var body []byte
		used, err := costOf(s.pids(), func() error {
			for range runs {
				began := time.Now()
				answered, read, err := s.download(ctx, "/v1/reports/"+report.path+"&month="+statementMonth)
				if err != nil {
					return err
				}
				whole, first, body = append(whole, time.Since(began)), append(first, answered.Sub(began)), read
			}
			return nil
		})
		if err != nil {
			return err
		}
		if lines := bytes.Count(body, []byte("\n")); report.lines > 0 && lines != report.lines {
			return fmt.Errorf("%s has %d lines, and should have %d", report.name, lines, report.lines)
		}
		slices.Sort(whole)
		slices.Sort(first)
		t.add(report.name, against(whole.percentile(50), statementTarget, millis), millis(first.percentile(50)), millis(used.cpuPer(runs)), fmt.Sprintf("%d kB", len(body)/1000), megabytes(used[0].peak))
	}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return err
	}
	load, err := proc.LoadAvg()
	if err != nil {
		return err
	}
	t.add("load average", fmt.Sprintf("%.1f", load.Load1))
	return t.print()
}

func (s *reparto) download(ctx context.Context, path string) (answered time.Time, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+path, nil)
	if err != nil {
		return answered, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Admin.Key)
	response, err := s.Admin.HTTP.Do(request)
	if err != nil {
		return answered, nil, err
	}
	defer response.Body.Close()
	answered = time.Now()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, body)
	}
	return answered, body, err
}
