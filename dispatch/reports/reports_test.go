package reports_test

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/intake"
	"reparto/dispatch/ledger"
	"reparto/dispatch/reports"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

func start(t *testing.T) *company.Company {
	t.Parallel()
	return company.Start(t)
}

func merchant(c *company.Company, name string) (company.Caller, ids.Merchant) {
	shop := c.NewKey(auth.Merchant, name)
	return shop, company.Read[dispatch.Merchant](shop.Get("/v1/merchants/me")).ID
}

func carried(c *company.Company, d company.Driver, fields JSON) ids.Order {
	id := c.OrderFor(d, fields)
	d.Act(id, "pickup", nil).OK()
	return id
}

func statements(by company.Caller, query string) reports.Statements {
	return company.Read[reports.Statements](by.Get("/v1/reports/statements?" + query))
}

func sheet(t *testing.T, by company.Caller, path string) [][]string {
	t.Helper()
	text, marked := bytes.CutPrefix(by.Get("/v1/reports/"+path+"&format=csv").OK().Body, []byte("\uFEFF"))
	require.True(t, marked)
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = ';'
	rows, err := reader.ReadAll()
	require.NoError(t, err)

	book, err := excelize.OpenReader(bytes.NewReader(by.Get("/v1/reports/" + path + "&format=xlsx").OK().Body))
	require.NoError(t, err)
	same, err := book.GetRows(book.GetSheetName(0))
	require.NoError(t, err)
	require.Len(t, same, len(rows))
	require.Equal(t, rows[0], same[0])
	require.NotContains(t, rows[0], "")
	return rows
}

