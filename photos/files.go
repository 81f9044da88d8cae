package photos

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"time"

	"reparto/internal/fault"
	"reparto/queue"
)

// files is where photos are kept: a folder or a bucket. Names are paths with
// slashes. A file is either absent, or whole and durable.
type files interface {
	// location is the same on every machine that shares the files.
	location() string
	// keep stores the content of a draft, which it may move.
	keep(ctx context.Context, name string, draft *os.File) error
	write(ctx context.Context, name string, data []byte) error
	// read fails with errMissing if the store answers that it has no such file.
	read(ctx context.Context, name string) ([]byte, error)
	// remove succeeds if the file is already gone.
	remove(ctx context.Context, name string) error
	// walk visits every file under dir, in bounded memory. visit may remove files.
	walk(ctx context.Context, dir string, visit func(name string, written time.Time) error) error
}

var errMissing = errors.New("the file is not in the photo store")

const (
	ownerFile    = "database-id"
	draftsDir    = "drafts"
	originalsDir = "originals"
	copiesDir    = "copies"
)

func originalName(id ID) string { return path.Join(originalsDir, string(id)) }

// copyName spreads the copies over 1,024 folders by the random end of the id.
func copyName(id ID, size Size) string {
	return path.Join(copiesDir, string(id[len(id)-2:]), string(id)+"."+string(size)+".jpg")
}

func allNames(id ID) []string {
	return []string{originalName(id), copyName(id, Image), copyName(id, Thumbnail)}
}

var idPattern = regexp.MustCompile(`pho_[0-9a-z]{26}`)

// outage is a failure of the store as a worker reports it.
func outage(err error) error { return fmt.Errorf("%w: %w", queue.ErrOutage, err) }

// unavailable is a failure of the store as a caller hears of it. The cause goes only to the log.
func unavailable(err error) error {
	refusal := fault.New(fault.KindUnavailable, "the photo store is not answering; send the same request again in a moment")
	return fmt.Errorf("%w: %w", refusal.WithCode("photo_store_unavailable"), err)
}
