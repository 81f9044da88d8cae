package photos_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"path/filepath"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"reparto/internal/fault"
	"reparto/internal/once"
	"reparto/internal/testkit"
	"reparto/internal/testkit/loopback"
	"reparto/photos"
)

// requireOutage runs the workers, and checks that all that needs the store is put off and nothing is failed.
func (r *rig) requireOutage(pending photos.Photo) {
	r.t.Helper()
	r.run()
	_, err := r.send(r.t.Context(), small(99))
	require.Equal(r.t, "photo_store_unavailable", refusal(r.t, err).Code)
	require.False(r.t, refusal(r.t, err).Final())
	testkit.Eventually(r.t, "a worker has reported the outage", r.outageLogged.Load)
	require.Equal(r.t, pending, r.get(pending))
	require.Equal(r.t, 1, r.count("photos"))
	require.Zero(r.t, r.count("river_job WHERE errors IS NOT NULL"), "an outage costs no attempt")
}

func TestOutageRefusesUploadsAndReadsAndFailsNoPhoto(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		p := r.upload(small(1))
		mend := r.door.cut()
		r.requireOutage(p)
		mend()
		p = r.await(p)
		require.Equal(t, photos.Ready, p.State)
		require.ElementsMatch(t, copiesOf(p.ID), r.stored())

		mend = r.door.cut()
		_, err := r.Read(t.Context(), p, photos.Image)
		require.Equal(t, "photo_store_unavailable", refusal(t, err).Code)
		mend()
		require.Equal(t, "image/jpeg", http.DetectContentType(r.read(p, photos.Image)))
		require.Equal(t, photos.Ready, r.await(r.upload(small(99))).State)
	})
}

func TestStoreThatMisbehavesIsAnOutageNotAMissingFile(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*rig, bucketDoor){
		"silent":                   func(_ *rig, d bucketDoor) { d.proxy.Break(loopback.Stall) },
		"not found for everything": func(_ *rig, d bucketDoor) { d.proxy.Break(http.NotFound) },
		"no bucket": func(_ *rig, d bucketDoor) {
			d.proxy.Break(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusNotFound)
				fmt.Fprint(w, "<Error><Code>NoSuchBucket</Code></Error>")
			})
		},
		"wrong secret": func(r *rig, _ bucketDoor) {
			r.config.S3.SecretKey = "mistyped"
			r.restart()
		},
	} {
		onS3(t, name, func(_ *testing.T, r *rig) {
			p := r.upload(small(1))
			spoil(r, r.door.(bucketDoor))
			r.requireOutage(p)
		})
	}
}

func TestServerStartsDuringAnS3OutageAndCatchesUp(t *testing.T) {
	t.Parallel()
	onS3(t, "S3", func(t *testing.T, r *rig) {
		p := r.upload(small(1))
		mend := r.door.cut()
		r.restart()
		r.requireOutage(p)
		mend()
		require.Equal(t, photos.Ready, r.await(p).State)
	})
}

func TestStoreAndDatabaseOpenOnlyWithEachOther(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		other := testkit.Open(t, testkit.Config(t))
		for _, config := range []photos.Config{r.config, adopting(r.config)} {
			_, err := photos.Open(t.Context(), other, openQueue(t, other, testkit.Log(t)), config)
			require.ErrorContains(t, err, "belongs to the database "+r.db.ID())
		}

		elsewhere := r.config
		elsewhere.Storage, elsewhere.Dir = photos.Storage{}, filepath.Join(t.TempDir(), "photos")
		require.ErrorContains(t, r.open(elsewhere), "--adopt-photo-store")
		require.NoError(t, r.open(r.config), "a refusal changes nothing")

		require.NoError(t, r.open(adopting(elsewhere)))
		require.NoError(t, r.open(elsewhere))
	})
}

func TestFolderLeftBehindAfterAMoveToS3IsRefused(t *testing.T) {
	t.Parallel()
	onS3(t, "S3", func(t *testing.T, r *rig) {
		folderDoor{t, r.dir}.put("database-id", []byte(r.db.ID()))
		forgetful := r.config
		forgetful.S3 = photos.S3{}
		require.ErrorContains(t, r.open(forgetful), "keeps its photos in s3://photos/")
	})
}

func adopting(config photos.Config) photos.Config {
	config.Adopt = true
	return config
}

func TestReserveStopsUploadsUnreadButNotWorkers(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		earlier := r.upload(small(1))
		r.config.Reserve = math.MaxInt64
		r.restart()
		r.run()
		ctx, body := once.With(t.Context(), once.Request{Caller: "driver", Key: "k", At: r.clock.Now()}), bytes.NewReader(small(2))
		_, err := r.Receive(ctx, order, body, lock)
		require.Equal(t, fault.KindNoRoom, refusal(t, err).Kind)
		require.False(t, refusal(t, err).Final())
		require.EqualValues(t, body.Size(), body.Len())
		require.Equal(t, photos.Ready, r.await(earlier).State)

		r.config.Reserve = 1
		r.restart()
		_, err = r.Receive(ctx, order, body, lock)
		require.NoError(t, err, "the refusal was not stored under the key")
	})
}

func TestDiskThatFillsDuringAnUploadGivesTheSameRefusal(t *testing.T) {
	r := newRig(t)
	full := iotest.ErrReader(&fs.PathError{Op: "write", Path: "draft", Err: syscall.ENOSPC})
	_, err := r.Receive(t.Context(), order, io.MultiReader(bytes.NewReader(small(1)), full), lock)
	require.Equal(t, fault.KindNoRoom, refusal(t, err).Kind)
	r.requireStored(0)
}
