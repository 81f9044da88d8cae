// Package fault owns the errors that a caller is meant to see. Any other error
// is a failure of the server, and its text stays in the log.
package fault

import (
	"errors"
	"fmt"
)

// Kind is the class of a fault. The web layer maps each to one HTTP status.
type Kind string

// The kinds of fault.
const (
	KindInvalid         Kind = "invalid"
	KindUnauthenticated Kind = "unauthenticated"
	KindForbidden       Kind = "forbidden"
	KindNotFound        Kind = "not_found"
	KindConflict        Kind = "conflict"
	KindTooLarge        Kind = "too_large"
	KindThrottled       Kind = "too_many_requests"
	KindUnavailable     Kind = "unavailable"
	KindNoRoom          Kind = "insufficient_storage"
)

// Error says what happened and what to do next.
type Error struct {
	Kind    Kind   `json:"kind"`
	Code    string `json:"code"`            // stable, for programs
	Field   string `json:"field,omitempty"` // the input at fault
	Message string `json:"message"`
}

func (e *Error) Error() string {
	if e.Field != "" {
		return e.Field + ": " + e.Message
	}
	return e.Message
}

// Final reports whether sending the same request again is pointless.
func (e *Error) Final() bool {
	return e.Kind != KindUnavailable && e.Kind != KindNoRoom && e.Kind != KindThrottled
}

// As returns the fault in err's chain, or nil.
func As(err error) *Error {
	f, _ := errors.AsType[*Error](err)
	return f
}

// New returns a fault whose code is its kind.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Code: string(kind), Message: fmt.Sprintf(format, args...)}
}

// WithCode gives the fault a more exact code.
func (e *Error) WithCode(code string) *Error {
	e.Code = code
	return e
}

// Invalid blames one field of the input.
func Invalid(field, format string, args ...any) *Error {
	e := New(KindInvalid, format, args...)
	e.Field = field
	return e
}

// NotFound is also the answer for a record that belongs to someone else.
func NotFound(what string) *Error {
	return New(KindNotFound, "there is no such %s; check the id", what)
}

// Conflict says that the state of a record forbids the request.
func Conflict(code, format string, args ...any) *Error {
	return New(KindConflict, format, args...).WithCode(code)
}
