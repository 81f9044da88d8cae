package photos

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/testkit"
)

func TestStaleRunCannotUndoAFinishedOne(t *testing.T) {
	t.Parallel()
	s, ctx := &Store{db: testkit.Open(t, testkit.Config(t)), now: clock.System}, t.Context()
	for _, state := range []State{Ready, Expired} {
		finished := Photo{ID: ID(state), State: state, SHA256: string(state), ReceivedAt: 1, ProcessedAt: 2, TakenAt: 3}
		values := fields(&finished)
		require.NoError(t, s.db.Write(ctx, func(tx *db.Tx) error {
			return tx.Exec(`INSERT INTO photos (`+columns+`) VALUES (`+db.Marks(len(values))+`)`, values...)
		}))

		stale := job{finished.ID}
		require.NoError(t, s.noteCapture(ctx, stale, 4))
		require.NoError(t, s.succeed(ctx, stale, time.Now()))
		require.NoError(t, s.giveUp(ctx, stale, "too late"))
		after, err := s.Get(ctx, finished.ID)
		require.NoError(t, err)
		require.Equal(t, finished, after)
	}
}