func TestANightShiftOverTheMonthsEndIsOnTheOldMonthsStatement(t *testing.T) {
	c := start(t)
	c.Patch("/v1/settings", JSON{"price_base": 400}).OK()
	shop, id := merchant(c, "Farmacia Peña")
	other, otherID := merchant(c, "Bar Ávila")
	evening, err := clock.Parse([]byte("2027-03-31T22:00:00+02:00"))
	require.NoError(t, err)
	c.Clock.Advance(evening.Sub(c.Now()))
	d := c.Hire(JSON{"name": "Lucía", "capacity": 9})
	d.Act(carried(c, d, JSON{"merchant_id": id, "reference": "00417", "cash_due": 2350, "parcels": 2}), "deliver", JSON{"cash_collected": 2000}).OK()
	c.Act(shop.ManualOrder(), "cancel", nil).OK()
	c.Post("/v1/cash/entries", JSON{"kind": "handed_in", "driver_id": d.ID, "amount": 2000}).OK()
	c.Post("/v1/cash/entries", JSON{"kind": "paid_out", "merchant_id": id, "amount": 500}).OK()

	c.Clock.Advance(3 * time.Hour)
	d.Act(carried(c, d, JSON{"merchant_id": id, "reference": "=1+1", "cash_due": 1000}), "deliver", JSON{"cash_collected": 1000}).OK()
	c.Clock.Advance(time.Minute)
	back := carried(c, d, JSON{"merchant_id": id, "reference": "back", "cash_due": 700})
	d.Act(back, "fail", JSON{"reason": "refused"}).OK()
	d.Act(back, "return", nil).OK()
	d.Act(carried(c, d, JSON{"merchant_id": otherID}), "deliver", nil).OK()
	d.Act(carried(c, d, nil), "deliver", nil).OK()
	d.Put(d.Path("/shift"), JSON{"on": false}).OK()

	c.Clock.Advance(10 * time.Hour)
	d.Put(d.Path("/shift"), JSON{"on": true}).OK()
	d.Act(carried(c, d, JSON{"merchant_id": id, "cash_due": 300}), "deliver", JSON{"cash_collected": 300}).OK()
	paid := company.Read[ledger.Entry](c.Post("/v1/cash/entries", JSON{"kind": "paid_out", "merchant_id": id, "amount": 1200}))
	c.Post("/v1/cash/entries/"+string(paid.ID)+"/reverse", JSON{"reason": "wrong amount"}).OK()
	c.Post("/v1/cash/entries", JSON{"kind": "paid_out", "merchant_id": id, "amount": 1500}).OK()

	march := statements(shop, "month=2027-03")
	require.Len(t, march.Merchants, 1)
	assert.Equal(t, reports.Totals{
		Charges: reports.Charges{Delivered: 2, Returned: 1, Parcels: 4, Charged: 1200, CashDue: 3350, CashCollected: 3000},
		Cash:    reports.Account{Collected: 3000, PaidOut: 500, OwedAtEnd: 2500},
	}, march.Total)
	assert.Equal(t, march, statements(c.Caller, "from=2027-03-01&to=2027-03-31&merchant_id="+string(id)))
	assert.Equal(t, reports.Account{OwedAtStart: 2500, Collected: 300, PaidOut: 1500, OwedAtEnd: 1300}, statements(shop, "").Total.Cash)
	assert.Equal(t, reports.Account{OwedAtStart: 1300, OwedAtEnd: 1300}, statements(shop, "month=2027-05").Total.Cash)
	assert.Equal(t, reports.Totals{}, statements(shop, "month=2027-02").Total)
	assert.Equal(t, reports.Totals{Charges: reports.Charges{Delivered: 1, Parcels: 1, Charged: 400}}, statements(other, "month=2027-03").Total)
	assert.Equal(t, 1, statements(c.Caller, "month=2027-03&merchant_id=company").Total.Delivered)
	for _, path := range []string{"statements", "statements/lines", "service", "cash"} {
		other.Get("/v1/reports/"+path+"?format=csv&merchant_id="+string(id)).Refused(http.StatusNotFound, "not_found")
		other.Get("/v1/reports/"+path+"?merchant_id=company").Refused(http.StatusNotFound, "not_found")
		assert.NotContains(t, string(other.Get("/v1/reports/"+path+"?month=2027-03&format=csv").OK().Body), "Peña")
	}

	var references []string
	for cursor := ""; len(references) == 0 || cursor != ""; {
		found := company.Read[struct {
			Items []reports.Line
			Next  string `json:"next_cursor"`
		}](shop.Get("/v1/reports/statements/lines?month=2027-03&limit=1&cursor=" + cursor))
		references, cursor = append(references, found.Items[0].Reference), found.Next
	}
	assert.Equal(t, []string{"00417", "=1+1", "back"}, references)

	joined := func(row []string) string { return strings.Join(row, "|") }
	summary := sheet(t, c.Caller, "statements?month=2027-03")
	assert.Equal(t, []string{"Comercio", "Pedidos propios", "Bar Ávila"}, []string{summary[0][0], summary[1][0], summary[2][0]})
	assert.Equal(t, "Farmacia Peña|01/03/2027|31/03/2027|EUR|2|1|4|12,00|0|33,50|30,00|0,00|30,00|5,00|25,00", joined(summary[3]))
	lines := sheet(t, shop, "statements/lines?month=2027-03&lang=en")
	assert.Equal(t, "31/03/2027|31/03/2027 22:00:00|Farmacia Peña|'00417|Delivered|2|4,00|23,50|20,00", joined(lines[1][:9]))
	assert.Equal(t, "31/03/2027|01/04/2027 01:00:00|Farmacia Peña|'=1+1|Delivered|1|4,00|10,00|10,00", joined(lines[2][:9]))
	assert.Equal(t, "Lucía|01/03/2027|31/03/2027|1|3,02|0|4|5|1||1", joined(sheet(t, c.Caller, "drivers?month=2027-03")[1]))
	var amounts []string
	for _, row := range sheet(t, shop, "cash?month=2027-04")[1:] {
		amounts = append(amounts, row[3])
		assert.NotContains(t, row, "Lucía")
	}
	assert.ElementsMatch(t, []string{"3,00", "12,00", "-12,00", "15,00"}, amounts)
	assert.Len(t, sheet(t, c.Caller, "cash?month=2027-03"), 1+4)
}

