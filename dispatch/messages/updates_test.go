package messages_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/messages"
	"reparto/internal/auth"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/queue"
)

func TestRecipientIsToldEachFactOnce(t *testing.T) {
	c := start(t)
	d := c.Hire()
	early := c.OrderFor(d, door(JSON{"email": "ana@example.com"}))
	d.Act(early, "pickup", nil).OK()
	assert.Empty(t, outcomes(t, c, early), "nothing is enqueued until a channel is set up")

	r := useRelay(t, c)
	order := c.OrderFor(d, door(JSON{"email": "ana@example.com"}), JSON{"reference": "<b>7</b>\r\nBcc: x@example.com"})
	step := func(action string, body JSON) {
		c.Act(order, action, body).OK()
		outcomes(t, c, order)
	}
	step("pickup", JSON{})
	step("correct", JSON{"state": "accepted", "reason": "mis-tap"})
	step("pickup", JSON{})
	step("fail", JSON{"reason": "nobody_home", "date": "2027-03-16"})
	for _, day := range []string{"2027-03-16", "2027-03-17", "2027-03-16"} {
		step("follow-up", JSON{"date": day})
	}
	c.Clock.Advance(24 * time.Hour)
	step("retry", JSON{})
	step("deliver", JSON{})
	assert.Equal(t, []string{
		"email on_its_way sent", "email on_its_way skipped", "email failed sent", "email new_day skipped", "email new_day sent", "email new_day sent",
		"email on_its_way sent", "email delivered sent",
	}, outcomes(t, c, order))

	got := r.all()
	require.Len(t, got, 6)
	assert.Equal(t, []string{"ana@example.com", "Tu pedido va de camino", ""}, []string{got[0].to, got[0].subject, got[0].header.Get("Bcc")})
	assert.Contains(t, got[0].header.Get("Content-Type"), "text/plain")
	assert.Contains(t, got[0].body, "Referencia: <b>7</b> Bcc: x@example.com")
	assert.Contains(t, got[0].body, c.Order(order).TrackingURL)
	assert.Contains(t, got[1].body, "Nueva fecha de entrega: 16/03")
	assert.Contains(t, got[5].body, "16/03, 11:00", "in the company's zone")

	c.Clock.Advance(29*24*time.Hour + time.Hour)
	require.NoError(t, c.Server.Post.Watch(t.Context()))
	assert.Len(t, outcomes(t, c, order), 2, "the first day's are past their 30 days")
}

func TestLanguageIsThePlacesThenTheDefaultThenTheCountrys(t *testing.T) {
	c := start(t)
	r, d := useRelay(t, c), c.Hire(JSON{"capacity": 9})
	subject := func(fields JSON) string {
		order := c.OrderFor(d, door(with(JSON{"email": "ana@example.com"}, fields)))
		d.Act(order, "pickup", nil).OK()
		outcomes(t, c, order)
		return r.all()[len(r.all())-1].subject
	}
	c.Patch("/v1/settings", JSON{"country": "VN"}).OK()
	assert.Equal(t, "Đơn hàng của bạn đang được giao", subject(nil))
	c.Put("/v1/messaging/preferences", JSON{"language": "en"}).OK()
	assert.Equal(t, "Your order is on its way", subject(nil))
	assert.Equal(t, "Tu pedido va de camino", subject(JSON{"language": "es"}))
}

func TestSMSGoesOnlyWhereEmailDoesNot(t *testing.T) {
	c := start(t)
	_, g, d := useRelay(t, c), useGateway(t, c, nil), c.Hire()
	deliver := func(fields JSON) []string {
		order := c.OrderFor(d, door(fields))
		d.Act(order, "pickup", nil).OK()
		told := outcomes(t, c, order)
		d.Act(order, "deliver", nil).OK()
		return told
	}
	both := JSON{"phone": "600 12 34 56", "email": "ana@example.com"}
	assert.Equal(t, []string{"email on_its_way sent"}, deliver(both))
	assert.Equal(t, []string{"email on_its_way failed", "sms on_its_way sent"}, deliver(with(both, JSON{"email": "a@example.com\nBcc: b@example.com"})))
	assert.Equal(t, []string{"sms on_its_way failed"}, deliver(JSON{"phone": "ask Paco"}))
	assert.Empty(t, deliver(nil))
	require.Len(t, g.all(), 1)
	form, err := url.ParseQuery(g.all()[0].body)
	require.NoError(t, err)
	_, password, _ := g.all()[0].BasicAuth()
	assert.Equal(t, []string{"+34600123456", "+34955000000", secret}, []string{form.Get("To"), form.Get("From"), password})
	assert.Regexp(t, `^Envíos Sur: Tu pedido va de camino\. http://\S+$`, form.Get("Body"))

	c.Put("/v1/messaging/sms", with(g.setup, JSON{"even_with_email": true})).OK()
	assert.Equal(t, []string{"email on_its_way sent", "sms on_its_way sent"}, deliver(both))
}

