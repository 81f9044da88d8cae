package dispatch_test

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

func trackingPath(c *company.Company, id ids.Order) string {
	return "/v1/tracking/" + path.Base(c.Order(id).TrackingURL)
}

func track(c *company.Company, id ids.Order) dispatch.Tracking {
	return company.Read[dispatch.Tracking](c.As("").Get(trackingPath(c, id)))
}

func TestRecipientSeesTheDriverOnlyOnTheWayToTheirOwnDoor(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(50, 0), JSON{"name": "Lucía Romero"})
	first, second := c.OrderFor(d, JSON{"reference": "neighbour's"}), c.OrderFor(d)
	seen := func() []bool {
		return []bool{track(c, first).DriverPosition != nil, track(c, second).DriverPosition != nil}
	}
	assert.Equal(t, []bool{false, false}, seen())
	assert.NotNil(t, track(c, second).ETA)
	d.Act(second, "pickup", nil).OK()
	d.Act(first, "pickup", nil).OK()
	assert.Equal(t, []bool{true, false}, seen())
	assert.Equal(t, company.Near(50, 0), *track(c, first).DriverPosition)
	assert.NotRegexp(t, `Romero|neighbour|drv_|ord_|\+34|Carmen|"lat"`, string(c.As("").Get(trackingPath(c, second)).OK().Body))
	assert.Equal(t, "Lucía", track(c, second).DriverName)

	c.Patch("/v1/settings", JSON{"country": "VN"}).OK()
	assert.Equal(t, "Minh", track(c, c.OrderFor(c.Hire(JSON{"name": "Nguyễn Văn Minh"}))).DriverName)

	d.Act(first, "deliver", nil).OK()
	assert.Equal(t, []bool{false, true}, seen())
	c.Wait(3 * time.Minute)
	assert.Equal(t, []bool{false, false}, seen(), "an old position would mislead")
	d.MoveTo(company.Near(60, 0))
	assert.Equal(t, []bool{false, true}, seen())
	d.Act(second, "fail", JSON{"reason": "nobody_home"}).OK()
	assert.Equal(t, []bool{false, false}, seen())
}

func TestLinkIsUnguessableShowsTheProofAndExpires(t *testing.T) {
	c := start(t)
	shop, d, visitor := c.NewKey(auth.Merchant, "Bar Estrella"), c.Hire(), c.As("")
	created := company.Read[dispatch.Order](shop.Once("k").Post("/v1/orders", company.OrderBody(JSON{"dispatch": "manual"})))
	assert.Equal(t, created, company.Read[dispatch.Order](shop.Once("k").Post("/v1/orders", company.OrderBody(JSON{"dispatch": "manual"}))))
	stored, err := db.Value[string](c.Server.DB.Reader(t.Context()), `SELECT answer FROM answers`)
	require.NoError(t, err)
	token := path.Base(created.TrackingURL)
	assert.NotContains(t, stored, token)

	c.Act(created.ID, "assign", JSON{"driver_id": d.ID}).OK()
	for _, answer := range []company.Answer{d.Get("/v1/orders"), d.Get("/v1/drivers/me/agenda"), d.Act(created.ID, "pickup", nil), d.Get(company.OrderPath(created.ID, ""))} {
		assert.NotContains(t, string(answer.OK().Body), token)
	}
	c.Restart()
	link := "/v1/tracking/" + token
	for _, guess := range []string{string(created.ID), token[:21], token[11:] + token[:11], "AAAAAAAAAAAAAAAAAAAAAA"} {
		visitor.Get("/v1/tracking/"+guess).Refused(http.StatusNotFound, "not_found")
	}

	d.Act(created.ID, "photos", sample.Photo(1, 64, 48)).OK()
	testkit.Eventually(t, "the photo is ready", func() bool { return c.Order(created.ID).Photos[0].State == "ready" })
	visitor.Get(link+"/photo").Refused(http.StatusNotFound, "not_found")
	d.Act(created.ID, "deliver", nil).OK()
	assert.Equal(t, c.Server.PublicURL+link+"/photo", track(c, created.ID).PhotoURL)
	assert.Equal(t, "image/jpeg", visitor.Get(link+"/photo").OK().Header.Get("Content-Type"))

	c.Clock.Advance(49 * time.Hour)
	visitor.Get(link).Refused(http.StatusNotFound, "not_found")
	visitor.Get(link+"/photo").Refused(http.StatusNotFound, "not_found")
	visitor.Get("/t/" + token).Is(http.StatusNotFound)
}

func TestRecipientIsNotShownTheDoorOfAFailedAttemptOrAFormerHoldersPhoto(t *testing.T) {
	c := start(t)
	former, d := c.Hire(), c.Hire()
	order := c.OrderFor(former)
	photograph := func(by company.Driver, seed uint64) {
		by.Act(order, "photos", sample.Photo(seed, 64, 48)).OK()
		testkit.Eventually(t, "the photo is ready", func() bool { return c.Order(order).Photos[seed].State == "ready" })
	}
	c.Act(order, "assign", JSON{"driver_id": d.ID}).OK()
	d.Act(order, "pickup", nil).OK()
	photograph(d, 0)
	d.Act(order, "fail", JSON{"reason": "wrong_address"}).OK()
	d.Act(order, "deliver", nil).OK()
	photograph(former, 1)
	assert.Empty(t, track(c, order).PhotoURL)
	photograph(d, 2)
	assert.NotEmpty(t, track(c, order).PhotoURL)
}
