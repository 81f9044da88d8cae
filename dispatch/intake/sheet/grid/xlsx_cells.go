package grid

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

var errDamaged = errors.New("a cell refers to nothing")

// walk calls start and end for each element of a part. At its end, text is
// what the values and text runs have held since end last returned true.
func (w *workbook) walk(part string, start func(xml.StartElement), end func(name string, text []byte) (used bool, err error)) error {
	return w.unpack(part, maxUnpacked, func(d *xml.Decoder) error {
		var text []byte
		depth, inValue, phonetic := 0, false, false
		for {
			token, err := d.RawToken()
			if errors.Is(err, io.EOF) && depth == 0 {
				return nil
			} else if err != nil {
				return err
			}
			switch t := token.(type) {
			case xml.StartElement:
				depth++
				phonetic = phonetic || t.Name.Local == "rPh"
				inValue = !phonetic && (t.Name.Local == "v" || t.Name.Local == "t")
				start(t)
			case xml.CharData:
				if inValue {
					text = append(text, t...)
				}
			case xml.EndElement:
				depth--
				inValue, phonetic = false, phonetic && t.Name.Local != "rPh"
				if used, err := end(t.Name.Local, text); err != nil {
					return err
				} else if used {
					text = text[:0]
				}
			}
		}
	})
}

func (w *workbook) loadStrings(part string) error {
	if w.parts[part] == nil {
		return nil
	}
	return w.walk(part, func(xml.StartElement) {}, func(name string, text []byte) (bool, error) {
		if name == "si" {
			w.strings = append(w.strings, unescape(string(text)))
		}
		if len(w.strings) > maxCells {
			return false, errDamaged
		}
		return name == "si", nil
	})
}

// lines returns a sheet's lines, up to the error that it reports.
func (w *workbook) lines(part string, maxRows int) ([]Line, error) {
	all := collector{maxRows: maxRows}
	var line Line
	var column int32
	var kind, style string
	var formula bool
	err := w.walk(part, func(e xml.StartElement) {
		switch e.Name.Local {
		case "row":
			number, _ := strconv.ParseInt(attribute(e, "r"), 10, 32)
			hidden := attribute(e, "hidden")
			line, column = Line{Number: max(int(number), line.Number+1), Cells: line.Cells[:0], Hidden: hidden == "1" || hidden == "true"}, -1
		case "c":
			column, kind, style, formula = max(columnOf(attribute(e, "r")), column+1), attribute(e, "t"), attribute(e, "s"), false
		case "f":
			formula = true
		}
	}, func(name string, text []byte) (bool, error) {
		switch name {
		case "row":
			err := all.add(line)
			line.Cells = line.Cells[:0]
			return true, err
		case "c":
			cell, err := w.cell(kind, style, string(text))
			if formula && len(text) == 0 && kind != "str" {
				cell = Cell{Text: "=…", Kind: Broken}
			}
			cell.Column = column
			line.put(cell)
			return true, err
		}
		return false, nil
	})
	return all.lines, err
}

func (w *workbook) cell(kind, style, value string) (Cell, error) {
	switch {
	case value == "":
		return Cell{}, nil
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(w.strings) {
			return Cell{}, errDamaged
		}
		return Cell{Text: w.strings[i]}, nil
	case kind == "e":
		return Cell{Text: clean(value), Kind: Broken}, nil
	case kind == "b":
		return Cell{Text: strings.ToUpper(strconv.FormatBool(value == "1"))}, nil
	case kind == "" || kind == "n":
		var f format
		if i, _ := strconv.Atoi(style); i >= 0 && i < len(w.formats) {
			f = w.formats[i]
		}
		return f.cell(clean(value), w.from1904), nil
	}
	return Cell{Text: unescape(value)}, nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// columnOf gives 0 for "A7", and -1 for no reference.
func columnOf(reference string) int32 {
	var n int32
	for _, letter := range reference[:min(len(reference), 3)] {
		if letter < 'A' || letter > 'Z' {
			break
		}
		n = n*26 + letter - 'A' + 1
	}
	return n - 1
}

// XLSX writes a character that XML cannot hold as _x000D_.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escape.ReplaceAllStringFunc(text, func(code string) string {
			r, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(r))
		})
	}
	return clean(text)
}
