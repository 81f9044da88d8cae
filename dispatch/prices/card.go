// Package prices owns the arithmetic of a price: the rate card and the surcharge for load. It reads and stores nothing.
package prices

import (
	"math"

	"reparto/internal/settings"
)

// Money is an amount in the currency's minor unit.
type Money int64

// Size is how bulky an order is. None counts as small.
type Size string

// The sizes.
const (
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
)

// Exceeds reports whether s is the larger.
func (s Size) Exceeds(t Size) bool {
	return s == Large && t != Large || s == Medium && t != Medium && t != Large
}

// Card is one set of rates.
type Card struct {
	Base           Money `json:"base" required:"false" minimum:"0" maximum:"1000000000" doc:"Charged for every order"`
	IncludedMetres int   `json:"included_m" required:"false" minimum:"0" maximum:"1000000" doc:"The distance that the base price covers"`
	PerKm          Money `json:"per_km" required:"false" minimum:"0" maximum:"1000000000" doc:"Beyond that, by the metre"`
	PerParcel      Money `json:"per_parcel" required:"false" minimum:"0" maximum:"1000000000" doc:"For each parcel after the first"`
	Small          Money `json:"small" required:"false" minimum:"0" maximum:"1000000000" doc:"Also for an order with no size"`
	Medium         Money `json:"medium" required:"false" minimum:"0" maximum:"1000000000"`
	Large          Money `json:"large" required:"false" minimum:"0" maximum:"1000000000"`
	Minimum        Money `json:"minimum" required:"false" minimum:"0" maximum:"1000000000" doc:"No order costs less"`
}

// CompanyCard is the card in the settings.
func CompanyCard(s *settings.Settings) Card {
	return Card{
		Base: Money(s.PriceBase), PerKm: Money(s.PricePerKm), PerParcel: Money(s.PricePerParcel), Minimum: Money(s.PriceMinimum),
		Small: Money(s.PriceSmall), Medium: Money(s.PriceMedium), Large: Money(s.PriceLarge), IncludedMetres: s.PriceIncluded,
	}
}

// Blank reports whether the card charges for nothing.
func (c Card) Blank() bool { return c == Card{IncludedMetres: c.IncludedMetres} }

// Job is what is priced.
type Job struct {
	Metres  int
	Parcels int
	Size    Size
}

// Lines add up to the price.
type Lines struct {
	Base     Money `json:"base"`
	Distance Money `json:"distance" doc:"For the metres beyond those included"`
	Parcels  Money `json:"parcels" doc:"For each parcel after the first"`
	Size     Money `json:"size"`
	Minimum  Money `json:"minimum" doc:"What brings the lines above up to the minimum price"`
	Load     Money `json:"load" doc:"What the multiplier adds"`
}

// Total is the price.
func (l Lines) Total() Money { return l.Base + l.Distance + l.Parcels + l.Size + l.Minimum + l.Load }

// Price applies the multiplier last, so that it raises a minimum price too.
func (c Card) Price(job Job, multiplier float64) Lines {
	l := Lines{
		Base:     c.Base,
		Distance: (c.PerKm*Money(max(0, job.Metres-c.IncludedMetres)) + 500) / 1000,
		Parcels:  c.PerParcel * Money(max(0, job.Parcels-1)),
		Size:     c.Small,
	}
	switch job.Size {
	case Medium:
		l.Size = c.Medium
	case Large:
		l.Size = c.Large
	case Small:
	}
	l.Minimum = max(0, c.Minimum-l.Total())
	l.Load = (l.Total()*Money(math.Round((multiplier-1)*100)) + 50) / 100
	return l
}
