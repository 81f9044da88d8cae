package sheet

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"reparto/dispatch/intake/sheet/grid"
	"reparto/internal/fault"
)

var (
	addressFields = []Field{Address, Number, Floor, Address2, Postcode, City}
	nameFields    = []Field{Name, FirstName, LastName, Company}
	shopFields    = []Field{Status, CancelledAt, PaymentMethod, Total, Balance, Refunded, Currency, TaskType}
	numberFields  = []Field{Lat, Lon, PickupLat, PickupLon, Postcode, PickupPostcode, CashDue, Total, Balance, Refunded, Parcels, WeightKg, WeightG}
	// These only serve a recipient's updates, so no fault of theirs costs a row.
	updateFields = []Field{Email, Language}
	// Every column of these is kept. Of any other field, a row has one value.
	joinedFields = []Field{Notes, PickupNotes, Address2, Floor, Status, PaymentMethod}
)

func (f Field) in(fields []Field) bool { return slices.Contains(fields, f) }

type column struct {
	meaning
	header, key string
	index       int32
	spare       bool // read only where the field's other columns are empty
}

// layout is a header row, understood.
type layout struct {
	line    int // its place among the lines
	score   int
	columns []column
	shop    bool // a shop's export, where an order spans several rows
}

// mapping is a person's choice of fields, by header as given and folded.
type mapping map[string]Field

func newMapping(columns map[string]Field) (mapping, error) {
	m := mapping{}
	for _, header := range slices.Sorted(maps.Keys(columns)) {
		field := columns[header]
		if field != "" && !field.in(Fields()) && !field.in(shopFields) {
			return nil, fault.Invalid("columns", "%q is not a field; choose one of %v", field, Fields())
		}
		m[fold(header)] = field
	}
	maps.Copy(m, columns)
	return m, nil
}

// findHeader returns the likeliest header among the first lines: the one with
// most known names, and then with most cells that have no digits.
func findHeader(lines []grid.Line, manual mapping) (best layout) {
	best.score = -1
	for i, line := range lines[:min(len(lines), grid.HeadLines)] {
		if l := newLayout(line, manual); l.score > best.score {
			best, best.line = l, i
		}
	}
	return best
}

func newLayout(line grid.Line, manual mapping) (l layout) {
	seen := map[Field]bool{"": true}
	for i, cell := range line.Cells {
		c := column{header: cell.Text, key: fold(cell.Text), index: cell.Column, meaning: recognise(cell.Text)}
		if i > 0 && l.columns[i-1].field == Address && slices.Contains([]string{"numero", "num", "no", "n", "nro", "number"}, c.key) {
			c.meaning = meaning{field: Number, rank: l.columns[i-1].rank, billing: l.columns[i-1].billing}
		}
		field := manual[c.header]
		if field == "" {
			field = manual[c.key]
		}
		if field != "" {
			c.meaning = meaning{field: field, rank: rankManual, billing: c.billing && c.field == field}
		}
		if !seen[c.field] {
			l.score += 10
		} else if !strings.ContainsFunc(cell.Text, unicode.IsDigit) {
			l.score++
		}
		seen[c.field] = true
		l.columns = append(l.columns, c)
	}
	return l
}

func (l *layout) has(field Field) bool {
	return slices.ContainsFunc(l.columns, func(c column) bool { return c.field == field })
}

func (l *layout) hasKey(keys ...string) bool {
	return slices.ContainsFunc(l.columns, func(c column) bool { return slices.Contains(keys, c.key) })
}

func (l *layout) locates() bool { return l.has(Address) || l.has(LatLon) || l.has(Lat) && l.has(Lon) }

// headerOf is the header to blame for a field.
func (l *layout) headerOf(fields ...Field) (header string) {
	for _, field := range fields {
		for _, c := range l.columns {
			if c.field == field && (!c.billing && !c.spare) {
				return c.header
			} else if c.field == field && header == "" {
				header = c.header
			}
		}
	}
	return header
}

// inContext corrects what each header meant alone by the company that it keeps.
func (l *layout) inContext(warn func(column, code, format string, args ...any)) {
	shopify := l.hasKey("financialstatus", "lineitemname", "lineitemquantity") || l.hasKey("name") && l.hasKey("shippingname")
	l.shop = shopify || l.hasKey("orderstatus", "paymentmethodtitle", "itemname", "estadopedido") && l.has(Reference)
	paid := l.has(PaymentMethod) && (l.has(Total) || l.has(Balance))
	cash, pickup, coordinates := l.has(CashDue), l.has(PickupAddress) || l.has(PickupLat), l.has(Lat)
	tasks := l.hasKey("addressname", "addresstelephone")
	for i := range l.columns {
		c := &l.columns[i]
		if shopify { // these repeat other columns
			c.spare = c.key == "shippingstreet" || c.key == "billingstreet" || c.key == "phone" || c.key == "id"
		}
		switch {
		case c.rank == rankManual:
		case shopify && c.key == "name":
			c.meaning = meaning{field: Reference, rank: rankDelivery}
		case l.shop && c.field == Date && c.rank < rankDelivery, // the day that it was bought
			c.field == TaskType && !tasks,
			c.field == Lon && !coordinates, // "Longitud" is also a parcel's length
			strings.HasPrefix(string(c.field), "pickup_") && !pickup,
			c.field == CancelledAt && !l.shop && !paid:
			c.field = ""
		case c.field.in([]Field{PaymentMethod, Total, Balance, Refunded}) && (cash || !paid):
			if c.field == Total && !cash && !l.shop {
				warn(c.header, CodeUnusedAmount, "%q is not collected at the door; if it should be, map it to cash_due", c.header)
			}
			c.field = ""
		}
	}
}

// settle leaves each field to its best columns, and says where there was a choice.
func (l *layout) settle(warn func(column, code, format string, args ...any)) {
	type claim struct {
		field   Field
		billing bool
	}
	const maxPerField = 10
	first, manual, count := map[claim]column{}, map[Field]bool{}, map[Field]int{}
	for _, c := range l.columns {
		if held, ok := first[claim{c.field, c.billing}]; !c.spare && (!ok || c.rank > held.rank) {
			first[claim{c.field, c.billing}] = c
		}
		manual[c.field] = manual[c.field] || c.rank == rankManual
	}
	for i := range l.columns {
		c := &l.columns[i]
		winner := first[claim{c.field, c.billing}]
		switch count[c.field]++; {
		case c.field == "" || c.field == Ignore:
		case count[c.field] > maxPerField:
			warn(c.header, CodeDuplicateColumn, "%q is not read, since %d other columns give %s", c.header, maxPerField, c.field)
			c.field = ""
		case c.field.in(joinedFields):
		case manual[c.field] && c.rank < rankManual && !c.billing:
			c.field = ""
		case c.spare || c.index == winner.index:
		case c.field.in(updateFields):
			c.spare = true
		case c.field == Phone:
			warn(c.header, CodeDuplicateColumn, "%q and %q are both phones; where a row has two, the second goes in its notes", winner.header, c.header)
			c.spare = c.rank < winner.rank
		case c.rank < winner.rank:
			warn(c.header, CodeDuplicateColumn, "%q is read as %s, and %q is not; map the columns to change that", winner.header, c.field, c.header)
			c.field = ""
		default:
			warn(c.header, CodeDuplicateColumn, "%q and %q are both read as %s, and a row where they differ is refused; map one of them to ignore",
				winner.header, c.header, c.field)
		}
	}
}