func TestAMerchantsOwnCardPricesItsQuotesOrdersAndImports(t *testing.T) {
	c := start(t)
	c.Patch("/v1/settings", JSON{"price_base": 400, "depot": company.Near(0, 0)}).OK()
	shop, id := merchant(c, "Farmacia Peña")
	other, _ := merchant(c, "Bar Ávila")
	path := "/v1/merchants/" + string(id)
	price := func(by company.Caller) dispatch.Money { return *by.Order(by.ManualOrder()).Price }
	before := shop.ManualOrder()
	c.Put(path+"/rates", JSON{"base": -1}).Blames("base")
	c.Put("/v1/merchants/none/rates", JSON{}).Refused(http.StatusNotFound, "not_found")
	c.Put(path+"/rates", JSON{"base": 250, "per_parcel": 50}).OK()
	c.Patch(path, JSON{"proof": []string{"name"}}).OK()
	c.Restart()

	imported := company.Read[intake.Result](shop.Post("/v1/imports", []byte("Pedido;Latitud;Longitud;Bultos\nA;37,391;-5,991;3")))
	quote := company.Read[dispatch.Quote](shop.Post("/v1/quotes", company.OrderBody()))
	assert.Equal(t, []dispatch.Money{350, 250, 250, 400, 400}, []dispatch.Money{*imported.Orders[0].Price, quote.Price, price(shop), price(other), *shop.Order(before).Price})
	assert.True(t, company.Read[dispatch.Rates](shop.Get("/v1/merchants/me/rates")).Own)

	c.Put(path+"/rates", JSON{}).OK()
	assert.Zero(t, price(shop), "a card of its own can be free")
	c.Do(http.MethodDelete, path+"/rates", nil).OK()
	assert.EqualValues(t, 400, price(shop))
}

func TestUnpricedOrdersAreCountedUntilStaffHaveThemPriced(t *testing.T) {
	c := start(t)
	shop, id := merchant(c, "Farmacia Peña")
	d := c.Hire()
	for _, fields := range []JSON{{"merchant_id": id}, {"merchant_id": id, "dropoff": JSON{"address": "Calle Perdida 1"}}, nil} {
		d.Act(carried(c, d, fields), "deliver", nil).OK()
	}
	assert.Equal(t, reports.Charges{Delivered: 2, Parcels: 2, Unpriced: 2}, statements(shop, "").Total.Charges)
	assert.Empty(t, sheet(t, shop, "statements/lines?")[1][6], "no price is not 0")

	priceBy := func(card JSON) reports.Pricing {
		c.Put("/v1/merchants/"+string(id)+"/rates", card).OK()
		asked := company.Read[reports.Pricing](c.Post("/v1/reports/statements/price", JSON{"month": "2027-03"}))
		require.NoError(t, c.Server.Desk.PriceLocated(t.Context()))
		return asked
	}
	assert.Equal(t, reports.Pricing{Queued: 2, NoCard: 1}, priceBy(JSON{"base": 300, "per_km": 100, "included_m": 5000}))
	assert.Equal(t, reports.Charges{Delivered: 2, Parcels: 2, Charged: 300, Unpriced: 1}, statements(shop, "").Total.Charges, "one has no distance")
	assert.Equal(t, reports.Pricing{Queued: 1, NoCard: 1}, priceBy(JSON{"base": 500}))
	assert.Equal(t, reports.Charges{Delivered: 2, Parcels: 2, Charged: 800}, statements(shop, "").Total.Charges)
}

func TestServiceRatesLeaveOutWhatTheyCannotJudge(t *testing.T) {
	c := start(t)
	shop, id := merchant(c, "Farmacia Peña")
	d, door := c.Hire(JSON{"capacity": 9}), company.Near(500, 0)
	due := JSON{"merchant_id": id, "dropoff": JSON{"lat": door.Lat, "lon": door.Lon, "before": c.Now().Add(time.Hour)}}
	punctual, late, back, free := carried(c, d, due), carried(c, d, due), carried(c, d, due), carried(c, d, nil)
	d.Act(late, "fail", JSON{"reason": "nobody_home"}).OK()
	d.Act(back, "fail", JSON{"reason": "refused"}).OK()
	c.Clock.Advance(time.Hour)
	d.Act(punctual, "deliver", nil).OK()
	c.Clock.Advance(time.Second)
	d.Act(late, "deliver", nil).OK()
	d.Act(back, "return", nil).OK()
	c.Clock.Advance(time.Second)
	d.Act(free, "deliver", nil).OK()

	all := company.Read[reports.Service](c.Get("/v1/reports/service"))
	assert.Equal(t, reports.Rates{Delivered: 3, Returned: 1, OnTime: 1, Late: 1, OnTimeRate: new(0.5), Attempted: 4, FirstAttempt: 2, FirstAttemptRate: new(0.5)}, all.Total)
	require.Len(t, all.Days, 31)
	assert.Equal(t, []reports.DayRates{{Day: "2027-03-14"}, {Day: "2027-03-15", Rates: all.Total}}, all.Days[13:15])
	assert.Nil(t, all.Merchants[0].OnTimeRate, "the company's one order had no deadline")
	assert.Equal(t, all.Merchants[1].Rates, company.Read[reports.Service](shop.Get("/v1/reports/service")).Total)
	assert.Equal(t, []string{"Farmacia Peña", "2", "1", "1", "1", "50,0", "3", "1", "33,3"}, sheet(t, shop, "service?by=merchant")[1])
	assert.Len(t, sheet(t, shop, "service?"), 1+31)
}

