package grid

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/xuri/excelize/v2"

	"reparto/internal/fault"
)

const (
	maxUnpacked = 160 << 20
	maxRatio    = 200 // real sheets shrink 10 to 30 times
	// The row reader spends time on every empty row and cell before a filled one.
	maxSpanned = 20_000_000
)

type workbook struct {
	*excelize.File
	formats  map[int]format // by style
	from1904 bool
	spanned  int
}

func readXLSX(file []byte, maxRows int, judge Judge) (table Table, err error) {
	defer func() {
		if recover() != nil || err != nil && fault.As(err) == nil {
			err = fault.Invalid("body", "the workbook is damaged or incomplete; open it and save it again as XLSX or CSV")
		}
	}()
	if err := checkArchive(file); err != nil {
		return table, err
	}
	// With the two limits equal, nothing is unpacked to disk.
	f, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return table, err
	}
	defer f.Close()
	if err := markSheets(f); err != nil {
		return table, err
	}
	w := workbook{File: f, formats: formatsOf(f), from1904: f.WorkBook.WorkbookPr != nil && f.WorkBook.WorkbookPr.Date1904}
	return w.choose(maxRows, judge)
}

// checkArchive refuses what is no workbook, is too large, or fails its checksums, which excelize ignores.
func checkArchive(file []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	if _, err := fs.Stat(archive, "xl/workbook.xml"); err != nil {
		return otherFormat()
	}
	left := uint64(maxUnpacked)
	for _, part := range archive.File {
		size := part.UncompressedSize64
		if size > left || size > 1<<20 && size/maxRatio > part.CompressedSize64 {
			return fault.New(fault.KindTooLarge, "the workbook is too large once unpacked; copy the orders to a new one, or save them as CSV")
		}
		left -= size
		content, err := part.Open()
		if err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, content); errors.Join(err, content.Close()) != nil { //nolint:gosec // archive/zip stops at the declared size
			return zip.ErrChecksum
		}
	}
	return nil
}

// choose returns the first visible sheet that has what is sought, or else the likeliest.
func (w *workbook) choose(maxRows int, judge Judge) (table Table, _ error) {
	var filled []string
	best, found, chosen := -1, false, 0
	for _, sheet := range w.WorkBook.Sheets.Sheet {
		if sheet.State != "" && sheet.State != "visible" {
			continue
		}
		if found {
			maxRows = 1 - HeadLines // one line shows that it is not empty
		}
		lines, err := w.lines(sheet.Name, maxRows)
		score, ok := judge(lines)
		if !found && err != nil && (ok || len(w.WorkBook.Sheets.Sheet) == 1 || fault.As(err) == nil || len(lines) == 0) {
			return table, err // but a long catalogue on another sheet is no reason to refuse
		}
		if !found && len(lines) > 0 && (ok || score > best) {
			table, best, found, chosen = Table{Lines: lines, Sheet: clean(sheet.Name)}, score, ok, len(filled)
		}
		if len(lines) > 0 || err != nil {
			filled = append(filled, clean(sheet.Name))
		}
	}
	if len(table.Lines) == 0 {
		return table, emptyFile()
	}
	table.Unread = slices.Delete(filled, chosen, chosen+1)
	return table, nil
}

// lines returns a sheet's lines, up to the error that it reports.
func (w *workbook) lines(sheet string, maxRows int) ([]Line, error) {
	rows, err := w.Rows(sheet)
	if errors.Is(err, excelize.ErrSheetNameLength) || errors.Is(err, excelize.ErrSheetNameInvalid) || errors.Is(err, excelize.ErrSheetNameSingleQuote) {
		return nil, fault.Invalid("body", "the sheet %q has a name that Excel does not allow; rename it with up to 31 letters and digits", clean(sheet))
	} else if err != nil {
		return nil, err
	}
	all := collector{maxRows: maxRows}
	var line Line
	for rows.Next() {
		line = Line{Number: line.Number + 1, Cells: line.Cells[:0], Hidden: rows.GetRowOpts().Hidden}
		values, err := rows.Columns()
		if err != nil {
			return all.lines, err
		}
		if w.spanned += 1 + len(values); w.spanned > maxSpanned {
			return all.lines, fault.New(fault.KindTooLarge, "the workbook has cells very far from the others; delete them, or copy the orders to a new one")
		}
		for column, value := range values {
			if value != "" {
				cell := w.cell(value)
				cell.Column = int32(column)
				line.put(cell)
			}
		}
		if err := all.add(line); err != nil {
			return all.lines, err
		}
	}
	return all.lines, rows.Close()
}
