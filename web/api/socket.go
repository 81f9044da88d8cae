package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/web/problem"
)

const (
	socketProtocol   = "reparto"
	socketsPerDriver = 5
	// A quiet connection is pinged often enough to keep a proxy or a mobile network from dropping it.
	pingEvery = 25 * time.Second
	// streamPatience is how long the other end has to take a message or answer a ping.
	streamPatience = 15 * time.Second
)

// The messages that go down a socket.
type (
	agendaMessage struct {
		Type string `json:"type"`
		dispatch.Agenda
	}
	receiptMessage struct {
		Type string `json:"type"`
		fleet.Receipt
	}
	problemMessage struct {
		Type string `json:"type"`
		*problem.Problem
	}
)

// socket is one phone's connection. Only its reader has a goroutine all the
// time, because a large fleet keeps many thousands open.
type socket struct {
	*api
	ctx     context.Context // ends when the server wants the socket closed
	conn    *websocket.Conn
	secret  string
	caller  auth.Caller
	driver  ids.Driver
	buffers fixPool

	changes atomic.Int64 // not yet pushed
	heard   atomic.Bool  // since the last check
}

func (a *api) openSocket(c echo.Context, caller auth.Caller, buffers fixPool) error {
	driver, err := a.Fleet.Get(c.Request().Context(), caller, ids.Driver(c.Param("id")))
	if err != nil {
		return err
	}
	if !c.IsWebSocket() {
		return fault.Invalid("Upgrade", "open this address as a WebSocket, or poll the agenda instead")
	}
	ctx, done, err := a.Streams.open(caller.Owner()+string(driver.ID), socketsPerDriver)
	if err != nil {
		return err
	}
	conn, err := websocket.Accept(c.Response(), c.Request(), &websocket.AcceptOptions{
		Subprotocols: []string{socketProtocol}, OriginPatterns: []string{a.PublicURL},
	})
	if err != nil {
		done()
		return nil //nolint:nilerr // Accept has answered
	}
	conn.SetReadLimit(maxPositionsBody)
	s := &socket{api: a, ctx: ctx, conn: conn, secret: secretOf(c.Request()), caller: caller, driver: driver.ID, buffers: buffers}
	go func() {
		defer done()
		s.serve()
	}()
	return nil
}

func (s *socket) serve() {
	defer s.conn.CloseNow() //nolint:errcheck // fails if it is closed already
	context.AfterFunc(s.ctx, func() { _ = s.conn.Close(websocket.StatusGoingAway, "connect again") })
	defer s.Fleet.Changes.Watch(s.driver, s.changed)()
	s.changed()
	s.keepAlive()
	for {
		_, message, err := s.conn.Reader(context.Background())
		if err != nil || s.receive(message) != nil {
			return
		}
	}
}

// receive answers one batch. It fails only if the connection has.
func (s *socket) receive(message io.Reader) error {
	s.heard.Store(true)
	b := s.buffers.get()
	defer s.buffers.put(b)
	if _, err := b.body.ReadFrom(message); err != nil {
		return err
	}
	var receipt fleet.Receipt
	err := s.authenticate()
	if err == nil {
		err = s.caller.Require(positionSenders...)
	}
	if err == nil {
		receipt, err = s.record(s.ctx, s.caller, b.body.Bytes(), b)
	}
	if err != nil {
		return s.send(problemMessage{"problem", s.explain(err)})
	}
	return s.send(receiptMessage{"receipt", receipt})
}

// changed starts a push unless one is under way, which will then go round again.
func (s *socket) changed() {
	if s.changes.Add(1) > 1 {
		return
	}
	go func() {
		for pushed := s.changes.Load(); pushed > 0; pushed = s.changes.Add(-pushed) {
			err := s.push()
			for ; db.Passing(err) && s.ctx.Err() == nil; err = s.push() {
				time.Sleep(time.Second)
			}
			if err != nil {
				_ = s.conn.Close(websocket.StatusInternalError, s.explain(err).Code)
			}
		}
	}()
}

func (s *socket) push() error {
	if err := s.authenticate(); err != nil {
		return err
	}
	agenda, err := s.Desk.Agenda(s.ctx, s.caller, s.driver)
	if err == nil {
		_ = s.send(agendaMessage{"agenda", agenda}) // a failure closes the connection
	}
	return err
}

// authenticate closes the socket if its key has been revoked.
func (s *socket) authenticate() error {
	_, err := s.Keys.Authenticate(s.ctx, s.secret)
	if fault.As(err) != nil {
		_ = s.conn.Close(websocket.StatusPolicyViolation, "unauthenticated")
	}
	return err
}

func (s *socket) keepAlive() {
	time.AfterFunc(pingEvery, func() {
		ctx, cancel := context.WithTimeout(s.ctx, streamPatience)
		defer cancel()
		if s.ctx.Err() == nil && (s.heard.Swap(false) || s.conn.Ping(ctx) == nil) {
			s.keepAlive()
		} else {
			_ = s.conn.CloseNow()
		}
	})
}

func (s *socket) send(message any) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), streamPatience)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, text)
}

func (s *socket) explain(err error) *problem.Problem {
	p := problem.Of(err)
	if p.Status == http.StatusInternalServerError {
		s.Log.Error("socket failed", "error", err)
	}
	return p
}
