package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"reparto/internal/fault"
	"reparto/web/problem"
)

const (
	// transferTime lets the largest photo through at 100 kB a second.
	transferTime = 5 * time.Minute
	// formOverhead is room for what a multipart form adds to its file.
	formOverhead = 64 << 10
)

// allowTransfer lifts the server's usual deadlines for a large body.
func allowTransfer(c echo.Context) error {
	control, deadline := http.NewResponseController(c.Response()), time.Now().Add(transferTime)
	return errors.Join(control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline.Add(time.Minute)))
}

// uploadedFile streams the raw body, or the one file of a multipart form.
func uploadedFile(c echo.Context, limit int64) (io.Reader, error) {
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
