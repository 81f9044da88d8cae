// Package place owns the description of somewhere that a driver goes.
package place

import (
	"reparto/internal/clock"
	"reparto/internal/fault"
)

// Place is a pickup, a drop-off or the depot. The coordinates are pointers so
// that a missing one can never be read as 0.
type Place struct {
	Lat     *float64   `json:"lat" nullable:"false" minimum:"-90" maximum:"90"`
	Lon     *float64   `json:"lon" nullable:"false" minimum:"-180" maximum:"180"`
	Address string     `json:"address,omitempty" maxLength:"500"`
	Name    string     `json:"name,omitempty" maxLength:"200"`
	Phone   string     `json:"phone,omitempty" maxLength:"40"`
	Notes   string     `json:"notes,omitempty" maxLength:"1000" doc:"For the driver who holds the order, such as a door code"`
	After   clock.Time `json:"after,omitempty" doc:"Not before this; a pickup's ready time"`
	Before  clock.Time `json:"before,omitempty" doc:"Not after this"`
}

// Check blames the part of field that is wrong.
func (p Place) Check(field string) error {
	switch {
	case p.Lat == nil:
		return fault.Invalid(field+".lat", "give the latitude as a number")
	case p.Lon == nil:
		return fault.Invalid(field+".lon", "give the longitude as a number")
	case p.Before != 0 && p.Before < p.After:
		return fault.Invalid(field+".before", "the window ends before it starts")
	}
	return nil
}

// Anonymous leaves out who is there.
func (p Place) Anonymous() Place {
	p.Name, p.Phone, p.Notes = "", "", ""
	return p
}
