package intake_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/intake"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

// start runs a company that has a depot.
func start(t *testing.T) *company.Company {
	t.Parallel()
	c, at := company.Start(t), company.Near(0, 0)
	c.Patch("/v1/settings", JSON{"depot": JSON{"lat": at.Lat, "lon": at.Lon, "address": "Nave 4", "phone": "+34954000001"}}).OK()
	return c
}

// sheetOf has a header and rows from 2 on, with any of them replaced.
func sheetOf(rows int, replaced map[int]string) []byte {
	lines := []string{"Referencia;Nombre;Teléfono;Dirección;Latitud;Longitud"}
	for row := 2; row < rows+2; row++ {
		line, given := replaced[row]
		if !given {
			line = fmt.Sprintf("R-%d;Cliente %[1]d;600%06[1]d;Calle Sol %[1]d;37,39;-5,99", row)
		}
		lines = append(lines, line)
	}
	return []byte(strings.Join(lines, "\r\n"))
}

func send(c company.Caller, query string, file []byte) intake.Result {
	return company.Read[intake.Result](c.Post("/v1/imports"+query, file).Is(http.StatusOK))
}

func count(c company.Caller) int { return len(company.List[dispatch.Order](c, "/v1/orders")) }

func TestGoodRowsGoInAndBadOnesAreNamed(t *testing.T) {
	c := start(t)
	c.HireAt(company.Near(0, 0))
	file := sheetOf(200, map[int]string{57: "R-57;Ana;6000;Calle Sol 57;37,39;-5,99", 90: "R-90;Luis;600000090;;;"})
	preview := send(c.Caller, "?dry_run=true", file)
	assert.Zero(t, count(c.Caller))

	result := send(c.Caller, "", file)
	require.Len(t, result.Errors, 2)
	assert.Equal(t, []any{198, 57, "Teléfono", 90, "Dirección"}, []any{result.Created, result.Errors[0].Row, result.Errors[0].Column, result.Errors[1].Row, result.Errors[1].Column})
	assert.Equal(t, []any{result.Created, result.Errors, result.Orders[197].Dropoff}, []any{preview.Created, preview.Errors, preview.Orders[197].Dropoff})
	c.Settle()
	first := c.Order(result.Orders[0].ID)
	assert.Equal(t, []any{dispatch.Pending, "Nave 4", "", "+34600000002"}, []any{first.State, first.Pickup.Address, first.Pickup.Phone, first.Dropoff.Phone})

	mended := send(c.Caller, "?orders_limit=1", sheetOf(200, nil))
	assert.Equal(t, []any{2, 198, result.ID, 1}, []any{mended.Created, mended.Duplicates, mended.Earlier.ID, len(mended.Orders)})
	assert.Equal(t, 200, count(c.Caller))
	assert.Len(t, company.List[dispatch.Order](c.Caller, "/v1/orders?import_id="+string(mended.ID)), 2)
}

func TestImportedOrdersAreOfferedOnlyWhenAsked(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	result := send(c.Caller, "?dispatch=auto", sheetOf(1, nil))
	assert.Equal(t, result.Orders[0].ID, d.Offer().Orders[0])
}

