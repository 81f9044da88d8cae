package messages_test

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"maps"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/messages"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/loopback"
)

type JSON = company.JSON

const secret = "s3cret/+token"

func start(t *testing.T) *company.Company {
	t.Parallel()
	c := company.Start(t)
	c.Server.Post.SetFreeSpace(50e9)
	c.Patch("/v1/settings", JSON{"company_name": "Envíos Sur"}).OK()
	return c
}

func with(base, more JSON) JSON {
	base = maps.Clone(base)
	maps.Copy(base, more)
	return base
}

// box collects what a server is given.
type box[T any] struct {
	mu    sync.Mutex
	items []T
}

func (b *box[T]) add(item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.items = append(b.items, item)
}

func (b *box[T]) all() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.items)
}

type email struct {
	to, subject, body string
	header            mail.Header
}

// relay is a real SMTP server. It refuses gone@ for good, and busy@ the first time.
type relay struct {
	box[email]
	asked box[string]
	setup JSON
}

func newRelay(t *testing.T, security string) *relay {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	listener, err := loopback.Listen(t.Context())
	require.NoError(t, err)
	r := &relay{setup: JSON{
		"host": "127.0.0.1", "port": listener.Addr().(*net.TCPAddr).Port, "security": security, "username": "sur", "password": secret, "from": "avisos@example.com",
		"certificate": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{relay: r}, nil }))
	switch secure := (&tls.Config{Certificates: lender.TLS.Certificates}); security {
	case "starttls":
		server.TLSConfig = secure
	case "tls":
		listener = tls.NewListener(listener, secure)
	default:
		server.AllowInsecureAuth = true
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return r
}

func useRelay(t *testing.T, c *company.Company) *relay {
	r := newRelay(t, "starttls")
	c.Put("/v1/messaging/email", r.setup).OK()
	return r
}

type session struct {
	*relay
	to       []string
	loggedIn bool
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (s *session) Reset()                 { s.to = nil }
func (*session) Logout() error            { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if s.loggedIn = password == secret; !s.loggedIn {
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	first := !slices.Contains(s.asked.all(), to)
	switch s.asked.add(to); {
	case strings.HasPrefix(to, "gone@"):
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	case strings.HasPrefix(to, "busy@") && first:
		return &smtp.SMTPError{Code: 451, Message: "try later"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	m, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(m.Body))
	s.add(email{strings.Join(s.to, ","), subject, string(body), m.Header})
	return err
}

type sms struct {
	*http.Request
	body string
}

type gateway struct {
	box[sms]
	setup JSON
}

// useGateway sets up a gateway like Twilio's. With no answer given, it takes everything.
func useGateway(t *testing.T, c *company.Company, answer http.HandlerFunc) *gateway {
	g := &gateway{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if g.add(sms{r, string(body)}); answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(server.Close)
	g.setup = JSON{"url": server.URL + "/sms", "username": "AC1", "password": secret, "form": JSON{"To": "{to}", "Body": "{text}", "From": "+34955000000"}}
	c.Put("/v1/messaging/sms", g.setup).OK()
	return g
}

func door(fields JSON) JSON {
	at := company.Near(1000, 0)
	return JSON{"dropoff": with(JSON{"lat": at.Lat, "lon": at.Lon}, fields)}
}

// outcomes waits until none of an order's messages is pending, and lists them oldest first.
func outcomes(t *testing.T, c *company.Company, order ids.Order) (all []string) {
	t.Helper()
	var log []messages.Message
	testkit.Eventually(t, "the messages are dealt with", func() bool {
		log = company.List[messages.Message](c.Caller, company.OrderPath(order, "/messages"))
		return !slices.ContainsFunc(log, func(m messages.Message) bool { return m.State == messages.Pending })
	})
	for _, m := range slices.Backward(log) {
		all = append(all, string(m.Channel)+" "+string(m.Kind)+" "+string(m.State))
	}
	return all
}

func trial(c *company.Company, channel, to string) messages.Message {
	return company.Read[messages.Message](c.Post("/v1/messaging/trial", JSON{"channel": channel, "to": to}).OK())
}
