package api

import (
	"bytes"
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/page"
)

const (
	positionsPath    = "/v1/positions"
	maxPositionsBody = 4 << 20
)

// fixBatch only describes its route, which validates for itself: huma's
// validation alone would cost more than storing a fix.
type fixBatch struct {
	SentAt    clock.Time `json:"sent_at,omitempty" doc:"The sender's clock at the moment of sending, to correct recorded_at by"`
	Heartbeat clock.Time `json:"heartbeat_at,omitempty" doc:"When a driver's phone was still where its last fix was taken"`
	Positions []struct {
		Driver ids.Driver `json:"driver_id,omitempty" doc:"A driver leaves it out; a gateway or admin gives it"`
		Seq    int64      `json:"seq,omitempty" doc:"Breaks a tie between two fixes with the same time"`
		fleet.Position
	} `json:"positions,omitempty" nullable:"false" maxItems:"5000"`
}

type trackInput struct {
	ID ids.Driver `path:"id"`
	fleet.Period
	page.Request
}

func (a *api) positions() {
	buffers := fixPool{&sync.Pool{New: func() any { return &fixBuffers{} }}}
	handleRaw[withBody[fixBatch], fleet.Receipt](a, route{http.MethodPost, positionsPath, "post-positions", "Store fixes", positionSenders, 0},
		func(c echo.Context, caller auth.Caller) error { return a.postPositions(c, caller, buffers) })
	handleRaw[byID[ids.Driver], dispatch.Agenda](a,
		route{http.MethodGet, "/v1/drivers/{id}/socket", "open-socket", "Open a WebSocket: fixes go up, and the agenda comes down", staffOrDriver, http.StatusSwitchingProtocols},
		func(c echo.Context, caller auth.Caller) error { return a.openSocket(c, caller, buffers) })
	handleRaw[nearbyQuery, page.Of[fleet.Neighbour]](a,
		route{http.MethodGet, "/v1/drivers/nearby", "nearby-drivers", "Find the nearest drivers who could take an order", staff, 0}, a.nearby)
	handle(a, route{http.MethodGet, "/v1/drivers/{id}/track", "get-track", "List a driver's fixes, oldest first", staffOrDriver, 0},
		func(ctx context.Context, caller auth.Caller, in *trackInput) (page.Of[fleet.Position], error) {
			return a.Fleet.Track(ctx, caller, in.ID, in.Period, in.Request)
		})
}

// fixBuffers is the memory that reading one batch takes.
type fixBuffers struct {
	body  bytes.Buffer
	batch fleet.Batch
}

type fixPool struct{ pool *sync.Pool }

func (p fixPool) get() *fixBuffers { return p.pool.Get().(*fixBuffers) }

func (p fixPool) put(b *fixBuffers) {
	b.body.Reset()
	p.pool.Put(b)
}

func (a *api) postPositions(c echo.Context, caller auth.Caller, buffers fixPool) error {
	b := buffers.get()
	defer buffers.put(b)
	body, err := readBody(c, &b.body, maxPositionsBody)
	if err != nil {
		return err
	}
	receipt, err := a.record(c.Request().Context(), caller, body, b)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, receipt)
}

func (a *api) record(ctx context.Context, caller auth.Caller, body []byte, b *fixBuffers) (fleet.Receipt, error) {
	if err := decodeBatch(body, &b.batch); err != nil {
		return fleet.Receipt{}, err
	}
	return a.Fleet.Record(ctx, caller, b.batch)
}
