package track_test

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/geo"
	"reparto/geo/track"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/testkit"
)

// rig is a store that can be restarted. Compaction runs only when a test calls for it.
type rig struct {
	*track.Store
	t     *testing.T
	db    *db.DB
	index *geo.Index
	clock testkit.Clock
	stop  func()
}

func start(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, db: testkit.Open(t, testkit.Config(t)), stop: func() {}}
	r.restart()
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) restart() {
	r.stop()
	var err error
	r.index = &geo.Index{}
	r.Store, err = track.Open(r.t.Context(), r.db, r.index, r.clock.Now)
	require.NoError(r.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
}

func (r *rig) add(slot geo.Slot, fixes ...geo.Fix) {
	reports := make([]geo.Report, len(fixes))
	for i, fix := range fixes {
		reports[i] = geo.Report{Slot: slot, Seen: min(fix.At, r.clock.Now()), Fix: fix}
	}
	require.NoError(r.t, r.Append(r.t.Context(), reports))
}

func (r *rig) compact() {
	r.clock.Advance(time.Hour)
	require.NoError(r.t, r.Compact(r.t.Context()))
}

func (r *rig) read(slot geo.Slot) []geo.Fix {
	fixes, err := r.Read(r.t.Context(), slot, 1, clock.Forever, math.MaxInt)
	require.NoError(r.t, err)
	return fixes
}

func (r *rig) count(table string) int {
	n, err := db.Value[int](r.db.Reader(r.t.Context()), `SELECT count(*) FROM `+table)
	require.NoError(r.t, err)
	return n
}

func (r *rig) exec(statement string) {
	require.NoError(r.t, r.db.Write(r.t.Context(), func(tx *db.Tx) error { return tx.Exec(statement) }))
}

// fixes returns n fixes a second apart, the last of them taken now.
func (r *rig) fixes(n int) []geo.Fix {
	r.clock.Advance(time.Duration(n) * time.Second)
	fixes := make([]geo.Fix, n)
	for i := range fixes {
		fixes[i] = geo.Fix{At: r.clock.Now().Add(time.Duration(i+1-n) * time.Second), Spot: geo.Spot{Lat: int32(373891000 + i*300), Lon: -59845000}}
	}
	return fixes
}

func TestHistoryEqualsAModelThroughCompactionsErasuresAndRestarts(t *testing.T) {
	r := start(t)
	random := rand.New(rand.NewPCG(2, 7))
	model := make([]map[clock.Time]geo.Fix, 4)
	for slot := range model {
		model[slot] = map[clock.Time]geo.Fix{}
	}
	sorted := func(slot int) []geo.Fix {
		return slices.SortedFunc(maps.Values(model[slot]), func(a, b geo.Fix) int { return int(a.At - b.At) })
	}
	for range 700 {
		slot := random.IntN(len(model))
		r.clock.Advance(time.Minute)
		switch roll := random.IntN(100); {
		case roll < 12:
			r.compact()
		case roll < 16:
			r.restart()
		case roll < 19:
			from := r.clock.Now() - clock.Time(random.IntN(20_000_000))
			to := min(from+clock.Time(random.IntN(5_000_000)), r.clock.Now())
			require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error { return r.Erase(tx, geo.Slot(slot), from, to) }))
			maps.DeleteFunc(model[slot], func(at clock.Time, _ geo.Fix) bool { return at >= from && at <= to })
			require.Len(t, r.read(geo.Slot(slot)), len(model[slot]), "hidden at once")
			require.NoError(t, r.Compact(t.Context()))
		default:
			var batch []geo.Fix
			for range 1 + random.IntN(12) {
				late := clock.Time(math.Pow(10, random.Float64()*7.5))
				fix, repeat := model[slot][r.clock.Now()-late]
				if !repeat {
					fix = geo.Fix{
						At: r.clock.Now() - late, Seq: random.Int64N(3) << random.IntN(50),
						Spot:     geo.Point{Lat: random.Float64()*180 - 90, Lon: random.Float64()*360 - 180}.Spot(),
						Accuracy: geo.Reading(random.IntN(1 << 16)), Speed: geo.Reading(random.IntN(300)),
					}
				}
				model[slot][fix.At] = fix
				batch = append(batch, fix)
			}
			r.add(geo.Slot(slot), append(batch, batch[0])...)
		}
	}
	require.Greater(t, r.count("track_segments"), 60, "more than one read's worth")
	for slot := range model {
		want := sorted(slot)
		require.Equal(t, want, r.read(geo.Slot(slot)))
		var paged []geo.Fix
		for from := clock.Time(1); len(paged) < len(want); from = paged[len(paged)-1].At + 1 {
			next, err := r.Read(t.Context(), geo.Slot(slot), from, clock.Forever, 37)
			require.NoError(t, err)
			require.NotEmpty(t, next)
			paged = append(paged, next...)
		}
		require.Equal(t, want, paged)
	}
}

