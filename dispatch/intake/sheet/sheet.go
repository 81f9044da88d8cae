// Package sheet owns reading a merchant's spreadsheet, CSV or XLSX, into orders.
// It knows nothing of storage: the same file and options give the same answer.
package sheet

import (
	"reparto/internal/clock"
	"reparto/internal/place"
	"reparto/internal/settings"
)

// The limits of one file.
const (
	MaxRows  = 50_000 // below the header, not counting empty ones
	MaxBytes = 32 << 20
)

// Options say how a file is to be read.
type Options struct {
	Settings *settings.Settings // its country, currency and time zone
	Now      clock.Time
	Columns  map[string]Field // by header, whatever its case and accents; wins over recognition
	Dates    string           // "dmy" or "mdy" overrides the country's order
}

// Column is a column of the file. It has no field if it was not recognised.
type Column struct {
	Header string `json:"header"`
	Field  Field  `json:"field,omitempty"`
	Sample string `json:"sample,omitempty"`
}

// Note is an error or a warning. Rows are numbered as a spreadsheet shows them.
type Note struct {
	Row     int    `json:"row"`
	Column  string `json:"column"` // the header as the file has it
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Row is one good order.
type Row struct {
	Number           int
	Reference        string
	Pickup, Dropoff  place.Place // Pickup is the zero Place when the row has none
	Day              clock.Time  // the start of the row's date, or 0
	CashDue          int64
	Parcels, WeightG int
}

// Sheet is what a file holds. A row with an error is not among the Rows.
type Sheet struct {
	Columns          []Column
	Rows             []Row
	Errors, Warnings []Note
}
