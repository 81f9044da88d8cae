package grid

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"reparto/internal/fault"
)

// Limits on what is unpacked. archive/zip holds each part to the size that it declares.
const (
	maxUnpacked = 160 << 20
	maxIndex    = 16 << 20 // a part that is decoded whole
	maxRatio    = 200      // real sheets shrink 10 to 30 times
)

// workbook reads the little of XLSX that gives a cell's value. The libraries
// that stream rows give its value or its format, and a date or "00417" needs both.
type workbook struct {
	parts    map[string]*zip.File
	unpacked uint64
	strings  []string
	formats  []format // by style
	from1904 bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func readXLSX(file []byte, maxRows int, judge Judge) (Table, error) {
	table, err := new(workbook).read(file, maxRows, judge)
	if err != nil && fault.As(err) == nil {
		err = fault.Invalid("body", "the workbook is damaged or incomplete; open it and save it again as XLSX or CSV")
	}
	return table, err
}

// read returns the first visible sheet that has what is sought, or else the likeliest.
func (w *workbook) read(file []byte, maxRows int, judge Judge) (table Table, _ error) {
	sheets, err := w.open(file)
	if err != nil {
		return table, err
	}
	best, found, empty := -1, false, map[string]bool{}
	for _, sheet := range sheets {
		if found {
			empty[sheet.Name] = w.isEmpty(sheet.part)
			continue
		}
		lines, err := w.lines(sheet.part, maxRows)
		score, ok := judge(lines)
		if err != nil && (ok || len(sheets) == 1 || fault.As(err) == nil || len(lines) == 0) {
			return table, err // but a long catalogue on another sheet is no reason to refuse
		}
		if empty[sheet.Name] = len(lines) == 0; len(lines) > 0 && (ok || score > best) {
			table, best, found = Table{Lines: lines, Sheet: sheet.Name}, score, ok
		}
	}
	if len(table.Lines) == 0 {
		return table, emptyFile()
	}
	for _, sheet := range sheets {
		if sheet.Name != table.Sheet && !empty[sheet.Name] {
			table.Unread = append(table.Unread, sheet.Name)
		}
	}
	return table, nil
}

func (w *workbook) isEmpty(part string) bool {
	lines, err := w.lines(part, 1-HeadLines)
	return err == nil && len(lines) == 0
}

// open loads what the sheets share, and lists the visible ones.
func (w *workbook) open(file []byte) (visible []sheetEntry, _ error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	w.parts = map[string]*zip.File{}
	for _, part := range archive.File {
		w.parts[partName(part.Name)] = part
	}
	if w.parts["xl/workbook.xml"] == nil {
		return nil, otherFormat()
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := errors.Join(w.decode("xl/workbook.xml", &book), w.decode("xl/_rels/workbook.xml.rels", &links)); err != nil {
		return nil, err
	}
	w.from1904 = book.Properties.From1904
	byID, byType := map[string]string{}, map[string]string{}
	for _, link := range links.All {
		if !path.IsAbs(link.Target) {
			link.Target = path.Join("xl", link.Target)
		}
		if byType[path.Base(link.Type)] = partName(link.Target); path.Base(link.Type) == "worksheet" {
			byID[link.ID] = partName(link.Target)
		}
	}
	for _, sheet := range book.Sheets {
		sheet.Name, sheet.part = clean(sheet.Name), byID[sheet.ID]
		if sheet.part != "" && (sheet.State == "" || sheet.State == "visible") {
			visible = append(visible, sheet)
			delete(byID, sheet.ID)
		}
	}
	return visible, errors.Join(w.loadFormats(byType["styles"]), w.loadStrings(byType["sharedStrings"]))
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// unpack calls read with a part's XML, unless the part is too large.
func (w *workbook) unpack(name string, limit uint64, read func(*xml.Decoder) error) error {
	part := w.parts[name]
	if part == nil {
		return io.ErrUnexpectedEOF
	}
	size := part.UncompressedSize64
	if size > min(limit, maxUnpacked-w.unpacked) || size > 1<<20 && size/maxRatio > part.CompressedSize64 {
		return fault.New(fault.KindTooLarge, "the workbook is too large once unpacked; copy the orders to a new one, or save them as CSV")
	}
	w.unpacked += size
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return read(xml.NewDecoder(content))
}

func (w *workbook) decode(name string, into any) error {
	return w.unpack(name, maxIndex, func(d *xml.Decoder) error { return d.Decode(into) })
}
