package api_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/auth"
	"reparto/internal/testkit/company"
)

const password = "tres palabras aquí"

// browser keeps cookies, and sends no key.
type browser struct {
	t      *testing.T
	c      *company.Company
	http   *http.Client
	header http.Header
	last   *http.Response
	body   string
}

func newBrowser(t *testing.T, c *company.Company) *browser {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &browser{t: t, c: c, http: &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}, header: http.Header{}}
}

func (b *browser) do(method, path string, body any) int {
	text, err := json.Marshal(body)
	require.NoError(b.t, err)
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.c.Server.PublicURL+path, bytes.NewReader(text))
	require.NoError(b.t, err)
	request.Header = b.header.Clone()
	b.last, err = b.http.Do(request)
	require.NoError(b.t, err)
	defer b.last.Body.Close()
	text, err = io.ReadAll(b.last.Body)
	require.NoError(b.t, err)
	b.body = string(text)
	return b.last.StatusCode
}

func (b *browser) signIn(email, password string) int {
	return b.do(http.MethodPost, "/v1/sessions", JSON{"email": email, "password": password})
}

func (b *browser) signedIn() bool { return b.do(http.MethodGet, "/v1/orders", nil) == http.StatusOK }

func tokenOf(link string) string {
	_, token, _ := strings.Cut(link, "#")
	return token
}

// join invites a member, who follows the link.
func join(t *testing.T, c *company.Company, email string, role auth.Role) (*browser, auth.Member) {
	m, b := company.Read[auth.Member](c.Post("/v1/staff", JSON{"name": "Ana", "email": email, "role": role})), newBrowser(t, c)
	require.Equal(t, http.StatusCreated, b.do(http.MethodPost, "/v1/password", JSON{"token": tokenOf(m.Link), "password": password}), b.body)
	return b, m
}

func TestSetUpLinkCreatesOneOwner(t *testing.T) {
	c := start(t)
	link, err := c.Server.Keys.SetupLink(t.Context(), "")
	require.NoError(t, err)
	owner := func(token, email, password string) JSON {
		return JSON{"token": token, "name": "Marta", "email": email, "password": password}
	}
	c.Post("/v1/setup", owner("", "marta@example.com", password)).Refused(http.StatusUnprocessableEntity, "invalid_link")
	c.Post("/v1/setup", owner(tokenOf(link), "marta@example.com", "short")).Refused(http.StatusUnprocessableEntity, "password_short")
	c.Post("/v1/setup", owner(tokenOf(link), "marta", password)).Blames("email")

	b := newBrowser(t, c)
	require.Equal(t, http.StatusCreated, b.do(http.MethodPost, "/v1/setup", owner(tokenOf(link), " Marta@Example.com", password)))
	cookie := b.last.Cookies()[0]
	assert.True(t, cookie.HttpOnly)
	assert.NotContains(t, b.body, cookie.Value)
	assert.Equal(t, http.StatusOK, b.do(http.MethodGet, "/v1/settings", nil))
	c.Post("/v1/setup", owner(tokenOf(link), "other@example.com", password)).Refused(http.StatusUnprocessableEntity, "invalid_link")
	link, err = c.Server.Keys.SetupLink(t.Context(), "")
	require.NoError(t, err)
	assert.Empty(t, link)

	assert.Equal(t, http.StatusCreated, newBrowser(t, c).signIn("marta@example.com", "tres palabras aqui\u0301"), "however the accent is composed")
	c.Patch("/v1/staff/"+string(company.List[auth.Member](c.Caller, "/v1/staff")[0].ID), JSON{"disabled": true}).Conflict("last_admin")
}

func TestGuessingIsThrottledWithoutLockingTheMemberOut(t *testing.T) {
	c := start(t)
	ana, _ := join(t, c, "ana@example.com", auth.Dispatcher)
	stranger := newBrowser(t, c)
	stranger.header.Set("X-Forwarded-For", "203.0.113.7")
	for range 5 {
		require.Equal(t, http.StatusUnprocessableEntity, stranger.signIn("ana@example.com", "a wrong guess"))
	}
	wrongPassword := stranger.body
	assert.Equal(t, http.StatusTooManyRequests, stranger.signIn("ana@example.com", password))
	assert.Equal(t, http.StatusCreated, ana.signIn("ana@example.com", password))
	stranger.signIn("nobody@example.com", password)
	assert.Equal(t, wrongPassword, stranger.body, "it does not tell who has an account")
	c.Clock.Advance(time.Minute)
	assert.Equal(t, http.StatusCreated, stranger.signIn("ana@example.com", password))
}

