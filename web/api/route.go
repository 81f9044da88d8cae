package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/once"
	"reparto/web/problem"
)

// Who may call a route. Whose records they may touch is for the feature to say.
var (
	anyone           []auth.Role
	admins           = []auth.Role{auth.Admin}
	adminOrMerchant  = []auth.Role{auth.Admin, auth.Merchant}
	drivers          = []auth.Role{auth.Driver}
	staff            = []auth.Role{auth.Admin, auth.Dispatcher}
	staffOrDriver    = []auth.Role{auth.Admin, auth.Dispatcher, auth.Driver}
	staffOrMerchant  = []auth.Role{auth.Admin, auth.Dispatcher, auth.Merchant}
	partiesToAnOrder = []auth.Role{auth.Admin, auth.Dispatcher, auth.Merchant, auth.Driver}
	positionSenders  = []auth.Role{auth.Admin, auth.Gateway, auth.Driver, auth.Tracker}
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxIdempotencyKey = 255
)

type route struct {
	method, path string
	id, summary  string
	roles        []auth.Role
	status       int // 0 means 200
}

// The shapes of input that most routes have.
type (
	byID[ID ~string] struct {
		ID ID `path:"id"`
	}
	withBody[Body any] struct {
		Body Body
	}
	byIDWithBody[ID ~string, Body any] struct {
		ID   ID `path:"id"`
		Body Body
	}
)

type requestKey struct{}

// request is what a typed handler needs from the raw one.
type request struct {
	echo   echo.Context
	caller auth.Caller
}

func echoOf(ctx context.Context) echo.Context { return ctx.Value(requestKey{}).(request).echo }

// handle adds a route whose input huma validates against its types.
func handle[In, Out any](a *api, r route, fn func(context.Context, auth.Caller, *In) (Out, error)) {
	register(a, a.validated(r, prepareBody), fn)
}

// handleFile is handle for a route that answers with a file.
func handleFile[In any](a *api, r route, mediaType string, fn func(context.Context, auth.Caller, *In) ([]byte, error)) {
	op := a.validated(r, prepareBody)
	givesFile(mediaType)(&op)
	register(a, op, func(ctx context.Context, caller auth.Caller, in *In) ([]byte, error) {
		file, err := fn(ctx, caller, in)
		if err == nil {
			echoOf(ctx).Response().Header().Set("Content-Type", mediaType)
		}
		return file, err
	})
}

// validated describes a route that goes on to huma once prepare has seen the request.
func (a *api) validated(r route, prepare func(echo.Context) error) huma.Operation {
	return a.operation(r, func(ctx huma.Context, c echo.Context, caller auth.Caller, next func(huma.Context)) error {
		if err := prepare(c); err != nil {
			return err
		}
		next(huma.WithValue(ctx, requestKey{}, request{c, caller}))
		return nil
	})
}

func register[In, Out any](a *api, op huma.Operation, fn func(context.Context, auth.Caller, *In) (Out, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*struct{ Body Out }, error) {
		req := ctx.Value(requestKey{}).(request)
		ctx, err := a.keyed(ctx, req.echo, req.caller, in)
		var out Out
		if err == nil {
			out, err = fn(ctx, req.caller, in)
		}
		if err != nil {
			return nil, problem.Prepare(req.echo, a.Log, err)
		}
		return &struct{ Body Out }{out}, nil
	})
}

// handleRaw adds a route that reads and writes for itself. In and Out only describe it.
func handleRaw[In, Out any](a *api, r route, fn func(echo.Context, auth.Caller) error, describe ...func(*huma.Operation)) {
	op := a.operation(r, func(_ huma.Context, c echo.Context, caller auth.Caller, _ func(huma.Context)) error {
		return fn(c, caller)
	})
	for _, change := range describe {
		change(&op)
	}
	huma.Register(a.huma, op, func(context.Context, *In) (*struct{ Body Out }, error) { return nil, nil })
}

// operation describes a route, and puts its permission check before anything else that it does.
func (a *api) operation(r route, serve func(huma.Context, echo.Context, auth.Caller, func(huma.Context)) error) huma.Operation {
	op := huma.Operation{
		Method: r.method, Path: r.path, OperationID: r.id, Summary: r.summary,
		Tags:          []string{strings.Split(strings.TrimPrefix(r.path, "/v1"), "/")[1]},
		DefaultStatus: cmp.Or(r.status, http.StatusOK),
		MaxBodyBytes:  -1, BodyReadTimeout: -1, // prepareBody has applied both limits
	}
	if r.roles != nil {
		op.Security, op.Description = []map[string][]string{{"key": {}}}, fmt.Sprintf("Roles: %v.", r.roles)
	}
	if r.method == http.MethodPost && r.path != positionsPath {
		op.Parameters = []*huma.Param{{
			Name: idempotencyHeader, In: "header", Description: "A repeat with the same key gets the first answer",
			Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(maxIdempotencyKey)},
		}}
	}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		c := humaecho.UnwrapV4(ctx)
		caller, err := a.admit(c, r.roles)
		if err == nil {
			err = serve(ctx, c, caller, next)
		}
		if err != nil {
			c.Error(err)
		}
	}}
	return op
}

func (a *api) admit(c echo.Context, roles []auth.Role) (caller auth.Caller, err error) {
	if roles != nil {
		secret := secretOf(c.Request())
		if secret == "" {
			return caller, fault.New(fault.KindUnauthenticated, "send a key in the header `Authorization: Bearer KEY`")
		}
		if caller, err = a.Keys.Authenticate(c.Request().Context(), secret); err != nil {
			return caller, err
		}
		if err := caller.Require(roles...); err != nil {
			return caller, err
		}
	}
	return caller, checkURL(c)
}

// secretOf also looks among a WebSocket's subprotocols, since a browser can set no other header on one, and at the session's cookie.
func secretOf(r *http.Request) string {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	_, secret, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), "bearer.")
	secret, _, _ = strings.Cut(secret, ",")
	return cmp.Or(secret, SessionOf(r))
}

// keyed marks ctx with the request's idempotency key, if it has one. The input
// is compared as parsed, so spacing and the order of fields do not matter.
func (a *api) keyed(ctx context.Context, c echo.Context, caller auth.Caller, input any) (context.Context, error) {
	key := c.Request().Header.Get(idempotencyHeader)
	if key == "" || c.Request().Method != http.MethodPost {
		return ctx, nil
	}
	if len(key) > maxIdempotencyKey || !storable(key) {
		return ctx, fault.Invalid(idempotencyHeader, "use text of up to %d bytes, such as a UUID", maxIdempotencyKey)
	}
	if timed, ok := input.(interface{ withoutSentAt() any }); ok {
		input = timed.withoutSentAt()
	}
	content, err := json.Marshal([]any{c.Request().URL.Path, input})
	return once.With(ctx, once.Request{Caller: caller.Owner(), Key: key, Content: content, At: a.Clock()}), err
}

// withoutSentAt lets a phone stamp each retry with its clock, and still be repeating itself.
func (in byIDWithBody[ID, Body]) withoutSentAt() any {
	unstamp(&in.Body)
	return in
}

func (in withBody[Body]) withoutSentAt() any {
	unstamp(&in.Body)
	return in
}

func unstamp(body any) {
	if timed, ok := body.(interface{ Unstamp() }); ok {
		timed.Unstamp()
	}
}
