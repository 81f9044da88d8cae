package app_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/db"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/process"
	"reparto/internal/testkit/seaweed"
	"reparto/photos"
	"reparto/queue"
)

// toS3 is empty for the zero value, which leaves photos in the folder.
func toS3(place photos.S3) []string {
	if place == (photos.S3{}) {
		return nil
	}
	return []string{
		"--s3-endpoint", place.Endpoint, "--s3-bucket", place.Bucket, "--s3-prefix", place.Prefix,
		"--s3-access-key", place.AccessKey, "--s3-secret-key", place.SecretKey,
	}
}

func newOrder(t *testing.T, c client.Client) dispatch.Order {
	return call[dispatch.Order](t, c, http.MethodPost, "/v1/orders", company.OrderBody(company.JSON{"dispatch": "manual"}))
}

// pileUp pauses the queue and uploads n small photos.
func pileUp(t *testing.T, c client.Client, n int) {
	call[queue.Status](t, c, http.MethodPatch, "/v1/queues/photos", queue.Changes{Paused: new(true), Workers: new(2)})
	var uploads errgroup.Group
	uploads.SetLimit(4)
	var path string
	for i := range n {
		if i%photos.MaxPerOrder == 0 {
			path = company.OrderPath(newOrder(t, c).ID, "/photos")
		}
		path := path
		uploads.Go(func() error {
			_, err := client.Call[photos.Photo](t.Context(), c, http.MethodPost, path, sample.Photo(uint64(i), 64, 48))
			return err
		})
	}
	require.NoError(t, uploads.Wait())
}

// inspector looks at a database that other processes are using.
type inspector struct {
	t *testing.T
	*db.DB
}

func (d inspector) exec(statement string) {
	require.NoError(d.t, d.Write(d.t.Context(), func(tx *db.Tx) error { return tx.Exec(statement) }))
}

func (d inspector) count(rows string) int {
	n, err := db.Value[int](d.Reader(d.t.Context()), `SELECT count(*) FROM `+rows)
	require.NoError(d.t, err)
	return n
}

// logEndings adds a row to the table endings for every write that leaves a photo other than pending.
func (d inspector) logEndings() {
	const trigger, insert = `CREATE TRIGGER ending AFTER UPDATE ON photos FOR EACH ROW WHEN (NEW.state <> 'pending') `, `INSERT INTO endings VALUES (NEW.id);`
	d.exec(`CREATE TABLE endings (id TEXT)`)
	if !d.Postgres() {
		d.exec(trigger + `BEGIN ` + insert + ` END`)
		return
	}
	d.exec(`CREATE FUNCTION ending() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN ` + insert + ` RETURN NULL; END'`)
	d.exec(trigger + `EXECUTE FUNCTION ending()`)
}

// countFiles counts what one part of the store holds.
func countFiles(t *testing.T, storage db.Config, place photos.S3, dir string) (n int) {
	if place == (photos.S3{}) {
		require.NoError(t, filepath.WalkDir(filepath.Join(storage.Dir, "photos", dir), func(_ string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				n++
			}
			return err
		}))
		return n
	}
	store, err := seaweed.Client(place)
	require.NoError(t, err)
	for object := range store.ListObjectsIter(t.Context(), place.Bucket, minio.ListObjectsOptions{Prefix: place.Prefix + "/" + dir + "/", Recursive: true}) {
		require.NoError(t, object.Err)
		n++
	}
	return n
}

// worker is a `reparto work` that can be restarted.
type worker struct {
	*process.Process
	args []string
}

func (w *worker) Restart(ctx context.Context) (err error) {
	if err = w.Kill(); err == nil {
		w.Process, err = binary.Start(ctx, w.args...)
	}
	return err
}

func startWorker(t *testing.T, storage db.Config, flags ...string) *worker {
	w := &worker{args: append(on(storage, "work"), flags...)}
	w.Process = launch(t, binary, w.args...)
	t.Cleanup(func() { require.NoError(t, w.Kill()) })
	return w
}

func TestWorkersKilledAtRandomLeaveEachPhotoReadyExactlyOnce(t *testing.T) {
	t.Parallel()
	const total, kills = 600, 8
	storage := testkit.Config(t)
	place, onS3 := seaweed.Place(t)
	server := serve(t, storage, toS3(place)...)
	pileUp(t, server.Admin, total)
	d := inspector{t, testkit.Open(t, storage)}
	d.logEndings()

	victims := []interface{ Restart(context.Context) error }{server}
	if d.Postgres() {
		require.NoError(t, server.Stop()) // which leaves all the work to the three
		victims = nil
		for range 3 {
			own := storage
			if onS3 {
				own.Dir = t.TempDir()
			}
			w := startWorker(t, own, toS3(place)...)
			await(t, w.Process, "working")
			victims = append(victims, w)
		}
	}
	d.exec(`UPDATE queues SET paused = FALSE`)
	const stretch = total / (kills + 2)
	for i := range kills {
		mark := i*stretch + 1 + rand.IntN(stretch)
		testkit.Eventually(t, "more photos are done", func() bool { return d.count("endings") >= mark })
		require.NoError(t, victims[rand.IntN(len(victims))].Restart(t.Context()))
	}
	testkit.Eventually(t, "every job has ended", func() bool { return d.count("river_job WHERE finalized_at IS NULL") == 0 })

	require.Equal(t, total, d.count("photos WHERE state = 'ready'"))
	require.Equal(t, total, d.count("endings"))
	require.Zero(t, countFiles(t, storage, place, "originals"))
	require.Equal(t, 2*total, countFiles(t, storage, place, "copies"))
	t.Logf("%d jobs ran more than once", d.count("river_job WHERE attempt > 1"))
}

func TestWorkNeedsPostgresAndTheServersPhotos(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	require.Contains(t, fails(t, binary, "work", "--data", storage.Dir), "needs Postgres")
	require.NoDirExists(t, filepath.Join(storage.Dir, "photos"))
	require.Contains(t, fails(t, binary, on(storage, "work", "--workers", "0")...), "--workers must be from 1")
	if storage.URL == "" {
		return
	}

	server := serve(t, storage)
	pileUp(t, server.Admin, 3)
	own := db.Config{Dir: t.TempDir(), URL: storage.URL}
	require.Contains(t, fails(t, binary, on(own, "work")...), "does not hold this database's photos")

	w := startWorker(t, storage, "--workers", "1")
	await(t, w.Process, "working") // beside the server, so it took no lock
	require.NoError(t, server.Stop())
	d := inspector{t, testkit.Open(t, storage)}
	d.exec(`UPDATE queues SET paused = FALSE`)
	testkit.Eventually(t, "the photos are ready", func() bool { return d.count("photos WHERE state = 'ready'") == 3 })
	require.NoError(t, w.Stop())
}
