package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/photos"
	"reparto/queue"
)

func (a *api) photos() {
	const one = "/v1/photos/{id}"
	binary := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	handleRaw[byID[ids.Order], photos.Photo](a,
		route{http.MethodPost, "/v1/orders/{id}/photos", "add-photo", "Store a photo and queue its processing", staffOrDriver, http.StatusAccepted},
		a.addPhoto, func(op *huma.Operation) {
			form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": binary.Schema}}
			op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"image/*": binary, "multipart/form-data": {Schema: form}}}
		})
	get(a, route{http.MethodGet, one, "get-photo", "Read a photo's state", partiesToAnOrder, 0}, a.Desk.Photo)
	for name, size := range map[string]photos.Size{"image": photos.Image, "thumbnail": photos.Thumbnail} {
		handleRaw[byID[photos.ID], []byte](a, route{http.MethodGet, one + "/" + name, "get-" + name, "Download a photo's " + name, partiesToAnOrder, 0},
			func(c echo.Context, caller auth.Caller) error { return a.serveImage(c, caller, size) },
			func(op *huma.Operation) {
				op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"image/jpeg": binary}}}
			})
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
	if err := allowTransfer(c); err != nil {
		return err
	}
	image, err := uploadedFile(c, photos.MaxBytes)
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
	c.Response().Header().Set("Vary", "Authorization")
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, image)
	return nil
}
