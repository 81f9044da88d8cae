package grid

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// format is what a number format says of a cell's meaning.
type format struct {
	date, time bool
	rounded    bool
	prefix     string // of a code such as "B-"000
	digits     int    // padded with zeros to this many
}

func formatsOf(f *excelize.File) map[int]format {
	custom, byStyle := map[int]format{}, map[int]format{}
	if f.Styles.NumFmts != nil {
		for _, n := range f.Styles.NumFmts.NumFmt {
			custom[n.NumFmtID] = parseFormat(n.FormatCode)
		}
	}
	if f.Styles.CellXfs != nil {
		for i, style := range f.Styles.CellXfs.Xf {
			if id := style.NumFmtID; id != nil {
				var ok bool
				if byStyle[i], ok = custom[*id]; !ok {
					byStyle[i] = builtInFormat(*id)
				}
			}
		}
	}
	return byStyle
}

func builtInFormat(id int) format {
	return format{
		date:    id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id >= 34 && id <= 36 || id >= 50 && id <= 58,
		time:    id >= 18 && id <= 21 || id == 32 || id == 33 || id >= 45 && id <= 47,
		rounded: id == 2 || id == 4 || id == 7 || id == 8 || id == 39 || id == 40 || id == 43 || id == 44,
	}
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)
	padded   = regexp.MustCompile(`^((?:"[^"]{0,20}"|\\.){0,20})(0{1,30})$`)
)

func parseFormat(code string) format {
	code, _, _ = strings.Cut(code, ";")
	if m := padded.FindStringSubmatch(code); m != nil {
		return format{prefix: strings.NewReplacer(`"`, "", `\`, "").Replace(m[1]), digits: len(m[2])}
	}
	bare := strings.ToLower(literals.ReplaceAllString(code, ""))
	f := format{time: strings.ContainsAny(bare, "hs:"), rounded: strings.Contains(bare, ".00") && !strings.Contains(bare, ".000")}
	f.date = strings.ContainsAny(bare, "dy") || strings.Contains(bare, "m") && !f.time
	return f
}

// cell gives a number's meaning under the format.
func (f format) cell(value string, from1904 bool) Cell {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || !(math.Abs(n) < 1e30) {
		return Cell{Text: value}
	}
	if (f.date || f.time) && n >= 0 && n < 1e6 {
		if n < 1 {
			return Cell{Text: Serial(n).Format("15:04:05"), Kind: Moment}
		} else if n == 1 && !f.date {
			return Cell{Text: "24:00", Kind: Moment}
		}
		if from1904 {
			n += 1462
		}
		return Cell{Text: strings.TrimSuffix(Serial(n).Format(time.DateTime), " 00:00:00"), Kind: Moment}
	}
	if len(value) > 15 { // Excel keeps 15 digits, and writes 8.05 as 8.0500000000000007
		if !strings.ContainsAny(value, ".eE") {
			return Cell{Text: value, Kind: Number}
		}
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	}
	if math.Abs(n) < 1e-10 { // what a formula leaves of zero
		n = 0
	}
	text := strconv.FormatFloat(n, 'f', -1, 64)
	switch {
	case f.rounded:
		return Cell{Text: text, Kind: Rounded}
	case f.digits > 0 && !strings.ContainsAny(text, "-."):
		text = strings.Repeat("0", max(f.digits-len(text), 0)) + text
		if f.prefix != "" {
			return Cell{Text: clean(f.prefix + text)}
		}
	}
	return Cell{Text: text, Kind: Number}
}

// Serial converts Excel's count of days, to the second. The result is a wall clock's reading, labelled UTC.
func Serial(days float64) time.Time {
	return time.Date(1899, 12, 30, 0, 0, int(math.Round(days*86400)), 0, time.UTC)
}
