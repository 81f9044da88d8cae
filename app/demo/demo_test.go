package demo_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/app"
	"reparto/app/demo"
	"reparto/app/demo/town"
	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/photos"
)

// serve runs a server on the machine's clock, which the simulated phones use too.
func serve(t *testing.T) client.Client {
	t.Helper()
	storage, file := testkit.Config(t), filepath.Join(t.TempDir(), "town.osm")
	require.NoError(t, town.WriteFile(file, town.Small))
	_, err := atlas.Import(t.Context(), atlas.Dir(storage.Dir), file, geo.Everywhere(), func(atlas.Progress) {})
	require.NoError(t, err)
	server, err := app.Open(t.Context(), app.Config{Database: storage, Clock: clock.System, Log: testkit.Log(t)})
	require.NoError(t, err)
	key, err := server.Keys.Create(t.Context(), auth.NewKey{Role: auth.Admin, Name: "visitor"})
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	served := make(chan error, 1)
	go func() { served <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		require.NoError(t, <-served)
		require.NoError(t, server.Close())
	})
	return client.New("http://"+listener.Addr().String(), key.Secret)
}

func TestVisitorsOrderIsDeliveredWithAPhotoFromTheAlbumDespiteTheirMeddling(t *testing.T) {
	visitor, dir := serve(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "door.JPG"), sample.Photo(1, 123, 45), 0o600))
	album, err := demo.OpenAlbum(dir)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var story bytes.Buffer
	ended := make(chan error, 1)
	go func() {
		ended <- demo.Run(ctx, demo.Config{URL: visitor.URL, Key: visitor.Key, Album: album, Out: &story})
	}()

	testkit.Eventually(t, "the shops have begun", func() bool {
		orders, err := client.List[dispatch.Order](ctx, visitor, "/v1/orders")
		require.NoError(t, err)
		return len(orders) > 1 // the first is the visitor's
	})
	drivers, err := client.List[fleet.Driver](ctx, visitor, "/v1/drivers")
	require.NoError(t, err)
	// These two start by the last shops, whose turn is some way off.
	robbed, nearest := drivers[6], drivers[5]
	_, err = client.Call[fleet.Revocation](ctx, visitor, http.MethodDelete, "/v1/drivers/"+string(robbed.ID)+"/devices", nil)
	require.NoError(t, err)
	order, err := client.Call[dispatch.Order](ctx, visitor, http.MethodPost, "/v1/orders",
		company.JSON{"reference": "mine", "pickup": nearest.Position.Point, "dropoff": nearest.Position.Moved(100, 0), "cash_due": 1250})
	require.NoError(t, err)

	testkit.Eventually(t, "the order has a photo", func() bool {
		order, err = client.Call[dispatch.Order](ctx, visitor, http.MethodGet, company.OrderPath(order.ID, ""), nil)
		require.NoError(t, err)
		return len(order.Photos) > 0 && order.Photos[0].State == photos.Ready
	})
	require.Equal(t, dispatch.Delivered, order.State)
	require.Equal(t, new(dispatch.Money(1250)), order.CashCollected)
	image, err := visitor.Send(ctx, client.Request{Method: http.MethodGet, Path: "/v1/photos/" + string(order.Photos[0].ID) + "/image"})
	require.NoError(t, err)
	size, err := jpeg.DecodeConfig(bytes.NewReader(image.Body))
	require.NoError(t, err)
	require.Equal(t, []int{123, 45}, []int{size.Width, size.Height})

	stop()
	require.NoError(t, <-ended)
	require.Contains(t, story.String(), "delivers order mine")
	require.Contains(t, story.String(), robbed.Name+" cannot go on: 401")
}
