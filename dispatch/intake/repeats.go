package intake

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
)

// A row is a repeat if it was in this same file, or said the same in another, such as the file with its bad rows mended.
const (
	memory = 30 * 24 * time.Hour
	// A row with no reference and no date may be tomorrow's order for a regular customer.
	shortMemory = 12 * time.Hour
)

// Import is the record of one.
type Import struct {
	ID        ids.Import   `json:"id"`
	Merchant  ids.Merchant `json:"merchant_id,omitempty"`
	Name      string       `json:"name"`
	Created   int          `json:"created" doc:"How many orders it made"`
	CreatedAt clock.Time   `json:"created_at"`
}

const importColumns = `id, merchant_id, name, created, created_at`

func (i *Import) fields() []any { return []any{&i.ID, &i.Merchant, &i.Name, &i.Created, &i.CreatedAt} }

// Imports lists those that made orders, newest first.
func (in *Intake) Imports(ctx context.Context, caller auth.Caller, r page.Request) (page.Of[Import], error) {
	before, err := page.After[ids.Import](r)
	if err != nil {
		return page.Of[Import]{}, err
	}
	found, err := db.All(in.db.Reader(ctx), (*Import).fields, `SELECT `+importColumns+` FROM imports
		WHERE created > 0 AND ($1 OR merchant_id = $2) AND id < $3 ORDER BY id DESC LIMIT $4`, caller.Staff(), caller.Merchant, cmp.Or(before, "z"), r.Limit+1)
	if err != nil {
		return page.Of[Import]{}, err
	}
	return page.Cut(r, found, func(i Import) ids.Import { return i.ID })
}

// begin records the import, which a retry under the same key carries on, and reads which of its rows are in already.
func (j *job) begin(ctx context.Context) (err error) {
	if !j.DryRun && len(j.rows) > 0 {
		j.ID, err = once.Write(ctx, j.db, func(tx *db.Tx) (ids.Import, error) {
			i := Import{ID: ids.New[ids.Import]("imp"), Merchant: j.sender.ID, Name: j.Name, CreatedAt: j.clock()}
			return i.ID, tx.Exec(`INSERT INTO imports (`+importColumns+`, file) VALUES (`+db.Marks(6)+`)`, append(i.fields(), j.file)...)
		})
		if err != nil {
			return err
		}
	}
	var number int
	var from ids.Import
	j.known = map[int]ids.Import{}
	return j.db.Reader(ctx).Each([]any{&number, &from}, func() error {
		if j.known[number] == "" || from == j.ID {
			j.known[number] = from
		}
		return nil
	}, `SELECT number, origin FROM imports JOIN imported_rows ON import_id = id WHERE file = $1 AND (id = $2 OR NOT $3 AND created_at > $4)`,
		j.file, j.ID, j.Repeat, j.clock().Add(-memory))
}

// entry is a good row on its way in.
type entry struct {
	*Row
	fingerprint string
	until       clock.Time
	draft       *dispatch.Draft

	earlier ids.Import // which had it already
	taken   bool       // its reference is an open order's
}

// identify tells identical rows of one file apart by their count, so that two of them make two orders.
func (j *job) identify(row *Row) entry {
	n := row.Order
	if day := n.Pickup.After; j.undated && n.Reference != "" && day != 0 {
		// The hours were put on the day of reading, and it may be the next by now.
		n.Pickup.After, n.Dropoff.After, n.Dropoff.Before = 0, max(0, n.Dropoff.After-day), max(0, n.Dropoff.Before-day)
	}
	content, _ := json.Marshal(n) // plain data
	e := entry{Row: row, fingerprint: digest(j.sender.ID, content), until: j.clock().Add(memory)}
	j.copies[e.fingerprint]++
	e.fingerprint = fmt.Sprint(e.fingerprint, j.copies[e.fingerprint])
	j.references[n.Reference] = cmp.Or(j.references[n.Reference], row.Number)
	if n.Reference == "" && n.Dropoff.After == 0 && n.Dropoff.Before == 0 {
		e.until = j.clock().Add(shortMemory)
	}
	return e
}

// sift marks the entries that an import has had, and returns the others.
func (j *job) sift(tx *db.Tx, entries []entry) ([]entry, error) {
	if err := tx.ByIndex(); err != nil || j.Repeat {
		return entries, err
	}
	fingerprints, references := make([]string, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		fingerprints[i], references[i] = e.fingerprint, e.Order.Reference
	}
	var fingerprint string
	var from ids.Import
	args, earlier := db.Args{j.clock()}, map[string]ids.Import{}
	where := db.In(tx, "fingerprint", &args, fingerprints)
	err := tx.Each([]any{&fingerprint, &from}, func() error { earlier[fingerprint] = from; return nil },
		`SELECT fingerprint, import_id FROM imported_rows WHERE until > $1 AND `+where, args...)
	if err != nil {
		return nil, err
	}
	taken, err := dispatch.OpenReferences(tx, j.sender.ID, slices.DeleteFunc(references, func(r string) bool { return r == "" }))
	for i := range entries {
		entries[i].earlier, entries[i].taken = earlier[entries[i].fingerprint], slices.Contains(taken, entries[i].Order.Reference)
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.earlier != "" }), err
}

// record keeps the duplicates too, so that this same file is known again whole. They renew nothing.
func (j *job) record(tx *db.Tx, entries []entry, created int) error {
	_, err := db.Insert(tx, `imported_rows`, `import_id, number, origin, fingerprint, until`, ``, entries, func(e *entry) []any {
		if e.earlier != "" {
			return []any{j.ID, e.Number, e.earlier, "", 0}
		}
		return []any{j.ID, e.Number, j.ID, e.fingerprint, e.until}
	})
	return cmp.Or(err, tx.Exec(`UPDATE imports SET created = created + $2 WHERE id = $1`, j.ID, created))
}

// Prune forgets the rows that can no longer be repeats, and the imports that made nothing.
func (in *Intake) Prune(ctx context.Context) error {
	before := in.clock().Add(-memory)
	return cmp.Or(in.db.Drain(ctx, `DELETE FROM imported_rows WHERE (import_id, number) IN
		(SELECT import_id, number FROM imports JOIN imported_rows ON import_id = id WHERE created_at < $1 LIMIT 500)`, before),
		in.db.Drain(ctx, `DELETE FROM imports WHERE created = 0 AND created_at < $1`, before))
}

// Cancelled says what became of an import's orders.
type Cancelled struct {
	Cancelled int `json:"cancelled"`
	Kept      int `json:"kept" doc:"Those that a driver or the depot already has, or that were delivered or returned"`
}

// Cancel takes back an import that was a mistake. If none of its orders is left, its rows can be imported again.
func (in *Intake) Cancel(ctx context.Context, caller auth.Caller, id ids.Import) (result Cancelled, err error) {
	orders, err := in.desk.Imported(ctx, caller, id)
	if len(orders) == 0 {
		return result, cmp.Or(err, error(fault.NotFound("import")))
	}
	for some := range slices.Chunk(orders, chunk) {
		cancelled, err := in.desk.CancelUntouched(once.Without(ctx), caller, some)
		if err != nil {
			return result, err
		}
		result.Cancelled, result.Kept = result.Cancelled+cancelled, result.Kept+len(some)-cancelled
	}
	if result.Kept == 0 {
		err = in.db.Drain(ctx, `DELETE FROM imported_rows WHERE (import_id, number) IN (SELECT import_id, number FROM imported_rows WHERE origin = $1 LIMIT 5000)`, id)
	}
	return result, err
}
