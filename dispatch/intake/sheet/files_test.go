package sheet_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"reparto/dispatch/intake/sheet"
	"reparto/internal/fault"
)

func TestGoodRowsGoOnAndBadOnesAreNamed(t *testing.T) {
	lines := []string{"Nombre;Teléfono;Dirección;Bultos"}
	for row := 2; row <= 201; row++ {
		lines = append(lines, fmt.Sprintf("Eva;600%06d;Sol %d;1", row, row))
	}
	lines[56], lines[89] = "Eva;6000;Sol 57;dos", "Eva;600000090;;1"
	s := read(t, strings.Join(lines, "\r\n"), seville(t))
	assert.Len(t, s.Rows, 198)
	assert.Equal(t, []string{"57 Teléfono bad_phone", "57 Bultos bad_parcels", "90 Dirección no_address"}, brief(s.Errors))
}

func TestCSVRowsAreNumberedAndNeverSwallowed(t *testing.T) {
	o := seville(t)
	const head = "name,address,notes\n"
	for name, c := range map[string]struct {
		file        string
		rows, notes []string
	}{
		"line breaks":     {head + "\nA,\"Sol 1,\n2º\",\"a, b\nc, d, e\"\nB,Sol 2,", []string{"3 Sol 1, 2º", "4 Sol 2"}, nil},
		"open quote":      {head + "A,\"Sol 1,\nB,Sol 2,\nC,\"Sol, 3\",", []string{"3 Sol 2", "4 Sol, 3"}, []string{"2  bad_quote"}},
		"two stray":       {head + "A,\"Sol 1,\nB,Sol 2,\nC,Sol 3\",x", []string{"3 Sol 2", "4 Sol 3\""}, []string{"2  bad_quote"}},
		"inner quotes":    {head + "Bar \"Pepe\",\"Sol, 1\",\n\"El\" Bar,Sol 2,TV 32", []string{"2 Sol, 1", "3 Sol 2"}, nil},
		"unquoted comma":  {head + "A,Sol, 1,x\nB,Sol 2,", []string{"3 Sol 2"}, []string{"2  extra_cells"}},
		"sep line":        {"sep=|\rname|address\rA;a|Sol, 1", []string{"2 Sol, 1"}, nil},
		"one column":      {"Dirección\nSol, 1\nSol, 2", []string{"2 Sol, 1", "3 Sol, 2"}, nil},
		"joined files":    {"BMW\n" + head + "A,Sol 1,\nBMW\n" + strings.ToUpper(head) + "B,Sol 2,", []string{"3 Sol 1", "6 Sol 2"}, nil},
		"totals":          {"name,address,cod\nTotal,Sol 1,5\nTOTAL:,,5\n,,5", []string{"2 Sol 1"}, []string{"3  totals_row", "4  totals_row"}},
		"summed pins":     {"name,lat,lon\nTotal,50,1\nA,50,1\nTotal,100,2", []string{"2 ", "3 "}, []string{"4  totals_row"}},
		"only a header":   {head, nil, []string{"1  no_orders"}},
		"hidden controls": {head + "A,\u200bSol\x00\u00a01 n\u0303,", []string{"2 Sol 1 ñ"}, nil},
		"broken letter":   {"\ufeff" + head + "A,Peña \xff,", []string{"2 Peña \ufffd"}, []string{"2 address damaged_text"}},
	} {
		s := read(t, c.file, o)
		assert.Equal(t, c.rows, addresses(s), name)
		assert.Equal(t, c.notes, brief(append(s.Errors, s.Warnings...)), name)
	}
}

func TestFirstAccentMayBeTheLastLetter(t *testing.T) {
	o, start := seville(t), "name;address\n"+strings.Repeat("Eva;Sol 1\n", 3000)+"Eva;Plaza San Jos"
	for _, end := range []string{"é", "é\r\n", "\xe9", "\xe9\r\n"} {
		assert.Equal(t, "Plaza San José", read(t, start+end, o).Rows[3000].Dropoff.Address, "%q", end)
	}
}

