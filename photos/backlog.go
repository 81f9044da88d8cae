package photos

import (
	"reparto/internal/db"
	"reparto/queue"
)

func tally(tx *db.Tx) (t queue.Tally, err error) {
	err = tx.Scan([]any{&t.Unfinished, &t.Failed}, `
		SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'failed')
		FROM photos WHERE state <> 'ready'`)
	return t, err
}
