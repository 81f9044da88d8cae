package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"reparto/internal/fault"
	"reparto/web/problem"
)

const (
	maxBody = 1 << 20
	// maxFieldsBlamed keeps an answer from being larger than its request.
	maxFieldsBlamed = 20
)

// storable reports whether both databases take the text.
func storable(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func unstorable(field string) error {
	return fault.Invalid(field, "text must be UTF-8, without the NUL character")
}

func checkURL(c echo.Context) error {
	if !storable(c.Request().URL.Path) {
		return unstorable("path")
	}
	if c.Request().URL.RawQuery == "" {
		return nil
	}
	for name, values := range c.QueryParams() {
		if !storable(values[0]) {
			return unstorable(name)
		}
	}
	return nil
}

// readBody appends a whole body of up to limit bytes to buffer.
func readBody(c echo.Context, buffer *bytes.Buffer, limit int64) ([]byte, error) {
	if c.Request().ContentLength > limit {
		return nil, problem.OfBody(&http.MaxBytesError{Limit: limit})
	}
	if _, err := buffer.ReadFrom(http.MaxBytesReader(c.Response().Writer, c.Request().Body, limit)); err != nil {
		return nil, problem.OfBody(err)
	}
	return bytes.TrimPrefix(buffer.Bytes(), []byte("\ufeff")), nil
}

// prepareBody hands huma a body that is JSON whatever it was labelled, as curl
// labels it a form, and that is {} if it was empty.
func prepareBody(c echo.Context) error {
	request := c.Request()
	if request.Method == http.MethodGet {
		return nil
	}
	body, err := readBody(c, &bytes.Buffer{}, maxBody)
	if err != nil {
		return err
	}
	if trimmed := bytes.TrimSpace(body); len(trimmed) == 0 || string(trimmed) == "null" {
		body = []byte("{}")
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if utf8.Valid(body) && !bytes.Contains(body, []byte(`\u0000`)) {
		return nil
	}
	var parsed any
	if json.Unmarshal([]byte(strings.ToValidUTF8(string(body), `\u0000`)), &parsed) != nil {
		return unstorable("body")
	}
	return checkText("body", parsed)
}

// checkText blames the first field that holds a NUL.
func checkText(path string, value any) error {
	switch v := value.(type) {
	case string:
		if !storable(v) {
			return unstorable(strings.TrimPrefix(path, "body."))
		}
	case []any:
		for i, item := range v {
			if err := checkText(deeper(path, fmt.Sprintf("[%d]", i)), item); err != nil {
				return err
			}
		}
	case map[string]any:
		for name, item := range v {
			if err := checkText(deeper(path, "."+name), item); err != nil {
				return err
			}
		}
	}
	return nil
}

// deeper stops at a length that no real field has.
func deeper(path, step string) string {
	if len(path)+len(step) > 200 {
		return path
	}
	return path + step
}

var missingProperty = regexp.MustCompile(`^expected required property (\S+) to be present$`)

// validationProblem turns what huma found wrong with an input into a problem.
func validationProblem(status int, message string, errs ...error) huma.StatusError {
	if status >= http.StatusInternalServerError {
		return problem.Of(errors.New(message))
	}
	var fields []problem.Field
	for _, err := range errs[:min(len(errs), maxFieldsBlamed)] {
		detail, ok := errors.AsType[*huma.ErrorDetail](err)
		if !ok {
			continue
		}
		field := problem.Field{Field: detail.Location, Message: detail.Message}
		if match := missingProperty.FindStringSubmatch(field.Message); match != nil {
			field = problem.Field{Field: field.Field + "." + match[1], Message: "is required"}
		}
		if _, inner, nested := strings.Cut(field.Field, "."); nested {
			field.Field = inner
		}
		fields = append(fields, field)
	}
	if len(fields) == 0 {
		return problem.New(status, message)
	}
	return problem.Invalid(fields...)
}
