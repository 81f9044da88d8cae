package queue_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reparto/queue"
)

const workEach = 2 * time.Second // 30 a minute

func TestSixHundredDrainInProportionToTheWorkers(t *testing.T) {
	for workers, minutes := range map[int]float64{1: 20, 2: 10, 4: 5, 5: 4} {
		for _, status := range []queue.Status{{Workers: workers}, {Workers: 1, WorkersElsewhere: workers - 1}} {
			b := queue.Explain(status, queue.Load{Unfinished: 600, Work: workEach})
			assert.Equal(t, []float64{minutes * 60, minutes * 60, 30}, []float64{*b.DrainETA, *b.EmptyETA, *b.PerWorkerPerMin})
		}
	}
}

func TestOutlookTellsAPeakFromABacklogThatGrowsEveryDay(t *testing.T) {
	const aDaysWork = 30 * 24 * 60
	for name, scenario := range map[string]struct {
		now, day       int
		change         func(*queue.Status, *queue.Load)
		want           queue.Outlook
		forNow, forDay int
	}{
		"two o'clock":              {120, aDaysWork, nil, queue.Peak, 4, 1},
		"level with the arrivals":  {30, 5000, nil, queue.Peak, 1, 1},
		"one photo a day too many": {0, aDaysWork + 1, nil, queue.Growing, 1, 2},
		"after the peak":           {20, 5000, nil, queue.Draining, 1, 1},
		"enough workers":           {121, 3 * aDaysWork, func(s *queue.Status, _ *queue.Load) { s.Workers = 5 }, queue.Draining, 5, 3},
		"nothing waits":            {120, 5000, func(_ *queue.Status, l *queue.Load) { l.Unfinished = 0 }, queue.Clear, 4, 1},
		"paused":                   {20, 5000, func(s *queue.Status, l *queue.Load) { s.Paused, l.Idle = true, time.Hour }, queue.Paused, 1, 1},
		"the store is away":        {20, 5000, func(_ *queue.Status, l *queue.Load) { l.Idle = 5 * time.Minute }, queue.Stalled, 1, 1},
		"the day's first photos":   {20, 5000, func(_ *queue.Status, l *queue.Load) { l.Idle, l.Oldest = 9*time.Hour, time.Second }, queue.Draining, 1, 1},
	} {
		status := queue.Status{Workers: 1}
		load := queue.Load{Unfinished: 180, Oldest: 6 * time.Minute, Work: workEach, LastMinute: queue.Flow{Arrived: scenario.now}, DayArrivals: scenario.day}
		if scenario.change != nil {
			scenario.change(&status, &load)
		}
		b := queue.Explain(status, load)
		assert.Equal(t, []any{scenario.want, scenario.forNow, scenario.forDay}, []any{b.Outlook, *b.WorkersForNow, *b.WorkersForDay}, name)
	}
}

func TestNoSpeedIsGuessedBeforeAJobHasRun(t *testing.T) {
	b := queue.Explain(queue.Status{Workers: 1}, queue.Load{Unfinished: 5})
	assert.Nil(t, b.DrainETA)
	assert.Nil(t, b.WorkersForNow)
	assert.Zero(t, *queue.Explain(queue.Status{Workers: 1}, queue.Load{}).DrainETA)
}
