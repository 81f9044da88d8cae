package sheet_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/dispatch/intake/sheet"
	"reparto/internal/clock"
	"reparto/internal/settings"
	"reparto/internal/testkit"
)

// company gives the options of a company in a country, on the morning of 10 March 2027.
func company(t testing.TB, country, currency, zone string) sheet.Options {
	store, err := settings.Open(t.Context(), testkit.Open(t, testkit.Config(t)))
	require.NoError(t, err)
	quote := func(s string) json.RawMessage { return json.RawMessage(strconv.Quote(s)) }
	s, err := store.Change(t.Context(), settings.Changes{"country": quote(country), "currency": quote(currency), "timezone": quote(zone)})
	require.NoError(t, err)
	return sheet.Options{Settings: s, Now: clock.Of(time.Date(2027, 3, 10, 7, 30, 0, 0, s.Location()))}
}

func seville(t testing.TB) sheet.Options { return company(t, "ES", "EUR", "Europe/Madrid") }

func read[T string | []byte](t testing.TB, file T, o sheet.Options) sheet.Sheet {
	t.Helper()
	s, err := sheet.Read([]byte(file), o)
	require.NoError(t, err)
	return s
}

// brief writes notes as "row column code".
func brief(notes []sheet.Note) (all []string) {
	for _, n := range notes {
		all = append(all, fmt.Sprintf("%d %s %s", n.Row, n.Column, n.Code))
	}
	return all
}

func addresses(s sheet.Sheet) (all []string) {
	for _, row := range s.Rows {
		all = append(all, fmt.Sprintf("%d %s", row.Number, row.Dropoff.Address))
	}
	return all
}

func cash(s sheet.Sheet) (all []int64) {
	for _, row := range s.Rows {
		all = append(all, row.CashDue)
	}
	return all
}

func window(row sheet.Row, o sheet.Options) string {
	in := func(t clock.Time) time.Time { return t.UTC().In(o.Settings.Location()) }
	return in(row.Dropoff.After).Format("2006-01-02 15:04") + in(row.Dropoff.Before).Format(" to 02 15:04")
}

// The styles of a test's workbook.
const (
	general = iota
	asDate
	asTime
	fiveDigits
	asMoney
)

// number is a numeric cell. Any other string is a shared string, or a cell's own XML if it starts with "<c".
func number(value any, style int) string { return fmt.Sprintf(`<c s="%d"><v>%v</v></c>`, style, value) }

type tab struct {
	name, state string
	rows        [][]string
	xml         string // more rows
}

const (
	schemas       = "http://schemas.openxmlformats.org/"
	namespaces    = ` xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + schemas + `officeDocument/2006/relationships"`
	relationships = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

func workbook(t testing.TB, from1904 bool, tabs ...tab) []byte {
	parts := map[string]string{"xl/styles.xml": `<styleSheet` + namespaces + `><numFmts><numFmt numFmtId="164" formatCode="00000"/>` +
		`<numFmt numFmtId="165" formatCode="#,##0.00\ [$€-C0A];[Red]\-0.00"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>` +
		`<xf numFmtId="20"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`}
	var list, links, shared strings.Builder
	count := 0
	for i, tab := range tabs {
		fmt.Fprintf(&list, `<sheet name=%q state=%q r:id="r%d"/>`, cmp.Or(tab.name, "Hoja"), tab.state, i)
		fmt.Fprintf(&links, `<Relationship Id="r%d" Type="x/worksheet" Target="/xl/worksheets/sheet%d.xml"/>`, i, i)
		var rows strings.Builder
		for n, row := range tab.rows {
			fmt.Fprintf(&rows, `<row r="%d">`, n+1)
			for column, cell := range row {
				if cell == "" {
					continue
				} else if !strings.HasPrefix(cell, "<c") {
					fmt.Fprintf(&shared, `<si><t>%s</t></si>`, html.EscapeString(cell))
					cell = fmt.Sprintf(`<c t="s"><v>%d</v></c>`, count)
					count++
				}
				fmt.Fprintf(&rows, `<c r="%c%d"%s`, 'A'+column, n+1, cell[2:])
			}
			rows.WriteString(`</row>`)
		}
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i)] = `<worksheet` + namespaces + `><sheetData>` + rows.String() + tab.xml + `</sheetData></worksheet>`
	}
	parts["xl/workbook.xml"] = fmt.Sprintf(`<workbook`+namespaces+`><workbookPr date1904="%t"/><sheets>%s</sheets></workbook>`, from1904, &list)
	parts["xl/sharedStrings.xml"] = `<sst` + namespaces + `>` + shared.String() + `</sst>`
	parts["xl/_rels/workbook.xml.rels"] = relationships + links.String() + `<Relationship Id="a" Type="x/styles" Target="styles.xml"/>` +
		`<Relationship Id="b" Type="x/sharedStrings" Target="sharedStrings.xml"/></Relationships>`
	parts["_rels/.rels"] = relationships + `<Relationship Id="a" Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	return zipped(t, parts)
}

func zipped(t testing.TB, parts map[string]string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		w, err := archive.Create(name)
		require.NoError(t, err)
		_, err = w.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return file.Bytes()
}
