package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/ids"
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

	handle(a, route{http.MethodGet, "/v1/queues/photos", "get-photo-queue", "Read the photo backlog", staff, 0},
		func(ctx context.Context, _ auth.Caller, _ *struct{}) (queue.Status, error) {
			return a.Queue.Status(ctx, photos.QueueName)
		})
	create(a, route{http.MethodPatch, "/v1/queues/photos", "change-photo-queue", "Pause, resume or resize the photo workers", staff, 0},
		func(ctx context.Context, _ auth.Caller, changes queue.Changes) (queue.Status, error) {
			return a.Queue.Change(ctx, photos.QueueName, changes)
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
