// Package labels owns which parcels get a label, and what it says. Package pdf draws them.
package labels

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"reparto/dispatch"
	"reparto/dispatch/labels/pdf"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
	"reparto/internal/settings"
)

// Most is how many labels one document holds.
const Most = 10_000

// Request says which labels are wanted, and on what paper.
type Request struct {
	Import   ids.Import  `query:"import_id" maxLength:"100" doc:"Those of an import's orders that are not cancelled"`
	Orders   []ids.Order `query:"order_ids" maxItems:"200" doc:"Or those of these orders, separated by commas"`
	Format   pdf.Format  `query:"format" enum:"a4,thermal" default:"a4" doc:"Eight on an A4 sheet, or one on each page of 10 by 15 cm"`
	Skip     int         `query:"skip" minimum:"0" maximum:"7" doc:"How many places of the first sheet are used up"`
	First    int         `query:"first" minimum:"1" default:"1" doc:"The label to start from, as after a paper jam"`
	Count    int         `query:"count" minimum:"1" maximum:"10000" doc:"How many; by default all the rest"`
	Language string      `query:"language" enum:"en,es,vi" doc:"By default that of the company's country, or else English"`
}

// Print returns a PDF with a label for each parcel.
func Print(ctx context.Context, desk *dispatch.Desk, s *settings.Settings, caller auth.Caller, r Request) ([]byte, error) {
	orders, err := ordersOf(ctx, desk, caller, r)
	if err != nil {
		return nil, err
	}
	local, _ := language.Make("und-" + s.Country).Base()
	if r.Language == "" && slices.Contains([]string{"es", "vi"}, local.String()) {
		r.Language = local.String()
	}
	w := wording{s, message.NewPrinter(language.Make(local.String() + "-" + s.Country))}
	var labels []pdf.Label
	total := 0
	for _, o := range orders {
		for i := range o.Labels {
			if total++; total >= r.First && len(labels) < cmp.Or(r.Count, Most) {
				labels = append(labels, w.label(o, i))
			}
		}
	}
	switch {
	case len(labels) == 0:
		return nil, fault.Invalid("first", "there are only %d labels", total)
	case r.Count == 0 && total-r.First >= Most:
		return nil, fault.Invalid("count", "there are %d labels, and a document holds %d; ask for them in parts, with first and count", total, Most)
	}
	var document bytes.Buffer
	err = pdf.Write(&document, labels, pdf.Options{Format: r.Format, Skip: r.Skip, Language: cmp.Or(r.Language, "en"), Company: s.Name})
	return document.Bytes(), err
}

func ordersOf(ctx context.Context, desk *dispatch.Desk, caller auth.Caller, r Request) ([]*dispatch.Order, error) {
	if (r.Import == "") == (len(r.Orders) == 0) {
		return nil, fault.Invalid("order_ids", "give either order_ids or import_id")
	}
	if r.Import == "" {
		return desk.Several(ctx, caller, r.Orders)
	}
	orders, err := desk.Imported(ctx, caller, r.Import)
	if err == nil && len(orders) == 0 {
		err = fault.NotFound("import")
	}
	return slices.DeleteFunc(orders, func(o *dispatch.Order) bool { return o.State == dispatch.Cancelled }), err
}

// wording writes numbers as the company's country does.
type wording struct {
	settings *settings.Settings
	printer  *message.Printer
}

func (w wording) label(o *dispatch.Order, parcel int) pdf.Label {
	l := pdf.Label{
		Barcode: o.Labels[parcel].Barcode, Parcel: parcel + 1, Parcels: o.Parcels,
		Reference: o.Reference, Sender: o.Pickup.Name, Name: o.Dropoff.Name, Address: o.Dropoff.Address, When: w.window(o.Dropoff),
	}
	if l.Address == "" {
		l.Address = message.NewPrinter(language.English).Sprintf("%.5f, %.5f", *o.Dropoff.Lat, *o.Dropoff.Lon)
	}
	if places := w.settings.CurrencyDecimals(); o.CashDue > 0 {
		l.Cash = w.printer.Sprintf("%v %v", number.Decimal(float64(o.CashDue)/math.Pow10(places), number.Scale(places)), currency.NarrowSymbol(currency.MustParseISO(w.settings.Currency)))
	}
	if o.Weight > 0 {
		l.Weight = w.printer.Sprintf("%v kg", number.Decimal(float64(o.Weight)/1000))
	}
	return l
}

func (w wording) window(p place.Place) string {
	const hour = "15:04"
	zone, day := w.settings.Location(), "02/01/2006"
	if w.settings.Country == "US" {
		day = "01/02/2006"
	}
	from, to := p.After.UTC().In(zone), p.Before.UTC().In(zone)
	first, last := w.settings.Day(p.After)
	switch {
	case p.After == 0 && p.Before == 0:
		return ""
	case p.After == 0:
		return to.Format(day + " -" + hour)
	case p.Before == 0:
		return from.Format(day + " " + hour + "-")
	case p.Before > last+1:
		return from.Format(day) + " - " + to.Format(day)
	case p.After == first && last.Sub(p.Before) < time.Minute:
		return from.Format(day)
	default:
		return from.Format(day+" "+hour+"-") + to.Format(hour)
	}
}
