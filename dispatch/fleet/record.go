package fleet

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

// MaxBatch is the most fixes that one request may carry.
const MaxBatch = 5000

// maxAhead is how far in the future a fix may claim to be.
const maxAhead = time.Minute

// Batch is the fixes of one request.
type Batch struct {
	SentAt    clock.Time
	Heartbeat clock.Time // when a driver's own phone was "still here", if it says so
	Fixes     []Incoming
}

// Incoming is a fix as it was read from a request.
type Incoming struct {
	Driver []byte  // bytes of the request, to spare a string for each fix
	Fix    geo.Fix // At is still the sender's time
	Fault  Reason  // set if it could not be read
}

// Receipt says what became of a batch.
type Receipt struct {
	Accepted int         `json:"accepted"`
	Rejected []Rejection `json:"rejected" nullable:"false"`
}

// admission is a batch being sorted into fixes to store and fixes to reject.
type admission struct {
	fleet     *Fleet
	now, skew clock.Time
	reports   []geo.Report
	rejected  []Rejection
	earlier   []earlyFix
}

// earlyFix is from before its driver's latest shift, so only the database can tell whether it was on one.
type earlyFix struct {
	index  int
	driver ids.Driver
	report geo.Report
}

// Record stores the good fixes of a batch, and returns once they are on disk.
func (f *Fleet) Record(ctx context.Context, caller auth.Caller, batch Batch) (Receipt, error) {
	reports := f.reports.Get().(*[]geo.Report)
	defer f.reports.Put(reports)
	*reports = slices.Grow((*reports)[:0], len(batch.Fixes)+1)

	a := admission{fleet: f, now: f.clock(), reports: *reports, rejected: []Rejection{}}
	a.skew = f.skew(caller, a.now, batch.SentAt)
	a.admit(caller, batch)
	if err := a.admitEarlier(ctx); err != nil {
		return Receipt{}, err
	}
	if len(a.reports) > 0 {
		if err := f.track.Append(ctx, a.reports); err != nil {
			return Receipt{}, err
		}
	}
	return Receipt{len(batch.Fixes) - len(a.rejected), a.rejected}, nil
}

func (a *admission) admit(caller auth.Caller, batch Batch) {
	roster, keptSince := &a.fleet.roster, a.fleet.settings.Get().KeptSince(a.now)
	roster.mu.RLock()
	defer roster.mu.RUnlock()
	own, hasOwn := find(roster, caller.Driver)
	geo.Warm(len(batch.Fixes), func(i int) int64 {
		if slot := slotIn(batch.Fixes[i].Driver); int(slot) < len(roster.members) {
			return roster.members[slot].version
		}
		return 0
	})
	for i := range batch.Fixes {
		in := &batch.Fixes[i]
		slot, known := own, hasOwn && (len(in.Driver) == 0 || string(in.Driver) == "me" || ids.Driver(in.Driver) == caller.Driver)
		if caller.Driver == "" {
			slot, known = find(roster, in.Driver)
		}
		at := in.Fix.At + a.skew
		report := geo.Report{Slot: slot, Seen: min(at, a.now), Fix: in.Fix}
		report.Fix.At, report.Fix.Skew = at, a.skew
		switch {
		case !known:
			reason := cmp.Or(in.Fault, UnknownDriver)
			a.rejected = append(a.rejected, Rejection{i, reason, reason.Message()})
		case in.Fault != "":
			a.reject(i, slot, in.Fault)
		case at > a.now.Add(maxAhead):
			a.reject(i, slot, FutureTime)
		case at >= keptSince && roster.members[slot].shift.admits(at):
			a.reports = append(a.reports, report)
		case at >= roster.members[slot].shift.start.Add(-shiftGrace) && at >= keptSince:
			a.reject(i, slot, OffShift)
		default:
			a.earlier = append(a.earlier, earlyFix{i, roster.members[slot].id(), report})
		}
	}
	if at := batch.Heartbeat + a.skew; hasOwn && batch.Heartbeat != 0 && at <= a.now.Add(maxAhead) && roster.members[own].shift.admits(at) {
		a.reports = append(a.reports, geo.Report{Slot: own, Seen: min(at, a.now)})
	}
}

func (a *admission) reject(index int, slot geo.Slot, reason Reason) {
	a.rejected = append(a.rejected, Rejection{index, reason, reason.Message()})
	a.fleet.noteRejection(slot, reason, a.now)
}

func (a *admission) admitEarlier(ctx context.Context) error {
	if len(a.earlier) == 0 {
		return nil
	}
	shifts, keptSince := map[ids.Driver][]window{}, a.fleet.settings.Get().KeptSince(a.now)
	oldest := slices.MinFunc(a.earlier, func(x, y earlyFix) int { return cmp.Compare(x.report.Fix.At, y.report.Fix.At) }).report.Fix.At
	for _, e := range a.earlier {
		if _, read := shifts[e.driver]; !read {
			var err error
			shifts[e.driver], err = db.All(a.fleet.db.Reader(ctx), func(w *window) []any { return []any{&w.start, &w.end} },
				`SELECT started_at, ended_at FROM shifts WHERE driver_id = $1 AND (ended_at = 0 OR ended_at >= $2)`, e.driver, oldest)
			if err != nil {
				return err
			}
		}
		switch at := e.report.Fix.At; {
		case !slices.ContainsFunc(shifts[e.driver], func(w window) bool { return w.admits(at) }):
			a.reject(e.index, e.report.Slot, OffShift)
		case at < keptSince:
			a.reject(e.index, e.report.Slot, TooOld)
		default:
			a.reports = append(a.reports, e.report)
		}
	}
	slices.SortFunc(a.rejected, func(x, y Rejection) int { return x.Index - y.Index })
	return nil
}

// sender is the clock of whatever holds one key.
type sender struct {
	sync.Mutex
	clock.Sender
}

func (f *Fleet) skew(caller auth.Caller, now, sentAt clock.Time) clock.Time {
	if sentAt == 0 {
		return 0
	}
	known, ok := f.senders.Load(caller.Key)
	if !ok {
		first := &sender{}
		if live := f.Live(caller.Driver); live.Seen != 0 && live.Seen <= f.opened { // from before a restart
			first.Sender = clock.Known(live.Fix.Skew, live.Seen)
		}
		known, _ = f.senders.LoadOrStore(caller.Key, first)
	}
	s := known.(*sender)
	s.Lock()
	defer s.Unlock()
	return s.Skew(now, sentAt)
}
