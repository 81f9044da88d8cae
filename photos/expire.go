package photos

import (
	"context"
	"fmt"
	"time"

	"reparto/internal/db"
)

// Expire deletes the files of the photos that are past the retention, unless they
// are still pending. The row changes first, so a crash leaves only strays.
func (s *Store) Expire(ctx context.Context) error {
	// The setting is read for each batch, so that correcting a mistake stops the deleting.
	for days := s.settings.Get().PhotoDays; days > 0; days = s.settings.Get().PhotoDays {
		if err := s.confirm(ctx); err != nil {
			return err
		}
		var expired []ID
		err := s.db.Chore(ctx, func(tx *db.Tx) (err error) {
			// The state is tested twice because a retry may change it after the inner query.
			expired, err = db.Values[ID](tx, `
				UPDATE photos SET state = 'expired' WHERE state <> 'pending' AND id IN (
					SELECT id FROM photos WHERE state <> 'expired' AND state <> 'pending' AND received_at < $1 ORDER BY received_at LIMIT 100)
				RETURNING id`, s.now().Add(-time.Duration(days)*24*time.Hour))
			return err
		})
		if err != nil || len(expired) == 0 {
			return err
		}
		for _, id := range expired {
			for _, name := range allNames(id) {
				if err := s.files.remove(ctx, name); err != nil {
					return fmt.Errorf("delete an expired photo: %w", err)
				}
			}
		}
	}
	return nil
}
