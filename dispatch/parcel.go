package dispatch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"reparto/internal/fault"
)

// Step is where a parcel is scanned.
type Step string

// The steps.
const (
	In      Step = "in"
	Load    Step = "load"
	Deliver Step = "deliver"
)

// Label is one parcel of an order.
type Label struct {
	Barcode string `json:"barcode"`
	Scan    Step   `json:"scan,omitempty" enum:"in,load,deliver" doc:"Its latest scan, while that still says where it is"`
}

// A barcode is the order's code of ten digits, three for the parcel, and a check digit. Digits alone
// make short bars, need only a keypad, and survive a hand scanner set to another keyboard's layout.
const codeLength, barcodeLength = 10, 14

// newCode has no leading zero for a spreadsheet to drop.
func newCode() string { return strconv.FormatInt(1e9+rand.Int64N(9e9), 10) }

func barcodeOf(code string, parcel int) string {
	number, sum := fmt.Sprintf("%s%03d", code, parcel%1000), 0
	for i := range len(number) {
		sum += int(number[i]-'0') * (3 - i%2*2) // as on a shop's barcodes
	}
	return number + strconv.Itoa((10-sum%10)%10)
}

func readBarcode(text string) (code string, parcel int, err error) {
	if number := digits(text); len(number) == barcodeLength && strings.Trim(text, "0123456789 -\t\r\n") == "" {
		parcel, _ = strconv.Atoi(number[codeLength : barcodeLength-1])
		if code, parcel = number[:codeLength], (parcel+999)%1000+1; barcodeOf(code, parcel) == number {
			return code, parcel, nil
		}
	}
	return "", 0, fault.Invalid("barcode", "this is not one of our labels, or it is mistyped; they have %d digits", barcodeLength).WithCode("bad_barcode")
}

// relabel gives each parcel a label. Those already printed stay good.
func (o *Order) relabel() {
	o.Labels = slices.Clip(o.Labels[:min(len(o.Labels), o.Parcels)])
	for len(o.Labels) < o.Parcels {
		o.Labels = append(o.Labels, Label{Barcode: barcodeOf(o.code, len(o.Labels)+1)})
	}
}

// unscanned numbers the parcels that have not been through a step.
func (o *Order) unscanned(step Step) []int {
	missing := []int{}
	for i, label := range o.Labels {
		if label.Scan != step {
			missing = append(missing, i+1)
		}
	}
	return missing
}

// forgetScans drops the scans that a change of state has made untrue.
func (o *Order) forgetScans(was State) {
	for i, label := range o.Labels {
		switch {
		case label.Scan == Deliver && o.Custody == WithDriver:
			o.Labels[i].Scan = Load
		case label.Scan == In && (o.Custody == WithSender || o.State == PickedUp && was != PickedUp),
			label.Scan != In && (o.Custody == WithSender || o.Custody.inTransit()):
			o.Labels[i].Scan = ""
		}
	}
}

// countParcels catches an order of which only some parcels were scanned. One with none scanned may have no labels.
func (c *change) countParcels(o *Order, step Step, partial bool, e *Event) error {
	missing := o.unscanned(step)
	if len(missing) == 0 || len(missing) == o.Parcels {
		return nil
	}
	if !partial && e.OccurredAt == 0 {
		return fault.Conflict("parcels_missing", "of %d parcels, these have not been scanned: %v; scan them, or go on with partial", o.Parcels, missing)
	}
	e.Data = with(e.Data, "missing_parcels", &missing)
	c.flag(o, ParcelMissing, true)
	return nil
}
