package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/intake/sheet"
	"reparto/internal/fault"
	"reparto/internal/place"
)

func TestHeadersAreRecognised(t *testing.T) {
	o := seville(t)
	for header, want := range map[string]sheet.Field{
		"Nº de pedido": sheet.Reference, "NOMBRE DEL CLIENTE": sheet.Name, "Recipient_Phone": sheet.Phone, "Teléfono (móvil) *": sheet.Phone,
		"Address_Line2": sheet.Address2, "City/Town": sheet.City, "Código postal": sheet.Postcode, "Reembolso (€)": sheet.CashDue,
		"Fecha de entrega (dd/mm/aaaa)": sheet.Date, "completeBefore": sheet.Before, "Núm. bultos": sheet.Parcels, "Peso (g)": sheet.WeightG,
		"Tên người nhận": sheet.Name, "Ghi chú": sheet.Notes, "Dirección de recogida": sheet.PickupAddress, "dropoff.address.telephone": sheet.Phone,
		"Weight (lb)": "", "Email address": sheet.Email, "Sender email": "", "Correo electrónico (facturación)": sheet.Email, "Idioma": sheet.Language,
		"Accepts Email Marketing": "", "Customer ID": "", "Order Date": "", "Fecha del pedido": "", "Quantity": "", "Longitud": "", "Importe": "",
	} {
		assert.Equal(t, sheet.Column{Header: header, Field: want, Sample: "x"}, read(t, header+";Địa chỉ\nx;y", o).Columns[0])
	}
}

func TestUnknownColumnsCanBeMapped(t *testing.T) {
	o, file := seville(t), "Lista 3\n\nQuién;Dónde;Notas;Tel\nEva;Sol 1;privado;600000001\n"
	s := read(t, file, o)
	assert.Equal(t, []string{"3  no_address_column"}, brief(s.Errors))
	assert.Equal(t, sheet.Column{Header: "Dónde", Sample: "Sol 1"}, s.Columns[1])

	o.Columns = map[string]sheet.Field{"DONDE": sheet.Address, "Quién": sheet.Name, "notas": sheet.Ignore, "Tel": sheet.Notes, "Absent": sheet.City}
	assert.Equal(t, place.Place{Name: "Eva", Address: "Sol 1", Notes: "600000001"}, read(t, file, o).Rows[0].Dropoff)

	o.Columns["Tel"] = "colour"
	_, err := sheet.Read([]byte(file), o)
	assert.Equal(t, "columns", fault.As(err).Field)
}

func TestTwoColumnsForOneFieldAreNeverSettledSilently(t *testing.T) {
	o, file := seville(t), "Dirección;Domicilio;Fecha;Fecha de entrega;Importe\nSol 1;Luna 2;;;\n;Luna 3;1/1/2027;15/3/2027;5\n"
	s := read(t, file, o)
	assert.Equal(t, []string{"1 Importe unused_amount", "1 Domicilio duplicate_column", "1 Fecha duplicate_column"}, brief(s.Warnings))
	assert.Equal(t, []string{"2 Domicilio column_conflict"}, brief(s.Errors))
	assert.Equal(t, "2027-03-15 00:00 to 15 23:59", window(s.Rows[0], o))

	o.Columns = map[string]sheet.Field{"Domicilio": sheet.Address}
	assert.Equal(t, []string{"2 Luna 2", "3 Luna 3"}, addresses(read(t, file, o)))
}