func TestSameFileAtTheSameMomentMakesOneSet(t *testing.T) {
	c := start(t)
	shop, file := c.NewKey(auth.Merchant, "Farmacia"), sheetOf(250, nil)
	var results [3]intake.Result
	var sending sync.WaitGroup
	for i := range 2 {
		sending.Go(func() {
			var err error
			results[i], err = client.Call[intake.Result](t.Context(), shop.Client(), http.MethodPost, "/v1/imports", file)
			assert.NoError(t, err)
		})
	}
	// As the import command does, from a process of its own.
	other := intake.New(c.Server.DB, c.Server.Clock, c.Server.Settings, c.Server.Desk)
	caller, err := c.Server.Keys.Authenticate(t.Context(), shop.Key)
	require.NoError(t, err)
	results[2], err = other.File(t.Context(), caller, intake.Options{}, intake.Reading{}, file)
	require.NoError(t, err)
	sending.Wait()
	assert.Equal(t, 250, results[0].Created+results[1].Created+results[2].Created)
	assert.Equal(t, 500, results[0].Duplicates+results[1].Duplicates+results[2].Duplicates)
	assert.Equal(t, 250, count(shop))

	again := send(shop, "", file)
	assert.Equal(t, []any{0, 250, "duplicate"}, []any{again.Created, again.Duplicates, again.Warnings[0].Code})
	assert.Equal(t, 250, send(c.NewKey(auth.Merchant, "Óptica"), "", file).Created, "another merchant's file is its own")

	onPurpose := shop.Once("second lot")
	first := onPurpose.Post("/v1/imports?repeat=true", file).OK()
	assert.JSONEq(t, string(first.Body), string(onPurpose.Post("/v1/imports?repeat=true", file).OK().Body))
	onPurpose.Post("/v1/imports?repeat=true", sheetOf(1, nil)).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	assert.Equal(t, 500, count(shop))
}

func TestRegularCustomerIsNoRepeatTheNextDay(t *testing.T) {
	c := start(t)
	const header, regular = "name,address\n", "Bar Sur,Calle Sol 1\n"
	monday := []byte(header + regular + regular)
	assert.Equal(t, 2, send(c.Caller, "", monday).Created, "two equal rows are two orders")
	c.Clock.Advance(20 * time.Hour)
	assert.Equal(t, 2, send(c.Caller, "", monday).Duplicates, "the very same file is still a repeat")
	assert.Equal(t, 2, send(c.Caller, "", []byte(header+regular+"Otro,Calle Sol 2\n")).Created)
	longer := []byte(header + regular + "Otro,Calle Sol 2\nTercero,Calle Sol 3\n")
	hours := "reference,address,after\nH-1,Calle Sol 1,17:00\n"
	assert.Equal(t, 2, send(c.Caller, "", longer).Created+send(c.Caller, "", []byte(hours)).Created)
	c.Clock.Advance(20 * time.Hour)
	assert.Equal(t, 4, send(c.Caller, "", longer).Duplicates+send(c.Caller, "", []byte(hours+"H-2,Calle Sol 2,\n")).Duplicates)

	c.Clock.Advance(31 * 24 * time.Hour)
	require.NoError(t, c.Server.Intake.Prune(t.Context()))
	assert.Equal(t, 2, send(c.Caller, "", monday).Created)
	assert.Len(t, company.List[intake.Import](c.Caller, "/v1/imports"), 6)
}

func TestChangedRowWarnsOfItsReference(t *testing.T) {
	c := start(t)
	send(c.Caller, "", sheetOf(1, nil))
	result := send(c.Caller, "", sheetOf(1, map[int]string{2: "R-2;Cliente 2;;Calle Luna 9;;"}))
	require.Len(t, result.Warnings, 1)
	assert.Equal(t, []any{1, 1, "same_reference", "Referencia"}, []any{result.Created, result.Unpinned, result.Warnings[0].Code, result.Warnings[0].Column})
}

func TestMappingIsRememberedForItsMerchant(t *testing.T) {
	c := start(t)
	shop, other := c.NewKey(auth.Merchant, "Farmacia"), c.NewKey(auth.Merchant, "Óptica")
	file := func(row string) []byte { return []byte("Quién,Pa dónde\n" + row) }
	assert.Equal(t, "no_address_column", send(shop, "", file("Ana,Calle Sol 1")).Errors[0].Code)
	columns := "?columns=" + url.QueryEscape(`{"Quién": "name", "Pa dónde": "address"}`)
	send(other, columns+"&dry_run=true", file("Ana,Calle Sol 1"))
	assert.Equal(t, "Ana", send(shop, columns, file("Ana,Calle Sol 1")).Orders[0].Dropoff.Name)

	assert.Equal(t, "Calle Sol 2", send(shop, "", file("Luis,Calle Sol 2")).Orders[0].Dropoff.Address)
	assert.Zero(t, send(other, "", file("Luis,Calle Sol 2")).Created)
	shop.Post("/v1/imports?columns="+url.QueryEscape(`{"Quién": "shoe"}`), file("")).Blames("columns")
}

