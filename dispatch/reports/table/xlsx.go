package table

import (
	"archive/zip"
	"bufio"
	"cmp"
	"compress/flate"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"reparto/internal/clock"
	"reparto/internal/fault"
)

// The formats that a spreadsheet has built in, and shows in its reader's own way.
const (
	dateFormat = 14
	timeFormat = 22
	textFormat = 49
)

// XLSX gathers the rows, in a temporary file once they are many, and writes nothing until it has them all.
func (t Table) XLSX(w io.Writer, l Locale) (err error) {
	file := excelize.NewFile()
	defer func() { err = errors.Join(err, file.Close()) }()
	s, err := newSheet(file, t, l)
	if err != nil {
		return err
	}
	if err := t.Rows(s.add); err != nil {
		return err
	}
	if err := s.stream.Flush(); err != nil {
		return err
	}
	// Left to itself, the library builds the whole archive in memory.
	buffer := bufio.NewWriterSize(w, 64<<10)
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(buffer)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
		return archive
	})
	if err := file.Write(io.Discard); err != nil {
		return err
	}
	return buffer.Flush()
}

type sheet struct {
	Locale
	stream *excelize.StreamWriter
	rows   int
	row    []any

	text, day, moment int    // styles
	places            [5]int // the style for so many decimals
}

func newSheet(file *excelize.File, t Table, l Locale) (_ *sheet, err error) {
	style := func(s excelize.Style) int {
		id, failure := file.NewStyle(&s)
		err = cmp.Or(err, failure)
		return id
	}
	s := &sheet{Locale: l, rows: 1, text: style(excelize.Style{NumFmt: textFormat}), day: style(excelize.Style{NumFmt: dateFormat}), moment: style(excelize.Style{NumFmt: timeFormat})}
	for n := range s.places {
		s.places[n] = style(excelize.Style{CustomNumFmt: new(strings.TrimSuffix("#,##0."+strings.Repeat("0", n), "."))})
	}
	bold, name, headings := style(excelize.Style{Font: &excelize.Font{Bold: true}}), t.Title[l.language], t.headings()
	if err := cmp.Or(err, file.SetSheetName(file.GetSheetName(0), name)); err != nil {
		return nil, err
	}
	if s.stream, err = file.NewStreamWriter(name); err != nil {
		return nil, err
	}
	for i, heading := range t.Headings {
		headings[i] = excelize.Cell{StyleID: bold, Value: heading[l.language]}
	}
	return s, cmp.Or(
		s.stream.SetColWidth(1, len(headings), 20),
		s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		s.stream.SetRow("A1", headings),
	)
}

func (s *sheet) add(cells ...any) error {
	if s.rows++; s.rows > excelize.TotalRows {
		return fault.Invalid("format", "a sheet holds %d rows; ask for csv, or for fewer days", excelize.TotalRows)
	}
	s.row = s.row[:0]
	for _, cell := range cells {
		s.row = append(s.row, s.cell(cell))
	}
	return s.stream.SetRow("A"+strconv.Itoa(s.rows), s.row)
}

func (s *sheet) cell(cell any) any {
	switch cell := cell.(type) {
	case string:
		if cell == "" {
			return nil
		}
		return excelize.Cell{StyleID: s.text, Value: cell}
	case Words:
		return cell[s.language]
	case Decimal:
		return excelize.Cell{StyleID: s.places[cell.Places], Value: float64(cell.Count) / math.Pow10(cell.Places)}
	case clock.Date:
		return excelize.Cell{StyleID: s.day, Value: cell.At(0, time.UTC).UTC()}
	case clock.Time:
		return excelize.Cell{StyleID: s.moment, Value: cell.UTC().In(s.zone).Truncate(time.Second)}
	default:
		return cell
	}
}
