package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/internal/auth"
)

type trackingInput struct {
	Token string `path:"token" doc:"The last segment of the order's tracking_url"`
}

func (a *api) tracking() {
	const one = "/v1/tracking/{token}"
	handle(a, route{http.MethodGet, one, "track-order", "Read an order's progress, as its recipient", anyone, 0},
		func(ctx context.Context, _ auth.Caller, in *trackingInput) (dispatch.Tracking, error) {
			return a.Desk.Track(ctx, in.Token)
		})
	handleRaw[trackingInput, []byte](a, route{http.MethodGet, one + "/photo", "get-proof", "Download the proof of a delivery, as its recipient", anyone, 0},
		func(c echo.Context, _ auth.Caller) error {
			image, err := a.Desk.Proof(c.Request().Context(), c.Param("token"))
			if err != nil {
				return err
			}
			defer image.Close()
			return c.Stream(http.StatusOK, "image/jpeg", image)
		}, givesFile("image/jpeg"))
}