func TestRestartRebuildsTheIndexFromSnapshotAndLog(t *testing.T) {
	r := start(t)
	r.add(0, r.fixes(3)...)
	r.add(70_000, r.fixes(3)...)
	r.compact()
	require.Zero(t, r.count("track_log"))
	newest := r.fixes(2)
	newest[1].Heading = geo.HeadingOf(270)
	r.add(0, newest[1], newest[0])
	before := []geo.Live{r.index.Live(0), r.index.Live(70_000)}
	require.Equal(t, newest[1], before[0].Fix)

	r.restart()
	assert.Equal(t, before, []geo.Live{r.index.Live(0), r.index.Live(70_000)})
	r.compact()
	r.restart()
	assert.Equal(t, before, []geo.Live{r.index.Live(0), r.index.Live(70_000)})
}

func TestInterruptedCompactionLosesAndDoublesNothing(t *testing.T) {
	for _, crash := range []bool{false, true} {
		t.Run(map[bool]string{false: "carried on", true: "after a crash"}[crash], func(t *testing.T) {
			r := start(t)
			want := r.fixes(50)
			r.add(1, want...)
			r.exec(`ALTER TABLE track_snapshot RENAME TO away`)
			r.clock.Advance(time.Hour)
			require.Error(t, r.Compact(t.Context()))
			require.Equal(t, 1, r.count("track_chunks"))
			r.exec(`ALTER TABLE away RENAME TO track_snapshot`)

			more := r.fixes(5)
			r.add(1, more...)
			if want = append(want, more...); crash {
				r.restart()
			}
			assert.Equal(t, want, r.read(1))
			r.compact()
			assert.Zero(t, r.count("track_log"))
			r.restart()
			assert.Equal(t, want, r.read(1))
		})
	}
}

func TestErasureSurvivesARestartAndLeavesNothingStored(t *testing.T) {
	r := start(t)
	r.add(1, r.fixes(5)...)
	r.compact()
	r.add(1, r.fixes(5)...)
	require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error { return r.Erase(tx, 1, 1, r.clock.Now()) }))
	r.restart()
	assert.Empty(t, r.read(1))
	assert.Zero(t, r.index.Live(1))

	require.NoError(t, r.Compact(t.Context()))
	assert.Zero(t, r.count("track_log")+r.count("track_chunks")+r.count("track_erasures"))
	r.restart()
	assert.Zero(t, r.index.Live(1))
}

func TestFailedCommitIsNotAcknowledgedOrShown(t *testing.T) {
	r := start(t)
	r.exec(`ALTER TABLE track_log RENAME TO away`)
	fix := r.fixes(1)[0]
	require.Error(t, r.Append(t.Context(), []geo.Report{{Seen: fix.At, Fix: fix}}))
	assert.Zero(t, r.index.Live(0))
	assert.Empty(t, r.read(0))
}

func TestConcurrentBatchesShareCommitsAndAllArrive(t *testing.T) {
	r := start(t)
	fixes := r.fixes(20)
	var senders sync.WaitGroup
	for slot := range geo.Slot(40) {
		senders.Go(func() {
			for _, fix := range fixes {
				assert.NoError(t, r.Append(t.Context(), []geo.Report{{Slot: slot, Seen: fix.At, Fix: fix}}))
			}
		})
	}
	senders.Wait()
	assert.Less(t, r.count("track_log"), 40*20)
	r.restart()
	for slot := range geo.Slot(40) {
		require.Equal(t, fixes, r.read(slot))
	}
}

func TestDamagedLogIsAnErrorAtStart(t *testing.T) {
	r := start(t)
	require.NoError(t, r.db.Write(t.Context(), func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO track_log (id, data) VALUES (1, $1)`, []byte{9, 1, 0xff})
	}))
	_, err := track.Open(t.Context(), r.db, &geo.Index{}, r.clock.Now)
	require.ErrorContains(t, err, "damaged")
}
