package api_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/db"
	"reparto/internal/sample"
	"reparto/internal/settings"
	"reparto/internal/testkit/company"
	"reparto/photos"
)

func TestBadOrderNamesItsFieldAndWritesNothing(t *testing.T) {
	c := start(t)
	order := func(pickup, more string) []byte {
		return []byte(`{"pickup":` + pickup + `,"dropoff":{"lat":1,"lon":1}` + more + `}`)
	}
	const fine = `{"lat":1,"lon":1}`
	for _, scenario := range []struct {
		field string
		body  []byte
	}{
		{"pickup.lat", order(`{"lon":1}`, ``)},
		{"pickup.lon", order(`{"lat":1,"lon":null}`, ``)},
		{"pickup.lat", order(`{"lat":"1","lon":1}`, ``)},
		{"pickup.lat", order(`{"lat":91,"lon":1}`, ``)},
		{"pickup.after", order(`{"lat":1,"lon":1,"after":"15/03/2027"}`, ``)},
		{"pickup.before", order(`{"lat":1,"lon":1,"after":"2027-03-15T12:00:00Z","before":"2027-03-15T12:30:00+01:00"}`, ``)},
		{"pickup.name", order(`{"lat":1,"lon":1,"name":"a\u0000b"}`, ``)},
		{"pickup.name", order("{\"lat\":1,\"lon\":1,\"name\":\"Mu\xf1oz\"}", ``)},
		{"pickup", order(`null`, ``)},
		{"dropoff", []byte(`{"pickup":` + fine + `}`)},
		{"cash_due", order(fine, `,"cash_due":23.5`)},
		{"cash_due", order(fine, `,"cash_due":-1`)},
		{"cash_due", order(fine, `,"cash_due":-5,"cash_due":null`)},
		{"cash_dew", order(fine, `,"cash_dew":100`)},
		{"dispatch", order(fine, `,"dispatch":"soon"`)},
		{"reference", order(fine, `,"reference":"`+strings.Repeat("x", 201)+`"`)},
		{"body", []byte(`{"pickup":`)},
		{"body", []byte(strings.Repeat("[", 500_000))},
	} {
		c.Post("/v1/orders", scenario.body).Blames(scenario.field)
	}
	c.Post("/v1/orders", make([]byte, 1<<20+1)).Refused(http.StatusRequestEntityTooLarge, "too_large")
	for query, field := range map[string]string{"limit=1001": "limit", "cursor=x": "cursor", "state=lost": "state", "reference=%00": "reference", "reference=%ff": "reference"} {
		c.Get("/v1/orders?" + query).Blames(field)
	}
	c.Get("/v1/orders/%00").Blames("path")
	assert.Empty(t, company.List[dispatch.Order](c.Caller, "/v1/orders"))
}

func TestTextStaysTextWhateverTheBodyIsLabelled(t *testing.T) {
	c := start(t)
	body := "\ufeff" + `{"reference":"'; DROP TABLE orders; <b>\\u0000 Nguyễn 📦","pickup":{"lat":0,"lon":0,"after":"2027-03-15T14:00:00.1239+01:00"},"dropoff":{"lat":0,"lon":0}}`
	answer := c.Send(client.Request{Method: http.MethodPost, Path: "/v1/orders", Body: []byte(body), ContentType: "application/x-www-form-urlencoded"})
	assert.Contains(t, string(answer.Is(http.StatusCreated).Body), `"lat":0,"lon":0,"after":"2027-03-15T13:00:00.123Z"`)
	assert.Equal(t, `'; DROP TABLE orders; <b>\u0000 Nguyễn 📦`, c.Order(company.Read[dispatch.Order](answer).ID).Reference)
	assert.Equal(t, "nosniff", answer.Header.Get("X-Content-Type-Options"))
}

func TestErrorsOutsideTheRoutesAreProblemsToo(t *testing.T) {
	c := start(t)
	c.Get("/v1/nothing").Refused(http.StatusNotFound, "not_found")
	c.Do(http.MethodDelete, "/v1/orders", nil).Refused(http.StatusMethodNotAllowed, "method_not_allowed")

	require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(`ALTER TABLE events RENAME TO away`) }))
	failed := c.Once("k").Post("/v1/orders", company.OrderBody())
	failed.Refused(http.StatusInternalServerError, "internal_server_error")
	assert.NotContains(t, string(failed.Body), "events")

	require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(`ALTER TABLE away RENAME TO events`) }))
	c.Once("k").Post("/v1/orders", company.OrderBody()).Is(http.StatusCreated)
	assert.Len(t, company.List[dispatch.Order](c.Caller, "/v1/orders"), 1)
}

func TestSettingsChangeAllOrNoneAndSurviveARestart(t *testing.T) {
	c := start(t)
	for field, value := range map[string]any{"offer_ttl_s": 0, "timezone": "Europe/Seville", "country": "ZZ", "currency": "EUX", "OFFER_TTL_S": 5} {
		c.Patch("/v1/settings", JSON{"shift_max_s": 60, field: value}).Blames(field)
	}
	c.Patch("/v1/settings", JSON{"depot": JSON{"lat": 37}}).Blames("depot.lon")
	c.Patch("/v1/settings", JSON{"offer_ttl_s": 5, "position_max_age_s": 9, "country": "vn"}).OK()
	c.Patch("/v1/settings", JSON{"position_max_age_s": nil}).OK()
	c.Restart()
	s := company.Read[settings.Settings](c.Get("/v1/settings"))
	assert.Equal(t, []any{5, 120, 50400, "VN", "Europe/Madrid", "EUR"}, []any{int(s.OfferTTL), int(s.PositionMaxAge), int(s.ShiftMax), s.Country, s.Timezone, s.Currency})
}

func form(t *testing.T, path string, files ...[]byte) client.Request {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	require.NoError(t, w.WriteField("note", "at the door"))
	for _, file := range files {
		part, err := w.CreateFormFile("photo", "../../escape.svg")
		require.NoError(t, err)
		_, err = part.Write(file)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return client.Request{Method: http.MethodPost, Path: path, Body: body.Bytes(), ContentType: w.FormDataContentType()}
}

func TestPhotoComesRawOrInAForm(t *testing.T) {
	c := start(t)
	order, image := c.ManualOrder(), sample.Photo(1, 64, 48)
	path := company.OrderPath(order, "/photos")
	raw := company.Read[photos.Photo](c.Post(path, image).Is(http.StatusAccepted))
	assert.Equal(t, raw.ID, company.Read[photos.Photo](c.Send(form(t, path, image)).Is(http.StatusAccepted)).ID)

	other := sample.Photo(2, 64, 48)
	cut := form(t, path, other)
	cut.Body = cut.Body.([]byte)[:len(cut.Body.([]byte))-200]
	for _, request := range []client.Request{form(t, path), form(t, path, other, image), cut} {
		c.Send(request).Blames("body")
	}
	c.Post(path, []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)).Blames("body")
	c.Post(path, append(other, make([]byte, photos.MaxBytes+1-len(other))...)).Refused(http.StatusRequestEntityTooLarge, "too_large")
	assert.Len(t, c.Order(order).Photos, 1)
}

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	c := start(t)
	description := company.Read[struct{ Paths map[string]JSON }](c.As("").Get("/openapi.json"))
	var described []string
	for path, methods := range description.Paths {
		for method := range methods {
			described = append(described, strings.ToUpper(method)+" "+strings.NewReplacer("{", ":", "}", "").Replace(path))
		}
	}
	for route := range permitted {
		if strings.Contains(route, " /v1/") {
			assert.Contains(t, described, route)
		}
	}
}
