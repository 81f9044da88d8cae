package atlas

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/disk"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
	"reparto/queue"
)

const (
	// MaxUpload takes the PBF of a large country.
	MaxUpload     = 5 << 30
	maxWaiting    = 3
	longestImport = 30 * time.Minute
)

// UploadID identifies an upload.
type UploadID string

// Upload is a file that was sent to become the map.
type Upload struct {
	ID         UploadID   `json:"id"`
	State      string     `json:"state" enum:"pending,done,failed"`
	Progress   *Progress  `json:"progress,omitempty" doc:"Present while it is being imported"`
	Cause      string     `json:"cause,omitempty" doc:"Why it failed"`
	Bytes      int64      `json:"bytes"`
	ReceivedAt clock.Time `json:"received_at"`
	FinishedAt clock.Time `json:"finished_at,omitempty"`
}

const uploadColumns = `id, state, cause, bytes, received_at, finished_at`

func (u *Upload) fields() []any {
	return []any{&u.ID, &u.State, &u.Cause, &u.Bytes, &u.ReceivedAt, &u.FinishedAt}
}

type importJob struct {
	Upload UploadID `json:"upload"`
	Area   geo.Area `json:"area"`
}

func (importJob) Kind() string { return "import_map" }

// Uploads imports the files sent to the API, one at a time and oldest first.
type Uploads struct {
	atlas   *Atlas
	dir     string
	db      *db.DB
	clock   clock.Clock
	log     *slog.Logger
	jobs    *queue.Jobs[importJob]
	running sync.Map // UploadID to Progress
}

// OpenUploads registers the queue, and deletes the files of uploads that a crash interrupted.
func OpenUploads(ctx context.Context, a *Atlas, d *db.DB, q *queue.Queue, now clock.Clock, log *slog.Logger) (*Uploads, error) {
	u := &Uploads{atlas: a, dir: filepath.Join(a.dir, "uploads"), db: d, clock: now, log: log}
	pending, err := waiting(d.Reader(ctx))
	if err != nil {
		return nil, err
	}
	files, _ := os.ReadDir(u.dir) // the folder comes with the first upload
	for _, file := range files {
		if id := UploadID(file.Name()); !slices.Contains(pending, id) {
			u.discard(id)
		}
	}
	u.jobs, err = queue.Register(q, queue.Spec[importJob]{
		Name: "maps", Workers: 1, Timeout: longestImport + time.Minute, Work: u.work,
		GiveUp: func(ctx context.Context, job importJob, cause string) error { return u.finish(ctx, job.Upload, cause) },
		Tally: func(tx *db.Tx) (queue.Tally, error) {
			pending, err := waiting(tx)
			return queue.Tally{Unfinished: len(pending)}, err
		},
	})
	return u, err
}

func waiting(tx *db.Tx) ([]UploadID, error) {
	return db.Values[UploadID](tx, `SELECT id FROM map_uploads WHERE state = 'pending'`)
}

func (u *Uploads) path(id UploadID) string { return filepath.Join(u.dir, string(id)) }

func (u *Uploads) discard(id UploadID) {
	if err := os.Remove(u.path(id)); err != nil && !errors.Is(err, os.ErrNotExist) {
		u.log.Warn("an uploaded map file could not be deleted", "error", err)
	}
}

