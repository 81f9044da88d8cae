package dispatch_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/photos"
)

func upload(by company.Caller, order ids.Order, seed uint64) photos.Photo {
	return company.Read[photos.Photo](by.Act(order, "photos", sample.Photo(seed, 160, 120)).Is(http.StatusAccepted))
}

func TestDeliveriesMadeOfflineSyncInAnyOrderAndTwice(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	orders := []ids.Order{c.OrderFor(d), c.OrderFor(d)}
	for _, order := range orders {
		d.Act(order, "pickup", nil).OK()
	}
	const fast = 2 * time.Hour // the phone's clock
	done := c.Now()
	for range 2 {
		c.Wait(time.Minute)
		for _, i := range []int{1, 0} {
			body := JSON{"occurred_at": done.Add(fast + time.Duration(i)*time.Second), "sent_at": c.Now().Add(fast)}
			d.Once("deliver "+string(orders[i])).Act(orders[i], "deliver", body).OK()
			upload(d.Caller, orders[i], uint64(i))
		}
	}
	for i, order := range orders {
		require.Equal(t, []string{"order.created", "order.assigned", "order.picked_up", "order.delivered", "photo.received"}, c.Story(order))
		delivered := c.Events(order)[3]
		assert.Equal(t, done.Add(time.Duration(i)*time.Second), delivered.OccurredAt)
		assert.Equal(t, done.Add(time.Minute), delivered.At)
		require.Len(t, c.Order(order).Photos, 1)
		assert.Equal(t, upload(d.Caller, order, uint64(i)).ID, c.Order(order).Photos[0].ID)
	}
}

func TestDeliveryFromAFormerHolderIsKeptAsEvidence(t *testing.T) {
	c := start(t)
	former, next := c.Hire(), c.Hire()
	order := c.OrderFor(former, JSON{"cash_due": 2350})
	reassigned := company.Read[dispatch.Order](c.Act(order, "assign", JSON{"driver_id": next.ID}))

	for _, key := range []string{"", "", "sync", "sync"} {
		former.Once(key).Act(order, "deliver", JSON{"cash_collected": 2350, "receiver_name": "Carmen"}).Conflict("not_holder")
	}
	photo := upload(former.Caller, order, 1)
	c.Hire().Act(order, "deliver", nil).Refused(http.StatusNotFound, "not_found")

	now := c.Order(order)
	assert.Equal(t, []any{reassigned.State, reassigned.Driver, reassigned.Version}, []any{now.State, now.Driver, now.Version})
	assert.Equal(t, []dispatch.Flag{dispatch.LateReport}, now.Attention)
	assert.Equal(t, photo.ID, now.Photos[0].ID)
	require.Equal(t, []string{"order.created", "order.assigned", "order.assigned", "order.reported_late", "order.flagged", "photo.received"}, c.Story(order))
	report := c.Events(order)[3]
	assert.Equal(t, former.ID, report.Driver)
	assert.Equal(t, dispatch.Details{"event": "order.delivered", "cash_collected": 2350.0, "receiver_name": "Carmen"}, report.Data)

	assert.Empty(t, company.Read[dispatch.Order](c.Act(order, "acknowledge", nil)).Attention)
}

func TestCashReportedAfterTheOfficeClosedTheOrderIsKept(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order := c.OrderFor(d)
	d.Act(order, "pickup", nil).OK()
	c.Act(order, "deliver", nil).OK()
	d.Act(order, "deliver", nil).Conflict("invalid_state")
	assert.Empty(t, c.Order(order).Attention)
	d.Act(order, "deliver", JSON{"cash_collected": 500}).Conflict("invalid_state")
	assert.Equal(t, []dispatch.Flag{dispatch.LateReport, dispatch.CashMismatch}, c.Order(order).Attention)

	recalled := c.OrderFor(d)
	c.Act(recalled, "fail", JSON{"reason": "recalled"}).OK()
	d.Act(recalled, "pickup", nil).Conflict("invalid_state")
	d.Act(recalled, "deliver", JSON{"cash_collected": 500, "occurred_at": c.Now(), "sent_at": "9999-01-01T00:00:00Z"}).Conflict("invalid_state")
	assert.Equal(t, []string{"order.reported_late", "order.flagged", "order.reported_late"}, c.Story(recalled)[3:])
	assert.Equal(t, c.Now(), c.Events(recalled)[5].OccurredAt)
}

