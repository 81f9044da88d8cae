package intake_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/sample"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/paper"
)

func TestAParcelCompanysMorning(t *testing.T) {
	c := start(t)
	lucia, tomas := c.Hire(JSON{"capacity": 40}), c.Hire(JSON{"name": "Tomás"})

	// A shop sends its orders.
	at := company.Near(500, 0)
	merchant := company.Read[dispatch.Merchant](c.Post("/v1/merchants", JSON{
		"name": "Librería Ñandú", "pickup": JSON{"lat": at.Lat, "lon": at.Lon}, "proof": []string{"signature", "name", "pin"},
	}))
	shop := c.As(company.Read[auth.Key](c.Post("/v1/merchants/"+string(merchant.ID)+"/keys", JSON{"name": "till"})).Secret)
	sent := send(shop, "", []byte(`Pedido;Destinatario;Móvil;Dirección;Latitud;Longitud;Reembolso;Fecha;Desde;Hasta;Bultos
007;Đỗ Thị Hằng;600 11 12 22;Calle Sol 12;37,391;-5,991;23,50 €;15/03/2027;10:00;14:00;3
008;Carmen Ruiz;;Calle Luna 3;37,392;-5,992;;15/03/2027;10:00;14:00;1
009;Bar Norte;;Calle Feria 9;37,393;-5,993;;15/03/2027;;;1
010;Taller Sur;;Calle Pureza 1;37,394;-5,994;;15/03/2027;;;1`))
	require.Equal(t, 4, sent.Created, sent.Errors)
	hang, carmen, bar, workshop := sent.Orders[0], sent.Orders[1], sent.Orders[2], sent.Orders[3]
	assert.Equal(t, []any{"007", dispatch.Money(2350), "Librería Ñandú", at.Lat}, []any{hang.Reference, hang.CashDue, hang.Pickup.Name, *hang.Pickup.Lat})

	// The labels are printed, and what a scanner reads on them is scanned in.
	printed := shop.Get("/v1/labels?import_id=" + string(sent.ID)).OK()
	assert.Equal(t, "application/pdf", printed.Header.Get("Content-Type"))
	text := strings.Join(strings.Fields(paper.Text(t, printed.Body)), " ")
	for _, wanted := range []string{"Đỗ Thị Hằng", "2 de 3", "23,50 €", "15/03/2027 10:00-14:00"} {
		assert.Contains(t, text, wanted)
	}
	assert.NotContains(t, text, "600111222")
	scan := func(by company.Caller, barcode string, step dispatch.Step, more ...string) company.Answer {
		body := JSON{"barcode": barcode, "step": step}
		if len(more) > 0 {
			body[more[0]] = more[1]
		}
		return by.Post("/v1/scans", body)
	}
	barcodes := paper.Barcodes(t, printed.Body)
	require.Len(t, barcodes, 6)
	for _, barcode := range barcodes {
		assert.False(t, company.Read[dispatch.Scanned](scan(c.Caller, barcode, dispatch.In)).Repeat)
	}
	assert.Equal(t, dispatch.AtDepot, shop.Order(hang.ID).Custody)

	// The van is loaded, and a wrong parcel and a missing one are caught.
	for _, o := range sent.Orders {
		scan(c.Caller, o.Labels[0].Barcode, dispatch.Load, "driver_id", string(lucia.ID)).OK()
	}
	scan(tomas.Caller, hang.Labels[1].Barcode, dispatch.Load).Refused(http.StatusNotFound, "unknown_parcel")
	scan(c.Caller, hang.Labels[1].Barcode, dispatch.Load, "driver_id", string(tomas.ID)).Conflict("wrong_parcel")
	assert.Equal(t, []int{2}, company.Read[dispatch.Scanned](scan(lucia.Caller, hang.Labels[2].Barcode, dispatch.Load)).Missing)
	lucia.Act(hang.ID, "pickup", nil).Conflict("parcels_missing")
	assert.Equal(t, dispatch.PickedUp, company.Read[dispatch.Scanned](scan(lucia.Caller, hang.Labels[1].Barcode, dispatch.Load)).Order.State)
	scan(c.Caller, hang.Labels[1].Barcode, dispatch.In).Conflict("wrong_parcel")

	// Nobody is home at one door, another refuses, and a third was a mis-tap.
	lucia.Act(carmen.ID, "fail", JSON{"reason": "nobody_home", "date": "2027-03-17"}).OK()
	lucia.Act(carmen.ID, "photos", sample.Photo(1, 64, 48)).OK()
	lucia.Act(bar.ID, "fail", JSON{"reason": "refused"}).OK()
	shop.Act(bar.ID, "follow-up", JSON{"return": true}).OK()
	lucia.Act(workshop.ID, "fail", JSON{"reason": "nobody_home", "date": "2027-03-16"}).OK()
	corrected := company.Read[dispatch.Order](c.Act(workshop.ID, "correct", JSON{"state": "picked_up", "reason": "wrong stop"}))
	assert.Equal(t, []any{0, workshop.Dropoff, false}, []any{corrected.Attempts, corrected.Dropoff, corrected.NextAttempt != ""})

	// Proof, as the merchant requires it: once with a signal, and once without.
	pin := company.Read[dispatch.Tracking](c.As("").Get("/v1/tracking/" + path.Base(hang.TrackingURL))).PIN
	scan(lucia.Caller, workshop.Labels[0].Barcode, dispatch.Deliver, "order_id", string(hang.ID)).Conflict("wrong_parcel")
	for _, label := range hang.Labels {
		scan(lucia.Caller, label.Barcode, dispatch.Deliver, "order_id", string(hang.ID)).OK()
	}
	lucia.Act(hang.ID, "deliver", JSON{"pin": pin}).Refused(http.StatusUnprocessableEntity, "proof_required")
	proof := JSON{"pin": "x", "receiver_name": "Hằng", "signature": [][]int{{10, 20, 30, 40}}, "cash_collected": 2350}
	lucia.Act(hang.ID, "deliver", proof).Refused(http.StatusUnprocessableEntity, "wrong_pin")
	proof["pin"] = pin
	assert.Empty(t, company.Read[dispatch.Order](lucia.Act(hang.ID, "deliver", proof)).Attention)
	assert.Contains(t, string(shop.Get(company.OrderPath(hang.ID, "/signature")).OK().Body), "M10 20 30 40")
	offline := company.Read[dispatch.Order](lucia.Act(workshop.ID, "deliver", JSON{
		"pin": "x", "receiver_name": "Paco", "signature": [][]int{{1, 1}}, "occurred_at": c.Now().Add(-20 * time.Minute),
	}))
	assert.Equal(t, []any{dispatch.Delivered, []dispatch.Flag{dispatch.PINMismatch}}, []any{offline.State, offline.Attention})

	// Back at the depot, one parcel waits for its day and the other goes back.
	for _, o := range []*dispatch.Order{carmen, bar} {
		scan(c.Caller, o.Labels[0].Barcode, dispatch.In).OK()
		scan(c.Caller, o.Labels[0].Barcode, dispatch.Load, "driver_id", string(tomas.ID)).Conflict("wrong_parcel")
	}
	assert.Empty(t, lucia.Agenda().Orders)
	again := shop.Order(carmen.ID)
	assert.Equal(t, []any{dispatch.Pending, dispatch.AtDepot, "2027-03-17T09:00:00.000Z", 1}, []any{again.State, again.Custody, again.Dropoff.After.String(), len(again.Photos)})
	c.Act(bar.ID, "assign", JSON{"driver_id": tomas.ID}).Conflict("invalid_state")
	assert.Equal(t, dispatch.Returned, company.Read[dispatch.Order](c.Act(bar.ID, "return", nil)).State)
	c.Clock.Advance(46 * time.Hour)
	loaded := company.Read[dispatch.Scanned](scan(c.Caller, carmen.Labels[0].Barcode, dispatch.Load, "driver_id", string(tomas.ID)))
	assert.Equal(t, []any{dispatch.PickedUp, tomas.ID}, []any{loaded.Order.State, loaded.Order.Driver})
}
