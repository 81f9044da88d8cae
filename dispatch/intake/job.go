package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"reparto/dispatch"
	"reparto/dispatch/intake/sheet"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/place"
)

// chunk is how many rows share a transaction, and so the longest that an accept waits behind an import.
const chunk = 100

// maxParcels bounds the labels, of which one row can ask for a thousand.
const maxParcels = 200_000

// job is one import under way.
type job struct {
	*Intake
	Options
	Result
	caller  auth.Caller
	sender  dispatch.Merchant
	rows    []Row
	undated bool // the file has no column of dates

	file       string             // its digest
	known      map[int]ids.Import // the rows of this same file that are orders already
	copies     map[string]int     // how many rows so far have had each content
	references map[string]int     // the first row to have had each
	duplicate  int                // the first row that is one
	earlier    ids.Import         // and where it came in
	resumed    bool               // an earlier request with the same key made some of the orders
}

// run stores the rows that read finds, a chunk at a time. If it is cut short, the same request again makes the rest.
func (in *Intake) run(ctx context.Context, caller auth.Caller, o Options, file []byte, read func(*job) error) (_ Result, err error) {
	j := &job{Intake: in, Options: o, caller: caller, copies: map[string]int{}, references: map[string]int{}}
	j.Errors, j.Warnings, j.Orders = []sheet.Note{}, []sheet.Note{}, []*dispatch.Order{}
	if j.sender, err = in.desk.Sender(ctx, caller, o.Merchant); err != nil {
		return Result{}, err
	}
	if err := in.turn.Acquire(ctx, 1); err != nil {
		return Result{}, err
	}
	defer in.turn.Release(1)
	j.file = digest(j.sender.ID, file)
	if err := read(j); err != nil {
		return Result{}, err
	}
	parcels := 0
	for _, row := range j.rows {
		if parcels += row.Order.Parcels; parcels > maxParcels {
			return Result{}, fault.New(fault.KindTooLarge, "an import holds up to %d parcels; check which column is read as their number, or send it in parts", maxParcels)
		}
	}
	if err := j.begin(once.Amend(ctx, func(r *once.Request) { r.Content = append(r.Content, j.file...) })); err != nil {
		return Result{}, err
	}
	// Addresses are looked up for one chunk while the one before is written.
	entries, drafted := j.admit(), make(chan []entry, 1)
	work, working := errgroup.WithContext(ctx)
	work.Go(func() error {
		defer close(drafted)
		return j.draft(working, entries, drafted)
	})
	work.Go(func() error {
		for entries := range drafted {
			if err := j.take(working, entries); err != nil {
				return err
			}
		}
		return nil
	})
	if err := work.Wait(); err != nil {
		return Result{}, err
	}
	err = j.conclude(ctx)
	return j.Result, err
}

