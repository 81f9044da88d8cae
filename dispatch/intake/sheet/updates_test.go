package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/dispatch/intake/sheet"
)

func contacts(s sheet.Sheet) (all []string) {
	for _, row := range s.Rows {
		all = append(all, row.Dropoff.Email+" "+row.Dropoff.Language)
	}
	return all
}

func TestBadEmailOrLanguageNeverCostsARow(t *testing.T) {
	o := seville(t)
	s := read(t, "Dirección;Correo;Idioma\nFeria 1;ana@example.com;Inglés\nFeria 2;Bình <binh@example.vn>;vi_VN\n"+
		"Feria 3;no tiene;es-ES\nFeria 4;a@example.com, b@example.com;Deutsch\nFeria 5;ana@gmail;\nFeria 6;;", o)
	assert.Equal(t, []string{"ana@example.com en", "binh@example.vn vi", " es", " ", " ", " "}, contacts(s))
	assert.Empty(t, s.Errors)
	assert.Equal(t, []string{"4 Correo bad_email", "5 Correo bad_email", "5 Idioma unknown_language", "6 Correo bad_email"}, brief(s.Warnings))

	s = read(t, workbook(t, false, tab{rows: [][]string{{"Address", "Email"}, {"Feria 1", `<c t="e"><v>#N/A</v></c>`}}}), o)
	assert.Equal(t, []string{" "}, contacts(s))
	assert.Equal(t, []string{"2 Email bad_email"}, brief(s.Warnings))
}

func TestShopsExportsGiveTheEmail(t *testing.T) {
	o := seville(t)
	for _, file := range []string{
		"Name,Email,Financial Status,Accepts Marketing,Shipping Name,Shipping Address1\n#1,ana@example.com,paid,yes,Ana,Feria 1",
		"Order Number,Order Status,Email (Billing),First Name (Shipping),Address 1&2 (Shipping)\n1,Processing,ana@example.com,Ana,Feria 1",
		"order_id,billing_email,shipping_email,shipping_address_1\n1,payer@example.com,ana@example.com,Feria 1",
		"order_id,customer_email,billing_email,shipping_address_1\n1,,ana@example.com,Feria 1",
	} {
		s := read(t, file, o)
		assert.Equal(t, []string{"ana@example.com "}, contacts(s), file)
		assert.Empty(t, s.Warnings, file)
	}
}
