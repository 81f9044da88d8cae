package closing_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/closing"
	"reparto/dispatch/intake"
	"reparto/dispatch/rounds"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/receiver"
)

type JSON = company.JSON

func day(c *company.Company, date string) closing.Day {
	return company.Read[closing.Day](c.Get("/v1/days/" + date))
}

func TestAWholeDayFromImportToClose(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	c.Patch("/v1/settings", JSON{"depot": company.Near(0, 0), "webhooks_allow_private": true, "price_base": 400}).OK()
	shop, d := c.NewKey(auth.Merchant, "Farmacia Peña"), c.Hire(JSON{"vehicle": "van"})
	till, err := receiver.Start(t.Context(), shop.Client(), receiver.Healthy)
	require.NoError(t, err)
	t.Cleanup(till.Close)

	sent := company.Read[intake.Result](shop.Post("/v1/imports", []byte(`Pedido;Latitud;Longitud;Reembolso;Bultos
A;37,391;-5,991;23,50;2
B;37,392;-5,992;10,00;1
C;37,393;-5,993;5,00;1
D;37,394;-5,994;;1
E;37,395;-5,995;8,00;1`)))
	require.Equal(t, 5, sent.Created)
	short, paid, backAtBase, stillInVan, offline := sent.Orders[0], sent.Orders[1], sent.Orders[2], sent.Orders[3], sent.Orders[4]
	scanAll := func(by company.Caller, step string, orders ...*dispatch.Order) {
		for _, o := range orders {
			for _, label := range o.Labels {
				by.Post("/v1/scans", JSON{"barcode": label.Barcode, "step": step}).OK()
			}
		}
	}
	scanAll(c.Caller, "in", sent.Orders...)
	plan := company.Read[rounds.Plan](c.Post("/v1/plans", JSON{"steps": 100}))
	path := "/v1/plans/" + string(plan.ID)
	testkit.Eventually(t, "the round is planned", func() bool { plan = company.Read[rounds.Plan](c.Get(path)); return plan.State == rounds.Draft })
	c.Post(path+"/publish", JSON{"version": plan.Version}).OK()
	scanAll(d.Caller, "load", sent.Orders...)

	c.Clock.Advance(2 * time.Hour)
	noon := c.Now()
	assert.EqualValues(t, 2350, d.Order(short.ID).CashDue, "the driver sees the amount")
	d.Act(short.ID, "deliver", JSON{"cash_collected": 2000}).OK()
	d.Act(paid.ID, "deliver", JSON{"cash_collected": 1000}).OK()
	d.Act(backAtBase.ID, "fail", JSON{"reason": "nobody_home", "date": "2027-03-16"}).OK()
	d.Act(stillInVan.ID, "fail", JSON{"reason": "refused"}).OK()

	c.Clock.Advance(6 * time.Hour)
	scanAll(c.Caller, "in", backAtBase)
	d.Put(d.Path("/shift"), JSON{"on": false}).OK()
	c.Post("/v1/cash/entries", JSON{"kind": "handed_in", "driver_id": d.ID, "amount": 2500}).Is(http.StatusCreated)
	closed := company.Read[closing.Day](c.Post("/v1/days/today/close", JSON{"note": "5 € tomorrow"}))
	assert.Equal(t, closing.Work{Delivered: 2, Parcels: 3, CashDue: 3350, Collected: 3000, HandedIn: 2500}, closed.Work)
	assert.Equal(t, []closing.Shortfall{{Order: short.ID, Reference: "A", Merchant: short.Merchant, Driver: d.ID, Due: 2350, Collected: 2000, Short: 350}}, closed.Shortfalls)
	lucia := closed.Closed.Carried[0]
	assert.Equal(t, []any{dispatch.Money(500), noon, clock.Seconds(8 * 3600)}, []any{lucia.Owes, lucia.OwesSince, lucia.Worked})
	assert.Equal(t, []any{backAtBase.ID, stillInVan.ID, offline.ID}, []any{closed.AtBase[0].Order, lucia.Holds[0].Order, lucia.Holds[1].Order})
	assert.Equal(t, len(sent.Orders), closed.Delivered+len(closed.AtBase)+len(lucia.Holds), "every parcel is somewhere")

	// The next morning a phone finds its signal, and the merchant is paid.
	c.Clock.Advance(14 * time.Hour)
	assert.False(t, day(c, "2027-03-15").Closed.Stale)
	d.Act(offline.ID, "deliver", JSON{"cash_collected": 800, "occurred_at": noon}).OK()
	yesterday := day(c, "2027-03-15")
	assert.Equal(t, []any{true, dispatch.Money(3800), dispatch.Money(0)}, []any{yesterday.Closed.Stale, yesterday.Collected, day(c, "today").Collected})
	c.Post("/v1/cash/entries", JSON{"kind": "handed_in", "driver_id": d.ID, "amount": 1300}).OK()
	c.Post("/v1/cash/entries", JSON{"kind": "paid_out", "merchant_id": short.Merchant, "amount": 3800}).OK()
	assert.JSONEq(t, `{"drivers": [], "office": 0, "written_off": 0, "merchants": []}`, string(c.Get("/v1/cash").Body))

	events := 0
	for _, o := range sent.Orders {
		events += len(shop.Events(o.ID))
	}
	testkit.Eventually(t, "the shop has been told of every event", func() bool {
		told, err := till.Events()
		require.NoError(t, err)
		return len(told) == events
	})
}

