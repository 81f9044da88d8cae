package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"reparto/dispatch/intake/sheet/grid"
	"reparto/internal/place"
)

// The limits of an order, as the API has them.
const (
	maxReference = 200
	maxName      = 200
	maxAddress   = 500
	maxNotes     = 1000
	maxParcels   = 1000
	maxCash      = 1_000_000_000_000
	maxWeightG   = 100_000_000
)

// side is the fields that make one of an order's places.
type side struct{ name, phone, address, postcode, city, lat, lon, notes Field }

var (
	dropoff = side{Name, Phone, Address, Postcode, City, Lat, Lon, Notes}
	pickup  = side{PickupName, PickupPhone, PickupAddress, PickupPostcode, PickupCity, PickupLat, PickupLon, PickupNotes}
)

// order reads a record, and notes everything that is wrong with it.
func (r *reader) order(rec *record) Row {
	r.checkCells(rec)
	row := Row{Number: r.row, Reference: r.reference(rec.first(Reference))}
	var located bool
	if row.Dropoff, located = r.place(rec, dropoff); !located {
		r.fail(r.headerOf(Address, LatLon, Lat), CodeNoAddress, "the row has no address; give one, or coordinates")
	}
	row.Dropoff.Email, row.Dropoff.Language = r.email(rec), r.language(rec.first(Language))
	row.Day = r.window(rec, &row.Dropoff)
	if row.Pickup, located = r.place(rec, pickup); located {
		r.pickupWindow(rec.first(PickupSlot), row.Day, &row.Pickup)
	} else if row.Pickup != (place.Place{}) || rec.first(PickupSlot).Text != "" {
		r.warn(r.headerOf(PickupAddress, PickupLat), CodePickupIgnored, "the pickup has no address, so its other details were left out")
		row.Pickup = place.Place{}
	}
	row.CashDue, row.Parcels, row.WeightG = r.cashDue(rec), r.parcels(rec.first(Parcels)), r.weight(rec)
	return row
}

// checkCells finds the faults that any column may have.
func (r *reader) checkCells(rec *record) {
	for _, v := range rec.values {
		switch first := rec.first(v.field); {
		case v.field.in(updateFields):
		case v.Kind == grid.Broken:
			r.fail(v.header, CodeBadCell, "the cell shows an error, or a formula with no result (%v); correct it and save the file again", v)
		case first.Text != v.Text && !v.spare && v.field != Phone && !v.field.in(joinedFields) && fold(first.Text) != fold(v.Text):
			r.fail(v.header, CodeColumnConflict, "%q has %v and %q has %v; map one of the two columns to ignore", first.header, first, v.header, v)
		case v.Kind == grid.Moment && (v.field == Reference || v.field.in(addressFields)): // as it does with the floor "2-1"
			r.warn(v.header, CodeDamagedText, "Excel may have turned what was typed into the date or time %v; format the column as text and type it again", v)
		case strings.Contains(v.Text, "\ufffd"):
			r.warn(v.header, CodeDamagedText, "%v has lost a letter; save the original as XLSX or UTF-8 CSV", v)
		}
	}
}

func (r *reader) reference(v value) string {
	if scientific.MatchString(v.Text) && strings.Contains(v.Text, "+") || v.Numeric() && len(v.Text) > 15 && strings.HasSuffix(v.Text, "0") {
		r.warn(v.header, CodeDamagedText, "Excel may have dropped digits from %v; format the column as text and type it again", v)
	}
	return r.limited(oneLine(v.Text, " "), maxReference, Reference)
}

// place reads one side of an order, and reports whether the row tries to say where it is.
func (r *reader) place(rec *record, s side) (p place.Place, located bool) {
	street, name := oneLine(rec.first(s.address).Text, ", "), rec.first(s.name).Text
	lat, lon := rec.first(s.lat), rec.first(s.lon)
	located = street != "" || len(rec.all(s.address)) > 0
	parts := []string{street}
	if s == dropoff {
		name = fullName(rec)
		if number := rec.first(Number).Text; !strings.HasSuffix(street, " "+number) {
			parts[0] = join(" ", street, number)
		}
		parts = slices.Concat(parts, rec.all(Floor), rec.all(Address2))
		if both := rec.first(LatLon); both.Text != "" && lat.Text == "" && lon.Text == "" {
			lat, lon = splitCoordinates(both)
		}
	}
	var given bool
	p.Lat, p.Lon, given = r.coordinates(lat, lon, s)
	phone, others := r.phones(rec, s.phone)
	p.Address = r.limited(address(parts, r.postcode(rec.first(s.postcode).Text), oneLine(rec.first(s.city).Text, " ")), maxAddress, s.address)
	p.Name, p.Phone = r.limited(oneLine(name, " "), maxName, s.name, FirstName, LastName, Company), phone
	p.Notes = r.limited(join("\n", append(rec.all(s.notes), others...)...), maxNotes, s.notes, s.phone)
	return p, located || given
}

func fullName(rec *record) string {
	name, last, company := cmp.Or(rec.first(Name).Text, rec.first(FirstName).Text), rec.first(LastName).Text, rec.first(Company).Text
	if !strings.HasSuffix(name, " "+last) || !strings.Contains(last, " ") && rec.first(FirstName).Text == "" {
		name = join(" ", name, last)
	}
	if name == "" || company == "" || strings.EqualFold(name, company) {
		return cmp.Or(name, company)
	}
	return name + " (" + company + ")"
}

// address joins a street's parts and its town, without saying twice what the street's cell already ends with.
func address(parts []string, postcode, city string) string {
	text := parts[0]
	for _, part := range parts[1:] {
		if part = oneLine(part, ", "); !strings.HasSuffix(parts[0], ", "+part) {
			text = join(", ", text, part)
		}
	}
	town := join(" ", postcode, city)
	if strings.Contains(text+",", ", "+town+",") || postcode != "" && strings.HasSuffix(text, " "+town) {
		return text
	}
	return join(", ", strings.TrimSuffix(text, ", "+city), town)
}

var (
	wholeNumber = regexp.MustCompile(`^([\d., ]+)[.,]0{1,2}$`)
	fiveDigits  = regexp.MustCompile(`^(\d?)(\d)[., ]?(\d{3})$`)
)

// postcode undoes what Excel does to 08001, which is 8001 or 8.001, where postcodes have five digits.
func (r *reader) postcode(text string) string {
	text = wholeNumber.ReplaceAllString(oneLine(text, " "), "$1")
	if m := fiveDigits.FindStringSubmatch(text); m != nil && slices.Contains([]string{"ES", "FR", "IT", "DE", "FI", "MX", "US"}, r.Settings.Country) {
		return cmp.Or(m[1], "0") + m[2] + m[3]
	}
	return text
}

func (r *reader) limited(text string, limit int, blamed ...Field) string {
	if utf8.RuneCountInString(text) > limit {
		r.fail(r.headerOf(blamed...), CodeTooLong, "%q is longer than %d characters; shorten it", shorten(text, 40), limit)
	}
	return text
}

func oneLine(text, separator string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(line, " ,")
	}
	return join(separator, lines...)
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