// admit returns the rows that are not known to be in already.
func (j *job) admit() (entries []entry) {
	for i := range j.rows {
		row := &j.rows[i]
		e := j.identify(row)
		if from, known := j.known[row.Number]; known {
			j.skip(row.Number, from)
		} else if refusal := j.complete(&row.Order); refusal != nil {
			j.refuse(row.Number, refusal)
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}

func (j *job) draft(ctx context.Context, all []entry, drafted chan<- []entry) error {
	for entries := range slices.Chunk(all, chunk) {
		entries, wanted := slices.Clone(entries), make([]dispatch.NewOrder, len(entries)) // so that the drafts do not pile up
		for i, e := range entries {
			wanted[i] = e.Order
		}
		drafts, err := j.desk.Drafts(ctx, j.sender, wanted...)
		if err != nil {
			return err
		}
		for i := range entries {
			entries[i].draft = &drafts[i]
		}
		select {
		case drafted <- entries:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (j *job) refuse(row int, f *fault.Error) {
	j.Errors = append(j.Errors, sheet.Note{Row: row, Column: f.Field, Code: f.Code, Message: f.Message})
}

func (j *job) take(ctx context.Context, entries []entry) error {
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		if e.draft.Refusal != nil {
			j.refuse(e.Number, e.draft.Refusal)
		}
		return e.draft.Refusal != nil
	})
	orders, err := j.store(ctx, entries)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.earlier != "" {
			j.skip(e.Number, e.earlier)
			continue
		}
		j.warnOfReference(e)
	}
	j.count(orders)
	return nil
}

// complete fills in what an import's orders have by default.
func (j *job) complete(n *dispatch.NewOrder) *fault.Error {
	if n.Merchant != "" && n.Merchant != j.sender.ID {
		return fault.Invalid("merchant_id", "a batch is one merchant's; name it in the query")
	}
	if n.Quote != "" || len(n.Remember) > 0 {
		return fault.Invalid("quote_id", "an order with quote_id or remember is sent alone, to POST /v1/orders")
	}
	if p := &n.Pickup; p.Lat == nil && p.Lon == nil && strings.TrimSpace(p.Address) == "" {
		usual := cmp.Or(j.sender.Pickup, j.desk.Depot())
		if usual == nil {
			return fault.Invalid("pickup", "the row has no pickup; give the merchant an address, or set the company's depot").WithCode("no_pickup")
		}
		*p = place.Place{
			Lat: usual.Lat, Lon: usual.Lon, Address: usual.Address, After: p.After, Before: p.Before,
			Name: cmp.Or(p.Name, j.sender.Name, usual.Name), Phone: cmp.Or(p.Phone, usual.Phone), Notes: cmp.Or(p.Notes, usual.Notes),
		}
	}
	n.Dispatch = cmp.Or(n.Dispatch, j.Dispatch, dispatch.Manual)
	return nil
}

// store makes orders of the entries that no import has had, and marks the others.
func (j *job) store(ctx context.Context, entries []entry) (orders []*dispatch.Order, err error) {
	if j.DryRun {
		err = j.db.Read(ctx, func(tx *db.Tx) error {
			fresh, err := j.sift(tx, entries)
			for _, e := range fresh {
				orders = append(orders, e.draft.Preview())
			}
			return err
		})
		return orders, err
	}
	began := time.Now()
	err = j.db.Write(ctx, func(tx *db.Tx) error {
		// Imports in other processes take turns here, so a row cannot be new to both.
		if _, err := tx.Advance("imports", 1); err != nil {
			return err
		}
		fresh, err := j.sift(tx, entries)
		if err != nil {
			return err
		}
		drafts := make([]dispatch.Draft, len(fresh))
		for i, e := range fresh {
			drafts[i] = *e.draft
		}
		if orders, err = j.desk.Add(tx, j.caller, j.ID, drafts); err == nil && j.Beside {
			err = dispatch.Announce(tx, orders)
		}
		return cmp.Or(err, j.record(tx, entries, len(fresh)))
	})
	if j.Beside && !j.db.Postgres() {
		time.Sleep(time.Since(began) / 2) // the server can only poll for SQLite's lock, so it must often find it free
	}
	j.desk.AddLinks(j.caller, orders...)
	return orders, err
}

func (j *job) skip(row int, from ids.Import) {
	if from == j.ID {
		j.resumed = true
		return
	}
	j.Duplicates++
	j.duplicate, j.earlier = cmp.Or(j.duplicate, row), cmp.Or(j.earlier, from)
}

func (j *job) count(orders []*dispatch.Order) {
	for _, o := range orders {
		if j.Created++; slices.Contains(o.Attention, dispatch.NoPin) {
			j.Unpinned++
		}
	}
	j.Orders = append(j.Orders, orders[:min(len(orders), j.Listed-len(j.Orders))]...)
}

func (j *job) warnOfReference(e entry) {
	note := sheet.Note{Row: e.Number, Column: "reference", Code: "same_reference"}
	for _, c := range j.Columns {
		if c.Field == sheet.Reference {
			note.Column = c.Header
		}
	}
	switch first := j.references[e.Order.Reference]; {
	case e.Order.Reference == "":
		return
	case first != e.Number:
		note.Message = fmt.Sprintf("row %d has the reference %q too; each makes its own order", first, e.Order.Reference)
	case e.taken && !j.Repeat:
		note.Message = fmt.Sprintf("an open order has the reference %q, with other details; this row makes a second one", e.Order.Reference)
	default:
		return
	}
	j.Warnings = append(j.Warnings, note)
}

func (j *job) conclude(ctx context.Context) error {
	if j.resumed {
		orders, err := j.desk.Imported(ctx, j.caller, j.ID)
		if err != nil {
			return err
		}
		j.Created, j.Unpinned, j.Orders = 0, 0, j.Orders[:0]
		j.count(orders)
	}
	if j.Created == 0 {
		j.ID = ""
	}
	if j.Duplicates > 0 {
		earlier, err := db.One(j.db.Reader(ctx), (*Import).fields, `SELECT `+importColumns+` FROM imports WHERE id = $1`, j.earlier)
		if err != nil {
			return err
		}
		j.Earlier, j.Warnings = &earlier, append(j.Warnings, sheet.Note{Row: j.duplicate, Code: "duplicate", Message: fmt.Sprintf(
			"rows that were imported before, and made no new order: %d, the first on %s; to make them again, import with repeat",
			j.Duplicates, earlier.CreatedAt.UTC().In(j.settings.Get().Location()).Format("2006-01-02 at 15:04"))})
	}
	for _, notes := range [][]sheet.Note{j.Errors, j.Warnings} {
		slices.SortStableFunc(notes, func(a, b sheet.Note) int { return a.Row - b.Row })
	}
	return nil
}
