package api_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/intake"
	"reparto/geo/addresses"
	"reparto/internal/auth"
	"reparto/internal/testkit/company"
)

func TestMerchantsPeopleSignInAndKeepItsKeys(t *testing.T) {
	c := start(t)
	shop := company.Read[dispatch.Merchant](c.Post("/v1/merchants", JSON{"name": "Farmacia Peña"}))
	c.Post("/v1/merchants", JSON{"name": "FARMACIA PEÑA"}).Refused(http.StatusUnprocessableEntity, "name_taken")
	c.Post("/v1/staff", JSON{"name": "Eva", "email": "eva@example.com", "role": "merchant"}).Blames("merchant_id")
	eva := company.Read[auth.Member](c.Post("/v1/staff", JSON{"name": "Eva", "email": "eva@example.com", "role": "merchant", "merchant_id": shop.ID}))
	assert.Empty(t, company.List[auth.Member](c.Caller, "/v1/staff"))
	assert.Len(t, company.List[auth.Member](c.Caller, "/v1/staff?merchant_id="+string(shop.ID)), 1)
	c.Patch("/v1/staff/"+string(eva.ID), JSON{"role": "admin"}).Blames("role")

	b, others := newBrowser(t, c), c.ManualOrder()
	require.Equal(t, http.StatusCreated, b.do(http.MethodPost, "/v1/password", JSON{"token": tokenOf(eva.Link), "password": password}))
	assert.Equal(t, http.StatusNotFound, b.do(http.MethodGet, company.OrderPath(others, ""), nil))
	assert.Equal(t, http.StatusForbidden, b.do(http.MethodGet, "/v1/drivers", nil))
	assert.Equal(t, http.StatusUnprocessableEntity, b.do(http.MethodPatch, "/v1/merchants/me", JSON{"name": "Otra"}))
	assert.Equal(t, http.StatusOK, b.do(http.MethodPatch, "/v1/merchants/me", JSON{"proof": []string{"pin", "photo", "pin"}}))

	require.Equal(t, http.StatusCreated, b.do(http.MethodPost, "/v1/merchants/me/keys", JSON{"name": "till"}))
	var key auth.Key
	require.NoError(t, json.Unmarshal([]byte(b.body), &key))
	till := c.As(key.Secret)
	assert.Equal(t, []dispatch.Proof{dispatch.ByPhoto, dispatch.ByPIN}, till.Order(till.ManualOrder()).Proof)
	till.Post("/v1/merchants/me/keys", JSON{"name": "another"}).Refused(http.StatusForbidden, "forbidden")
	for _, k := range company.List[auth.Key](c.Caller, "/v1/keys") {
		assert.Equal(t, k.ID == key.ID, b.do(http.MethodDelete, "/v1/keys/"+string(k.ID), nil) == http.StatusOK)
	}
	till.Get("/v1/orders").Refused(http.StatusUnauthorized, "unauthenticated")

	c.Patch("/v1/staff/"+string(eva.ID), JSON{"disabled": true}).OK()
	assert.False(t, b.signedIn())
}

func TestNoMerchantReachesAnothersImportsLabelsOrAddressBook(t *testing.T) {
	c := start(t)
	shop, stranger := c.NewKey(auth.Merchant, "Bar Estrella"), c.NewKey(auth.Merchant, "Casa Paco")
	order := shop.Order(shop.ManualOrder(JSON{"remember": []string{"dropoff"}}))
	batch := JSON{"items": []JSON{company.OrderBody(JSON{"reference": "A"})}}
	sent := company.Read[intake.Result](shop.Post("/v1/orders/batch", batch))
	entries := company.List[addresses.Entry](shop, "/v1/addresses")
	require.Len(t, entries, 1)

	for _, query := range []string{"import_id=" + string(sent.ID), "order_ids=" + string(order.ID)} {
		shop.Get("/v1/labels?" + query).OK()
		stranger.Get("/v1/labels?"+query).Refused(http.StatusNotFound, "not_found")
	}
	for _, list := range []string{
		"/v1/imports", "/v1/addresses", "/v1/geocode?q=Calle+Sol+12", "/v1/orders?import_id=" + string(sent.ID),
		"/v1/orders?merchant_id=" + string(order.Merchant), "/v1/orders?q=" + order.Labels[0].Barcode,
	} {
		assert.NotEmpty(t, company.List[JSON](shop, list), list)
		assert.Empty(t, company.List[JSON](stranger, list), list)
	}
	stranger.Post("/v1/imports/"+string(sent.ID)+"/cancel", nil).Refused(http.StatusNotFound, "not_found")
	stranger.Do(http.MethodDelete, "/v1/addresses/"+string(entries[0].ID), nil).Refused(http.StatusNotFound, "not_found")
	stranger.Post("/v1/orders/batch?merchant_id="+string(order.Merchant), batch).Blames("merchant_id")
	own := company.Read[intake.Result](stranger.Post("/v1/orders/batch", batch))
	assert.Equal(t, []any{1, 0}, []any{own.Created, len(own.Warnings)})
}
