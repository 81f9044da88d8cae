package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/photos"
	"reparto/queue"
)

const (
	uploadRatioTarget = 2.0
	acceptTarget      = 50 * time.Millisecond
	timedUploads      = 40
	timedAccepts      = 300
	acceptEvery       = 20 * time.Millisecond
	backlogPath       = "/v1/queues/photos"
)

// peakRun is a server whose workers are busy with a backlog.
type peakRun struct {
	*reparto
	own, bare *wire
	order     ids.Order
	sent      int
}

func peak(flags *flag.FlagSet) measurement {
	database := flags.String("database", "both", "sqlite, postgres or both")
	pending := flags.Int("pending", 600, "the photos that wait throughout")
	return func(ctx context.Context, r rig) error {
		original, shrunk := sample.Photo(1, 4000, 3000), sample.Photo(2, 1600, 1200)
		return onEachDatabase(ctx, r, *database, 1, func(s *reparto) (err error) {
			run := peakRun{reparto: s}
			address, err := startBare(ctx, s)
			if err != nil {
				return err
			}
			if run.bare, err = dialWire(ctx, address); err != nil {
				return err
			}
			defer closing(&err, run.bare.close)
			if run.own, err = dialWire(ctx, strings.TrimPrefix(s.URL, "http://")); err != nil {
				return err
			}
			defer closing(&err, run.own.close)
			return run.measure(ctx, *pending, original, shrunk)
		})
	}
}

func (r *peakRun) measure(ctx context.Context, pending int, original, shrunk []byte) error {
	const margin = 100 // for what the workers finish meanwhile
	if _, err := client.Call[queue.Backlog](ctx, r.Admin, http.MethodPatch, backlogPath, queue.Changes{Paused: new(true)}); err != nil {
		return err
	}
	for range pending + margin {
		if _, err := r.upload(ctx, original); err != nil {
			return err
		}
	}
	t := table{{"workers", "what", "p50", "p99", "bare handler's p50", "ratio"}}
	for _, workers := range []int{1, 2} {
		if _, err := client.Call[queue.Backlog](ctx, r.Admin, http.MethodPatch, backlogPath, queue.Changes{Paused: new(false), Workers: &workers}); err != nil {
			return err
		}
		accepts, err := r.timeAccepts(ctx, below(timedAccepts))
		if err != nil {
			return err
		}
		t.add(strconv.Itoa(workers), "accept", millis(accepts.percentile(50)), against(accepts.percentile(99), acceptTarget, millis))
		for _, photo := range [][]byte{original, shrunk} {
			own, bare, err := r.timeUploads(ctx, photo)
			if err != nil {
				return err
			}
			t.add(strconv.Itoa(workers), fmt.Sprintf("upload %d kB", len(photo)/1000), millis(own.percentile(50)), millis(own.percentile(99)),
				millis(bare.percentile(50)), against(float64(own.percentile(50))/float64(bare.percentile(50)), uploadRatioTarget, times))
		}
	}
	b, err := client.Call[queue.Backlog](ctx, r.Admin, http.MethodGet, backlogPath, nil)
	if err != nil {
		return err
	}
	if b.Pending < pending || b.Failed > 0 || b.ProcessedPerMin == 0 {
		return fmt.Errorf("the workers were not busy with the backlog asked for: %+v", b)
	}
	fmt.Printf("%d photos still wait, and %d were processed in the last minute\n", b.Pending, b.ProcessedPerMin)
	return t.print()
}

// upload sends the photo with a few bytes after it, which make it a new one.
func (r *peakRun) upload(ctx context.Context, photo []byte) (took time.Duration, err error) {
	if r.sent%photos.MaxPerOrder == 0 {
		if r.order, err = r.newOrder(ctx); err != nil {
			return 0, err
		}
	}
	r.sent++
	return r.post(r.own, photo)
}

func (r *peakRun) post(to *wire, photo []byte) (time.Duration, error) {
	body, began := strconv.AppendInt(slices.Clip(photo), int64(r.sent), 10), time.Now()
	status, answer, err := to.send(http.MethodPost, []byte("/v1/orders/"+r.order+"/photos"), r.Admin.Key, body)
	if err == nil && status != http.StatusAccepted {
		err = fmt.Errorf("an upload got %d %s", status, answer)
	}
	return time.Since(began), err
}

// timeUploads alternates the two servers, so that the workers weigh on both alike.
func (r *peakRun) timeUploads(ctx context.Context, photo []byte) (own, bare distribution, err error) {
	var owns, bares latencies
	for range timedUploads {
		took, err := r.upload(ctx, photo)
		if err != nil {
			return nil, nil, err
		}
		owns.add(took)
		if took, err = r.post(r.bare, photo); err != nil {
			return nil, nil, err
		}
		bares.add(took)
	}
	return owns.all(), bares.all(), nil
}
