package sheet

import (
	"bytes"
	"encoding/csv"
	"slices"

	"reparto/internal/fault"
	"reparto/internal/place"
)

// Read returns the orders in a file. So far it reads the address column of a plain CSV.
func Read(file []byte, _ Options) (s Sheet, _ error) {
	lines, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
	if err != nil || len(lines) == 0 {
		return s, fault.Invalid("body", "send a CSV file")
	}
	at := slices.Index(lines[0], "address")
	if at < 0 {
		return Sheet{Errors: []Note{{Row: 1, Code: CodeNoAddressColumn, Message: "no column gives an address"}}}, nil
	}
	s.Columns = []Column{{Header: "address", Field: Address}}
	for i, cells := range lines[1:] {
		s.Rows = append(s.Rows, Row{Number: i + 2, Dropoff: place.Place{Address: cells[at]}, Parcels: 1})
	}
	return s, nil
}
