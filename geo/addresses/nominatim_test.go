package addresses

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGeocoderIsBelievedOnlyAboutTheHouseThatWasAskedFor(t *testing.T) {
	for _, c := range []struct {
		asked, street, number string
		sure                  bool
	}{
		{"Feria 12, 3º B", "Calle Feria", "12", true},
		{"Ana Ruiz, C/ Feria nº 12 A, 41003 Sevilla", "Calle de la Feria", "12A", true},
		{"Flat 3, 12 High St, London", "High Street", "12", true},
		{"Hauptstr. 20-22, 69117 Heidelberg", "Hauptstraße", "20-22", true},
		{"Los Pinos 4", "", "4", true},
		{"Los Pinos 4, piso 2", "", "2", false},
		{"Feria 12, piso 3", "Calle Feria", "3", false},
		{"Calle 2 de Mayo 14", "Calle 2 de Mayo", "2", false},
		{"Feria 12 B", "Calle Feria", "12", false},
		{"Feria 12", "Calle Soria", "12", false},
		{"Plaza Sol 3", "Calle Sol", "3", false},
	} {
		var a answer
		a.Address.Street, a.Address.Number = c.street, c.number
		assert.Equal(t, c.sure, candidates(c.asked, []answer{a})[0].Sure, c.asked)
	}
}

func TestAddressThatTheGeocoderRefusesIsNoOutage(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		outage bool
	}{
		{http.StatusNotFound, `{"error": "Unable to geocode"}`, false},
		{http.StatusBadRequest, `{"error": {"code": 400, "message": "Query too long"}}`, false},
		{http.StatusNotFound, `<h1>Not Found</h1>`, true},
		{http.StatusTooManyRequests, `{"error": "Rate limited"}`, true},
	} {
		geocoder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		_, err := newNominatim(geocoder.URL, nil).ask(t.Context(), geocoder.URL)
		geocoder.Close()
		assert.Equal(t, c.outage, err != nil, c.body)
	}
}
