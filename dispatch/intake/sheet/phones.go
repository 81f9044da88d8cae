package sheet

import (
	"regexp"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"reparto/dispatch/intake/sheet/grid"
)

var (
	// A cell may hold two numbers.
	betweenPhones = regexp.MustCompile(`\s*[/;,|\n]\s*| (?:-|y|o|or) `)
	// Letters are kept from the library, which would dial them.
	phoneText = regexp.MustCompile(`^(?i:(?:tel|tlf|tfno|movil|móvil|phone)\.?:? ?)?([-–+()./\d ]+?)(?i:,? ?(?:ext\.?|x) ?(\d{1,6}))?$`)
)

// phones returns a side's phone as E.164, and lines for the notes with any others.
func (r *reader) phones(rec *record, field Field) (phone string, others []string) {
	v := rec.first(field)
	if v.Text == "" {
		return "", nil
	}
	text := v.Text
	if m := scientific.FindStringSubmatch(text); m != nil {
		if text = m[1] + m[2]; len(text) != atoi(m[3])+1 {
			r.fail(v.header, CodeLostDigits, "Excel destroyed this phone by shortening it to %v; format the column as text and type it again", v)
			return "", nil
		}
	}
	phone, extension := r.phone(text)
	if phone == "" {
		if parts := betweenPhones.Split(text, 2); len(parts) == 2 {
			if phone, extension = r.phone(parts[0]); parts[1] != "" {
				others = append(others, "Tel. "+parts[1])
				r.warn(v.header, CodeSecondPhone, "%v holds more than a phone; the rest went in the notes", v)
			}
		}
	}
	if phone == "" {
		r.fail(v.header, CodeBadPhone, "%v is not a phone number in %s; give all its digits, with + and its country's code if it is foreign", v, r.Settings.Country)
	}
	if extension != "" {
		others = append(others, "Ext. "+extension)
	}
	for _, other := range rec.values {
		if other.field == field && other.column != v.column && other.Kind != grid.Broken && !r.shop {
			if same, _ := r.phone(other.Text); same != phone {
				others = append(others, "Tel. "+other.Text)
			}
		}
	}
	return phone, others
}

// phone asks only that a number has a possible length, since new ranges open faster than programs are updated.
func (r *reader) phone(text string) (e164, extension string) {
	if !isDigits(strings.TrimPrefix(text, "+")) {
		m := phoneText.FindStringSubmatch(wholeNumber.ReplaceAllString(text, "$1"))
		if m == nil {
			return "", ""
		}
		text, extension = m[1], m[2]
	}
	number, err := phonenumbers.Parse(text, r.Settings.Country)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		// Excel drops the + of a foreign number. A mistyped one of this country's is shorter.
		if len(text) < 11 || !isDigits(text) {
			return "", ""
		}
		if number, err = phonenumbers.Parse("+"+text, ""); err != nil || !phonenumbers.IsValidNumber(number) {
			return "", ""
		}
	}
	return phonenumbers.Format(number, phonenumbers.E164), extension
}