func TestSessionEndsWhenRevokedOrOldOrItsMemberChanges(t *testing.T) {
	c := start(t)
	ana, member := join(t, c, "ana@example.com", auth.Dispatcher)
	luis, _ := join(t, c, "luis@example.com", auth.Dispatcher)
	path := "/v1/staff/" + string(member.ID)
	anas := company.List[auth.Session](c.Caller, "/v1/sessions")[0]
	assert.Equal(t, http.StatusNotFound, luis.do(http.MethodDelete, "/v1/sessions/"+string(anas.ID), nil))
	luis.do(http.MethodGet, "/v1/sessions", nil)
	assert.NotContains(t, luis.body, anas.ID)
	assert.NotContains(t, string(c.Get("/v1/keys").OK().Body), anas.ID)

	for name, end := range map[string]func(){
		"revoked": func() {
			for _, s := range company.List[auth.Session](c.Caller, "/v1/sessions") {
				c.Do(http.MethodDelete, "/v1/sessions/"+string(s.ID), nil).OK()
			}
		},
		"signed out": func() { ana.do(http.MethodDelete, "/v1/sessions/current", nil) },
		"old":        func() { c.Clock.Advance(auth.SessionLifetime) },
		"disabled": func() {
			c.Patch(path, JSON{"disabled": true}).OK()
			assert.Equal(t, http.StatusUnprocessableEntity, ana.signIn(member.Email, password))
			c.Patch(path, JSON{"disabled": false}).OK()
		},
		"password changed elsewhere": func() {
			other := newBrowser(t, c)
			other.signIn(member.Email, password)
			assert.Equal(t, http.StatusUnprocessableEntity, other.do(http.MethodPut, "/v1/password", JSON{"current": "not it", "password": password}))
			assert.Equal(t, http.StatusOK, other.do(http.MethodPut, "/v1/password", JSON{"current": password, "password": password}))
			assert.True(t, other.signedIn())
		},
	} {
		ana.signIn(member.Email, password)
		require.True(t, ana.signedIn(), name)
		end()
		assert.False(t, ana.signedIn(), name)
	}
}

func TestPasswordLinkWorksOnceAndNotForLong(t *testing.T) {
	c := start(t)
	_, member := join(t, c, "ana@example.com", auth.Dispatcher)
	follow := func(link string) company.Answer {
		return c.Post("/v1/password", JSON{"token": tokenOf(link), "password": password})
	}
	fresh := func() string {
		return company.Read[auth.Member](c.Post("/v1/staff/"+string(member.ID)+"/link", nil)).Link
	}
	follow(member.Link).Refused(http.StatusUnprocessableEntity, "invalid_link")
	replaced, late := fresh(), fresh()
	follow(replaced).Refused(http.StatusUnprocessableEntity, "invalid_link")
	c.Clock.Advance(73 * time.Hour)
	follow(late).Refused(http.StatusUnprocessableEntity, "invalid_link")
	follow(fresh()).Is(http.StatusCreated)
	invite := func() auth.Member {
		return company.Read[auth.Member](c.Once("k").Post("/v1/staff", JSON{"name": "Luis", "email": "luis@example.com", "role": "admin"}))
	}
	c.Patch("/v1/staff/"+string(invite().ID), JSON{"disabled": true}).OK()
	follow(invite().Link).Refused(http.StatusUnprocessableEntity, "invalid_link")
	c.Post("/v1/staff", JSON{"name": "Ana", "email": "ANA@example.com", "role": "admin"}).Refused(http.StatusUnprocessableEntity, "email_taken")
}

func TestAnotherSiteCannotActWithTheCookie(t *testing.T) {
	c := start(t)
	ana, _ := join(t, c, "ana@example.com", auth.Dispatcher)
	order, d := c.ManualOrder(), c.Hire()
	for _, header := range []http.Header{{"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://elsewhere.example"}}} {
		ana.header = header
		assert.Equal(t, http.StatusUnauthorized, ana.do(http.MethodPost, company.OrderPath(order, "/cancel"), nil))
		assert.Equal(t, http.StatusForbidden, ana.signIn("ana@example.com", password))
	}
	ana.header = http.Header{"Upgrade": {"websocket"}, "Connection": {"Upgrade"}}
	assert.Equal(t, http.StatusUnauthorized, ana.do(http.MethodGet, d.Path("/socket"), nil))

	ana.header = http.Header{"Sec-Fetch-Site": {"same-origin"}}
	assert.Equal(t, http.StatusOK, ana.do(http.MethodPost, company.OrderPath(order, "/cancel"), nil))
	assert.Equal(t, "Ana", c.Events(order)[1].ActorName)
}

func TestPagesMayLoadFromNoOtherHostButTheChosenTiles(t *testing.T) {
	c := start(t)
	policy := func() string { return c.As("").Get("/console/").OK().Header.Get("Content-Security-Policy") }
	assert.Contains(t, policy(), "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';")
	assert.NotRegexp(t, `http|'unsafe|\*`, policy())
	for _, bad := range []string{"https://a.example; script-src */{z}/{x}/{y}", "javascript:{z}{x}{y}", "https://a.example/map.png"} {
		c.Patch("/v1/settings", JSON{"tile_url": bad}).Blames("tile_url")
	}
	c.Patch("/v1/settings", JSON{"tile_url": "https://tiles.example/{z}/{x}/{y}.png?key=secret"}).OK()
	assert.Contains(t, policy(), "connect-src 'self' https://tiles.example;")
	assert.NotContains(t, string(c.As("").Get("/console/").Body)+string(c.Hire().Get("/v1/company").OK().Body), "secret")
}
