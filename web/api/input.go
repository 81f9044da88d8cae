package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-faster/jx"
	"github.com/labstack/echo/v4"

	"reparto/internal/fault"
	"reparto/web/problem"
)

const (
	maxBody = 1 << 20
	// maxPath is far longer than the path of any real field.
	maxPath = 200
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
	if query := c.Request().URL.RawQuery; !strings.Contains(query, "%") && storable(query) {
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
	err = checkValue(jx.DecodeBytes(body), "body")
	if f := fault.As(err); f != nil {
		f.Field = strings.TrimPrefix(f.Field, "body.")
		return f
	}
	if err != nil {
		return fault.Invalid("body", "this is not JSON: %v", cmp.Or(json.Unmarshal(body, new(json.RawMessage)), err))
	}
	return nil
}

// checkValue refuses what huma's validation would miss: text that a database
// cannot hold, and a name given twice, of which it would check only the last.
func checkValue(d *jx.Decoder, path string) error {
	if len(path) > maxPath {
		return fault.Invalid("body", "it is nested too deeply, or has a name that is too long")
	}
	switch d.Next() {
	case jx.String:
		text, err := d.StrBytes()
		if err == nil && !storable(string(text)) {
			err = unstorable(path)
		}
		return err
	case jx.Array:
		i := -1
		return d.Arr(func(d *jx.Decoder) error {
			i++
			return checkValue(d, path+"["+strconv.Itoa(i)+"]")
		})
	case jx.Object:
		seen := map[string]bool{}
		return d.Obj(func(d *jx.Decoder, name string) error {
			field := path + "." + name
			if seen[name] {
				return fault.Invalid(field, "it is given twice")
			}
			seen[name] = true
			return checkValue(d, field)
		})
	default:
		return d.Skip()
	}
}

var missingProperty = regexp.MustCompile(`^expected required property (\S+) to be present$`)

// validationProblem turns what huma found wrong with an input into a problem.
func validationProblem(status int, message string, errs ...error) huma.StatusError {
	if status >= http.StatusInternalServerError {
		return problem.Of(errors.New(message))
	}
	if fields := blame(errs); len(fields) > 0 {
		return problem.Invalid(fields...)
	}
	return problem.New(status, message)
}

func blame(errs []error) (fields []problem.Field) {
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
	return fields
}
