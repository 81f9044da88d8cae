package grid

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// excelize's row reader gives bare strings: the number 1.255 and the text "1.255" look alike, a formula
// with no result looks empty, and broken XML looks like the last row. So a cell that is not text first
// gets mark and its type or style after its value, by way of a pass that also finds broken XML.
const mark = "\ufdd0" // Unicode keeps it for a program's own use

func markSheets(f *excelize.File) error {
	for key, content := range f.Pkg.Range {
		if name := strings.ToLower(key.(string)); path.Ext(name) == ".xml" && strings.Contains(name, "sheet") {
			marked, err := markCells(content.([]byte))
			if err != nil {
				return err
			}
			f.Pkg.Store(key, marked)
		}
	}
	return nil
}

func markCells(sheet []byte) ([]byte, error) {
	d, marked, copied := xml.NewDecoder(bytes.NewReader(sheet)), make([]byte, 0, len(sheet)+len(sheet)/4), int64(0)
	var kind, style string
	var unsaved bool
	var valueAt int64
	for {
		at := d.InputOffset()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return append(marked, sheet[copied:]...), nil
		} else if err != nil {
			return nil, err
		}
		var insert string
		switch e := token.(type) {
		case xml.StartElement:
			switch e.Name.Local {
			case "c":
				kind, style, unsaved = attribute(e, "t"), attribute(e, "s"), false
			case "f":
				unsaved = kind != "str" // whose result may be empty
			case "v":
				valueAt = d.InputOffset()
			}
		case xml.EndElement:
			switch {
			case e.Name.Local == "v" && at > valueAt:
				if unsaved = false; kind == "" || kind == "n" {
					insert = mark + style
				} else if kind == "e" || kind == "b" {
					insert = mark + kind
				}
			case e.Name.Local == "c" && unsaved:
				insert = "<v>=…" + mark + "e</v>"
			}
		}
		if insert != "" {
			marked, copied = append(append(marked, sheet[copied:at]...), insert...), at
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// cell reads a value that the row reader gave.
func (w *workbook) cell(value string) Cell {
	value, tag, marked := strings.Cut(value, mark)
	value = clean(strings.ReplaceAll(value, "_x000D_", "")) // excelize leaves it in a formula's result
	switch {
	case !marked:
		return Cell{Text: value}
	case tag == "e":
		return Cell{Text: value, Kind: Broken}
	case tag == "b":
		return Cell{Text: strings.ToUpper(strconv.FormatBool(value == "1"))}
	}
	style, _ := strconv.Atoi(tag)
	return w.formats[style].cell(value, w.from1904)
}