func TestShopifyOrderSpansRows(t *testing.T) {
	s := read(t, `Name,Financial Status,Fulfillment Status,Currency,Total,Created at,Lineitem name,Billing Name,Billing Address1,Billing City,Billing Phone,Shipping Name,Shipping Street,Shipping Address1,Shipping Address2,Shipping City,Shipping Zip,Shipping Phone,Cancelled at,Payment Method,Outstanding Balance,Id,Phone
#1,pending,unfulfilled,EUR,40.00,2027-01-02 10:00:00 +0100,Mug,Luis,Luna 9,Cádiz,600000009,Eva,"Sol 1, 2º",Sol 1,2º,Sevilla,'41004,600000001,,Cash on Delivery (COD),30.00,77,600000008
#1,,,,,2027-01-02 10:00:00 +0100,Plate,,,,,,,,,,,,,,,,
#2,paid,unfulfilled,EUR,15.00,,Mug,Luis,Luna 9,Cádiz,600000009,,,,,Sevilla,,,,Shopify Payments,0.00,78,
#3,pending,unfulfilled,EUR,15.00,,Mug,,,,,Eva,,Sol 3,,,,,,Bank Deposit,15.00,79,600000008
#4,paid,fulfilled,EUR,15.00,,Mug,,,,,Eva,,Sol 4,,,,,,,,,
#4,,,,,,Plate,,,,,,,,,,,,,,,,
#5,pending,unfulfilled,EUR,15.00,,Mug,,,,,Eva,,Sol 5,,,,,2027-01-03,,,,
#6,refunded,unfulfilled,EUR,15.00,,Mug,,,,,Eva,,Sol 6,,,,,,,,,
#7,pending,unfulfilled,USD,15.00,,Mug,,,,,Eva,,Sol 7,,,,,,Cash on Delivery (COD),15.00,,
`, seville(t))
	assert.Equal(t, []sheet.Row{
		{Number: 2, Reference: "#1", CashDue: 3000, Parcels: 1, Dropoff: place.Place{Name: "Eva", Phone: "+34600000001", Address: "Sol 1, 2º, 41004 Sevilla"}},
		{Number: 4, Reference: "#2", Parcels: 1, Dropoff: place.Place{Name: "Luis", Phone: "+34600000009", Address: "Luna 9, Cádiz"}},
		{Number: 5, Reference: "#3", Parcels: 1, Dropoff: place.Place{Name: "Eva", Phone: "+34600000008", Address: "Sol 3"}},
	}, s.Rows)
	assert.Equal(t, []string{"6 Fulfillment Status left_out", "8 Cancelled at left_out", "9 Financial Status left_out"}, brief(s.Warnings))
	assert.Equal(t, []string{"10 Currency wrong_currency"}, brief(s.Errors))
}

func TestWooCommerceRepeatsAnOrderForEachItem(t *testing.T) {
	s := read(t, `Order Number,Order Status,Order Date,Customer Note,First Name (Billing),Address 1&2 (Billing),Phone (Billing),First Name (Shipping),Last Name (Shipping),Address 1&2 (Shipping),Payment Method Title,Order Refund Amount,Order Total Amount,Item Name
51,Processing,2027-01-02 10:00,Timbre,Luis,Luna 9,600000009,Eva,Gil,Sol 1,Contra reembolso,5,25.5,Mug
51,Processing,2027-01-02 10:00,Timbre,Luis,Luna 9,600000009,Eva,Gil,Sol 1,Contra reembolso,5,25.5,Plate
52,Processing,2027-01-02 10:00,,Luis,Luna 9,,,,,Tarjeta,0,9,Mug
53,Completed,2027-01-02 10:00,,Luis,Luna 9,,,,,Contra reembolso,0,9,Mug
`, seville(t))
	assert.Equal(t, []sheet.Row{
		{Number: 2, Reference: "51", CashDue: 2050, Parcels: 1, Dropoff: place.Place{Name: "Eva Gil", Phone: "+34600000009", Address: "Sol 1", Notes: "Timbre"}},
		{Number: 4, Reference: "52", Parcels: 1, Dropoff: place.Place{Name: "Luis", Address: "Luna 9"}},
	}, s.Rows)
	assert.Equal(t, []string{"5 Order Status left_out"}, brief(s.Warnings))
}

func TestCoopCycleGivesPickups(t *testing.T) {
	o := seville(t)
	s := read(t, `pickup.address,pickup.address.name,pickup.timeslot,dropoff.address,dropoff.address.name,dropoff.address.description,dropoff.comments,dropoff.timeslot
Luna 9,Horno,2027-03-15 09:00 - 2027-03-15 09:30,Sol 1,Eva,Bajo,Timbre,2027-03-15 10:00 - 2027-03-15 11:00
,Horno,,Sol 2,,,,
`, o)
	require.Len(t, s.Rows, 2)
	const minute = 60_000
	day := s.Rows[0].Day
	assert.Equal(t, place.Place{Address: "Luna 9", Name: "Horno", After: day + 540*minute, Before: day + 570*minute}, s.Rows[0].Pickup)
	assert.Equal(t, place.Place{Address: "Sol 1", Name: "Eva", Notes: "Bajo\nTimbre", After: day + 600*minute, Before: day + 660*minute}, s.Rows[0].Dropoff)
	assert.Zero(t, s.Rows[1].Pickup)
	assert.Equal(t, []string{"3 pickup.address pickup_ignored"}, brief(s.Warnings))

	s = read(t, "type,address.name,address.floor,address\npickup,Horno,,Luna 9\ndropoff,Eva,3º,Sol 1\n", o)
	assert.Equal(t, []string{"3 Sol 1, 3º"}, addresses(s))
}
