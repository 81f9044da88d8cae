// Package photos owns delivery photos: it receives them, shrinks them in the
// background, stores them and serves them. Who may do so is for its caller to decide.
//
// A photo's row is the truth. Files reach the store before the row that speaks
// of them, so a crash may leave a stray file but never a row without one.
package photos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/settings"
	"reparto/photos/render"
	"reparto/queue"
)

// QueueName names the queue that shrinks photos.
const QueueName = "photos"

// ID identifies a photo.
type ID string

// State says whether a photo can be seen yet.
type State string

// The states of a photo.
const (
	Pending State = "pending"
	Ready   State = "ready"
	Failed  State = "failed"
	Expired State = "expired" // its files are deleted, and only the record stays
)

// Size names one of the two copies of a ready photo.
type Size string

// The sizes that are served.
const (
	Image     Size = "image"
	Thumbnail Size = "thumbnail"
)

// Photo is the record of an upload.
type Photo struct {
	ID          ID         `json:"id"`
	Order       ids.Order  `json:"order_id"`
	State       State      `json:"state" enum:"pending,ready,failed,expired"`
	ReceivedAt  clock.Time `json:"received_at"`
	ProcessedAt clock.Time `json:"processed_at,omitempty"`
	TakenAt     clock.Time `json:"taken_at,omitempty" doc:"By the camera's clock, if the file said"`
	Cause       string     `json:"cause,omitempty" doc:"Why it failed"`
	SHA256      string     `json:"sha256" doc:"Of the uploaded bytes, in hexadecimal"`
}

// unfinished is the condition of the index photos_unfinished. A query must repeat it to use that index.
const unfinished = `(state = 'pending' OR state = 'failed')`

const columns = `id, order_id, state, received_at, processed_at, taken_at, cause, sha256`

func fields(p *Photo) []any {
	return []any{&p.ID, &p.Order, &p.State, &p.ReceivedAt, &p.ProcessedAt, &p.TakenAt, &p.Cause, &p.SHA256}
}

// Storage is the operator's choice of where photos go. The zero value is a folder with no reserve.
type Storage struct {
	S3      S3
	Reserve int64 // bytes of the local disk that uploads leave free, or AutoReserve
	Adopt   bool  // take this store even if the database has used another
}

// Config is what a Store needs.
type Config struct {
	Storage
	Dir      string // holds uploads as they arrive and, without S3, the photos
	Clock    clock.Clock
	Settings *settings.Store
	Log      *slog.Logger
}

// Store keeps the photos of one database.
type Store struct {
	db       *db.DB
	files    files
	local    folder
	where    string
	reserve  int64
	jobs     *queue.Jobs[job]
	now      clock.Clock
	settings *settings.Store
	renderer *render.Renderer

	confirmed atomic.Bool // that files is this database's store
	arriving  sync.Map    // the IDs of uploads that may have a file, and no row yet
}

// Open takes a folder or a bucket for the database's photos, and registers their worker with q.
func Open(ctx context.Context, d *db.DB, q *queue.Queue, config Config) (*Store, error) {
	s := &Store{db: d, reserve: config.Reserve, now: config.Clock, settings: config.Settings, renderer: render.New()}
	err := s.openFiles(config)
	if err == nil {
		err = s.claim(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open the photo store: %w", err)
	}
	s.jobs, err = queue.Register(q, queue.Spec[job]{
		Name: QueueName,
		// Half the cores, so that a backlog leaves room for dispatch.
		Workers: min(max(runtime.GOMAXPROCS(0)/2, 1), 8),
		Work:    s.process,
		GiveUp:  s.giveUp,
		Tally:   tally,
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Store) openFiles(config Config) (err error) {
	if config.S3 == (S3{}) {
		s.local, err = openFolder(config.Dir, draftsDir, originalsDir, copiesDir)
		s.files, s.where = s.local, s.local.root
		return err
	}
	if s.files, err = openBucket(config.S3); err != nil {
		return err
	}
	s.where = s.files.location()
	s.local, err = openFolder(config.Dir, draftsDir)
	return err
}

// Where names the folder or the bucket, for people. It holds no secret.
func (s *Store) Where() string { return s.where }

// Get reads a photo's record.
func (s *Store) Get(ctx context.Context, id ID) (Photo, error) {
	p, err := db.One(s.db.Reader(ctx), fields, `SELECT `+columns+` FROM photos WHERE id = $1`, id)
	return p, db.Found(err, "photo")
}

// Filter narrows a list of photos.
type Filter struct {
	State State `query:"state" enum:"pending,ready,failed,expired"`
	page.Request
}

// List reads a page of photos, oldest first.
func (s *Store) List(ctx context.Context, f Filter) (page.Of[Photo], error) {
	type key struct {
		At clock.Time `json:"at,omitempty"`
		ID ID         `json:"id"`
	}
	after, err := page.After[key](f.Request)
	if err != nil {
		return page.Of[Photo]{}, err
	}
	var args db.Args
	where := `(received_at, id) > (` + args.Add(after.At) + `, ` + args.Add(after.ID) + `)`
	if f.State != "" {
		where += ` AND state = ` + args.Add(f.State)
	}
	if f.State == Pending || f.State == Failed {
		where += ` AND ` + unfinished
	}
	query := `SELECT ` + columns + ` FROM photos WHERE ` + where + ` ORDER BY received_at, id LIMIT ` + args.Add(f.Limit+1)
	found, err := db.All(s.db.Reader(ctx), fields, query, args...)
	if err != nil {
		return page.Of[Photo]{}, err
	}
	return page.Cut(f.Request, found, func(p Photo) key { return key{p.ReceivedAt, p.ID} })
}

// Of lists each order's photos, oldest first. An order without any has no entry.
func Of(tx *db.Tx, orders []ids.Order) (map[ids.Order][]Photo, error) {
	var args db.Args
	query := `SELECT ` + columns + ` FROM photos WHERE ` + db.In(tx, "order_id", &args, orders) + ` ORDER BY received_at, id`
	all, err := db.All(tx, fields, query, args...)
	if err != nil {
		return nil, err
	}
	byOrder := map[ids.Order][]Photo{}
	for _, p := range all {
		byOrder[p.Order] = append(byOrder[p.Order], p)
	}
	return byOrder, nil
}

// Read opens a copy of a ready photo. It is always a JPEG, and never changes.
func (s *Store) Read(ctx context.Context, p Photo, size Size) (io.ReadSeekCloser, error) {
	switch {
	case size != Image && size != Thumbnail:
		return nil, fault.Invalid("size", "must be %s or %s", Image, Thumbnail)
	case p.State == Failed:
		return nil, fault.Conflict("photo_failed", "this photo could not be processed (%s); take it again", p.Cause)
	case p.State == Expired:
		return nil, fault.Conflict("photo_expired", "this photo was deleted at the end of its retention; only its record is kept")
	case p.State != Ready:
		return nil, fault.Conflict("photo_pending", "this photo is stored, but not yet processed; ask again shortly")
	}
	// A copy is small, and reading it whole finds an outage before the answer has begun.
	data, err := s.read(ctx, copyName(p.ID, size))
	if errors.Is(err, errMissing) {
		return nil, fmt.Errorf("read the photo %s: %w", p.ID, err)
	}
	if err != nil {
		return nil, unavailable(err)
	}
	return inMemory{bytes.NewReader(data)}, nil
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }
