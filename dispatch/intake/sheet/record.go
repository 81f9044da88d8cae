package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"reparto/dispatch/intake/sheet/grid"
)

// value is a cell with its column. The zero value is an empty cell.
type value struct {
	grid.Cell
	*column
}

// String quotes the cell for a message.
func (v value) String() string { return `"` + shorten(v.Text, 60) + `"` }

// record is the cells of one line that are read.
type record struct{ values []value }

// load takes a line's cells, with billing details only where the shipping ones are missing.
func (rec *record) load(line grid.Line, columns map[int32]*column) {
	rec.values = rec.values[:0]
	var address, name, phone, billed bool
	for _, cell := range line.Cells {
		c := columns[cell.Column]
		if c == nil || isBlank(cell.Text) {
			continue
		}
		if t := cell.Text; len(t) > 1 && t[0] == '\'' && strings.IndexByte("0123456789+-", t[1]) >= 0 {
			cell.Text = t[1:] // the mark that keeps a number as text
		}
		if c.field.in(numberFields) {
			cell = plainNumber(cell)
		}
		rec.values = append(rec.values, value{cell, c})
		if c.billing {
			billed = billed || c.field == Address
		} else {
			address = address || c.field == Address || c.field == Lat || c.field == LatLon
			name = name || c.field.in(nameFields)
			phone = phone || c.field == Phone && !c.spare
		}
	}
	// An address is taken whole from one side, never a street from one and a town from the other.
	rec.values = slices.DeleteFunc(rec.values, func(v value) bool {
		if v.field.in(addressFields) {
			return v.billing != (billed && !address)
		}
		return v.billing && (v.field == Phone && phone || v.field != Phone && name)
	})
}

// Excel shortens only numbers of twelve digits or more, so one with a small exponent is whole.
var smallExponent = regexp.MustCompile(`^-?\d([.,]\d{1,14})?[eE][-+]0?\d$`)

// plainNumber writes full-width digits and 3.73919E+01 in the usual way.
func plainNumber(cell grid.Cell) grid.Cell {
	if utf8.RuneCountInString(cell.Text) < len(cell.Text) {
		cell.Text = width.Fold.String(cell.Text)
	}
	if strings.ContainsAny(cell.Text, "eE") && smallExponent.MatchString(cell.Text) {
		cell.Text, cell.Kind = strconv.FormatFloat(atof(cell.Text), 'f', -1, 64), grid.Number
	}
	return cell
}

// isBlank reports whether text is a way of writing nothing.
func isBlank(text string) bool {
	return len(text) <= 4 && (strings.Trim(text, "-–—") == "" || strings.EqualFold(text, "n/a") || text == "NULL" || text == "null")
}

// first is the field's value, from a spare column only if no other has one.
func (rec *record) first(field Field) (spare value) {
	for _, v := range rec.values {
		if v.field == field && v.Kind != grid.Broken {
			if !v.spare {
				return v
			} else if spare.Text == "" {
				spare = v
			}
		}
	}
	return spare
}

// all is the different texts of the field's columns.
func (rec *record) all(field Field) (texts []string) {
	for _, v := range rec.values {
		if v.field == field && !slices.Contains(texts, v.Text) {
			texts = append(texts, v.Text)
		}
	}
	return texts
}
