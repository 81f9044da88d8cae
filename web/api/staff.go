package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/fault"
)

const sessionCookie = "reparto_session"

func (a *api) staff() {
	signIn(a, route{http.MethodPost, "/v1/setup", "set-up", "Create the owner by the set-up link, and sign in", anyone, http.StatusCreated}, a.Keys.SetUp)
	signIn(a, route{http.MethodPost, "/v1/password", "choose-password", "Choose a password by a link, and sign in", anyone, http.StatusCreated}, a.Keys.ChoosePassword)
	signIn(a, route{http.MethodPost, "/v1/sessions", "sign-in", "Sign in; the session is a cookie", anyone, http.StatusCreated}, a.Keys.SignIn)
	list(a, route{http.MethodGet, "/v1/sessions", "list-sessions", "List your sessions, or as an admin everyone's", staffOrMerchant, 0}, a.Keys.Sessions)
	get(a, route{http.MethodDelete, "/v1/sessions/{id}", "end-session", "Sign a browser out; `current` is this one", staffOrMerchant, 0},
		func(ctx context.Context, caller auth.Caller, id auth.KeyID) (auth.Session, error) {
			ended, err := a.Keys.EndSession(ctx, caller, id)
			if err == nil && ended.Current {
				a.setSession(echoOf(ctx), "", -1)
			}
			return ended, err
		})
	create(a, route{http.MethodPut, "/v1/password", "change-password", "Change your password, and end your other sessions", staffOrMerchant, 0},
		func(ctx context.Context, caller auth.Caller, change auth.PasswordChange) (auth.Member, error) {
			return a.Keys.ChangePassword(ctx, caller, visitor(echoOf(ctx)), change)
		})

	list(a, route{http.MethodGet, "/v1/staff", "list-staff", "List the staff, or a merchant's logins", admins, 0}, anyCaller(a.Keys.Staff))
	create(a, route{http.MethodPost, "/v1/staff", "invite-member", "Add a member of staff or a merchant's login, with a link to choose a password", admins, http.StatusCreated},
		func(ctx context.Context, _ auth.Caller, n auth.NewMember) (auth.Member, error) {
			return a.Keys.Invite(ctx, a.PublicURL, n)
		})
	act(a, route{http.MethodPatch, "/v1/staff/{id}", "change-member", "Rename or disable a member, or change their role", admins, 0}, a.Keys.ChangeMember)
	get(a, route{http.MethodPost, "/v1/staff/{id}/link", "recover-member", "Make a link at which a member chooses a new password", admins, http.StatusCreated},
		func(ctx context.Context, _ auth.Caller, id string) (auth.Member, error) {
			return a.Keys.Recover(ctx, a.PublicURL, id)
		})
}

// signIn makes a handler of a method that starts a session.
func signIn[Body any](a *api, r route, fn func(context.Context, auth.Visitor, Body) (auth.Session, error)) {
	create(a, r, func(ctx context.Context, _ auth.Caller, body Body) (auth.Session, error) {
		c := echoOf(ctx)
		if err := checkOrigin(c.Request()); err != nil {
			return auth.Session{}, err
		}
		session, err := fn(ctx, visitor(c), body)
		if err == nil {
			a.setSession(c, session.Secret, int(auth.SessionLifetime.Seconds()))
		}
		return session, err
	})
}

// visitor believes X-Forwarded-For only from a proxy on this machine or its private network.
func visitor(c echo.Context) auth.Visitor {
	return auth.Visitor{Address: echo.ExtractIPFromXFFHeader()(c.Request()), Browser: c.Request().UserAgent()}
}

func (a *api) setSession(c echo.Context, secret string, seconds int) {
	c.SetCookie(&http.Cookie{
		Name: sessionCookie, Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(c.Request().Header.Get("Origin"), "https:") || c.Scheme() == "https",
	})
}

// SessionOf returns the secret in a request's cookie. Another site's page gets no use of it:
// it can neither change anything with it, nor open a WebSocket, which no same-origin policy guards.
func SessionOf(r *http.Request) string {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil || checkOrigin(r) != nil || r.Header.Get("Upgrade") != "" {
		return ""
	}
	return cookie.Value
}

func checkOrigin(r *http.Request) error {
	if new(http.CrossOriginProtection).Check(r) != nil {
		return fault.New(fault.KindForbidden, "this request comes from another site's page")
	}
	return nil
}
