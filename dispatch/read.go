package dispatch

import (
	"cmp"
	"context"
	"strings"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

// Order returns an order to staff, its merchant or its driver.
func (d *Desk) Order(ctx context.Context, caller auth.Caller, id ids.Order) (*Order, error) {
	tx := d.db.Reader(ctx)
	o, err := readOrder(tx, caller, id)
	if err != nil {
		return nil, err
	}
	d.AddLinks(caller, o)
	d.addWaits(caller, o)
	return o, cmp.Or(addPhotos(tx, o), d.addETAs(ctx, o))
}

func readOrder(tx *db.Tx, caller auth.Caller, id ids.Order) (*Order, error) {
	o, err := readAnyOrder(tx, id)
	if err == nil && !o.visibleTo(caller) {
		return nil, fault.NotFound("order")
	}
	return o, err
}

func readAnyOrder(tx *db.Tx, id ids.Order) (*Order, error) {
	o, err := db.One(tx, (*Order).fields, `SELECT `+orderColumns+` FROM orders WHERE id = $1`, id)
	return &o, db.Found(err, "order")
}

// readOrders reads whole orders, with their photos.
func readOrders(tx *db.Tx, from string, args ...any) ([]*Order, error) {
	rows, err := db.All(tx, (*Order).fields, `SELECT `+orderColumns+` FROM `+from, args...)
	if err != nil {
		return nil, err
	}
	orders := make([]*Order, len(rows))
	for i := range rows {
		orders[i] = &rows[i]
	}
	return orders, addPhotos(tx, orders...)
}

// imported is how the index of imported orders says it.
const imported = `import_id <> ''`

// Imported returns the orders of an import that the caller can see, in the order of their rows.
func (d *Desk) Imported(ctx context.Context, caller auth.Caller, id ids.Import) ([]*Order, error) {
	orders, err := readOrders(d.db.Reader(ctx), `orders WHERE `+imported+` AND import_id = $1 AND ($2 OR merchant_id = $3) ORDER BY id`, id, caller.Staff(), caller.Merchant)
	d.AddLinks(caller, orders...)
	return orders, err
}

// OpenReferences returns those of some references that a merchant's open orders have.
func OpenReferences(tx *db.Tx, merchant ids.Merchant, references []string) ([]string, error) {
	args := db.Args{merchant}
	where := db.In(tx, "reference", &args, references)
	return db.Values[string](tx, `SELECT DISTINCT reference FROM orders WHERE `+where+` AND coalesce(merchant_id, '') = $1 AND ended_at = 0`, args...)
}

// Several returns orders in the order asked, or fails if the caller cannot see one.
func (d *Desk) Several(ctx context.Context, caller auth.Caller, wanted []ids.Order) ([]*Order, error) {
	tx, args := d.db.Reader(ctx), db.Args{}
	where := db.In(tx, "id", &args, wanted)
	found, err := readOrders(tx, `orders WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	visible, orders := map[ids.Order]*Order{}, make([]*Order, len(wanted))
	for _, o := range found {
		if o.visibleTo(caller) {
			visible[o.ID] = o
		}
	}
	for i, id := range wanted {
		if orders[i] = visible[id]; orders[i] == nil {
			return nil, fault.NotFound("order")
		}
	}
	return orders, nil
}

// Filter narrows the list of orders.
type Filter struct {
	State        State        `query:"state" enum:"pending,offered,accepted,picked_up,delivered,failed,returned,cancelled"`
	Reference    string       `query:"reference" maxLength:"200" doc:"Exactly this reference"`
	Driver       ids.Driver   `query:"driver_id" maxLength:"100"`
	Merchant     ids.Merchant `query:"merchant_id" maxLength:"100"`
	Import       ids.Import   `query:"import_id" maxLength:"100"`
	Attention    bool         `query:"attention" doc:"Only orders that need a person"`
	Search       string       `query:"q" maxLength:"200" doc:"Only orders whose reference, names, phones or addresses hold each of these words"`
	Newest       bool         `query:"newest" doc:"List the newest first; not with updated_since"`
	UpdatedSince clock.Param  `query:"updated_since" doc:"Only orders changed at or after this, in the order of their changes"`
	page.Request
}

type orderKey struct {
	ID      ids.Order
	Updated int64
}

// Orders lists the orders that the caller can see, by default oldest first.
func (d *Desk) Orders(ctx context.Context, caller auth.Caller, f Filter) (page.Of[*Order], error) {
	after, err := page.After[orderKey](f.Request)
	if err != nil {
		return page.Of[*Order]{}, err
	}
	if f.Driver == "me" {
		f.Driver = caller.Driver
	}
	var args db.Args
	var where []string
	for _, equal := range [][2]string{
		{"merchant_id", string(caller.Merchant)}, {"driver_id", string(caller.Driver)},
		{"state", string(f.State)}, {"reference", f.Reference}, {"driver_id", string(f.Driver)},
		{"merchant_id", string(f.Merchant)}, {"import_id", string(f.Import)},
	} {
		if equal[1] != "" {
			where = append(where, equal[0]+" = "+args.Add(equal[1]))
		}
	}
	if f.Import != "" {
		where = append(where, imported)
	}
	if f.Attention {
		where = append(where, `attention <> '[]'`)
	}
	from, id := "orders", "id"
	if f.Search != "" {
		// Going through the words in the order of the list stops at a full page.
		from, id, where = "order_texts JOIN orders ON id = order_id", "order_id", append(where, matching(f.Search, &args))
	}
	switch {
	case f.UpdatedSince.Time != 0 && f.Newest:
		return page.Of[*Order]{}, fault.Invalid("newest", "changes are listed in the order in which they were made")
	case f.UpdatedSince.Time != 0:
		where = append(where, `(updated_at, id) > (`+args.Add(max(after.Updated, int64(f.UpdatedSince.Time)))+`, `+args.Add(after.ID)+`) ORDER BY updated_at, id`)
	case f.Newest:
		where = append(where, id+` < `+args.Add(cmp.Or(after.ID, orderPrefix+"_z"))+` ORDER BY `+id+` DESC`)
	default:
		where = append(where, id+` > `+args.Add(after.ID)+` ORDER BY `+id)
	}
	query := from + ` WHERE ` + strings.Join(where, " AND ") + ` LIMIT ` + args.Add(f.Limit+1)
	orders, err := readOrders(d.db.Reader(ctx), query, args...)
	d.AddLinks(caller, orders...)
	d.addWaits(caller, orders...)
	if err == nil {
		err = d.addETAs(ctx, orders...)
	}
	if err != nil {
		return page.Of[*Order]{}, err
	}
	return page.Cut(f.Request, orders, func(o *Order) orderKey { return orderKey{o.ID, int64(o.UpdatedAt)} })
}
