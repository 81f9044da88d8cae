// Package table owns the writing of rows as CSV and XLSX, so that a spreadsheet reads numbers as numbers and text as text.
package table

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"reparto/internal/settings"
)

// Words is a text in English, Spanish and Vietnamese.
type Words [3]string

// Decimal is a count of a number's last decimal place.
type Decimal struct {
	Count  int64
	Places int
}

// Table is rows that are made as they are written.
type Table struct {
	Name     string // of the file, without its extension
	Title    Words
	Headings []Words
	// Rows calls add with each row. A cell is a string, Words, an int, a Decimal, a clock.Date, a clock.Time, or nil for one that is unknown.
	Rows func(add func(cells ...any) error) error
}

// Locale is how the reader's spreadsheet writes things.
type Locale struct {
	language int // an index into Words
	zone     *time.Location
	comma    bool // is the decimal mark
	date     string
}

// LocaleOf follows the company's country. So does the language, if none is given.
func LocaleOf(s *settings.Settings, lang string) Locale {
	spoken, _ := language.Make("und-" + s.Country).Base()
	l := Locale{
		language: map[string]int{"es": 1, "vi": 2}[cmp.Or(lang, spoken.String())], zone: s.Location(), date: "02/01/2006",
		comma: strings.Contains(message.NewPrinter(language.Make(spoken.String()+"-"+s.Country)).Sprintf("%.1f", 0.5), ","),
	}
	switch s.Country {
	case "US", "PR", "PH", "PA", "CA", "CN", "JP", "KR", "TW", "MN", "HU", "LT", "SE", "ZA":
		l.date = time.DateOnly // the day does not come first there, and a spreadsheet reads this form anywhere
	}
	return l
}

func (t Table) headings() []any {
	cells := make([]any, len(t.Headings))
	for i, heading := range t.Headings {
		cells[i] = heading
	}
	return cells
}
