package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/client"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/loopback"
	"reparto/internal/testkit/seaweed"
	"reparto/photos"
)

func TestAtTheReserveUploadsGet507AndDispatchCarriesOn(t *testing.T) {
	t.Parallel()
	server := serve(t, testkit.Config(t), "--reserve", "1EB")
	path := company.OrderPath(newOrder(t, server.Admin).ID, "/photos")
	answer, err := server.Admin.Send(t.Context(), client.Request{Method: http.MethodPost, Path: path, Body: sample.Photo(1, 64, 48)})
	require.NoError(t, err)
	require.Equal(t, http.StatusInsufficientStorage, answer.Refusal().Status)
	require.Equal(t, "insufficient_storage", answer.Refusal().Code)
	await(t, server.Process, "MB free")
	require.NotEmpty(t, newOrder(t, server.Admin).ID)
}

func TestStorageMistakesAreExplainedWithoutTheSecret(t *testing.T) {
	t.Parallel()
	const secret = "s3cr3t-of-the-store"
	storage, keyed := testkit.Config(t), binary.With("REPARTO_S3_ACCESS_KEY=id", "REPARTO_S3_SECRET_KEY="+secret)
	broken := loopback.NewProxy(t, "")
	broken.Break(loopback.HangUp)
	for want, flags := range map[string][]string{
		"needs all of":          {"--s3-bucket", "photos"},
		"--s3-endpoint must be": {"--s3-bucket", "photos", "--s3-endpoint", "http://id:" + secret + "@" + broken.URL[len("http://"):]},
		"--s3-bucket must be":   {"--s3-bucket", "photos/2027", "--s3-endpoint", broken.URL},
		"open the photo store":  {"--s3-bucket", "photos", "--s3-endpoint", broken.URL},
		"--reserve is":          {"--reserve", "500"},
	} {
		log := fails(t, keyed, append(on(storage, "serve", "--listen", "127.0.0.1:0"), flags...)...)
		require.Contains(t, log, want)
		require.NotContains(t, log, secret)
	}
	require.NotContains(t, succeeds(t, keyed, "serve", "--help"), secret)
}

func TestServerRefusesToStartWithoutItsPhotos(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	place, onS3 := seaweed.Place(t)
	server := serve(t, storage, toS3(place)...)
	call[photos.Photo](t, server.Admin, http.MethodPost, company.OrderPath(newOrder(t, server.Admin).ID, "/photos"), sample.Photo(1, 64, 48))
	require.NoError(t, server.Stop())
	if onS3 {
		require.NotContains(t, server.Log(), place.SecretKey)
	} else {
		require.NoError(t, os.RemoveAll(filepath.Join(storage.Dir, "photos")))
	}

	require.Contains(t, fails(t, binary, on(storage, "serve", "--listen", "127.0.0.1:0")...), "--adopt-photo-store")
	require.NoError(t, serve(t, storage, "--adopt-photo-store").Stop())
}
