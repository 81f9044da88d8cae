package photos

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"reparto/internal/db"
)

// A database and its store name each other. With another database every file
// would look like a stray, and with another store every photo would look lost.

// mismatch is the error for a store that answers, but is not this database's.
type mismatch struct{ error }

// claim pairs a new database with the store, or checks the pairing of an old one.
// A store that is merely away does not stop dispatch from starting.
func (s *Store) claim(ctx context.Context, config Config) error {
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		// The row is held until the store is marked, so two first starts cannot both win.
		first, err := tx.Count(`
			INSERT INTO photo_store (id, location) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET location = $1 WHERE $2`,
			s.files.location(), config.Adopt)
		if err != nil || first == 0 {
			return err
		}
		if err := s.checkOwner(ctx); !errors.Is(err, errMissing) {
			return err
		}
		return s.files.write(ctx, ownerFile, []byte(s.db.ID()+"\n"))
	})
	if err != nil {
		return err
	}
	err = s.confirm(ctx)
	if _, wrong := errors.AsType[mismatch](err); err == nil || wrong || ctx.Err() != nil {
		return err
	}
	config.Log.Warn("the photo store is not answering; photos wait until it does", "error", err)
	return nil
}

// confirm checks that the store answers, and that it and the database name each other.
func (s *Store) confirm(ctx context.Context) error {
	err := s.checkPairing(ctx)
	s.confirmed.Store(err == nil)
	return err
}

// confirmOnce is confirm, unless the latest one succeeded.
func (s *Store) confirmOnce(ctx context.Context) error {
	if s.confirmed.Load() {
		return nil
	}
	return s.confirm(ctx)
}

func (s *Store) checkPairing(ctx context.Context) error {
	const remedy = "give the --data folder and --s3 flags that it was used with, or, if the photos have moved or are lost, run `reparto serve --adopt-photo-store` once"
	recorded, err := db.Value[string](s.db.Reader(ctx), `SELECT location FROM photo_store`)
	if err != nil {
		return err
	}
	if recorded != s.files.location() {
		return mismatch{fmt.Errorf("this database keeps its photos in %s, not in %s; %s", recorded, s.where, remedy)}
	}
	err = s.checkOwner(ctx)
	if errors.Is(err, errMissing) {
		return mismatch{fmt.Errorf("%s does not hold this database's photos, as it has no %s file; %s", s.where, ownerFile, remedy)}
	}
	return err
}

func (s *Store) checkOwner(ctx context.Context) error {
	recorded, err := s.files.read(ctx, ownerFile)
	if owner := strings.TrimSpace(string(recorded)); err == nil && owner != s.db.ID() {
		return mismatch{fmt.Errorf("%s belongs to the database %s, and this one is %s; give the --database-url that it was used with, or another --data folder or --s3-prefix",
			s.where, owner, s.db.ID())}
	}
	return err
}

// read gives errMissing only if the store is still the right one: a disk that
// is not mounted, or a proxy with nothing behind it, also says "not found".
func (s *Store) read(ctx context.Context, name string) ([]byte, error) {
	data, err := s.files.read(ctx, name)
	if errors.Is(err, errMissing) {
		if err := s.confirm(ctx); err != nil {
			return nil, err
		}
		// The store may have come back between the two reads.
		return s.files.read(ctx, name)
	}
	return data, err
}
