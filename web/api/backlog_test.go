package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/photos"
	"reparto/queue"
)

func TestBacklogFollowsTheTwoOClockPeak(t *testing.T) {
	c := start(t)
	c.Patch("/v1/queues/photos", JSON{"paused": true, "workers": 1}).OK()
	var order ids.Order
	var sent uint64
	began := c.Now()
	for _, minute := range []struct{ arrivals, pending, oldest int }{{120, 90, 0}, {120, 180, 60}, {20, 170, 120}, {0, 140, 120}} {
		for range minute.arrivals {
			if sent++; sent%photos.MaxPerOrder == 1 {
				order = c.ManualOrder()
			}
			c.Act(order, "photos", sample.Photo(sent, 16, 16)).Is(http.StatusAccepted)
		}
		// The real workers are far quicker than 30 a minute, so the test does their bookkeeping.
		require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error {
			return tx.Exec(`UPDATE photos SET state = 'ready', processed_at = $1, work_ms = 2000
				WHERE id IN (SELECT id FROM photos WHERE state = 'pending' ORDER BY received_at, id LIMIT 30)`, c.Now())
		}))
		b := company.Read[queue.Backlog](c.Get("/v1/queues/photos"))
		assert.Equal(t, []int{minute.arrivals, 30, minute.pending, minute.oldest, 2 * minute.pending},
			[]int{b.ArrivalsPerMin, b.ProcessedPerMin, b.Pending, int(b.OldestAge), int(*b.DrainETA)})
		c.Clock.Advance(time.Minute)
	}

	c.Restart()
	minutes := company.Read[page.Of[photos.Minute]](c.Get("/v1/queues/photos/minutes")).Items
	require.Len(t, minutes, 24*60)
	at := func(minute int, arrived, processed, pending int) photos.Minute {
		return photos.Minute{At: began.Add(time.Duration(minute) * time.Minute), Flow: queue.Flow{Arrived: arrived, Processed: processed}, Pending: pending}
	}
	assert.Equal(t, []photos.Minute{at(-1, 0, 0, 0), at(0, 120, 30, 90), at(1, 120, 30, 180), at(2, 20, 30, 170), at(3, 0, 30, 140), at(4, 0, 0, 140)}, minutes[len(minutes)-6:])
	assert.InDelta(t, 70, *company.Read[queue.Backlog](c.Patch("/v1/queues/photos", JSON{"workers": 4})).DrainETA, 0)
}

func TestFailedPhotoIsListedWithItsCauseAndCanBeRetried(t *testing.T) {
	c := start(t)
	order, whole := c.ManualOrder(), sample.Photo(1, 640, 480)
	broken := company.Read[photos.Photo](c.Act(order, "photos", whole[:len(whole)/2]))
	good := company.Read[photos.Photo](c.Act(order, "photos", whole))
	settled := func() (b queue.Backlog) {
		testkit.Eventually(t, "the queue is empty", func() bool {
			b = company.Read[queue.Backlog](c.Get("/v1/queues/photos"))
			return b.Pending+b.Running == 0
		})
		return b
	}
	b := settled()
	assert.Equal(t, []any{1, 2, queue.Clear}, []any{b.Failed, b.ProcessedPerMin, b.Outlook})
	assert.Positive(t, *b.PerWorkerPerMin)
	failed := company.List[photos.Photo](c.Caller, "/v1/photos?state=failed")
	require.Len(t, failed, 1)
	assert.Equal(t, broken.ID, failed[0].ID)
	assert.NotEmpty(t, failed[0].Cause)

	c.Post("/v1/photos/"+string(good.ID)+"/retry", nil).Conflict("invalid_state")
	assert.Equal(t, photos.Pending, company.Read[photos.Photo](c.Post("/v1/photos/"+string(broken.ID)+"/retry", nil)).State)
	assert.Equal(t, 1, settled().Failed)
}