func TestRowWithNowhereToStartSaysSo(t *testing.T) {
	t.Parallel()
	result := send(company.Start(t).Caller, "", sheetOf(1, nil))
	assert.Equal(t, []any{0, 2, "no_pickup"}, []any{result.Created, result.Errors[0].Row, result.Errors[0].Code})
}

func TestBatchIsAnImport(t *testing.T) {
	c := start(t)
	door := JSON{"lat": 37.39, "lon": -5.99}
	batch := JSON{"items": []JSON{
		company.OrderBody(JSON{"reference": "A", "proof": []string{"pin"}}), {"dropoff": door, "parcels": 0}, {"dropoff": JSON{"lat": 1}},
		{"dropoff": door, "reference": "nul\x00"}, {"dropoff": door, "reference": "B"},
	}}
	result := company.Read[intake.Result](c.Post("/v1/orders/batch", batch))
	var blamed []string
	for _, e := range result.Errors {
		blamed = append(blamed, fmt.Sprint(e.Row, " ", e.Column))
	}
	assert.Equal(t, []string{"2 parcels", "3 dropoff.lon", "4 reference"}, blamed)
	assert.Equal(t, []any{2, dispatch.Manual, []dispatch.Proof{dispatch.ByPIN}, "Nave 4"},
		[]any{result.Created, result.Orders[0].Dispatch, result.Orders[0].Proof, result.Orders[1].Pickup.Address})
	assert.Equal(t, 2, company.Read[intake.Result](c.Post("/v1/orders/batch", batch)).Duplicates)

	c.Post("/v1/orders/batch", []byte(`{"items": [{"dropoff": {"lat": 1, "lon": 1}}, {`)).Blames("items")
	c.Post("/v1/orders/batch", []byte(`{"items": [`+strings.Repeat(`0,`, 50_000)+`0]}`)).Refused(http.StatusRequestEntityTooLarge, "too_large")
	assert.Equal(t, 2, count(c.Caller))
}

func TestMistakenImportIsTakenBack(t *testing.T) {
	c := start(t)
	cancel := func(sent intake.Result) intake.Cancelled {
		return company.Read[intake.Cancelled](c.Once(string(sent.ID)).Post("/v1/imports/"+string(sent.ID)+"/cancel", nil))
	}
	assert.Equal(t, intake.Cancelled{Cancelled: 120}, cancel(send(c.Caller, "", sheetOf(120, nil))))
	again := send(c.Caller, "", sheetOf(120, nil))
	c.Act(again.Orders[7].ID, "assign", JSON{"driver_id": c.Hire().ID}).OK()
	assert.Equal(t, intake.Cancelled{Cancelled: 119, Kept: 1}, cancel(again))
	c.Post("/v1/imports", []byte("address,parcels\n"+strings.Repeat("Calle Sol 1,1000\n", 201))).Refused(http.StatusRequestEntityTooLarge, "too_large")
}

func TestRowThatTheSheetCallsCancelledIsLeftOut(t *testing.T) {
	result := send(start(t).Caller, "", []byte("Dirección;Estado\nCalle Sol 1;Pendiente\nCalle Sol 2;Cancelado\nCalle Sol 3;Jalisco"))
	require.Len(t, result.Warnings, 1)
	assert.Equal(t, []any{2, 3, "left_out"}, []any{result.Created, result.Warnings[0].Row, result.Warnings[0].Code})
}
