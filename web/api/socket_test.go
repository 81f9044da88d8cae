package api_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

type phone struct {
	*websocket.Conn
	t   *testing.T
	ctx context.Context
}

type message struct {
	Type, Code string
	dispatch.Agenda
	fleet.Receipt
}

func dial(t *testing.T, c *company.Company, driver ids.Driver, options websocket.DialOptions) (phone, int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	options.HTTPClient = c.Client().HTTP
	conn, response, _ := websocket.Dial(ctx, c.Server.PublicURL+"/v1/drivers/"+string(driver)+"/socket", &options) //nolint:bodyclose // Dial does
	require.NotNil(t, response)
	if conn != nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return phone{conn, t, ctx}, response.StatusCode
}

func connect(t *testing.T, c *company.Company, key string, driver ids.Driver) phone {
	p, status := dial(t, c, driver, websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + key}}})
	require.Equal(t, http.StatusSwitchingProtocols, status)
	p.await("agenda", func(m message) bool { return m.Driver != "" })
	return p
}

// await reads until a message of a type is as wanted.
func (p phone) await(kind string, wanted func(message) bool) message {
	for {
		var m message
		require.NoError(p.t, wsjson.Read(p.ctx, p.Conn, &m))
		if m.Type == kind && (wanted == nil || wanted(m)) {
			return m
		}
	}
}

func (p phone) send(body any) { require.NoError(p.t, wsjson.Write(p.ctx, p.Conn, body)) }

func (p phone) closedWith() websocket.StatusCode {
	for {
		if _, _, err := p.Read(p.ctx); err != nil {
			return websocket.CloseStatus(err)
		}
	}
}

func TestSocketAcknowledgesEachBatchInOrder(t *testing.T) {
	c := start(t)
	d := c.Hire()
	p := connect(t, c, d.Key, "me")
	fix := func(north float64) JSON {
		return company.Fix(company.Near(north, 0), c.Now().Add(time.Duration(north)*time.Second))
	}
	p.send(JSON{"positions": []any{fix(1), JSON{"lat": nil}}})
	p.send("not a batch")
	p.send(JSON{"positions": []any{fix(2), fix(3)}})

	first := p.await("receipt", nil)
	assert.Equal(t, []any{1, fleet.InvalidCoordinates}, []any{first.Accepted, first.Rejected[0].Code})
	assert.Equal(t, "invalid", p.await("problem", nil).Code)
	assert.Equal(t, 2, p.await("receipt", nil).Accepted)

	closed := make(chan websocket.StatusCode)
	go func() { closed <- p.closedWith() }()
	c.Restart()
	assert.Equal(t, websocket.StatusGoingAway, <-closed)
	assert.Len(t, d.Track(), 3)
}

func TestSocketPushesOffersAndChangesToOrders(t *testing.T) {
	c := start(t)
	d := c.HireAt(company.Near(0, 0))
	p := connect(t, c, d.Key, "me")
	order := c.NewOrder()
	d.Answer(p.await("agenda", func(m message) bool { return len(m.Offers) == 1 }).Offers[0], "accept").OK()
	held := p.await("agenda", func(m message) bool { return len(m.Orders) == 1 && len(m.Offers) == 0 }).Orders[0]

	c.Patch(company.OrderPath(order, ""), JSON{"version": held.Version, "cash_due": 700}).OK()
	p.await("agenda", func(m message) bool { return m.Orders[0].CashDue == 700 })
	c.Act(order, "assign", JSON{"driver_id": c.Hire().ID}).OK()
	p.await("agenda", func(m message) bool { return len(m.Orders) == 0 })

	c.OfferTo(d, c.ManualOrder())
	p.await("agenda", func(m message) bool { return len(m.Offers) == 1 })
	c.Wait(time.Minute)
	p.await("agenda", func(m message) bool { return len(m.Offers) == 0 })
}

func TestRevokingDevicesClosesTheirSockets(t *testing.T) {
	c := start(t)
	d := c.Hire()
	p := connect(t, c, d.Key, d.ID)
	c.Do(http.MethodDelete, d.Path("/devices"), nil).OK()
	assert.Equal(t, websocket.StatusPolicyViolation, p.closedWith())
}

func TestBrowserSendsItsKeyAsASubprotocolFromItsOwnSiteOnly(t *testing.T) {
	c := start(t)
	d := c.Hire()
	from := func(origin, key string) (phone, int) {
		return dial(t, c, "me", websocket.DialOptions{Subprotocols: []string{"reparto", "bearer." + key}, HTTPHeader: http.Header{"Origin": {origin}}})
	}
	p, _ := from(c.Server.PublicURL, d.Key)
	assert.Equal(t, "reparto", p.Subprotocol())
	assert.Equal(t, d.ID, p.await("agenda", nil).Driver)
	_, status := from("https://elsewhere.example", d.Key)
	assert.Equal(t, http.StatusForbidden, status)
	_, status = from(c.Server.PublicURL, "rk_GUESS")
	assert.Equal(t, http.StatusUnauthorized, status)
}

func TestSixthSocketEndsTheOldest(t *testing.T) {
	c := start(t)
	d := c.Hire()
	var phones []phone
	for range 6 {
		phones = append(phones, connect(t, c, d.Key, "me"))
	}
	assert.Equal(t, websocket.StatusGoingAway, phones[0].closedWith())
	phones[1].send(JSON{"heartbeat_at": c.Now()})
	phones[1].await("receipt", nil)
	assert.Equal(t, c.Now(), d.Record().LastSeen)
}

func TestDispatcherWatchesASocketButPostsNoFixes(t *testing.T) {
	c := start(t)
	d := c.Hire()
	p := connect(t, c, c.NewKey(auth.Dispatcher, "desk").Key, d.ID)
	p.send(JSON{"positions": []any{company.Fix(company.Near(0, 0), c.Now(), JSON{"driver_id": d.ID})}})
	assert.Equal(t, "forbidden", p.await("problem", nil).Code)
}
