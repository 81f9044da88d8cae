package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"reparto/dispatch/intake/sheet/grid"
	"reparto/internal/settings"
)

// numbers is how the company's country writes amounts.
type numbers struct {
	point    byte     // its decimal separator
	decimals int      // of its currency
	symbols  []string // of its currency, plain
}

var currencyWords = map[string][]string{"EUR": {"euro", "euros", "e"}, "VND": {"d", "dong"}}

func newNumbers(s *settings.Settings) numbers {
	base, _ := language.Make("und-" + s.Country).Base()
	printer, unit := message.NewPrinter(language.Make(base.String()+"-"+s.Country)), currency.MustParseISO(s.Currency)
	n := numbers{point: '.', decimals: s.CurrencyDecimals()}
	if strings.Contains(printer.Sprintf("%.1f", 1.5), ",") {
		n.point = ','
	}
	n.symbols = append([]string{plain(s.Currency), plain(printer.Sprint(currency.Symbol(unit))), plain(printer.Sprint(currency.NarrowSymbol(unit)))},
		currencyWords[s.Currency]...)
	return n
}

func (n numbers) isOwnCurrency(text string) bool { return slices.Contains(n.symbols, plain(text)) }

var (
	errNotNumber = errors.New("not a number")
	errAmbiguous = errors.New("a separator may mark thousands or decimals")
	errTooFine   = errors.New("too many decimals")

	grouped    = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+$|^[1-9]\d{0,2}(,\d{2,3})*,\d{3}$|^[1-9]\d{0,2}([ '’]\d{3})+$`)
	scientific = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+?(\d{1,2})$`)
)

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// scaled reads a number that is not negative as a count of its last decimal
// place, with no floating point. With errTooFine it returns the nearest.
func (n numbers) scaled(text string, exact bool, places int) (int64, error) {
	whole, fraction := text, ""
	if i := strings.LastIndexAny(text, ".,'’"); i >= 0 && text[i] < 0x80 && strings.Count(text, text[i:i+1]) == 1 {
		decimal := exact || !grouped.MatchString(text)
		switch own := text[i] == n.point; { // what is left is like 1.250
		case decimal, own && places >= 3:
			whole, fraction = cmp.Or(text[:i], "0"), text[i+1:]
		case own && places > 0, places >= 3:
			return 0, errAmbiguous
		}
	}
	if !isDigits(whole) && grouped.MatchString(whole) {
		whole = strings.NewReplacer(".", "", ",", "", " ", "", "'", "", "’", "").Replace(whole)
	}
	fraction += strings.Repeat("0", places+1)
	if !isDigits(whole) || !isDigits(fraction) {
		return 0, errNotNumber
	}
	count, err := strconv.ParseInt(whole+fraction[:places], 10, 62)
	if err != nil {
		return 0, errNotNumber
	}
	if fraction[places] >= '5' {
		count++
	}
	if strings.Trim(fraction[places:], "0") != "" {
		return count, errTooFine
	}
	return count, nil
}

// cutUnit parts a number from the letters and symbols around it.
func cutUnit(text string) (number, unit string) {
	number = strings.TrimFunc(text, func(r rune) bool { return r == ' ' || unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) })
	if number == "" {
		return "", plain(text)
	}
	before, after, _ := strings.Cut(text, number)
	return number, plain(strings.TrimSpace(before + after))
}

func (r *reader) ambiguous(v value) {
	r.fail(v.header, CodeAmbiguousNumber, "in %v the separator may mark thousands or decimals; write it without thousands, or with one or two decimals", v)
}

func (r *reader) wrongCurrency(v value) {
	r.fail(v.header, CodeWrongCurrency, "%v is not in %s, which is what drivers collect; convert it", v, r.Settings.Currency)
}

// amount reads money, in the currency's minor unit.
func (r *reader) amount(v value) int64 {
	if v.Text == "" {
		return 0
	}
	number, unit := cutUnit(v.Text)
	if number == "-" || number == "" && (saysPaid(unit) || slices.Contains([]string{"no", "false", "khong"}, unit)) {
		return 0 // an accountant's zero is "- €"
	}
	count, err := r.numbers.scaled(number, v.Numeric(), r.numbers.decimals)
	if errors.Is(err, errTooFine) && v.Kind == grid.Rounded && r.numbers.decimals == 2 {
		err = nil // it is what the sheet shows
	}
	_, notCode := currency.ParseISO(unit)
	foreign := unit != "" && !slices.Contains(r.numbers.symbols, unit)
	switch {
	case errors.Is(err, errAmbiguous):
		r.ambiguous(v)
	case foreign && (notCode == nil || strings.ContainsFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) })):
		r.wrongCurrency(v)
	case errors.Is(err, errTooFine):
		r.fail(v.header, CodeBadAmount, "%v has more than the %d decimals of %s; round it", v, r.numbers.decimals, r.Settings.Currency)
	case err != nil || foreign:
		r.fail(v.header, CodeBadAmount, "%v is not an amount; write a number that is not negative, or leave it empty", v)
	case count > maxCash:
		r.fail(v.header, CodeBadAmount, "%v is more than can be collected; check the amount", v)
	}
	return count
}

// CoopCycle lists packages as "small=2 large=1".
var packageCounts = regexp.MustCompile(`[^=]+=\s*(\d{1,4})\b[ ,;]*`)

func (r *reader) parcels(v value) int {
	if v.Text == "" {
		return 1
	}
	number, _ := cutUnit(v.Text)
	count, err := r.numbers.scaled(number, true, 0)
	if err != nil && packageCounts.ReplaceAllString(v.Text, "") == "" {
		count, err = 0, nil
		for _, m := range packageCounts.FindAllStringSubmatch(v.Text, -1) {
			count += int64(atoi(m[1]))
		}
	}
	if err != nil || count < 1 || count > maxParcels || !v.Numeric() && grouped.MatchString(number) {
		r.fail(v.header, CodeBadParcels, "%v is not a number of parcels; write a whole number from 1 to %d", v, maxParcels)
	}
	return int(count)
}

// placesToGrams is by how many decimal places a unit is larger than a gram.
var placesToGrams = map[string]int{"kg": 3, "kgs": 3, "kilo": 3, "kilos": 3, "g": 0, "gr": 0, "gram": 0, "grams": 0, "gramos": 0}

func (r *reader) weight(rec *record) int {
	v, implied := rec.first(WeightG), "g"
	if v.Text == "" {
		v, implied = rec.first(WeightKg), "kg"
	}
	if v.Text == "" {
		return 0
	}
	number, unit := cutUnit(v.Text)
	places, known := placesToGrams[cmp.Or(unit, implied)]
	grams, err := r.numbers.scaled(number, v.Numeric(), places)
	if errors.Is(err, errAmbiguous) {
		r.ambiguous(v)
	} else if !known || errors.Is(err, errNotNumber) || grams > maxWeightG {
		r.fail(v.header, CodeBadWeight, "%v is not a weight; write it as 2.5 kg or 500 g, up to %d kg", v, maxWeightG/1000)
	}
	return int(grams)
}

// atof reads a number that a pattern has matched, with a decimal point or comma.
func atof(number string) float64 {
	n, _ := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	return n
}

// atoi reads digits that a pattern has matched; none are 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
