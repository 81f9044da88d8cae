package photos_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/internal/settings"
	"reparto/internal/testkit"
	"reparto/photos"
	"reparto/queue"
)

const order ids.Order = "ord_1"

// rig is a store whose workers start only when run is called.
type rig struct {
	*photos.Store
	t      *testing.T
	db     *db.DB
	queue  *queue.Queue
	dir    string
	clock  testkit.Clock
	config photos.Config
	door   backDoor

	outageLogged atomic.Bool
}

func newRig(t *testing.T) *rig { return newRigOn(t, photos.Storage{}) }

func newRigOn(t *testing.T, storage photos.Storage) *rig {
	t.Parallel()
	r := &rig{t: t, db: testkit.Open(t, testkit.Config(t)), dir: filepath.Join(t.TempDir(), "photos")}
	set, err := settings.Open(t.Context(), r.db)
	require.NoError(t, err)
	r.config = photos.Config{Storage: storage, Dir: r.dir, Clock: r.clock.Now, Settings: set, Log: testkit.Log(t)}
	r.door = folderDoor{t, r.dir}
	r.restart()
	return r
}

func (r *rig) open(config photos.Config) (err error) {
	r.queue = openQueue(r.t, r.db, slog.New(slog.NewTextHandler(r.t.Output(), &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if err, ok := a.Value.Any().(error); ok && errors.Is(err, queue.ErrOutage) {
				r.outageLogged.Store(true)
			}
			return a
		},
	})))
	r.Store, err = photos.Open(r.t.Context(), r.db, r.queue, config)
	return err
}

func (r *rig) restart() { require.NoError(r.t, r.open(r.config)) }

func openQueue(t *testing.T, d *db.DB, log *slog.Logger) *queue.Queue {
	q, err := queue.Open(t.Context(), d, log)
	require.NoError(t, err)
	t.Cleanup(q.Close)
	return q
}

func (r *rig) run() {
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(r.t, r.queue.Run(r.t.Context())) })
	r.t.Cleanup(running.Wait)
}

func small(seed uint64) []byte { return sample.Photo(seed, 64, 48) }

// truncated has a sound header, and so fails only in a worker.
func truncated() []byte { file := small(2); return file[:len(file)-200] }

// lock stands in for dispatch, with a counter as the order's row.
func lock(tx *db.Tx) (func(photos.Photo) error, error) {
	_, err := tx.Advance("order", 1)
	return nil, err
}

func (r *rig) send(ctx context.Context, file []byte) (photos.Photo, error) {
	return r.Receive(ctx, order, bytes.NewReader(file), lock)
}

func (r *rig) upload(file []byte) photos.Photo {
	p, err := r.send(r.t.Context(), file)
	require.NoError(r.t, err)
	return p
}

func (r *rig) get(p photos.Photo) photos.Photo {
	p, err := r.Get(r.t.Context(), p.ID)
	require.NoError(r.t, err)
	return p
}

func (r *rig) await(p photos.Photo) photos.Photo {
	testkit.Eventually(r.t, "the photo is processed", func() bool { return r.get(p).State != photos.Pending })
	return r.get(p)
}

func (r *rig) read(p photos.Photo, size photos.Size) []byte {
	file, err := r.Read(r.t.Context(), p, size)
	require.NoError(r.t, err)
	defer file.Close()
	data, err := io.ReadAll(file)
	require.NoError(r.t, err)
	return data
}

// stored lists all the photos' files, with the drafts of a folder.
func (r *rig) stored() []string {
	return slices.DeleteFunc(r.door.names(), func(name string) bool { return name == "database-id" })
}

func (r *rig) original(p photos.Photo) string { return filepath.Join(r.dir, "originals", string(p.ID)) }

func (r *rig) count(rows string) int {
	n, err := db.Value[int](r.db.Reader(r.t.Context()), `SELECT count(*) FROM `+rows)
	require.NoError(r.t, err)
	return n
}

func (r *rig) exec(statement string) {
	require.NoError(r.t, r.db.Write(r.t.Context(), func(tx *db.Tx) error { return tx.Exec(statement) }))
}

// requireStored checks that every photo has one row, one job and one original, and that there is nothing else.
func (r *rig) requireStored(n int) {
	r.t.Helper()
	require.Equal(r.t, []int{n, n, n}, []int{r.count("photos"), r.count("river_job"), len(r.stored())}, "rows, jobs, files")
}

func (r *rig) status() queue.Status {
	status, err := r.queue.Status(r.t.Context(), photos.QueueName)
	require.NoError(r.t, err)
	return status
}

func refusal(t *testing.T, err error) *fault.Error {
	t.Helper()
	require.NotNil(t, fault.As(err), "expected a fault, and got %v", err)
	return fault.As(err)
}
