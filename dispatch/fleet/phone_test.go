package fleet_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/page"
	"reparto/internal/testkit/company"
)

func invite(c *company.Company, d company.Driver) JSON {
	return JSON{"code": company.Read[fleet.Enrolment](c.Post(d.Path("/enrolment"), nil)).Code}
}

func TestNewDriverHasTheDocumentedDefaults(t *testing.T) {
	c := start(t)
	d := company.Read[fleet.Driver](c.Post("/v1/drivers", JSON{"name": " Íñigo "}).Is(http.StatusCreated))
	own := company.Read[fleet.Driver](c.As(d.Token).Get("/v1/drivers/me"))
	assert.Equal(t, fleet.Driver{ID: d.ID, Name: "Íñigo", Vehicle: "moped", Capacity: 3, MaxParcels: 25, MaxWeight: 40_000, CreatedAt: c.Now()}, own)

	working := c.Hire()
	assert.Len(t, company.List[fleet.Driver](c.Caller, "/v1/drivers"), 2)
	assert.Equal(t, []fleet.Driver{working.Record()}, company.List[fleet.Driver](c.Caller, "/v1/drivers?on_shift=true"))
	c.Post("/v1/drivers", JSON{"name": " "}).Blames("name")
	c.Post("/v1/drivers", JSON{"name": "A", "capacity": 0}).Blames("capacity")
	c.Post("/v1/drivers", JSON{"name": "A", "vehicle": "horse"}).Blames("vehicle")
}

func TestEnrolmentCodeWorksOnceAndForADay(t *testing.T) {
	c := start(t)
	d, stranger := c.Hire(), c.As("")
	code, late := invite(c, d), invite(c, d)
	phone := company.Read[fleet.Driver](stranger.Post("/v1/enrol", JSON{"code": " " + strings.ToLower(code["code"].(string))}))
	assert.Equal(t, d.ID, company.Read[fleet.Driver](c.As(phone.Token).Get("/v1/drivers/me")).ID)

	stranger.Post("/v1/enrol", code).Refused(http.StatusUnprocessableEntity, "invalid_code")
	stranger.Post("/v1/enrol", JSON{"code": "GUESS"}).Refused(http.StatusUnprocessableEntity, "invalid_code")
	c.Wait(24 * time.Hour)
	stranger.Post("/v1/enrol", late).Refused(http.StatusUnprocessableEntity, "invalid_code")
}

func TestRevokingDevicesEndsTokensAndCodesAndKeepsOrders(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order, code := c.OrderFor(d), invite(c, d)
	d.Get("/v1/drivers/me").OK()
	assert.EqualValues(t, 1, company.Read[fleet.Revocation](c.Do(http.MethodDelete, d.Path("/devices"), nil)).Revoked)
	d.Get("/v1/drivers/me").Refused(http.StatusUnauthorized, "unauthenticated")
	c.As("").Post("/v1/enrol", code).Refused(http.StatusUnprocessableEntity, "invalid_code")

	replacement := c.As(company.Read[fleet.Driver](c.As("").Post("/v1/enrol", invite(c, d))).Token)
	replacement.Act(order, "pickup", nil).OK()
}

func TestReplayIssuesAReplacementAndNoSecretIsStored(t *testing.T) {
	c := start(t)
	hire := func() fleet.Driver {
		return company.Read[fleet.Driver](c.Once("hire").Post("/v1/drivers", JSON{"name": "Ana"}))
	}
	first, second := hire(), hire()
	require.Equal(t, first.ID, second.ID)
	c.As(first.Token).Get("/v1/drivers/me").Is(http.StatusUnauthorized)
	c.As(second.Token).Get("/v1/drivers/me").OK()

	ask := func() string {
		return company.Read[fleet.Enrolment](c.Once("code").Post("/v1/drivers/"+string(first.ID)+"/enrolment", nil)).Code
	}
	lost, code := ask(), ask()
	c.As("").Post("/v1/enrol", JSON{"code": lost}).Is(http.StatusUnprocessableEntity)
	enrol := func() string {
		return company.Read[fleet.Driver](c.As("").Once("enrol").Post("/v1/enrol", JSON{"code": code})).Token
	}
	unheard, token := enrol(), enrol()
	c.As(unheard).Get("/v1/drivers/me").Is(http.StatusUnauthorized)
	c.As(token).Get("/v1/drivers/me").OK()

	answers, err := db.Values[string](c.Server.DB.Reader(t.Context()), `SELECT answer FROM answers`)
	require.NoError(t, err)
	require.Len(t, answers, 3)
	for _, secret := range []string{first.Token, second.Token, lost, code, unheard, token} {
		assert.NotContains(t, strings.Join(answers, " "), secret)
	}

	c.Do(http.MethodDelete, "/v1/drivers/"+string(first.ID)+"/devices", nil).OK()
	c.Once("hire").Post("/v1/drivers", JSON{"name": "Ana"}).Conflict("key_revoked")
}

func TestBatchAddsAllOfItsDriversInOrderOrNone(t *testing.T) {
	c := start(t)
	c.Post("/v1/drivers/batch", JSON{"items": []JSON{{"name": "Ana"}, {"name": " "}}}).Blames("items[1].name")
	c.Post("/v1/drivers/batch", JSON{"items": slices.Repeat([]JSON{{"name": "Ana"}}, 1001)}).Blames("items")
	require.Empty(t, company.List[fleet.Driver](c.Caller, "/v1/drivers"))

	batch := JSON{"items": []JSON{{"name": "Zoe", "on_shift": true}, {"name": "Ana", "vehicle": "van"}}}
	added := company.Read[page.Of[fleet.Driver]](c.Post("/v1/drivers/batch", batch).Is(http.StatusCreated)).Items
	require.Len(t, added, 2)
	for i, name := range []string{"Zoe", "Ana"} {
		assert.Equal(t, name, company.Read[fleet.Driver](c.As(added[i].Token).Get("/v1/drivers/me")).Name)
		assert.Equal(t, 1-i, c.As(added[i].Token).Report(company.Fix(company.Near(0, 0), c.Now())).Accepted)
	}
}
