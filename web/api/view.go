package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/fault"
)

const (
	viewsPerKey = 20
	lookEvery   = 400 * time.Millisecond
	// quietLooks is how many looks may pass with nothing sent, before a proxy would give the stream up.
	quietLooks = 25
)

func (a *api) streamView(ctx context.Context, caller auth.Caller, bounds *fleet.Bounds) (func(huma.Context), error) {
	if bounds.North < bounds.South {
		return nil, fault.Invalid("north", "it is south of south")
	}
	c := echoOf(ctx)
	open, done, err := a.Streams.open(caller.Owner(), viewsPerKey)
	if err != nil {
		return nil, err
	}
	return func(huma.Context) {
		defer done()
		// The only failure is the reader leaving, and it has nobody to be told to.
		_ = a.sendMovements(open, c, a.Fleet.View(*bounds))
	}, nil
}

// sendMovements writes server-sent events. It looks only when the reader has
// taken the last one, so a slow reader gets fewer, and nothing queues up for it.
func (a *api) sendMovements(open context.Context, c echo.Context, view *fleet.View) error {
	c.Response().Header().Set("Content-Type", "text/event-stream")
	c.Response().Header().Set("X-Accel-Buffering", "no")
	control, tick := http.NewResponseController(c.Response().Writer), time.NewTicker(lookEvery)
	defer tick.Stop()
	defer context.AfterFunc(open, func() { _ = control.SetWriteDeadline(time.Now()) })()
	if err := control.SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	for quiet := quietLooks; ; quiet++ {
		if _, err := a.Keys.Authenticate(open, secretOf(c.Request())); err != nil {
			return err
		}
		if movement := view.Look(); len(movement.Drivers)+len(movement.Gone) > 0 || quiet >= quietLooks {
			quiet = 0
			if err := sendEvent(c, control, movement); err != nil {
				return err
			}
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

func sendEvent(c echo.Context, control *http.ResponseController, data any) error {
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	if err := control.SetWriteDeadline(time.Now().Add(streamPatience)); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(c.Response(), "data: %s\n\n", text); err != nil {
		return err
	}
	return control.Flush()
}