func TestWorkbookCellsKeepTheirMeaning(t *testing.T) {
	o := seville(t)
	header := []string{"ref", "address", "phone", "cod", "date", "after", "lat", "lon"}
	for from1904, day := range map[bool]int{false: 46461, true: 46461 - 1462} {
		s := read(t, workbook(t, from1904,
			tab{name: "Old", state: "hidden", rows: [][]string{{"address"}, {"Luna 9"}}},
			tab{name: "Cover", rows: [][]string{{"Our orders"}}},
			tab{name: "Orders", rows: [][]string{header, {
				number(417, fiveDigits), `<c t="inlineStr"><is><r><t>Sol </t></r><r><t>1_x000D_</t></r><rPh><t>soru</t></rPh></is></c>`, number("6.00000001E8", general),
				`<c><f>A1*2</f><v>8.0500000000000007</v></c>`, number(day, asDate), number("0.41666666666666669", asTime), number("37.398", asMoney), number(-5.991, general),
			}, {"", "Sol 2", "", number("28.435", asMoney)}, {"", "Sol 3", `<c t="e"><v>#N/A</v></c>`, `<c><f>A1</f></c>`}, {"", "Sol 4", "", number("1.255", general)},
			}, xml: `<row r="9" hidden="1"><c r="B9" t="str"><f>A1</f><v>Sol 5</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`},
			tab{name: "Empty"}, tab{name: "More", rows: [][]string{{"address"}, {"Luna 8"}}},
		), o)
		require.Equal(t, []string{"2 Sol 1", "3 Sol 2", "9 Sol 5"}, addresses(s))
		row := s.Rows[0]
		assert.Equal(t, "00417 +34600000001 805 37.398 2027-03-15 10:00 to 15 23:59",
			fmt.Sprintf("%s %s %d %v %s", row.Reference, row.Dropoff.Phone, row.CashDue, *row.Dropoff.Lat, window(row, o)))
		assert.EqualValues(t, 2844, s.Rows[1].CashDue)
		assert.Equal(t, []string{"4 phone bad_cell", "4 cod bad_cell", "5 cod bad_amount", "1048576 address no_address"}, brief(s.Errors))
		assert.Equal(t, []string{"1  other_sheets", "9  hidden_row"}, brief(s.Warnings))
		assert.Contains(t, s.Warnings[0].Message, "not Cover, More;")
	}
}

func TestWorkbookTellsNumbersFromText(t *testing.T) {
	s := read(t, workbook(t, false, tab{rows: [][]string{
		{"cod", "address", "piso"},
		{number("12.500", general), "Sol 1"},
		{`<c t="inlineStr"><is><t>1.255</t></is></c>`, "Sol 2"},
		{`<c t="str"><f>A1</f><v></v></c>`, "Sol 3"},
		{`<c t="b"><v>0</v></c>`, "Sol 4", number(46389, asDate)},
		{`<c><f>A1</f><v/></c>`, "Sol 5"},
	}}), seville(t))
	assert.Equal(t, []int64{1250, 125500, 0, 0}, cash(s))
	assert.Equal(t, []string{"6 cod bad_cell"}, brief(s.Errors))
	assert.Equal(t, []string{"5 piso damaged_text"}, brief(s.Warnings))
}

func TestUnreadableFilesSayWhatToDo(t *testing.T) {
	o, good := seville(t), workbook(t, false, tab{rows: [][]string{{"address"}, {"Sol 1"}}})
	archive, err := zip.NewReader(bytes.NewReader(good), int64(len(good)))
	require.NoError(t, err)
	checksum := string(binary.LittleEndian.AppendUint32(nil, archive.File[0].CRC32))
	locked, err := excelize.Encrypt(good, &excelize.Options{Password: "secret"})
	require.NoError(t, err)
	for name, c := range map[string]struct {
		file string
		kind fault.Kind
		says string
	}{
		"empty":       {" \n;;\n", fault.KindInvalid, "empty"},
		"xls":         {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 500), fault.KindInvalid, "save it as XLSX or CSV"},
		"pdf":         {"%PDF-1.7\n1 0 obj\n", fault.KindInvalid, "save it as XLSX or CSV"},
		"html as xls": {"<html><table><tr><td>address</td></tr>", fault.KindInvalid, "save it as XLSX or CSV"},
		"ods":         {string(zipped(t, map[string]string{"content.xml": "<a/>"})), fault.KindInvalid, "save it as XLSX or CSV"},
		"cut short":   {string(good[:len(good)/2]), fault.KindInvalid, "damaged"},
		"bomb":        {string(workbook(t, false, tab{xml: strings.Repeat("<row/>", 500_000)})), fault.KindTooLarge, "unpacked"},
		"bad XML":     {string(workbook(t, false, tab{rows: [][]string{{"address"}, {"Sol 1"}, {`<c t="str"><v>A & B</v></c>`}, {"Sol 2"}}})), fault.KindInvalid, "damaged"},
		"checksum":    {strings.ReplaceAll(string(good), checksum, "0000"), fault.KindInvalid, "damaged"},
		"no parts":    {string(zipped(t, map[string]string{"xl/workbook.xml": "<a/>"})), fault.KindInvalid, "XLSX"},
		"password":    {string(locked), fault.KindInvalid, "password"},
		"sheet name":  {string(workbook(t, false, tab{name: "15/03", rows: [][]string{{"address"}}})), fault.KindInvalid, "rename"},
		"far cells":   {string(workbook(t, false, tab{xml: strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 1300)})), fault.KindTooLarge, "far from"},
		"wide":        {"name;address\n" + strings.Repeat("a;", 2000), fault.KindTooLarge, "columns"},
		"long":        {"address\n" + strings.Repeat("Sol 1\n", sheet.MaxRows+1), fault.KindTooLarge, "split"},
		"heavy":       {strings.Repeat("a", sheet.MaxBytes+1), fault.KindTooLarge, "split"},
	} {
		_, err := sheet.Read([]byte(c.file), o)
		if assert.ErrorContains(t, err, c.says, name) {
			assert.Equal(t, c.kind, fault.As(err).Kind, name)
		}
	}
	assert.Len(t, read(t, "address\n"+strings.Repeat("Sol 1\n", sheet.MaxRows), o).Rows, sheet.MaxRows)
}
