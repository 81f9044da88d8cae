package sheet

import (
	"net/mail"
	"strings"

	"reparto/dispatch/intake/sheet/grid"
)

const maxEmail = 200

// email is the recipient's address, or nothing and a warning.
func (r *reader) email(rec *record) string {
	v := rec.first(Email)
	if v.Text == "" {
		for _, broken := range rec.values {
			if broken.field == Email && broken.Kind == grid.Broken {
				r.warn(broken.header, CodeBadEmail, "the cell shows an error (%v), so the order has no email", broken)
			}
		}
		return ""
	}
	if len(v.Text) <= 2*maxEmail { // there may be a name beside it
		if a, err := mail.ParseAddress(strings.TrimPrefix(v.Text, "mailto:")); err == nil && len(a.Address) <= maxEmail &&
			strings.Contains(a.Address[strings.LastIndex(a.Address, "@"):], ".") && !strings.Contains(a.Address, "\ufffd") {
			return a.Address
		}
	}
	r.warn(v.header, CodeBadEmail, "%v is not one email address, so the order has none; write it as name@example.com", v)
	return ""
}

// languages are the codes of folded names.
var languages = map[string]string{
	"en": "en", "eng": "en", "english": "en", "ingles": "en", "tienganh": "en",
	"es": "es", "spa": "es", "esp": "es", "spanish": "es", "espanol": "es", "castellano": "es", "tiengtaybannha": "es",
	"vi": "vi", "vie": "vi", "vn": "vi", "vietnamese": "vi", "vietnamita": "vi", "tiengviet": "vi",
}

func (r *reader) language(v value) string {
	name := v.Text
	if region := strings.IndexAny(name, "-_("); region >= 0 {
		name = name[:region]
	}
	code := languages[fold(name)]
	if code == "" && v.Text != "" {
		r.warn(v.header, CodeUnknownLanguage, "%v is not en, es or vi, so this recipient's messages are in the company's language", v)
	}
	return code
}
