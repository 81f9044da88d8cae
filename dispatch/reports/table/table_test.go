package table_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"reparto/dispatch/reports/table"
	"reparto/internal/clock"
	"reparto/internal/testkit/company"
)

func of(cells ...any) table.Table {
	return table.Table{Title: table.Words{"A", "B", "C"}, Headings: []table.Words{{"Day", "Día", "Ngày"}}, Rows: func(add func(...any) error) error { return add(cells...) }}
}

func TestTables(t *testing.T) {
	c := company.Start(t)
	in := func(country string) table.Locale {
		c.Patch("/v1/settings", company.JSON{"country": country}).OK()
		return table.LocaleOf(c.Server.Settings.Get(), "")
	}
	at, err := clock.Parse([]byte("2027-03-31T22:30:00Z"))
	require.NoError(t, err)
	figures := of(clock.Date("2027-03-04"), at, table.Decimal{Count: -5, Places: 2}, table.Decimal{Count: 123450, Places: 2}, nil, table.Decimal{Count: -25000}, 7)

	t.Run("CSVFollowsTheCountry", func(t *testing.T) {
		for country, want := range map[string]string{
			"ES": "Día\r\n04/03/2027;01/04/2027 00:30:00;-0,05;1234,50;;-25000;7\r\n",
			"VN": "Ngày\r\n04/03/2027;01/04/2027 00:30:00;-0,05;1234,50;;-25000;7\r\n",
			"MX": "Día\r\n04/03/2027,01/04/2027 00:30:00,-0.05,1234.50,,-25000,7\r\n",
			"US": "Day\r\n2027-03-04,2027-04-01 00:30:00,-0.05,1234.50,,-25000,7\r\n",
		} {
			var file bytes.Buffer
			require.NoError(t, figures.CSV(&file, in(country)))
			assert.Equal(t, "\uFEFF"+want, file.String(), country)
		}
	})

	spain := in("ES")
	marked := []string{"00417", "1E5", "1,5", "3/4", "1-ene", "MAR-1", "12:30", "5 pm", "50%", "(5)", "5 €", "12345678901234567890", "VERDADERO", "=1+1", "+34600", "-2", "@SUM(A1)", " =1"}
	t.Run("TextStaysText", func(t *testing.T) {
		plain := []string{"A-12", "24 Horas", "Peña; \"hijos\"", "María", "ord_01", "a@example.com"}
		for i, text := range append(marked, plain...) {
			var file bytes.Buffer
			require.NoError(t, of(text).CSV(&file, spain))
			reader := csv.NewReader(&file)
			reader.Comma = ';'
			rows, err := reader.ReadAll()
			require.NoError(t, err)
			if i < len(marked) {
				text = "'" + text
			}
			assert.Equal(t, []string{text}, rows[1])
		}
	})

	t.Run("XLSXHasTypedCells", func(t *testing.T) {
		read := func(from table.Table) (*excelize.File, []string) {
			var file bytes.Buffer
			require.NoError(t, from.XLSX(&file, spain))
			book, err := excelize.OpenReader(&file)
			require.NoError(t, err)
			rows, err := book.GetRows("B", excelize.Options{RawCellValue: true})
			require.NoError(t, err)
			return book, rows[1]
		}
		_, row := read(figures)
		assert.Equal(t, []string{"46450", "-0.05", "1234.5", "", "-25000", "7"}, append(row[:1:1], row[2:]...))
		assert.True(t, strings.HasPrefix(row[1], "46478.0208"), "half past midnight in Madrid, not %s", row[1])
		for _, text := range []string{"00417", "1E5", "=1+1", "<a>&"} {
			book, row := read(of(text))
			kind, err := book.GetCellType("B", "A2")
			require.NoError(t, err)
			assert.Equal(t, []any{text, excelize.CellTypeInlineString}, []any{row[0], kind})
		}
	})

	t.Run("AnEarlyFailureWritesNothing", func(t *testing.T) {
		broken, file := of(), new(bytes.Buffer)
		broken.Rows = func(add func(...any) error) error { return errors.Join(add("a"), assert.AnError) }
		assert.ErrorIs(t, broken.CSV(file, spain), assert.AnError)
		assert.ErrorIs(t, broken.XLSX(file, spain), assert.AnError)
		assert.Zero(t, file.Len())
	})
}
