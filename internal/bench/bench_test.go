package main

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	var l latencies
	assert.Zero(t, l.all().percentile(99))
	for d := time.Duration(200); d > 0; d-- {
		l.add(d)
	}
	for p, want := range map[float64]time.Duration{0: 1, 50: 100, 99: 198, 99.9: 200, 100: 200} {
		assert.Equal(t, want, l.all().percentile(p), p)
	}
	assert.Equal(t, distribution{1, 2}, l.since(198))
}

func TestLoadDoesEachOperationOnceAndCountsFromWhenItWasDue(t *testing.T) {
	var done [100]atomic.Int32
	var l latencies
	late := schedule{time.Now().Add(-2 * time.Hour), time.Second}
	end, err := load{late, 7, 10, below(100), &l}.run(t.Context(), func(_, n int) error {
		done[n].Add(1)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, 100, end)
	for n := range done {
		assert.EqualValues(t, min(1, n/10), done[n].Load(), n)
	}
	assert.Len(t, l.all(), 90)
	assert.Greater(t, l.all().percentile(0), time.Hour)
}

func TestLoadEndsAtAFailure(t *testing.T) {
	failure := errors.New("refused")
	assert.ErrorIs(t, inParallel(t.Context(), 3, 1<<30, func(int, int) error { return failure }), failure)
}

func TestFullFleetIsABatchEveryTwoMilliseconds(t *testing.T) {
	g := gateway{model: newModel(fullFleet, metro(), time.Unix(1e9, 0))}
	assert.Equal(t, 50_000, g.model.fixesIn(time.Second))
	assert.Equal(t, 2*time.Millisecond, g.live().every)
	assert.Equal(t, g.model.taken(799), g.live().due(7))
}

func TestDriversMoveAsVehiclesCan(t *testing.T) {
	m := newModel(50, metro(), time.Unix(1e9, 0))
	var driven float64
	const fixes = 20_000
	for number := range fixes {
		from, to := m.fix(number), m.fix(number+m.drivers())
		metres := geo.Distance(from.Point, to.Point)
		require.Less(t, metres, 2*meanSpeed*fixEvery.Seconds()+3*gpsNoise)
		require.InDelta(t, fixEvery.Milliseconds(), to.at.Sub(from.at).Milliseconds(), maxJitter)
		driven += metres
	}
	assert.InDelta(t, meanSpeed, driven/fixes/fixEvery.Seconds(), 0.5)
}

func TestDecimalsKeepTheirZeros(t *testing.T) {
	for want, x := range map[string]float64{"-0.0000012": -0.0000012, "40.0500000": 40.05, "1.0000000": 0.99999999} {
		assert.Equal(t, want, string(appendDecimal(nil, x, 7)))
	}
}

func TestChecksCatchWrongAnswers(t *testing.T) {
	p := geo.Point{Lat: 40, Lon: -3}
	drivers := truth{"a": p.Moved(10, 0), "b": p.Moved(0, 20), "far": p.Moved(2100, 0)}
	assert.NoError(t, drivers.check(p, []string{"a", "b"}, exact))
	for _, wrong := range [][]string{nil, {"a"}, {"b", "a"}, {"a", "a"}, {"a", "off"}, {"a", "b", "far"}} {
		assert.Error(t, drivers.check(p, wrong, exact), wrong)
	}

	m := newModel(10, metro(), time.Unix(1e9, 0))
	var track []fleet.Position
	for _, number := range []int{3, 13, 23} {
		f := m.fix(number)
		track = append(track, fleet.Position{Point: f.Point, RecordedAt: f.at, Accuracy: &f.accuracy, Speed: &f.speed})
	}
	assert.NoError(t, m.checkTrack(3, 24, track))
	assert.Error(t, m.checkTrack(3, 23, track))
	assert.Error(t, m.checkTrack(3, 34, track))
	assert.Error(t, m.checkTrack(3, 24, slices.Concat(track[:2], track[1:2])))
}
