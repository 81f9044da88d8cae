package grid

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"math"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"reparto/internal/fault"
)

// How far past its first line a row may go on, inside quotes.
const maxContinuation = 16 << 10

// decode turns UTF-8, UTF-16 with its mark, or Windows-1252 into text. The
// library judges by 1,024 bytes, so it is shown those from the first that is
// not ASCII, and a line end, since it takes a last letter to be cut short.
func decode(file []byte) (string, error) {
	telling := bytes.TrimLeftFunc(file, func(r rune) bool { return r < utf8.RuneSelf })
	encoding, _, _ := charset.DetermineEncoding(append(bytes.Clone(telling[:min(len(telling), 1024)]), '\n'), "")
	text, err := encoding.NewDecoder().Bytes(file)
	return strings.TrimPrefix(string(text), "\ufeff"), err
}

// Excel obeys this first line, and does not show it.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([^"\n])"?[,;\t]*\n`)

func readCSV(file []byte, maxRows int, judge Judge) (Table, error) {
	text, err := decode(file)
	if err != nil || strings.Count(text, "\x00") > len(text)/100+1 {
		return Table{}, otherFormat()
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	separators := ";\t|," // in a file of one column the first wins, and an address keeps its commas
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		separators, text = m[1], text[len(m[0]):]
	}
	if strings.Trim(text, separators+"\" \n") == "" {
		return Table{}, emptyFile()
	}
	var separator rune
	best, found := math.MinInt, false
	for _, candidate := range separators {
		head, _ := split(text[:min(len(text), 1<<20)], candidate, 0) // it stops at the limit
		if score, ok := judge(head); score > best {
			separator, best, found = candidate, score, ok
		}
	}
	// Asked only now, since a title such as "BMW" would pass for a picture.
	if !found && !strings.HasPrefix(http.DetectContentType([]byte(text[:min(len(text), 512)])), "text/plain") {
		return Table{}, otherFormat()
	}
	lines, err := split(text, separator, maxRows)
	if err == nil && len(lines) == 0 {
		err = emptyFile()
	}
	return Table{Lines: lines}, err
}

func emptyFile() error {
	return fault.Invalid("body", "the file is empty; send a CSV or XLSX file with a header row and a row for each order")
}

// split returns the lines of text, up to the limit that it reports.
func split(text string, separator rune, maxRows int) ([]Line, error) {
	all := collector{maxRows: maxRows}
	s := splitter{separator: separator, buffer: bufio.NewReader(nil)}
	var line Line
	for text != "" {
		line = Line{Number: line.Number + 1, Cells: line.Cells[:0]}
		text = text[s.row(text, &line):]
		if err := all.add(line); err != nil {
			return all.lines, err
		}
		if len(line.Cells) > 0 && !line.BadQuote {
			s.width = max(s.width, line.Width)
		}
	}
	return all.lines, nil
}

// splitter gives encoding/csv one row at a time, so that a stray quote spoils only its own.
type splitter struct {
	separator rune
	width     int // of the widest row so far
	buffer    *bufio.Reader
}

// row reads the first row of text into line, and returns its length.
func (s *splitter) row(text string, line *Line) int {
	first, _, _ := strings.Cut(text, "\n")
	length := min(len(first)+1, len(text))
	if strings.Contains(first, `"`) {
		window := text[:min(len(text), length+maxContinuation)]
		cells, used, err := s.parse(window, false)
		whole := err == nil && (used < len(window) || used == len(text)) && !s.swallows(cells)
		if whole {
			length = used
		} else if cells, _, err = s.parse(first+"\n", true); err == nil {
			whole = !s.runsOn(cells)
		}
		if whole {
			for _, cell := range cells {
				line.putText(cell)
			}
			return length
		}
	}
	for cell := range strings.SplitSeq(first, string(s.separator)) {
		line.BadQuote = line.BadQuote || strings.Count(cell, `"`)%2 == 1
		if cell = strings.TrimSpace(cell); strings.Count(cell, `"`) == 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = cell[1 : len(cell)-1]
		}
		line.putText(cell)
	}
	return length
}

func (s *splitter) parse(text string, lazy bool) (cells []string, used int, err error) {
	if len(text) > maxColumns*maxCellBytes/16 { // encoding/csv would spend 40 bytes on each separator
		return nil, 0, csv.ErrFieldCount
	}
	s.buffer.Reset(strings.NewReader(text))
	r := csv.NewReader(s.buffer)
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = s.separator, lazy, s.separator != '\t'
	cells, err = r.Read()
	return cells, int(r.InputOffset()), err
}

// swallows reports whether two stray quotes have made one row of several:
// the separators inside its line-broken cells go far towards another row.
func (s *splitter) swallows(cells []string) bool {
	inside := 0
	for _, cell := range cells {
		if strings.Contains(cell, "\n") {
			sep := string(s.separator) // in prose, a space or a line break follows it
			inside += strings.Count(cell, sep) - strings.Count(cell, sep+" ") - strings.Count(cell, sep+"\n")
		}
	}
	return inside > 0 && s.width > 1 && 2*(inside+len(cells)-1) >= 3*(s.width-1)
}

// runsOn reports whether a leniently read line has a cell that took in the next, or never ended.
func (s *splitter) runsOn(cells []string) bool {
	for _, cell := range cells {
		if strings.Contains(cell, "\n") || strings.Contains(cell, `"`) && strings.ContainsRune(cell, s.separator) {
			return true
		}
	}
	return false
}

// putText adds the next cell of a CSV row.
func (l *Line) putText(text string) {
	text = clean(text)
	if len(text) >= 3 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) { // how exports keep zeros from Excel
		text = strings.TrimSpace(text[2 : len(text)-1])
	}
	l.put(Cell{Text: text, Column: int32(l.Width)})
	l.Width++
}
