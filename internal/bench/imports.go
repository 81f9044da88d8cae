package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/dispatch"
	"reparto/dispatch/intake"
	finder "reparto/geo/addresses"
	"reparto/internal/client"
	"reparto/internal/place"
	"reparto/internal/testkit/process"
)

const (
	rowTarget    = 500 * time.Microsecond // a row
	labelsTarget = 3 * time.Second
	importDoors  = 10_000
)

func imports(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	return func(ctx context.Context, r rig) error {
		return onEachDatabase(ctx, r, *database, 1, func(s *reparto) error {
			doors, err := s.openShop(ctx, r)
			if err != nil {
				return err
			}
			return s.timeImports(ctx, r, doors)
		})
	}
}

// openShop gives the company a map and a depot, and returns addresses on that map.
func (s *reparto) openShop(ctx context.Context, r rig) ([]string, error) {
	if err := s.importTown(ctx, r); err != nil {
		return nil, err
	}
	depot, doors := inTown(0), make([]string, importDoors)
	_, err := client.Call[any](ctx, s.Admin, http.MethodPatch, "/v1/settings", map[string]any{"depot": depot})
	return doors, errors.Join(err, inParallel(ctx, 2, len(doors), func(_, n int) error {
		p := inTown(n)
		found, err := client.List[finder.Candidate](ctx, s.Admin, fmt.Sprintf("/v1/geocode/reverse?lat=%v&lon=%v", p.Lat, p.Lon))
		if doors[n] = "Camino Perdido 1"; len(found) > 0 {
			doors[n] = found[0].Label
		}
		return err
	}))
}

// orderRows are a shop's, with addresses and no coordinates. No two lots share a row.
func orderRows(doors []string, lot string, rows int) (file []byte, batch map[string][]map[string]any) {
	csv := bytes.NewBufferString("Referencia;Destinatario;Teléfono;Dirección;Reembolso;Fecha;Bultos\r\n")
	day, batch := time.Now().AddDate(0, 0, 1).Format("02/01/2006"), map[string][]map[string]any{}
	for n := range rows {
		reference, door := fmt.Sprint(lot, "-", n), place.Place{Name: fmt.Sprint("Peña ", n), Phone: fmt.Sprintf("6%08d", n), Address: doors[n%len(doors)]}
		fmt.Fprintf(csv, "%s;%s;%s;%s;%d,50 €;%s;1\r\n", reference, door.Name, door.Phone, door.Address, n%90, day)
		batch["items"] = append(batch["items"], map[string]any{"reference": reference, "dropoff": door, "cash_due": dispatch.Money(n % 90 * 100)})
	}
	return csv.Bytes(), batch
}

func (s *reparto) timeImports(ctx context.Context, r rig, doors []string) error {
	t := table{{"import", "rows", "pinned", "time", "accepts meanwhile: p50", "p99"}}
	var thousand intake.Result
	for lot, run := range []struct {
		by   string
		rows int
	}{{"CSV", 20}, {"CSV", 1000}, {"CSV", 10_000}, {"batch", 10_000}, {"command", 10_000}, {"CSV", 50_000}} {
		file, batch := orderRows(doors, fmt.Sprint(lot), run.rows)
		var result intake.Result
		took, accepts, err := s.besideAccepts(ctx, func() (err error) {
			switch run.by {
			case "CSV":
				result, err = client.Call[intake.Result](ctx, s.Admin, http.MethodPost, "/v1/imports", file)
			case "batch":
				result, err = client.Call[intake.Result](ctx, s.Admin, http.MethodPost, "/v1/orders/batch", batch)
			default:
				result, err = s.importByCommand(ctx, r, file)
			}
			return err
		})
		if err != nil || result.Created != run.rows {
			return errors.Join(err, fmt.Errorf("%d of %d rows went in: %v", result.Created, run.rows, result.Errors[:min(3, len(result.Errors))]))
		}
		if run.rows == 1000 {
			thousand = result
		}
		t.add(run.by, fmt.Sprint(run.rows), fmt.Sprint(run.rows-result.Unpinned), against(took, rowTarget*time.Duration(max(run.rows, 1000)), millis),
			millis(accepts.percentile(50)), against(accepts.percentile(99), acceptTarget, millis))
	}
	for _, format := range []string{"a4", "thermal"} {
		began := time.Now()
		answer, err := s.Admin.Send(ctx, client.Request{Method: http.MethodGet, Path: fmt.Sprintf("/v1/labels?import_id=%s&format=%s", thousand.ID, format)})
		if err != nil || !bytes.HasPrefix(answer.Body, []byte("%PDF")) {
			return errors.Join(err, fmt.Errorf("the labels got %d", answer.Status))
		}
		t.add("labels, "+format, "1000", "", against(time.Since(began), labelsTarget, millis))
	}
	return t.print()
}

func (s *reparto) importByCommand(ctx context.Context, r rig, file []byte) (result intake.Result, err error) {
	path := filepath.Join(s.storage.Dir, "orders.csv")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		return result, err
	}
	p, err := r.binary.Run(ctx, append([]string{"import", path}, process.StorageFlags(s.storage)...)...)
	if err == nil {
		output := []byte(p.Output())
		_, err = fmt.Sscanf(string(output[max(0, bytes.Index(output, []byte("Orders created"))):]), "Orders created: %d (waiting for a pin: %d)", &result.Created, &result.Unpinned)
	}
	return result, err
}

// besideAccepts times some work, and the accepts that a driver makes meanwhile.
func (s *reparto) besideAccepts(ctx context.Context, work func() error) (took time.Duration, accepts distribution, err error) {
	var done atomic.Bool
	var accepting errgroup.Group
	accepting.Go(func() (err error) {
		accepts, err = s.timeAccepts(ctx, func(int) bool { return !done.Load() })
		return err
	})
	began := time.Now()
	err = work()
	took = time.Since(began)
	done.Store(true)
	err = errors.Join(err, accepting.Wait())
	return took, accepts, err
}
