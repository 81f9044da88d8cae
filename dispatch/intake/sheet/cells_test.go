package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/dispatch/intake/sheet"
)

// check reads each key as the cells under headers, and wants what show gives, or the codes of the errors.
func check(t *testing.T, o sheet.Options, headers string, show func(sheet.Row) any, cases map[string]string) {
	t.Helper()
	for cells, want := range cases {
		s := read(t, "address|"+headers+"\nCalle Sol 1|"+cells, o)
		var got []string
		for _, row := range s.Rows {
			got = append(got, fmt.Sprint(show(row)))
		}
		for _, e := range s.Errors {
			got = append(got, e.Code)
		}
		assert.Equal(t, want, strings.Join(got, " "), "%s in %s: %s", headers, o.Settings.Country, cells)
	}
}

// all gives one answer to many spellings.
func all(want string, spellings ...string) map[string]string {
	cases := map[string]string{}
	for _, s := range spellings {
		cases[s] = want
	}
	return cases
}

func TestAmountsAreReadByCountryAndCurrency(t *testing.T) {
	es, cash := seville(t), func(r sheet.Row) any { return r.CashDue }
	check(t, es, "cod", cash, all("125000", "1250", "1.250", "1.250,00 €", "1,250.00", "€1250.0", "1 250,00", "1\u00a0250 EUR", "1'250.00", "1250.000", "1250 euros"))
	check(t, es, "cod", cash, all("0", "", "-", "0,00", "- €", "no"))
	check(t, es, "cod", cash, all("bad_amount", "-5", "(5,00)", "doce", "sí", "1.2.3", "12,3456", "12 50", "1e5", "5k", "10000000001", "1.25,00", "99999999999999999999"))
	check(t, es, "cod", cash, map[string]string{
		"8.05": "805", "19,9": "1990", ",5": "50", "23'50": "2350", "1.250.000": "125000000", "10000000000": "1000000000000",
		"1,250": "ambiguous_number", "$20": "wrong_currency", "20 GBP": "wrong_currency", "#¡REF!": "bad_cell",
	})
	check(t, company(t, "US", "USD", "America/Chicago"), "cod", cash, map[string]string{"$1,250": "125000", "23,50": "2350", "1.250": "ambiguous_number"})
	check(t, company(t, "VN", "VND", "Asia/Ho_Chi_Minh"), "Tiền thu hộ", cash, all("150000", "150.000đ", "150,000 ₫", "150000.00", "150.000 VNĐ"))
	check(t, company(t, "KW", "KWD", "Asia/Kuwait"), "cod", cash, map[string]string{"1.250": "1250", "1,250": "ambiguous_number"})
}

func TestCashIsDueOnlyWhenUnpaidAndPaidAtTheDoor(t *testing.T) {
	o, due := seville(t), func(r sheet.Row) any { return r.CashDue }
	check(t, o, "total|forma de pago|estado", due, all("2000", "20|Contrarreembolso|", "20|contra reembolso|", "20|Contrareembolso|", "20|Pago en efectivo|", "20|Tiền mặt|"))
	check(t, o, "total|forma de pago|estado", due, all("0", "20|Tarjeta|", "20|Cash App|", "20|Efectivo|Pagada", "20|Efectivo|Cobrado"))
	check(t, o, "order_total|payment_method|payment_method_title", due, map[string]string{"20|cod|Al llegar": "2000", "20|bacs|Transferencia": "0"})
}

func TestPhonesComeOutAsE164(t *testing.T) {
	o, phone := seville(t), func(r sheet.Row) any { return strings.TrimSpace(r.Dropoff.Phone + " " + r.Dropoff.Notes) }
	check(t, o, "tel", phone, all("+34600000001", "+34600000001", "600 00 00 01", "0034 600-000-001", "34600000001", "'+34600000001", "600.000.001",
		"600000001.0", "6.00000001E+08", `="600000001"`, "(+34) 600000001", "Tel. 600000001"))
	check(t, o, "tel", phone, all("bad_phone", "6000", "60000000", "6000000011", "600 CALLME", "no tiene"))
	check(t, o, "tel", phone, map[string]string{
		"6.00E+08": "lost_digits", "3,46E+10": "lost_digits", "447400123456": "+447400123456",
		"600000001 / 954000000": "+34600000001 Tel. 954000000", "954000000 ext. 12": "+34954000000 Ext. 12",
	})
	check(t, o, "Teléfono|Móvil", phone, map[string]string{"|600000001": "+34600000001", "954000000|600000001": "+34954000000 Tel. 600000001"})
	check(t, company(t, "VN", "VND", "Asia/Ho_Chi_Minh"), "SĐT", phone, all("+84912345678", "0912 345 678", "912345678"))
}

