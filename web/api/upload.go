package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"reparto/internal/fault"
	"reparto/web/problem"
)

// formOverhead is room for what a multipart form adds to its file.
const formOverhead = 64 << 10

// uploadedFile streams the raw body, or the one file of a multipart form. It lifts the server's usual deadlines to transferTime.
func uploadedFile(c echo.Context, limit int64, transferTime time.Duration) (io.Reader, error) {
	control, deadline := http.NewResponseController(c.Response()), time.Now().Add(transferTime)
	if err := errors.Join(control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline.Add(time.Minute))); err != nil {
		return nil, err
	}
	request := c.Request()
	if request.ContentLength > limit+formOverhead {
		return nil, problem.OfBody(&http.MaxBytesError{Limit: limit})
	}
	request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, limit+formOverhead)
	form, err := request.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return upload{request.Body, nil}, nil
	}
	if err != nil {
		return nil, problem.OfBody(err)
	}
	nextFile := func() (io.Reader, error) {
		for {
			part, err := form.NextPart()
			if err != nil || part.FileName() != "" || part.Header.Get("Content-Type") != "" && !isText(part.Header.Get("Content-Type")) {
				return part, err
			}
		}
	}
	file, err := nextFile()
	if err == io.EOF { //nolint:errorlint // a form that is cut short wraps io.EOF
		return nil, fault.Invalid("body", "the form holds no file")
	}
	if err != nil {
		return nil, problem.OfBody(err)
	}
	return upload{file, nextFile}, nil
}

func isText(contentType string) bool {
	return strings.HasPrefix(contentType, "text/") || strings.HasPrefix(contentType, "application/json")
}

// upload blames the sender for a failed read, and refuses a form whose second file would be lost.
type upload struct {
	file     io.Reader
	nextFile func() (io.Reader, error)
}

func (u upload) Read(p []byte) (int, error) {
	n, err := u.file.Read(p)
	if errors.Is(err, io.EOF) && u.nextFile != nil {
		if _, err = u.nextFile(); err == nil {
			return n, fault.Invalid("body", "the form holds more than one file; send each in its own request")
		}
	}
	if err != nil && err != io.EOF { //nolint:errorlint // as above
		err = problem.OfBody(err)
	}
	return n, err
}

func binaryContent() *huma.MediaType {
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
}

// takesFile describes a route whose body is a file, raw or in a form.
func takesFile(mediaType string) func(*huma.Operation) {
	return func(op *huma.Operation) {
		form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": binaryContent().Schema}}
		op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{mediaType: binaryContent(), "multipart/form-data": {Schema: form}}}
	}
}

// givesFile describes a route that answers with a file.
func givesFile(mediaType string) func(*huma.Operation) {
	return func(op *huma.Operation) {
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{mediaType: binaryContent()}}}
	}
}
