package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"reparto/internal/clock"
)

// formulaStart finds where a spreadsheet could start a formula. In much of Europe, one splits cells at a semicolon too.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[=+\-@])`)

// Defuse puts an apostrophe wherever a spreadsheet could start a formula in a CSV's cell.
func Defuse(text string) string {
	if !strings.ContainsAny(text, "=+-@") {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}

const (
	figures = `[\d\s\p{P}\p{Sc}]*`
	month   = `(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*`
)

// value matches what a spreadsheet could take for a number, an amount, a date, a time or a truth value.
var value = regexp.MustCompile(`(?i)^\s*(?:[\s\p{Sc}(.,]*\d` + figures + `(?:e[+-]?\d+|[ap]\.?\s?m?\.?|` + month + figures + `)?|` +
	month + `[\s\p{P}]*\d` + figures + `|true|false|verdadero|falso)\s*$`)

// CSV writes each row as it comes, but nothing until a buffer's worth have, so that an early failure can still be an answer.
func (t Table) CSV(w io.Writer, l Locale) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if _, err := buffer.WriteString("\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(buffer)
	if out.UseCRLF = true; l.comma {
		out.Comma = ';'
	}
	var row []string
	add := func(cells ...any) error {
		row = row[:0]
		for _, cell := range cells {
			row = append(row, l.text(cell))
		}
		return out.Write(row)
	}
	if err := add(t.headings()...); err != nil {
		return err
	}
	if err := t.Rows(add); err != nil {
		return err
	}
	return buffer.Flush() // which out writes to directly
}

func (l Locale) text(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case string:
		if value.MatchString(cell) {
			return "'" + Defuse(cell)
		}
		return Defuse(cell)
	case Words:
		return cell[l.language]
	case int:
		return strconv.Itoa(cell)
	case Decimal:
		return l.decimal(cell)
	case clock.Date:
		return cell.At(0, time.UTC).UTC().Format(l.date)
	case clock.Time:
		return cell.UTC().In(l.zone).Format(l.date + " 15:04:05")
	default:
		panic(fmt.Sprintf("a table has no cells of type %T", cell))
	}
}

func (l Locale) decimal(d Decimal) string {
	sign, mark, digits := "", ".", strconv.FormatInt(d.Count, 10)
	if d.Places == 0 {
		return digits
	}
	if d.Count < 0 {
		sign, digits = "-", digits[1:]
	}
	if l.comma {
		mark = ","
	}
	digits = strings.Repeat("0", max(0, d.Places+1-len(digits))) + digits
	return sign + digits[:len(digits)-d.Places] + mark + digits[len(digits)-d.Places:]
}