// Receive puts a file on disk and queues its import.
func (u *Uploads) Receive(ctx context.Context, file io.Reader, area geo.Area) (Upload, error) {
	if pending, err := waiting(u.db.Reader(ctx)); err != nil {
		return Upload{}, err
	} else if len(pending) >= maxWaiting {
		return Upload{}, fault.Conflict("in_progress", "%d maps are already waiting to be imported; send this one when they are done", len(pending))
	}
	upload, digest := Upload{ID: ids.New[UploadID]("mup"), State: "pending", ReceivedAt: u.clock()}, sha256.New()
	var err error
	if upload.Bytes, err = u.store(upload.ID, io.TeeReader(file, digest)); disk.Full(err) {
		return upload, errNoRoom()
	} else if err != nil {
		return upload, err
	}
	ctx = once.Amend(ctx, func(r *once.Request) { r.Content = digest.Sum(r.Content) })
	stored, err := once.Write(ctx, u.db, func(tx *db.Tx) (Upload, error) {
		if err := tx.Exec(`INSERT INTO map_uploads (`+uploadColumns+`) VALUES (`+db.Marks(6)+`)`, upload.fields()...); err != nil {
			return upload, err
		}
		return upload, u.jobs.Enqueue(tx, importJob{upload.ID, area})
	})
	if fault.As(err) != nil || err == nil && stored.ID != upload.ID {
		u.discard(upload.ID)
	}
	return stored, err
}

func (u *Uploads) store(id UploadID, file io.Reader) (size int64, err error) {
	if err := errors.Join(disk.MakeDir(u.atlas.dir), disk.MakeDir(u.dir)); err != nil {
		return 0, err
	}
	free, total, err := disk.Space(u.dir)
	if err != nil {
		return 0, err
	}
	room := int64(free) - int64(disk.Reserve(total))
	err = disk.Draft(u.dir, func(draft *os.File) error {
		switch size, err = io.Copy(draft, io.LimitReader(file, room)); {
		case err != nil:
			return err
		case size >= room:
			return errNoRoom()
		case size == 0:
			return fault.Invalid("body", "send an .osm.pbf or .osm file as the body")
		}
		return disk.Keep(draft, u.path(id))
	})
	return size, err
}

func (u *Uploads) work(ctx context.Context, job importJob) error {
	if upload, err := u.Get(ctx, job.Upload); err != nil || upload.State != "pending" {
		return err
	}
	defer u.running.Delete(job.Upload)
	limited, cancel := context.WithTimeout(ctx, longestImport)
	defer cancel()
	_, err := Import(limited, u.atlas.dir, u.path(job.Upload), job.Area, func(p Progress) { u.running.Store(job.Upload, p) })
	if err == nil {
		err = u.atlas.Refresh(ctx)
	}
	var cause string
	switch refusal := fault.As(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case refusal != nil:
		cause = refusal.Message
	case err != nil:
		u.log.Error("a map could not be imported", "upload", job.Upload, "error", err)
		cause = "the import stopped, perhaps for want of memory or time; cut the map to your city with a bounding box, or see the server's log"
	}
	return u.finish(ctx, job.Upload, cause)
}

func (u *Uploads) finish(ctx context.Context, id UploadID, cause string) error {
	state := "done"
	if cause != "" {
		state = "failed"
	}
	return u.db.Write(ctx, func(tx *db.Tx) error {
		tx.AfterCommit(func() { u.discard(id) })
		return tx.Exec(`UPDATE map_uploads SET state = $2, cause = $3, finished_at = $4 WHERE id = $1 AND state = 'pending'`, id, state, cause, u.clock())
	})
}

// Get reports on an upload.
func (u *Uploads) Get(ctx context.Context, id UploadID) (Upload, error) {
	upload, err := db.One(u.db.Reader(ctx), (*Upload).fields, `SELECT `+uploadColumns+` FROM map_uploads WHERE id = $1`, id)
	u.addProgress(&upload)
	return upload, db.Found(err, "import")
}

// Latest lists the last 20 uploads, newest first.
func (u *Uploads) Latest(ctx context.Context) (page.Of[Upload], error) {
	uploads, err := db.All(u.db.Reader(ctx), (*Upload).fields, `SELECT `+uploadColumns+` FROM map_uploads ORDER BY id DESC LIMIT 20`)
	for i := range uploads {
		u.addProgress(&uploads[i])
	}
	return page.All(uploads), err
}

func (u *Uploads) addProgress(upload *Upload) {
	if p, running := u.running.Load(upload.ID); running && upload.State == "pending" {
		upload.Progress = new(p.(Progress))
	}
}
