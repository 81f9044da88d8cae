package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"reparto/dispatch/intake/sheet/grid"
	"reparto/internal/fault"
)

// Read returns the orders in a CSV or XLSX file, with every cause of each bad
// row. Its error is a *fault.Error, for a file that cannot be read at all.
func Read(file []byte, o Options) (Sheet, error) {
	if len(file) > MaxBytes {
		return Sheet{}, fault.New(fault.KindTooLarge, "the file is larger than %d MB; split it into several", MaxBytes>>20)
	}
	if o.Dates != "" && o.Dates != "dmy" && o.Dates != "mdy" {
		return Sheet{}, fault.Invalid("dates", "give dmy or mdy, or leave it out to follow the country")
	}
	manual, err := newMapping(o.Columns)
	if err != nil {
		return Sheet{}, err
	}
	table, err := grid.Read(file, MaxRows, func(lines []grid.Line) (int, bool) {
		l := findHeader(lines, manual)
		return l.score, l.locates() && l.line < len(lines)-1
	})
	if err != nil {
		return Sheet{}, err
	}
	r := reader{Options: o, layout: findHeader(table.Lines, manual), numbers: newNumbers(o.Settings), calendar: newCalendar(o)}
	if len(table.Lines)-r.line-1 > MaxRows {
		return Sheet{}, grid.TooManyRows(MaxRows)
	}
	r.read(table)
	for _, notes := range [][]Note{r.sheet.Errors, r.sheet.Warnings} {
		slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Compare(a.Row, b.Row) })
	}
	return r.sheet, nil
}

// reader is the state of one Read.
type reader struct {
	Options
	layout
	numbers  numbers
	calendar *calendar
	byIndex  map[int32]*column // those that are read
	sheet    Sheet
	row      int // that notes are about
}

func (r *reader) fail(column, code, format string, args ...any) {
	r.sheet.Errors = append(r.sheet.Errors, Note{r.row, column, code, fmt.Sprintf(format, args...)})
}

func (r *reader) warn(column, code, format string, args ...any) {
	r.sheet.Warnings = append(r.sheet.Warnings, Note{r.row, column, code, fmt.Sprintf(format, args...)})
}

func (r *reader) read(table grid.Table) {
	head, body := table.Lines[:r.line+1], table.Lines[r.line+1:]
	header := head[r.line]
	r.row = header.Number
	if len(table.Unread) > 0 {
		r.warn("", CodeOtherSheets, "only the sheet %q was read, not %s; send any other that has orders as a file of its own",
			table.Sheet, shorten(strings.Join(table.Unread, ", "), 500))
	}
	r.inContext(r.warn)
	r.settle(r.warn)
	body = slices.DeleteFunc(body, func(line grid.Line) bool { return repeats(line, head) })
	r.describe(body)
	if !r.locates() {
		r.fail("", CodeNoAddressColumn, "no column gives an address or coordinates; say which one does, or head it \"address\"")
		return
	}
	if len(body) == 0 {
		r.warn("", CodeNoOrders, "there are no rows below the header")
	}
	if r.shop {
		body = r.oneLineEach(body)
	}
	r.surveyDates(body)
	width := max(header.Width, usualWidth(body))
	r.sheet.Rows = slices.Grow(r.sheet.Rows, len(body))
	var rec record
	for i, line := range body {
		r.row = line.Number
		failed, warned := len(r.sheet.Errors), len(r.sheet.Warnings)
		if !r.wellFormed(line, header.Width, width) {
			continue
		}
		rec.load(line, r.byIndex)
		if isTotals(line, &rec, i > 0 && i == len(body)-1) {
			r.warn("", CodeTotalsRow, "this row was taken for totals, and left out")
		} else if !r.leftOut(&rec) {
			if row := r.order(&rec); len(r.sheet.Errors) == failed {
				r.sheet.Rows = append(r.sheet.Rows, row)
			} else {
				r.sheet.Warnings = r.sheet.Warnings[:warned] // they would speak of an order that is not made
			}
		}
	}
}

// describe lists the columns, each with its first value.
func (r *reader) describe(body []grid.Line) {
	samples := map[int32]string{}
	for _, line := range body[:min(len(body), 200)] {
		for _, cell := range line.Cells {
			if samples[cell.Column] == "" {
				samples[cell.Column] = shorten(cell.Text, 80)
			}
		}
	}
	r.byIndex = map[int32]*column{}
	for i, c := range r.columns {
		r.sheet.Columns = append(r.sheet.Columns, Column{Header: c.header, Field: c.field, Sample: samples[c.index]})
		if c.field != "" && c.field != Ignore {
			r.byIndex[c.index] = &r.columns[i]
		}
	}
}

// repeats reports whether line is the header or a title again, as where two files were joined.
func repeats(line grid.Line, head []grid.Line) bool {
	return slices.ContainsFunc(head, func(h grid.Line) bool {
		return slices.EqualFunc(line.Cells, h.Cells, func(a, b grid.Cell) bool {
			return a.Column == b.Column && strings.EqualFold(a.Text, b.Text)
		}) && (h.Number == head[len(head)-1].Number || len(h.Cells) == 1)
	})
}

func usualWidth(lines []grid.Line) (usual int) {
	count := map[int]int{}
	for _, line := range lines {
		if count[line.Width]++; count[line.Width] > count[usual] {
			usual = line.Width
		}
	}
	return usual
}

// wellFormed reports whether a line's cells can be trusted to stand under their headers.
func (r *reader) wellFormed(line grid.Line, headerWidth, usualWidth int) bool {
	switch {
	case line.BadQuote:
		r.fail("", CodeBadQuote, "a quotation mark opens a cell and does not close it; remove it, or close it")
		return false
	case headerWidth > 0 && int(line.Cells[len(line.Cells)-1].Column) >= headerWidth:
		r.fail("", CodeExtraCells, "the row has more cells than the header; put quotation marks around any cell that holds the separator")
		return false
	case line.Width > usualWidth:
		r.warn("", CodeExtraCells, "the row has more separators than the others; check that each value is in its column")
	case line.Hidden:
		r.warn("", CodeHiddenRow, "this row is hidden or filtered out in the sheet, and was read; delete it if it is not an order")
	}
	return true
}

var totalsLabel = regexp.MustCompile(`^((sub|grand|suma)?total(es|s|general)?|sumas?|sum|tong(cong)?)(\d*|(\d*(pedidos|envios|bultos|orders|parcels|acobrar)\d*))$`)

// isTotals reports whether a line with no street is labelled as a sum, or is the last and holds only what is summed.
func isTotals(line grid.Line, rec *record, last bool) bool {
	labelled := func(cell grid.Cell) bool { return len(cell.Text) < 40 && totalsLabel.MatchString(fold(cell.Text)) }
	if address := rec.first(Address); strings.ContainsFunc(address.Text, unicode.IsLetter) && !labelled(address.Cell) {
		return false
	}
	summed := 0
	for _, v := range rec.values {
		if v.field.in([]Field{CashDue, Total, Parcels, WeightKg, WeightG}) {
			summed++
		}
	}
	// Before the end, a row with a pin may be for a customer called Total.
	pinned := rec.first(Lat).Text != "" && rec.first(Lon).Text != "" || rec.first(LatLon).Text != ""
	return last && summed == len(line.Cells) || (last || !pinned) && slices.ContainsFunc(line.Cells, labelled)
}

func shorten(text string, runes int) string {
	for i := range text {
		if runes--; runes < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