func TestLateReportsTellOnlyWhatIsStillTrue(t *testing.T) {
	c := start(t)
	r, d := useRelay(t, c), c.Hire()
	order, never := c.OrderFor(d, door(JSON{"email": "ana@example.com"})), c.OrderFor(d, door(JSON{"email": "ana@example.com"}))
	d.Act(never, "fail", JSON{"reason": "nothing_to_collect"}).OK()
	began := c.Now()
	c.Clock.Advance(time.Hour)
	d.Act(order, "pickup", JSON{"occurred_at": began.Add(time.Minute)}).OK()
	d.Act(order, "deliver", JSON{"occurred_at": began.Add(20 * time.Minute)}).OK()
	c.Clock.Advance(time.Minute)
	assert.Equal(t, []string{"email on_its_way skipped", "email delivered sent"}, outcomes(t, c, order))
	assert.Contains(t, r.all()[0].body, "11:20")
	assert.Empty(t, outcomes(t, c, never), "nobody went to that door")
}

func TestOnlyAPassingRefusalIsRetriedAndADeadGatewayHoldsUpNoEmail(t *testing.T) {
	c := start(t)
	dead := func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }
	r, g, d, shop := useRelay(t, c), useGateway(t, c, dead), c.Hire(JSON{"capacity": 20}), c.NewKey(auth.Merchant, "Bar Estrella")
	for range 5 {
		d.Act(c.OrderFor(d, door(JSON{"phone": "600123456"})), "pickup", nil).OK()
	}
	testkit.Eventually(t, "every SMS worker is stuck", func() bool { return len(g.all()) >= 4 })
	_, err := c.Server.Queue.Change(t.Context(), "sms", queue.Changes{Paused: new(true)}) // or a timeout would free them
	require.NoError(t, err)
	gone, busy := shop.ManualOrder(door(JSON{"email": "gone@example.com"})), c.OrderFor(d, door(JSON{"email": "busy@example.com"}))
	c.Act(gone, "assign", JSON{"driver_id": d.ID}).OK()
	d.Act(gone, "pickup", nil).OK()
	d.Act(busy, "pickup", nil).OK()
	assert.Equal(t, []string{"email on_its_way failed"}, outcomes(t, c, gone))
	assert.Equal(t, []string{"email on_its_way sent"}, outcomes(t, c, busy))
	assert.ElementsMatch(t, []string{"gone@example.com", "busy@example.com", "busy@example.com"}, r.asked.all())

	assert.Contains(t, string(c.Get("/v1/messages?problems=true").OK().Body), "no such user")
	own := company.List[messages.Message](shop, "/v1/messages")
	require.Len(t, own, 1)
	assert.Equal(t, []any{gone, "the mail server refused it"}, []any{own[0].Order, own[0].Cause})
	assert.Empty(t, company.List[messages.Message](c.NewKey(auth.Merchant, "Casa Paco"), "/v1/messages?problems=true"))
}

func TestMessageOutlivesARestartButNotItsUse(t *testing.T) {
	c := start(t)
	useGateway(t, c, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	d := c.Hire()
	send := func(waiting int) {
		d.Act(c.OrderFor(d, door(JSON{"phone": "600123456"})), "pickup", nil).OK()
		testkit.Eventually(t, "a try fails", func() bool {
			return len(company.List[messages.Message](c.Caller, "/v1/messages?problems=true")) == waiting
		})
	}
	send(1)
	c.Clock.Advance(7 * time.Hour)
	send(2)
	c.Restart()
	mended := useGateway(t, c, nil)
	log := company.List[messages.Message](c.Caller, "/v1/messages")
	assert.Equal(t, []string{"sms on_its_way sent"}, outcomes(t, c, log[0].Order))
	assert.Equal(t, []string{"sms on_its_way failed"}, outcomes(t, c, log[1].Order))
	assert.Len(t, mended.all(), 1)
}
