// Package problem owns the one shape of an error in HTTP: RFC 9457 problem+json with a stable code.
package problem

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/labstack/echo/v4"

	"reparto/internal/db"
	"reparto/internal/fault"
)

const contentType = "application/problem+json"

// Problem is the body of every error.
type Problem struct {
	Title  string  `json:"title"`
	Status int     `json:"status"`
	Code   string  `json:"code" doc:"Stable, for programs"`
	Detail string  `json:"detail" doc:"What happened and what to do next"`
	Errors []Field `json:"errors,omitempty" doc:"The fields at fault"`
}

// Field is what is wrong with one field of the input.
type Field struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus is for huma.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is for huma.
func (p *Problem) ContentType(string) string { return contentType }

// New returns a problem whose code is the name of its status.
func New(status int, detail string) *Problem {
	title := http.StatusText(status)
	return &Problem{Title: title, Status: status, Code: strings.ToLower(strings.ReplaceAll(title, " ", "_")), Detail: detail}
}

// Invalid blames fields of the input.
func Invalid(fields ...Field) *Problem {
	messages := make([]string, len(fields))
	for i, f := range fields {
		messages[i] = f.Field + ": " + f.Message
	}
	p := Of(fault.New(fault.KindInvalid, "%s", strings.Join(messages, "; ")))
	p.Errors = fields
	return p
}

func status(kind fault.Kind) int {
	switch kind {
	case fault.KindInvalid:
		return http.StatusUnprocessableEntity
	case fault.KindUnauthenticated:
		return http.StatusUnauthorized
	case fault.KindForbidden:
		return http.StatusForbidden
	case fault.KindNotFound:
		return http.StatusNotFound
	case fault.KindConflict:
		return http.StatusConflict
	case fault.KindTooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.KindThrottled:
		return http.StatusTooManyRequests
	case fault.KindUnavailable:
		return http.StatusServiceUnavailable
	case fault.KindNoRoom:
		return http.StatusInsufficientStorage
	default:
		return http.StatusInternalServerError
	}
}

// Of says what a caller may be told of err. The text of an unexpected error is not among it.
func Of(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if f := fault.As(err); f != nil {
		p := New(status(f.Kind), f.Error())
		if p.Code = f.Code; f.Field != "" {
			p.Errors = []Field{{f.Field, f.Message}}
		}
		return p
	}
	if e, ok := errors.AsType[*echo.HTTPError](err); ok {
		return New(e.Code, "nothing answers that method at that path; /openapi.json lists what does")
	}
	if db.Passing(err) {
		return Of(fault.New(fault.KindUnavailable, "the database is busy or away; send the same request again in a moment"))
	}
	return New(http.StatusInternalServerError, "the server failed; send the same request again, and look in its log for the cause")
}

// OfBody explains a failure to read a request's body.
func OfBody(err error) error {
	if e, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.New(fault.KindTooLarge, "the body of this request may have up to %d MB", e.Limit>>20)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// Not 408, which a client would take as final.
		return fault.New(fault.KindUnavailable, "the body took too long to arrive; send it again").WithCode("body_timeout")
	}
	return fault.Invalid("body", "it was cut short or is malformed")
}

// Prepare logs err if it is the server's failure, and sets the headers that go with its problem.
func Prepare(c echo.Context, log *slog.Logger, err error) *Problem {
	p := Of(err)
	switch {
	case p.Status == http.StatusUnauthorized:
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	case p.Status == http.StatusTooManyRequests:
		c.Response().Header().Set("Retry-After", "60")
	case p.Status >= http.StatusInternalServerError:
		wait := "1"
		if p.Status == http.StatusInsufficientStorage {
			wait = "60" // somebody has to free the space
		}
		c.Response().Header().Set("Retry-After", wait)
		if c.Request().Context().Err() == nil {
			// The route, not the path, which may hold a secret.
			log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "status", p.Status, "error", err)
		}
	}
	return p
}

// Handler answers for whatever fails outside huma.
func Handler(log *slog.Logger) echo.HTTPErrorHandler {
	return func(err error, c echo.Context) {
		if p := Prepare(c, log, err); !c.Response().Committed {
			body, _ := json.Marshal(p)              //nolint:errchkjson // strings and numbers only
			_ = c.Blob(p.Status, contentType, body) // the caller has gone
		}
	}
}
