package track_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/internal/db"
	"reparto/internal/fault"
)

func (r *rig) bytes() int {
	query := `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`
	if r.db.Postgres() {
		query = `SELECT pg_total_relation_size('track_chunks')`
	}
	size, err := db.Value[int](r.db.Reader(r.t.Context()), query)
	require.NoError(r.t, err)
	return size
}

func TestExpiryDeletesOldFixesAndFreesTheirSpace(t *testing.T) {
	r := start(t)
	empty, old := r.bytes(), r.fixes(300)
	for slot := range geo.Slot(600) {
		r.add(slot, old...)
	}
	r.compact()
	r.clock.Advance(48 * time.Hour)
	cutoff, recent := r.clock.Now(), r.fixes(3)
	r.add(700, append(slices.Clone(recent), old[0])...)
	r.add(701, old[0])
	full := r.bytes()

	require.NoError(t, r.Expire(t.Context(), cutoff))
	r.restart()
	assert.Equal(t, recent, r.read(700))
	assert.Equal(t, recent[2], r.index.Live(700).Fix)
	assert.Zero(t, r.index.Live(0))
	assert.Equal(t, []int{1, 1, 0}, []int{r.count("track_segments"), r.count("track_chunks"), r.count("track_log")})
	if r.db.Postgres() {
		// It keeps the pages, and fills them again.
		for slot := range geo.Slot(600) {
			r.add(slot, old...)
		}
		r.compact()
		assert.Less(t, r.bytes()-full, (full-empty)/4)
	} else {
		assert.Less(t, r.bytes()-empty, (full-empty)/4)
	}
}

func TestStalledDatabaseRefusesMoreThanItCanHold(t *testing.T) {
	r := start(t)
	fix := r.fixes(1)[0]
	batch := slices.Repeat([]geo.Report{{Seen: fix.At, Fix: fix}}, 5000)
	gone, leave := context.WithCancel(t.Context())
	leave()
	require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error {
		if r.db.Postgres() {
			require.NoError(t, tx.Exec(`LOCK TABLE track_log`))
		}
		require.Equal(t, fault.KindUnavailable, fault.As(r.Append(t.Context(), batch)).Kind, "a caller is not kept waiting")
		held := 0
		for ; fault.As(r.Append(gone, batch)) == nil; held += len(batch) {
			require.Less(t, held, 100_000)
		}
		return nil
	}))
	for r.Append(t.Context(), batch) != nil {
		require.NoError(t, t.Context().Err())
	}
	assert.Equal(t, []geo.Fix{fix}, r.read(0))
}