func TestDatesAndTimesMakeAWindow(t *testing.T) {
	o := seville(t)
	show := func(r sheet.Row) any { return window(r, o) }
	check(t, o, "fecha", show, all("2027-03-16 00:00 to 16 23:59", "2027-03-16", "2027/3/16", "20270316", "16/03/2027", "16-3-27", "16.03.2027", "16/3",
		"16 de marzo de 2027", "martes, 16 de marzo", "mar 16/03/2027", "mar., 16 mar. 2027", "16-Mar-27", "16MAR2027", "Mar 16, 2027", "Mar 16", "Mar 16 27",
		"Tuesday, March 16th 2027", "46462", "2027-03-16 00:00:00", "16/03/2027 12:00:00 AM", "ngày 16 tháng 3 năm 2027", "03/16/2027"))
	check(t, o, "fecha", show, all("2027-03-16 10:00 to 16 23:59", "16/03/2027 10:00", "2027-03-16T09:00:00Z", "2027-03-16T04:00:00-05:00",
		"2027-03-16 10:00:00 +0100", "16 mar 10:00", "46462.416666667", "16 de marzo a las 10h"))
	check(t, o, "fecha", show, all("bad_date", "31/02/2027", "2027-16-03", "pronto", "10:00", "16/03/1927", "16", "13/13/2027", "16/03/202"))
	check(t, o, "fecha", show, map[string]string{
		"03/04/2027": "2027-04-03 00:00 to 03 23:59", "28/03/2027": "2027-03-28 00:00 to 28 23:59", "mañana": "2027-03-11 00:00 to 11 23:59",
	})
	check(t, o, "franja", show, all("2027-03-10 10:00 to 10 14:00", "10:00-14:00", "10-14", "10h – 14h", "de 10 a 14 h", "10.00-14.00", "10am-2pm", "10-2 p. m.",
		"1000-1400", "10:00:00-14:00:00", "2027-03-10 10:00 - 2027-03-10 14:00"))
	check(t, o, "franja", show, map[string]string{
		"2-4pm": "2027-03-10 14:00 to 10 16:00", "antes de las 14": "2027-03-10 00:00 to 10 14:00", "14-10": "bad_window", "25:00": "bad_time", "tarde": "bad_time",
	})
	check(t, o, "date|after|before", show, map[string]string{
		"28/3/27|10.30|2pm": "2027-03-28 10:30 to 28 14:00", "16/3/27|9h30|": "2027-03-16 09:30 to 16 23:59", "16/3/27||12pm": "2027-03-16 00:00 to 16 12:00",
		"16/3/27|20:00|00:00": "2027-03-16 20:00 to 16 23:59", "|16/3/27 22:00|17/3/27 02:00": "2027-03-16 22:00 to 17 02:00", "x|y|10:61": "bad_date bad_time bad_time",
	})
}

func TestFileInTheOtherDateOrderIsNotHalfMisread(t *testing.T) {
	o, file := seville(t), "address,date\nSol 1,04/03/2027\nSol 2,03/15/2027\nSol 3,05/05/2027\nSol 4,2027-01-02\n"
	s := read(t, file, o)
	assert.Equal(t, []string{"2 date ambiguous_date"}, brief(s.Errors))
	assert.Equal(t, []string{"3 date date_order", "5 date past_date"}, brief(s.Warnings))

	o.Dates = "dmy"
	assert.Equal(t, []string{"3 date bad_date"}, brief(read(t, file, o).Errors))
	o.Dates = "mdy"
	for _, o := range []sheet.Options{o, company(t, "US", "USD", "America/Chicago")} {
		s = read(t, file, o)
		assert.Empty(t, s.Errors)
		assert.Equal(t, "2027-04-03 00:00 to 03 23:59", window(s.Rows[0], o))
		assert.Equal(t, s.Rows[0].Dropoff.After, s.Rows[0].Day)
	}
}

func TestCoordinatesCountsAndLengths(t *testing.T) {
	o := seville(t)
	pin := func(r sheet.Row) any {
		if !r.Dropoff.Pinned() {
			return "none"
		}
		return fmt.Sprint(*r.Dropoff.Lat, *r.Dropoff.Lon)
	}
	check(t, o, "lat|lon", pin, all("37.398 -5.991", "37,398|-5,991", "37.398|−5.991", "37.398° N|5.991 W", "3.7398E+01|-５.９９１"))
	check(t, o, "lat|lon", pin, all("bad_coordinate", "37.398|", "373.980|-5.991", "37.398.000|-5", "NaN|-5", "37 W|5"))
	check(t, o, "lat|lon", pin, all("none", "0|0", "|"))
	check(t, o, "gps", pin, all("37.398 -5.991", "37.398,-5.991", "37,398, -5,991", "(37.398 -5.991)", "37,398,-5,991"))
	check(t, o, "bultos", func(r sheet.Row) any { return r.Parcels }, map[string]string{
		"": "1", "2,0": "2", "3 cajas": "3", "1000": "1000", "small=2 large box=1": "3", "0": "bad_parcels", "1001": "bad_parcels", "1,5": "bad_parcels", "1.000": "bad_parcels",
	})
	check(t, o, "peso", func(r sheet.Row) any { return r.WeightG }, map[string]string{
		"2.5": "2500", "1,250": "1250", "0.250": "250", "500 g": "500", "1.250": "ambiguous_number", "3 lb": "bad_weight", "100001": "bad_weight",
	})
	check(t, o, "Nº|Piso|C.P.|Población", func(r sheet.Row) any { return r.Dropoff.Address }, map[string]string{
		"1|2º B|8001|Barcelona": "Calle Sol 1, 2º B, 08001 Barcelona", "|||Sol": "Calle Sol 1, Sol", "||41.004|": "Calle Sol 1, 41004",
	})
	check(t, o, "name|notes", func(r sheet.Row) any { return len(r.Dropoff.Name) }, map[string]string{
		strings.Repeat("ñ", 200) + "|": "400", strings.Repeat("ñ", 201) + "|" + strings.Repeat("😀", 5000): "too_long too_long",
	})
}