func TestRecipientTurnsUpAfterNobodyHome(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order := c.OrderFor(d)
	d.Act(order, "pickup", nil).OK()
	d.Act(order, "fail", nil).Blames("reason")
	d.Act(order, "fail", JSON{"reason": "nobody_home"}).OK()
	c.Wait(time.Minute)
	d.Act(order, "deliver", JSON{"occurred_at": c.Now().Add(24 * time.Hour)}).OK()
	upload(d.Caller, order, 1)

	assert.Equal(t, []string{"order.created", "order.assigned", "order.picked_up", "order.failed", "order.delivered", "photo.received"}, c.Story(order))
	assert.Equal(t, c.Now(), c.Events(order)[4].OccurredAt, "a wrong clock loses no delivery")
	assert.Empty(t, c.Order(order).Attention)
}

func TestCashShortfallIsRecordedAndFlagged(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order := c.OrderFor(d, JSON{"cash_due": 2350})
	assert.EqualValues(t, 2350, d.Agenda().Orders[0].CashDue)
	d.Act(order, "pickup", nil).OK()
	delivered := company.Read[dispatch.Order](d.Act(order, "deliver", JSON{"cash_collected": 2000}))
	assert.EqualValues(t, 2000, *delivered.CashCollected)
	assert.Equal(t, []dispatch.Flag{dispatch.CashMismatch}, delivered.Attention)
}

func TestDeliveringNeverWaitsForAPhoto(t *testing.T) {
	c := start(t)
	d := c.Hire()
	order := c.OrderFor(d)
	c.Patch("/v1/queues/photos", JSON{"paused": true}).OK()
	d.Act(order, "pickup", nil).OK()
	path := "/v1/photos/" + string(upload(d.Caller, order, 1).ID)
	assert.Equal(t, photos.Pending, company.Read[dispatch.Order](d.Act(order, "deliver", nil)).Photos[0].State)
	d.Get(path + "/image").Conflict("photo_pending")
	assert.EqualValues(t, 1, company.Read[JSON](c.Get("/v1/queues/photos"))["pending"])

	c.Patch("/v1/queues/photos", JSON{"paused": false}).OK()
	testkit.Eventually(t, "the photo is ready", func() bool { return company.Read[photos.Photo](d.Get(path)).State == photos.Ready })
	assert.Equal(t, "image/jpeg", d.Get(path+"/thumbnail").OK().Header.Get("Content-Type"))
}

func TestIllDriversStopsMoveInOneActionAndInOrder(t *testing.T) {
	c := start(t)
	ill, taker := c.Hire(JSON{"capacity": 10}), c.Hire()
	own := c.OrderFor(taker)
	var orders []ids.Order
	for range 10 {
		orders = append(orders, c.OrderFor(ill, JSON{"cash_due": 500}))
	}
	for _, id := range orders[6:] {
		ill.Act(id, "pickup", nil).OK()
	}
	ill.Act(orders[9], "deliver", JSON{"cash_collected": 500}).OK()
	before := stops(ill)
	require.Len(t, before, 15)
	failed := c.OrderFor(ill)
	ill.Act(failed, "pickup", nil).OK()
	ill.Act(failed, "fail", JSON{"reason": "nobody_home"}).OK()
	offer := c.OfferTo(taker, c.ManualOrder())

	c.Post(ill.Path("/handover"), JSON{"driver_id": taker.ID}).Conflict("over_capacity")
	assert.Equal(t, before, stops(ill), "all or none")
	c.Post(ill.Path("/handover"), JSON{"driver_id": taker.ID, "force": true}).OK()
	assert.Equal(t, append([]fleet.Stop{{Order: own, Kind: fleet.Pickup}, {Order: own, Kind: fleet.Dropoff}}, before...), stops(taker))
	assert.Equal(t, []int{0, 11}, []int{ill.Record().Held, taker.Record().Held})
	taker.Answer(offer, "accept").Conflict("offer_withdrawn")
	for _, id := range []ids.Order{orders[6], failed} {
		events := c.Events(id)
		last := events[len(events)-1]
		assert.Equal(t, []any{dispatch.OrderHandedOver, taker.ID, string(ill.ID), dispatch.WithDriver}, []any{last.Type, last.Driver, last.Data["from_driver_id"], c.Order(id).Custody})
	}
	paid := c.Order(orders[9])
	assert.Equal(t, []any{ill.ID, dispatch.Money(500)}, []any{paid.Driver, *paid.CashCollected})
}
