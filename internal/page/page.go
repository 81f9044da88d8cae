// Package page owns the shape of every list: items, and a cursor while there are more.
package page

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"reparto/internal/fault"
)

// Request asks for one page.
type Request struct {
	Cursor string `query:"cursor" maxLength:"300" doc:"The next_cursor of the page before"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// Of is one page of a list.
type Of[T any] struct {
	Items      []T    `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Present while there are more items"`
}

// After returns the key of the last item of the page before, or the zero key.
func After[Key any](r Request) (Key, error) {
	var key Key
	if r.Cursor == "" {
		return key, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(r.Cursor)
	if err != nil || strings.Contains(string(text), `\u0000`) || json.Unmarshal(text, &key) != nil {
		return key, fault.Invalid("cursor", "pass the next_cursor of this list, unchanged")
	}
	return key, nil
}

// Cut makes a page from up to one item more than the request's limit.
func Cut[T, Key any](r Request, items []T, key func(T) Key) (Of[T], error) {
	if len(items) <= r.Limit {
		return All(items), nil
	}
	text, err := json.Marshal(key(items[r.Limit-1]))
	return Of[T]{Items: items[:r.Limit], NextCursor: base64.RawURLEncoding.EncodeToString(text)}, err
}

// All makes the only page of a list.
func All[T any](items []T) Of[T] {
	if items == nil {
		items = []T{}
	}
	return Of[T]{Items: items}
}