func TestKilometresFollowLateFixesAndCorrectionsAndOutliveTheFixes(t *testing.T) {
	c := start(t)
	d, began := c.Hire(), c.Now()
	c.Hire().Put("/v1/drivers/me/shift", JSON{"on": false}).OK()
	drive := func(from, to int) {
		for i := from; i <= to; i++ {
			require.Equal(t, 1, d.Report(company.Fix(company.Near(float64(250*i), 0), began.Add(time.Duration(i)*time.Minute))).Accepted)
		}
	}
	work := func() reports.Work {
		require.NoError(t, c.Server.Reports.Measure(t.Context()))
		return company.Read[reports.Drivers](c.Get("/v1/reports/drivers?month=2027-03")).Total
	}
	c.Clock.Advance(time.Hour)
	drive(0, 4)
	assert.Equal(t, reports.Work{Shifts: 2, Worked: 3600, Unmeasured: 2}, work())
	d.Put(d.Path("/shift"), JSON{"on": false}).OK()
	assert.InDelta(t, 1000, *work().Distance, 20)

	drive(5, 12)
	c.Clock.Advance(time.Hour)
	assert.InDelta(t, 3000, *work().Distance, 20)
	shift := company.List[fleet.Shift](c.Caller, d.Path("/shifts"))[0]
	c.Patch(d.Path("/shifts/"+string(shift.ID)), JSON{"ended_at": began.Add(8 * time.Minute)}).OK()
	corrected := work()
	assert.InDelta(t, 2000, *corrected.Distance, 20)
	assert.Equal(t, []int{480, 1}, []int{int(corrected.Worked), corrected.Unmeasured}, "a shift with no fixes is unknown, not 0")

	c.Clock.Advance(90 * 24 * time.Hour)
	require.NoError(t, c.Server.Fleet.Expire(t.Context()))
	assert.Equal(t, corrected, work())
}

func TestABadPeriodIsRefused(t *testing.T) {
	c := start(t)
	for query, field := range map[string]string{
		"month=2027-13": "month", "month=2027-03&to=2027-03-02": "month", "from=2027-02-30&to=2027-03-02": "from", "from=2027-03-02": "to",
		"from=2027-03-02&to=2027-03-01": "to", "from=2026-01-01&to=2027-01-02": "to", "format=pdf": "format", "lang=fr": "lang",
	} {
		c.Get("/v1/reports/statements?" + query).Blames(field)
	}
	assert.Len(t, company.Read[reports.Service](c.Get("/v1/reports/service?from=2026-01-01&to=2027-01-01")).Days, 366)
}

func TestADownloadThatFailsMidwayIsBrokenOff(t *testing.T) {
	c := start(t)
	d := c.Hire()
	d.Act(carried(c, d, JSON{"cash_due": 1}), "deliver", JSON{"cash_collected": 1}).OK()
	write := func(query string) {
		require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(query) }))
	}
	write(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
		INSERT INTO ledger SELECT id || i, kind, amount, driver_id, merchant_id, order_id, '', at, occurred_at, actor, note FROM n, ledger`)
	assert.Equal(t, 1+2501, bytes.Count(c.Get("/v1/reports/cash").OK().Body, []byte("\n")))

	write(`INSERT INTO ledger SELECT 'z', kind, amount, 'nobody', merchant_id, order_id, '', at, occurred_at + 1, actor, note FROM ledger LIMIT 1`)
	_, err := c.Client().Send(t.Context(), client.Request{Method: http.MethodGet, Path: "/v1/reports/cash"})
	assert.ErrorContains(t, err, "unexpected EOF")
	refused := c.Get("/v1/reports/cash?format=xlsx")
	assert.NotEqual(t, http.StatusOK, refused.Status)
	assert.Empty(t, refused.Header.Get("Content-Disposition"))
}
