package dispatch_test

import (
	"net/http"
	"path"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

// atTheDoor returns an order that the driver has picked up, and its PIN if it has one.
func atTheDoor(c *company.Company, d company.Driver, fields JSON) (ids.Order, string) {
	id := c.OrderFor(d, fields)
	d.Act(id, "pickup", nil).OK()
	return id, company.Read[dispatch.Tracking](c.Get("/v1/tracking/" + path.Base(c.Order(id).TrackingURL))).PIN
}

func TestPINHasFiveTriesHoweverTheyAreSent(t *testing.T) {
	c := start(t)
	d := c.Hire()
	id, pin := atTheDoor(c, d, JSON{"proof": []string{"pin"}})
	require.Regexp(t, `^\d{4}$`, pin)
	assert.True(t, company.Read[dispatch.PINVerdict](d.Act(id, "pin", JSON{"pin": pin})).OK)
	for range 2 {
		assert.Equal(t, dispatch.PINVerdict{TriesLeft: 4}, company.Read[dispatch.PINVerdict](d.Once("try").Act(id, "pin", JSON{"pin": "1"})))
	}
	var guessing sync.WaitGroup
	for i := range 12 {
		guessing.Go(func() {
			_, err := d.Client().Send(t.Context(), client.Request{Method: http.MethodPost, Path: company.OrderPath(id, []string{"/pin", "/deliver"}[i%2]), Body: JSON{"pin": strconv.Itoa(i)}})
			assert.NoError(t, err)
		})
	}
	guessing.Wait()
	refused := 0
	for _, e := range d.Events(id) {
		if assert.NotContains(t, e.Data, "pin"); e.Type == dispatch.PINRefused {
			refused++
		}
	}
	assert.Equal(t, 5, refused)
	d.Act(id, "pin", JSON{"pin": pin}).Conflict("pin_locked")
	d.Act(id, "deliver", JSON{"pin": pin}).Conflict("pin_locked")
	assert.Equal(t, []dispatch.Flag{dispatch.PINLocked}, c.Order(id).Attention)

	c.Act(id, "deliver", nil).OK()
	events := c.Events(id)
	assert.Equal(t, []any{"pin"}, events[len(events)-1].Data["missing_proof"], "the office's waiver is on the record")
	assert.Empty(t, company.Read[dispatch.Order](c.Act(id, "acknowledge", nil)).Attention)
}

func TestOfflineDeliveryStandsAndWhatItLacksIsFlagged(t *testing.T) {
	c := start(t)
	d, earlier := c.Hire(), c.Now().Add(-time.Minute)
	right, pin := atTheDoor(c, d, JSON{"proof": []string{"pin", "photo"}})
	assert.Empty(t, company.Read[dispatch.Order](d.Act(right, "deliver", JSON{"pin": pin, "occurred_at": earlier})).Attention)
	assert.NotContains(t, string(d.Get(company.OrderPath(right, "/events")).Body), `"pin":`)

	short, _ := atTheDoor(c, d, JSON{"proof": []string{"signature"}, "parcels": 2})
	d.Post("/v1/scans", JSON{"barcode": c.Order(short).Labels[1].Barcode, "step": "deliver"}).OK()
	d.Act(short, "deliver", JSON{"signature": [][]int{{1, 501}}}).Blames("signature")
	d.Act(short, "deliver", JSON{"signature": [][]int{{1, 2}}}).Conflict("parcels_missing")
	o := company.Read[dispatch.Order](d.Act(short, "deliver", JSON{"occurred_at": earlier}))
	assert.Equal(t, []any{dispatch.Delivered, []dispatch.Flag{dispatch.ProofMissing, dispatch.ParcelMissing}}, []any{o.State, o.Attention})
	c.Get(company.OrderPath(short, "/signature")).Refused(http.StatusNotFound, "not_found")
}

func TestEveryMistypedDigitIsCaught(t *testing.T) {
	c := start(t)
	d := c.Hire()
	id := c.OrderFor(d, JSON{"parcels": 1000})
	barcode := c.Order(id).Labels[999].Barcode
	for i := range barcode {
		typo := []byte(barcode)
		typo[i] = '0' + (typo[i]-'0'+byte(1+i%9))%10
		d.Post("/v1/scans", JSON{"barcode": string(typo), "step": "load"}).Refused(http.StatusUnprocessableEntity, "bad_barcode")
	}
	spaced := JSON{"barcode": barcode[:4] + " " + barcode[4:] + "\n", "step": "load"}
	assert.Equal(t, 1000, company.Read[dispatch.Scanned](d.Post("/v1/scans", spaced)).Parcel)
	assert.True(t, company.Read[dispatch.Scanned](d.Post("/v1/scans", spaced)).Repeat)
	assert.Len(t, company.List[dispatch.Order](c.Caller, "/v1/orders?q="+barcode), 1)

	c.Patch(company.OrderPath(id, ""), JSON{"version": c.Order(id).Version, "parcels": 2}).OK()
	d.Post("/v1/scans", spaced).Refused(http.StatusNotFound, "unknown_parcel")
}

func TestLoadScanThatArrivesAfterAReassignmentAlertsTheOffice(t *testing.T) {
	c := start(t)
	first, second := c.Hire(), c.Hire()
	id := c.OrderFor(first, JSON{"parcels": 2})
	labels := c.Order(id).Labels
	first.Post("/v1/scans", JSON{"barcode": labels[0].Barcode, "step": "load"}).OK()
	c.Act(id, "assign", JSON{"driver_id": second.ID}).OK()
	first.Post("/v1/scans", JSON{"barcode": labels[1].Barcode, "step": "load", "occurred_at": c.Now()}).Conflict("not_holder")
	o := c.Order(id)
	assert.Equal(t, []any{dispatch.Accepted, labels, []dispatch.Flag{dispatch.LateReport}}, []any{o.State, o.Labels, o.Attention})
}

func TestAnotherAttemptIsOfferedOnItsDayAndKeepsItsHoursAcrossAClockChange(t *testing.T) {
	c := start(t)
	at := company.Near(0, 0)
	c.Patch("/v1/settings", JSON{"depot": JSON{"lat": at.Lat, "lon": at.Lon}, "shift_max_s": 604800}).OK()
	d := c.HireAt(at)
	id := c.NewOrder(JSON{"dropoff": JSON{"lat": at.Lat, "lon": at.Lon, "after": "2027-03-15T10:00:00+01:00", "before": "2027-03-15T14:00:00+01:00"}})
	d.Answer(d.Offer(), "accept").OK()
	d.Act(id, "pickup", nil).OK()
	d.Act(id, "fail", JSON{"reason": "nobody_home", "date": "2027-03-14"}).Blames("date")
	d.Act(id, "fail", JSON{"reason": "nobody_home"}).OK()
	d.Act(id, "retry", JSON{"handed_in": "depot", "date": "2027-03-29"}).OK()
	c.Settle()
	o := c.Order(id)
	assert.Equal(t, []any{dispatch.Pending, "2027-03-29T08:00:00.000Z", "2027-03-29T12:00:00.000Z"}, []any{o.State, o.Dropoff.After.String(), o.Dropoff.Before.String()})

	c.Wait(14*24*time.Hour - time.Hour)
	d.Put(d.Path("/shift"), JSON{"on": true}).OK()
	d.MoveTo(at)
	assert.Equal(t, []ids.Order{id}, d.Offer().Orders)
}

func TestWhatTheOfficeHasDoneSinceStandsAndThePhonesReportIsKept(t *testing.T) {
	c := start(t)
	c.Patch("/v1/settings", JSON{"depot": company.Near(0, 0)}).OK()
	d, earlier := c.Hire(JSON{"capacity": 10}), c.Now().Add(-time.Minute)
	scan := func(id ids.Order, step string) JSON {
		return JSON{"barcode": c.Order(id).Labels[0].Barcode, "step": step, "occurred_at": earlier}
	}
	kept := func(id ids.Order, state dispatch.State, answer company.Answer) {
		t.Helper()
		answer.Conflict("invalid_state")
		o := c.Order(id)
		assert.Equal(t, []any{state, []dispatch.Flag{dispatch.LateReport}}, []any{o.State, o.Attention})
	}
	uncollected, recalled, shelved := c.OrderFor(d), c.OrderFor(d), c.OrderFor(d)
	kept(uncollected, dispatch.Accepted, d.Act(uncollected, "deliver", JSON{"occurred_at": earlier, "cash_collected": 500}))
	c.Act(recalled, "fail", JSON{"reason": "recalled"}).OK()
	kept(recalled, dispatch.Failed, d.Post("/v1/scans", scan(recalled, "load")))
	c.Post("/v1/scans", JSON{"barcode": scan(shelved, "")["barcode"], "step": "in"}).OK()
	kept(shelved, dispatch.Accepted, d.Act(shelved, "pickup", JSON{"occurred_at": earlier}))
	kept(shelved, dispatch.Accepted, d.Post("/v1/scans", scan(shelved, "load")))

	wanted, _ := atTheDoor(c, d, JSON{})
	d.Act(wanted, "fail", JSON{"reason": "refused"}).OK()
	c.Act(wanted, "follow-up", JSON{"return": true}).OK()
	d.Act(wanted, "deliver", nil).Conflict("invalid_state")
	kept(wanted, dispatch.Failed, d.Act(wanted, "follow-up", JSON{"date": "2027-03-16", "occurred_at": earlier}))
	c.Act(wanted, "return", nil).OK()
	assert.True(t, company.Read[dispatch.Order](c.Act(wanted, "correct", JSON{"state": "failed", "reason": "mis-tap"})).Returning)
	c.Act(wanted, "deliver", nil).OK()
	assert.Equal(t, 1, company.Read[dispatch.Order](c.Act(wanted, "correct", JSON{"state": "failed", "reason": "mis-tap"})).Attempts)
}
