// Package trackers owns what off-the-shelf tracker apps speak: the requests of
// Traccar Client, OsmAnd and OwnTracks, and the links that set them up.
//
// These apps resend whatever is not answered with success, some of them for
// ever and ahead of all newer fixes. So once the secret is good, only a fault
// that may pass is refused.
package trackers

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/fault"
)

// The addresses that the apps report to. The secret follows, since they send no header of ours.
const (
	OsmAndPath    = "/track/osmand/"
	OwnTracksPath = "/track/owntracks/"
)

const maxBody = 4 << 20

type receiver struct {
	keys  *auth.Keys
	fleet *fleet.Fleet
	clock clock.Clock
}

// decoder reads the messages of one request.
type decoder func(r *http.Request, body []byte) []message

// Mount adds the apps' addresses to e.
func Mount(e *echo.Echo, keys *auth.Keys, f *fleet.Fleet, now clock.Clock) {
	r := receiver{keys, f, now}
	e.Match([]string{http.MethodGet, http.MethodPost}, OsmAndPath+":secret", func(c echo.Context) error {
		if err := r.receive(c, decodeOsmAnd); err != nil {
			return err
		}
		return c.NoContent(http.StatusOK)
	})
	e.POST(OwnTracksPath+":secret", func(c echo.Context) error {
		if err := r.receive(c, decodeOwnTracks); err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, []byte("[]")) // some Android builds resend after anything else
	})
}

func (r receiver) receive(c echo.Context, decode decoder) error {
	request := c.Request()
	caller, err := r.authenticate(request.Context(), strings.TrimRight(c.Param("secret"), "/"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, maxBody))
	var messages []message
	if err == nil {
		messages = decode(request, body)
	} else if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
		return fault.New(fault.KindUnavailable, "the body did not arrive whole; send it again").WithCode("body_timeout")
	}
	_, err = r.fleet.Record(request.Context(), caller, batchOf(messages, r.clock()))
	return err
}

// authenticate takes no other kind of key, so that none that can do more is put in a URL.
func (r receiver) authenticate(ctx context.Context, secret string) (auth.Caller, error) {
	caller, err := r.keys.Authenticate(ctx, secret)
	if f := fault.As(err); f != nil && f.Kind == fault.KindUnauthenticated || err == nil && caller.Role != auth.Tracker {
		err = fault.New(fault.KindUnauthenticated, "this is not a tracker's secret, or it was revoked; ask the office to set the app up again")
	}
	return caller, err
}
