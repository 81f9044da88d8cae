package fleet

import (
	"sync"

	"reparto/geo"
	"reparto/internal/clock"
)

// Dropping says why a driver's latest fixes have not moved them.
type Dropping struct {
	Code    Reason     `json:"code" doc:"jump, inaccurate, or the code of a rejected fix"`
	Message string     `json:"message"`
	Count   int        `json:"count" doc:"Since the last good fix"`
	At      clock.Time `json:"at" doc:"Of the latest"`
}

// rejections remembers each driver's latest run of rejected fixes. A tracker
// app is never told of them, so this is the only place where they show.
type rejections struct {
	mu   sync.Mutex
	runs map[geo.Slot]rejectionRun
}

type rejectionRun struct {
	Dropping
	live clock.Time // the driver's live fix during the run; a newer one ends it
}

func (f *Fleet) noteRejection(slot geo.Slot, reason Reason, now clock.Time) {
	live := f.index.Live(slot).Fix.At
	f.rejections.mu.Lock()
	defer f.rejections.mu.Unlock()
	run := f.rejections.runs[slot]
	if run.live != live {
		run = rejectionRun{live: live}
	}
	run.Code, run.At = reason, now
	run.Count++
	f.rejections.runs[slot] = run
}

// dropping is nil while a driver's fixes are getting through.
func (f *Fleet) dropping(slot geo.Slot, live *geo.Live) *Dropping {
	d := Dropping{Code: Reason(live.Dropped.Filter.String()), Count: int(live.Dropped.Count), At: live.Dropped.At}
	f.rejections.mu.Lock()
	defer f.rejections.mu.Unlock()
	if run := f.rejections.runs[slot]; run.live == live.Fix.At && run.At > d.At {
		d = run.Dropping
	}
	if d.Count == 0 {
		return nil
	}
	d.Message = d.Code.Message()
	return &d
}
