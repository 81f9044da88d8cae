// Package place owns the description of somewhere that a driver goes.
package place

import (
	"encoding/json"
	"maps"
	"strings"

	"reparto/internal/clock"
	"reparto/internal/fault"
)

// Place is a pickup, a drop-off or the depot. The coordinates are pointers so
// that a missing one can never be read as 0.
type Place struct {
	Lat       *float64      `json:"lat,omitempty" minimum:"-90" maximum:"90"`
	Lon       *float64      `json:"lon,omitempty" minimum:"-180" maximum:"180"`
	Address   string        `json:"address,omitempty" maxLength:"500"`
	LocatedBy Locator       `json:"located_by,omitempty" enum:"address_book,map,geocoder" doc:"Where the coordinates were found, if they were not given; ignored in a request"`
	Name      string        `json:"name,omitempty" maxLength:"200"`
	Phone     string        `json:"phone,omitempty" maxLength:"40"`
	Email     string        `json:"email,omitempty" maxLength:"200" doc:"Where a recipient's updates go"`
	Language  string        `json:"language,omitempty" enum:"en,es,vi" doc:"Of a recipient's updates; by default the company's"`
	Notes     string        `json:"notes,omitempty" maxLength:"1000" doc:"For the driver who holds the order, such as a door code"`
	ExtraTime clock.Seconds `json:"extra_time_s,omitempty" minimum:"0" maximum:"14400" doc:"Time at this door beyond the usual, for plans and ETAs"`
	After     clock.Time    `json:"after,omitempty" doc:"Not before this; a pickup's ready time"`
	Before    clock.Time    `json:"before,omitempty" doc:"Not after this"`
}

// Locator is a source of coordinates.
type Locator string

// The sources.
const (
	ByAddressBook Locator = "address_book"
	ByMap         Locator = "map"
	ByGeocoder    Locator = "geocoder"
)

// Pinned reports whether a checked place has coordinates.
func (p Place) Pinned() bool { return p.Lat != nil }

// Check blames the part of field that is wrong.
func (p Place) Check(field string) error {
	switch {
	case p.Lat == nil && p.Lon == nil && strings.TrimSpace(p.Address) == "":
		return fault.Invalid(field+".lat", "give lat and lon, or an address")
	case p.Lat == nil && p.Lon != nil:
		return fault.Invalid(field+".lat", "give the latitude as a number")
	case p.Lon == nil && p.Lat != nil:
		return fault.Invalid(field+".lon", "give the longitude as a number")
	case p.Before != 0 && p.Before < p.After:
		return fault.Invalid(field+".before", "the window ends before it starts")
	}
	return nil
}

// Patch holds the fields of a place that are to change. A null removes one.
type Patch map[string]json.RawMessage

// Apply returns p with the changes made.
func (patch Patch) Apply(p Place, field string) (patched Place, err error) {
	var merged Patch
	if err := convert(p, &merged); err != nil {
		return p, err
	}
	maps.Copy(merged, patch)
	if err := convert(merged, &patched); err != nil {
		return p, fault.Invalid(field, "%v", err)
	}
	return patched, patched.Check(field)
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
