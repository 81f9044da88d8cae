package api

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/photos"
	"reparto/queue"
)

// photoTransferTime lets the largest photo through at 100 kB a second.
const photoTransferTime = 5 * time.Minute

func (a *api) photos() {
	const one = "/v1/photos/{id}"
	handleRaw[byID[ids.Order], photos.Photo](a,
		route{http.MethodPost, "/v1/orders/{id}/photos", "add-photo", "Store a photo and queue its processing", staffOrDriver, http.StatusAccepted},
		a.addPhoto, takesFile("image/*"))
	get(a, route{http.MethodGet, one, "get-photo", "Read a photo's state", partiesToAnOrder, 0}, a.Desk.Photo)
	for name, size := range map[string]photos.Size{"image": photos.Image, "thumbnail": photos.Thumbnail} {
		handleRaw[byID[photos.ID], []byte](a, route{http.MethodGet, one + "/" + name, "get-" + name, "Download a photo's " + name, partiesToAnOrder, 0},
			func(c echo.Context, caller auth.Caller) error { return a.serveImage(c, caller, size) },
			givesFile("image/jpeg"))
	}

	list(a, route{http.MethodGet, "/v1/photos", "list-photos", "List photos, such as the failed ones", staff, 0}, anyCaller(a.Photos.List))
	get(a, route{http.MethodPost, one + "/retry", "retry-photo", "Process a failed photo again", staff, 0}, anyCaller(a.Photos.Retry))

	const backlog = "/v1/queues/photos"
	handle(a, route{http.MethodGet, backlog, "get-photo-queue", "Read the photo backlog, explained", staff, 0},
		func(ctx context.Context, _ auth.Caller, _ *struct{}) (queue.Backlog, error) {
			return a.Photos.Backlog(ctx)
		})
	handle(a, route{http.MethodGet, backlog + "/minutes", "list-photo-minutes", "List arrivals, completions and backlog for each minute of the last 24 hours", staff, 0},
		func(ctx context.Context, _ auth.Caller, _ *struct{}) (page.Of[photos.Minute], error) {
			return a.Photos.Minutes(ctx)
		})
	create(a, route{http.MethodPatch, backlog, "change-photo-queue", "Pause, resume or resize the photo workers", staff, 0},
		func(ctx context.Context, _ auth.Caller, changes queue.Changes) (queue.Backlog, error) {
			if _, err := a.Queue.Change(ctx, photos.QueueName, changes); err != nil {
				return queue.Backlog{}, err
			}
			return a.Photos.Backlog(ctx)
		})
}

func (a *api) addPhoto(c echo.Context, caller auth.Caller) error {
	ctx, err := a.keyed(c.Request().Context(), c, caller, nil)
	if err != nil {
		return err
	}
	image, err := uploadedFile(c, photos.MaxBytes, photoTransferTime)
	if err != nil {
		return err
	}
	photo, err := a.Desk.AddPhoto(ctx, caller, ids.Order(c.Param("id")), image)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, photo)
}

func (a *api) serveImage(c echo.Context, caller auth.Caller, size photos.Size) error {
	image, err := a.Desk.Image(c.Request().Context(), caller, photos.ID(c.Param("id")), size)
	if err != nil {
		return err
	}
	defer image.Close()
	c.Response().Header().Set("Content-Type", "image/jpeg")
	c.Response().Header().Set("Cache-Control", "private, max-age=86400, immutable")
	c.Response().Header().Set("Vary", "Authorization, Cookie")
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, image)
	return nil
}
