package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/fault"
)

const (
	viewsPerKey = 20
	viewEvery   = 400 * time.Millisecond
	boardEvery  = 150 * time.Millisecond
	// longestQuiet is how long may pass with nothing sent, before a proxy would give the stream up.
	longestQuiet = 10 * time.Second
)

// look returns what has changed since it was last called.
type look func(context.Context) (change any, quiet bool, err error)

func (a *api) views() {
	follow[fleet.Movement](a, route{http.MethodGet, "/v1/drivers/stream", "stream-view", "Follow the drivers inside a map view, as server-sent events", staff, 0}, viewEvery,
		func(bounds *fleet.Bounds) (look, func(), error) {
			if bounds.North < bounds.South {
				return nil, nil, fault.Invalid("north", "it is south of south")
			}
			view := a.Fleet.View(*bounds)
			return func(context.Context) (any, bool, error) {
				movement := view.Look()
				return movement, len(movement.Drivers)+len(movement.Gone) == 0, nil
			}, func() {}, nil
		})
	follow[dispatch.BoardChange](a, route{http.MethodGet, "/v1/board", "stream-board", "Follow the open orders, offers and drivers, as server-sent events", staff, 0}, boardEvery,
		func(*struct{}) (look, func(), error) {
			board := a.Desk.Board()
			return func(ctx context.Context) (any, bool, error) {
				change, err := board.Look(ctx)
				return change, change.Quiet(), err
			}, board.Close, nil
		})
}

// follow adds a route whose server-sent events are each an Event. begin also returns what to call at the end.
func follow[Event, In any](a *api, r route, every time.Duration, begin func(*In) (look, func(), error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *In) (func(huma.Context), error) {
		next, end, err := begin(in)
		if err != nil {
			return nil, err
		}
		open, done, err := a.Streams.open(caller.Owner(), viewsPerKey)
		if err != nil {
			end()
			return nil, err
		}
		return func(huma.Context) {
			defer done()
			defer end()
			// Whatever ends it, the reader connects again and starts from the present state.
			_ = a.sendEvents(open, echoOf(ctx), every, next)
		}, nil
	})
	a.huma.OpenAPI().Paths[r.path].Get.Responses["200"].Content = map[string]*huma.MediaType{
		"text/event-stream": {Schema: a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Event](), true, "")},
	}
}

// sendEvents looks only when the reader has taken the last event, so a slow reader gets fewer, and nothing queues up for it.
func (a *api) sendEvents(open context.Context, c echo.Context, every time.Duration, next look) error {
	header := c.Response().Header()
	header.Set("Content-Type", "text/event-stream")
	header.Set("X-Accel-Buffering", "no")
	control, tick := http.NewResponseController(c.Response().Writer), time.NewTicker(every)
	defer tick.Stop()
	defer context.AfterFunc(open, func() { _ = control.SetWriteDeadline(time.Now()) })()
	if err := control.SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	var out io.Writer = c.Response()
	flush := func() error { return nil }
	if strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // fails only for a level that there is not
		out, flush = packer, packer.Flush
	}
	for sent := (time.Time{}); ; {
		if _, err := a.Keys.Authenticate(open, secretOf(c.Request())); err != nil {
			return err
		}
		change, quiet, err := next(open)
		if err == nil && (!quiet || time.Since(sent) >= longestQuiet) {
			sent = time.Now()
			err = cmp.Or(control.SetWriteDeadline(sent.Add(streamPatience)), writeEvent(out, change), flush(), control.Flush())
		}
		if err != nil {
			return err
		}
		select {
		case <-tick.C:
		case <-open.Done():
			return nil
		case <-c.Request().Context().Done():
			return nil
		}
	}
}

func writeEvent(out io.Writer, data any) error {
	text, err := json.Marshal(data)
	if err == nil {
		_, err = fmt.Fprintf(out, "data: %s\n\n", text)
	}
	return err
}
