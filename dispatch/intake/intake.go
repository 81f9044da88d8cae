// Package intake owns the taking of many orders at once, from a spreadsheet or
// a batch: good rows go in, bad ones are listed, and a row sent twice makes one order.
package intake

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"golang.org/x/sync/semaphore"

	"reparto/dispatch"
	"reparto/dispatch/intake/sheet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/settings"
)

// Intake takes imports.
type Intake struct {
	// Beside is for a command that runs beside the server, which must be told of its orders.
	Beside bool

	db       *db.DB
	clock    clock.Clock
	settings *settings.Store
	desk     *dispatch.Desk
	turn     *semaphore.Weighted // one at a time bounds the memory, and leaves a core to dispatch
}

// New returns the intake of a database.
func New(d *db.DB, now clock.Clock, s *settings.Store, desk *dispatch.Desk) *Intake {
	return &Intake{db: d, clock: now, settings: s, desk: desk, turn: semaphore.NewWeighted(1)}
}

// Options are the sender's choices.
type Options struct {
	DryRun   bool          `query:"dry_run" doc:"Give the same answer, and store nothing"`
	Merchant ids.Merchant  `query:"merchant_id" maxLength:"100" doc:"For staff: whose orders they are"`
	Repeat   bool          `query:"repeat" doc:"Make orders even of rows that were imported before"`
	Dispatch dispatch.Mode `query:"dispatch" enum:"auto,manual" doc:"By default manual: the orders wait for a round"`
	Name     string        `query:"name" maxLength:"200" doc:"For the list of imports, such as the file's name"`
	Listed   int           `query:"orders_limit" minimum:"0" default:"50000" doc:"How many of the orders the answer lists"`
}

// Result says what became of each row.
type Result struct {
	ID         ids.Import        `json:"id,omitempty" doc:"If any order was made"`
	Created    int               `json:"created"`
	Duplicates int               `json:"duplicates" doc:"Rows that were imported before, and made no order now"`
	Unpinned   int               `json:"no_pin" doc:"How many of the new orders wait for a pin"`
	Earlier    *Import           `json:"earlier,omitempty" doc:"The import that the first duplicate came in"`
	Errors     []sheet.Note      `json:"errors" nullable:"false"`
	Warnings   []sheet.Note      `json:"warnings" nullable:"false"`
	Columns    []sheet.Column    `json:"columns,omitempty"`
	Fields     []sheet.Field     `json:"fields,omitempty" doc:"What a column can be mapped to"`
	Orders     []*dispatch.Order `json:"orders" nullable:"false" doc:"The new ones, in the order of their rows"`
}

// Reading is how a file is to be read, where the defaults will not do.
type Reading struct {
	Columns map[string]sheet.Field
	Dates   string
}

// File imports a CSV or XLSX file.
func (in *Intake) File(ctx context.Context, caller auth.Caller, o Options, how Reading, file []byte) (Result, error) {
	for header, field := range how.Columns {
		if field != sheet.Ignore && !slices.Contains(sheet.Fields(), field) {
			return Result{}, fault.Invalid("columns", "%q cannot be read as %q; choose one of %v", header, field, sheet.Fields())
		}
	}
	return in.run(ctx, caller, o, file, func(j *job) error {
		columns, err := in.remembered(ctx, j.sender.ID, how.Columns)
		if err != nil {
			return err
		}
		s, err := sheet.Read(file, sheet.Options{Settings: in.settings.Get(), Now: in.clock(), Columns: columns, Dates: how.Dates})
		if err != nil {
			return err
		}
		j.Columns, j.Fields, j.Errors, j.Warnings = s.Columns, sheet.Fields(), append(j.Errors, s.Errors...), append(j.Warnings, s.Warnings...)
		j.undated = !slices.ContainsFunc(s.Columns, func(c sheet.Column) bool { return c.Field == sheet.Date })
		j.rows = make([]Row, len(s.Rows))
		for i, r := range s.Rows {
			r.Pickup.After = max(r.Pickup.After, r.Day)
			j.rows[i] = Row{r.Number, dispatch.NewOrder{
				Reference: r.Reference, Pickup: r.Pickup, Dropoff: r.Dropoff, CashDue: dispatch.Money(r.CashDue), Parcels: r.Parcels, Weight: r.WeightG,
			}}
		}
		if len(how.Columns) == 0 || len(s.Rows) == 0 || o.DryRun {
			return nil
		}
		return in.remember(ctx, j.sender.ID, columns)
	})
}

// Row is an order, and where its sender will look for it.
type Row struct {
	Number int
	Order  dispatch.NewOrder
}

// Batch imports orders that a program sent. read takes them out of the body, and lists those that it cannot.
func (in *Intake) Batch(ctx context.Context, caller auth.Caller, o Options, body []byte, read func([]byte) ([]Row, []sheet.Note, error)) (Result, error) {
	return in.run(ctx, caller, o, body, func(j *job) error {
		rows, refused, err := read(body)
		j.rows, j.Errors = rows, append(j.Errors, refused...)
		return err
	})
}

// maxMapped bounds what is remembered of a merchant's columns.
const maxMapped = 500

// remembered returns a merchant's mapping, with the one chosen now on top.
func (in *Intake) remembered(ctx context.Context, merchant ids.Merchant, chosen map[string]sheet.Field) (map[string]sheet.Field, error) {
	columns := map[string]sheet.Field{}
	err := in.db.Reader(ctx).Each([]any{db.JSON(&columns)}, func() error { return nil }, `SELECT mapping FROM import_columns WHERE merchant_id = $1`, merchant)
	if len(columns)+len(chosen) > maxMapped {
		clear(columns)
	}
	maps.Copy(columns, chosen)
	return columns, err
}

func (in *Intake) remember(ctx context.Context, merchant ids.Merchant, columns map[string]sheet.Field) error {
	return in.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO import_columns (merchant_id, mapping) VALUES ($1, $2) ON CONFLICT (merchant_id) DO UPDATE SET mapping = $2`, merchant, db.JSON(&columns))
	})
}

// digest is 128 bits of a hash of something that a merchant sent.
func digest(merchant ids.Merchant, content []byte) string {
	h := sha256.New()
	h.Write([]byte(merchant + " "))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil)[:16])
}