func TestNightShiftAcrossTheClockChangeFallsOnTheDayItBegan(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	until := func(text string) {
		at, err := clock.Parse([]byte(text))
		require.NoError(t, err)
		c.Clock.Advance(at.Sub(c.Now()))
	}
	deliver := func(d company.Driver) {
		id := c.OrderFor(d, JSON{"cash_due": 100})
		d.Act(id, "pickup", nil).OK()
		d.Act(id, "deliver", JSON{"cash_collected": 100}).OK()
	}
	until("2027-03-27T22:00:00+01:00")
	night := c.Hire()
	until("2027-03-28T00:10:00+01:00")
	early := c.Hire()
	until("2027-03-28T04:00:00+02:00")
	deliver(night)
	deliver(early)
	for _, d := range []company.Driver{night, early} {
		d.Put(d.Path("/shift"), JSON{"on": false}).OK()
	}
	until("2027-03-28T04:20:00+02:00")
	c.Post("/v1/cash/entries", JSON{"kind": "handed_in", "driver_id": night.ID, "amount": 100}).OK()
	until("2027-03-28T23:59:00+02:00")
	deliver(night)
	until("2027-03-29T00:01:00+02:00")
	deliver(night)

	saturday := day(c, "2027-03-27")
	assert.Equal(t, closing.Work{Delivered: 1, Parcels: 1, CashDue: 100, Collected: 100, HandedIn: 100}, saturday.Work)
	assert.EqualValues(t, 5*3600, saturday.Drivers[0].Worked, "22:00 to 04:00, less the hour that was skipped")
	assert.Equal(t, []int{2, 1}, []int{day(c, "2027-03-28").Delivered, day(c, "today").Delivered})
	c.Get("/v1/days/2027-03-30").Blames("date")
}

func TestOfficeThatCatchesUpWithALateReportDoesNotCountItsCashTwice(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	first, second, door := c.Hire(), c.Hire(), c.Now()
	id := c.OrderFor(first, JSON{"cash_due": 2350})
	first.Act(id, "pickup", nil).OK()
	c.Clock.Advance(24 * time.Hour)
	c.Act(id, "assign", JSON{"driver_id": second.ID}).OK()
	first.Act(id, "deliver", JSON{"cash_collected": 2350, "occurred_at": door}).Conflict("not_holder")
	assert.Equal(t, id, day(c, "today").InDoubt[0].Order)
	c.Act(id, "acknowledge", nil).OK()
	c.Act(id, "deliver", JSON{"cash_collected": 2350}).OK()

	today := day(c, "today")
	require.Len(t, today.Balances.Drivers, 1)
	assert.Equal(t, []any{first.ID, dispatch.Money(2350), 0, 0}, []any{today.Balances.Drivers[0].Driver, today.Balances.Merchants[0].Amount, len(today.Shortfalls), len(today.InDoubt)})
	assert.EqualValues(t, 2350, day(c, "2027-03-15").Collected)
}
