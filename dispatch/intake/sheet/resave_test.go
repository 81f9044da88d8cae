package sheet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"reparto/dispatch/intake/sheet"
	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/place"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func someOrders(n int, o sheet.Options) (rows []sheet.Row) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		at := func(hour int) clock.Time {
			return clock.Of(time.Date(2027, 3, 11+i%40, hour, 0, 0, 0, o.Settings.Location()))
		}
		rows = append(rows, sheet.Row{Reference: fmt.Sprintf("%05d", i), Day: at(0), CashDue: r.Int64N(300_000), Parcels: 1 + r.IntN(4), Dropoff: place.Place{
			Name: pick(r, "Begoña Ibáñez", `Bar "El Cañón"`, "O'Neill; hijos"), Phone: fmt.Sprintf("+346%08d", r.IntN(1e8)),
			Address: fmt.Sprintf("Calle Águila %d, 2º B, 08001 Barcelona", i), Notes: pick(r, "", "Frágil", "Timbre 2\nSi no, al bar | 5 €"),
			Lat: new(float64(41_300+r.IntN(200)) / 1000), Lon: new(float64(-200+r.IntN(4000)) / 1000), After: at(9 + i%3), Before: at(14),
		}})
	}
	return rows
}

// save writes orders in one of the many ways that people and programs do.
func save(t testing.TB, r *rand.Rand, orders []sheet.Row, o sheet.Options, xlsx bool) []byte {
	header := pick(r,
		[]string{"Referencia", "Destinatario", "Teléfono", "Dirección", "C.P.", "Población", "Latitud", "Longitud", "Reembolso", "Fecha", "Desde", "Hasta", "Bultos", "Notas"},
		[]string{"order_id", "name", "phone", "address", "zip", "city", "lat", "lng", "cash_due", "delivery date", "after", "before", "parcels", "notes"})
	spell := pick(r, strings.ToUpper, strings.ToLower, func(s string) string { return " " + s + " " })
	for i := range header {
		header[i] = spell(header[i])
	}
	rows := append(pick(r, nil, [][]string{{"Envíos, semana 11"}, {""}}, [][]string{{"Dirección:", "Almacén 3"}}), header)
	dates, times := pick(r, "2006-01-02", "02/01/2006", "2/1/06", "2.1.2006", "Mon, 2 Jan 2006", "January 2, 2006"), pick(r, "15:04", "15h", "3pm", "15.04", "3:04:05 PM")
	point, euro, typed := pick(r, ".", ","), pick(r, "", " €"), xlsx && r.IntN(4) > 0
	for _, row := range orders {
		p, decimal := row.Dropoff, func(n float64) string { return strings.Replace(fmt.Sprint(n), ".", point, 1) }
		after, before := p.After.UTC().In(o.Settings.Location()), p.Before.UTC().In(o.Settings.Location())
		cells := []string{row.Reference, p.Name, pick(r, p.Phone, p.Phone[3:]), strings.TrimSuffix(p.Address, ", 08001 Barcelona"), pick(r, "08001", "8001"), "Barcelona",
			decimal(*p.Lat), decimal(*p.Lon), decimal(float64(row.CashDue)/100) + euro, after.Format(dates), after.Format(times), before.Format(times), fmt.Sprint(row.Parcels), p.Notes}
		if typed {
			cells[0], cells[2], cells[4] = number(strings.TrimLeft(row.Reference[:4], "0")+row.Reference[4:], fiveDigits), number(p.Phone[1:], general), number(8001, general)
			copy(cells[6:], []string{number(*p.Lat, general), number(*p.Lon, general), number(fmt.Sprintf("%.17g", float64(row.CashDue)/100), asMoney),
				number(46387+after.YearDay(), asDate), number(float64(after.Hour())/24, asTime), number(14.0/24, asTime), number(row.Parcels, general)})
		}
		if rows = append(rows, cells); len(orders) < 100 && r.IntN(5) == 0 {
			rows = append(rows, pick(r, []string{""}, make([]string, len(header)), header))
		}
	}
	rows = append(rows, pick(r, []string{""}, []string{"Total", "12"}))
	order := r.Perm(len(header) + r.IntN(3)) // the extra columns are empty
	for i, cells := range rows {
		if len(cells) == len(header) {
			rows[i] = make([]string, len(order))
			for from, cell := range cells {
				rows[i][order[from]] = cell
			}
		}
	}
	if xlsx {
		return workbook(t, false, tab{name: "Hoja 1", rows: rows})
	}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = pick(r, ',', ';', '\t', '|'), pick(r, true, false)
	require.NoError(t, w.WriteAll(rows))
	to := pick[encoding.Encoding](r, unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM))
	form := norm.NFC
	if to != charmap.Windows1252 {
		form = pick(r, norm.NFC, norm.NFD)
	}
	file, err := to.NewEncoder().Bytes(form.Bytes(text.Bytes()))
	require.NoError(t, err)
	return file
}

func TestSheetReadsTheSameHoweverItIsSaved(t *testing.T) {
	o := seville(t)
	orders := someOrders(25, o)
	for seed := range uint64(120) {
		s := read(t, save(t, rand.New(rand.NewPCG(seed, 2)), orders, o, seed%4 == 0), o)
		require.Empty(t, s.Errors, "seed %d", seed)
		for i := range s.Rows {
			s.Rows[i].Number = 0
		}
		require.Equal(t, orders, s.Rows, "seed %d", seed)
	}
}

func FuzzRead(f *testing.F) {
	o := seville(f)
	for seed := range uint64(8) {
		f.Add(save(f, rand.New(rand.NewPCG(seed, 3)), someOrders(2, o), o, seed == 0))
	}
	f.Add([]byte("Name,Financial Status,Shipping Street,Payment Method,Total,gps,peso,franja,pickup address\n#1,pending,Sol 1,COD,5,1 2,3 kg,2-4pm,Luna 2\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := sheet.Read(file, o)
		if err != nil {
			require.NotNil(t, fault.As(err))
			return
		}
		var texts []string
		for _, row := range s.Rows {
			require.NoError(t, row.Dropoff.Check("dropoff"))
			if row.Pickup != (place.Place{}) {
				require.NoError(t, row.Pickup.Check("pickup"))
			}
			require.True(t, row.Parcels >= 1 && row.Parcels <= 1000 && row.CashDue >= 0 && row.CashDue <= 1e12 && row.WeightG >= 0 && row.WeightG <= 1e8, row)
			require.False(t, slices.ContainsFunc(s.Errors, func(n sheet.Note) bool { return n.Row == row.Number }), "row %d is both good and bad", row.Number)
			texts = append(texts, row.Reference, row.Dropoff.Address, row.Dropoff.Name, row.Dropoff.Notes)
		}
		for _, text := range append(texts, fmt.Sprint(s.Columns, s.Errors, s.Warnings)) {
			require.True(t, utf8.ValidString(text) && !strings.Contains(text, "\x00"), "%q", text)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	o := seville(b)
	for _, format := range []string{"csv", "xlsx"} {
		for _, rows := range []int{10_000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", format, rows), func(b *testing.B) {
				file := save(b, rand.New(rand.NewPCG(1, 4)), someOrders(rows-1, o), o, format == "xlsx")
				b.ReportAllocs()
				for b.Loop() {
					require.Len(b, read(b, file, o).Rows, rows-1)
				}
			})
		}
	}
}
