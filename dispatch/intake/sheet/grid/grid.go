// Package grid owns turning a CSV or XLSX file into lines of cells. It does not know what they mean.
package grid

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"reparto/internal/fault"
)

const (
	// HeadLines is how many lines, not counting empty ones, a Judge is sure to see.
	HeadLines  = 50
	maxColumns = 1000 // filled ones, in one line
	maxCells   = 5_000_000
	// A cell is cut to this many bytes, which is still too long for any field.
	maxCellBytes = 4096
)

// Kind says how a cell's text came about.
type Kind uint8

// The kinds of cell. In a CSV file there are only Text and Broken.
const (
	Text    Kind = iota
	Number       // written as -1234.5
	Rounded      // a Number that the sheet shows with two decimals
	Moment       // written as 2027-03-15, 10:00 or both
	Broken       // a formula's error, or a formula with no result
)

// Cell is a cell that is not empty. Its text is trimmed NFC, with no control character but "\n".
type Cell struct {
	Text   string
	Column int32 // from 0
	Kind   Kind
}

// Numeric reports whether the text is a number that no country's habits have touched.
func (c Cell) Numeric() bool { return c.Kind == Number || c.Kind == Rounded }

// Line is a row that is not empty. It holds only its filled cells, so a far one costs nothing.
type Line struct {
	Number   int // as a spreadsheet shows it
	Cells    []Cell
	Width    int  // in a CSV file, how many cells it has, empty or not
	BadQuote bool // a quote opens a cell and does not close it
	Hidden   bool
}

// Table is what was read of a file.
type Table struct {
	Lines  []Line
	Sheet  string
	Unread []string // the workbook's other visible sheets
}

// Judge chooses among separators and among sheets. It says how well lines
// read as a table, and whether they hold what is sought.
type Judge func([]Line) (score int, found bool)

// Read returns the table in a file, which may have maxRows lines and a head.
func Read(file []byte, maxRows int, judge Judge) (Table, error) {
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		return readXLSX(file, maxRows, judge)
	}
	return readCSV(file, maxRows, judge)
}

// TooManyRows is the refusal of a long file.
func TooManyRows(maxRows int) error {
	return fault.New(fault.KindTooLarge, "the file has more than %d rows; split it into several", maxRows)
}

func otherFormat() error {
	return fault.Invalid("body", "this kind of file is not read (XLS, ODS, Numbers, PDF, or one with a password); "+
		"open it in a spreadsheet program and save it as XLSX or CSV")
}

// collector gathers lines within the limits.
type collector struct {
	lines          []Line
	maxRows, cells int
}

// add keeps a copy of line, if it is not empty.
func (c *collector) add(line Line) error {
	switch c.cells += len(line.Cells); {
	case len(line.Cells) == 0:
		return nil
	case len(line.Cells) > maxColumns || c.cells > maxCells:
		return fault.New(fault.KindTooLarge, "the file has more than %d columns or %d cells; remove the columns that are not needed", maxColumns, maxCells)
	case len(c.lines) >= c.maxRows+HeadLines:
		return TooManyRows(c.maxRows)
	}
	line.Cells = append([]Cell(nil), line.Cells...)
	c.lines = append(c.lines, line)
	return nil
}

// put adds a cell whose text is clean. A line stops growing once it is too wide to be kept.
func (l *Line) put(c Cell) {
	if c.Text == "" || len(l.Cells) > maxColumns {
		return
	}
	if c.Text[0] == '#' && formulaError.MatchString(c.Text) {
		c.Kind = Broken
	}
	l.Cells = append(l.Cells, c)
}

var formulaError = regexp.MustCompile(`^#(N/[AD]|[¡¿]?(REF|VALUE|VALOR|NAME|NOMBRE|NUM|NULL|NULO|DIV/0)[!?]|#{3,})$`)

func clean(text string) string {
	text = strings.TrimSpace(text)
	text = text[:min(len(text), maxCellBytes)]
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\r':
			return -1
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.TrimSpace(text))
}
