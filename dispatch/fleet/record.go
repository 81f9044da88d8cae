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
	SentAt clock.Time
	Fixes  []Incoming
}

// Incoming is a fix as it was read from a request.
type Incoming struct {
	Driver []byte  // bytes of the request, to spare a string for each fix
	Fix    geo.Fix // At is still the sender's time
	Fault  Reason  // set if it could not be read
}

// Reason says why a fix was not stored.
type Reason string

// The reasons.
const (
	InvalidFix         Reason = "invalid_fix"
	InvalidCoordinates Reason = "invalid_coordinates"
	InvalidTime        Reason = "invalid_time"
	UnknownDriver      Reason = "unknown_driver"
	FutureTime         Reason = "future_time"
	OffShift           Reason = "off_shift"
)

// Message says what to do about it.
func (r Reason) Message() string {
	switch r {
	case InvalidFix:
		return "a fix is an object, in which seq, accuracy_m, speed_mps and heading are numbers"
	case InvalidCoordinates:
		return "lat must be a number from -90 to 90, and lon one from -180 to 180"
	case InvalidTime:
		return "recorded_at must be an RFC 3339 time with its offset"
	case UnknownDriver:
		return "driver_id names no driver that this key may report for"
	case FutureTime:
		return "recorded_at is more than 60 s ahead; set the phone's clock, or give sent_at"
	case OffShift:
		return "recorded_at is outside the driver's shifts"
	default:
		return string(r)
	}
}

// Rejection is a fix that was not stored. Sending it again is pointless.
type Rejection struct {
	Index   int    `json:"index"`
	Code    Reason `json:"code" enum:"invalid_fix,invalid_coordinates,invalid_time,unknown_driver,future_time,off_shift"`
	Message string `json:"message"`
}

// Receipt says what became of a batch.
type Receipt struct {
	Accepted int         `json:"accepted"`
	Rejected []Rejection `json:"rejected" nullable:"false"`
}

// admission is a batch being sorted into fixes to store and fixes to reject.
type admission struct {
	reports  []geo.Report
	rejected []Rejection
	earlier  []earlyFix
}

// earlyFix is from before its driver's latest shift, so only the database can tell whether it was on one.
type earlyFix struct {
	index  int
	driver ids.Driver
	report geo.Report
}

func (a *admission) reject(index int, reason Reason) {
	a.rejected = append(a.rejected, Rejection{index, reason, reason.Message()})
}

// Record stores the good fixes of a batch, and returns once they are on disk.
func (f *Fleet) Record(ctx context.Context, caller auth.Caller, batch Batch) (Receipt, error) {
	a := admission{reports: make([]geo.Report, 0, len(batch.Fixes)), rejected: []Rejection{}}
	now := f.clock()
	f.admit(&a, caller, batch.Fixes, now, f.skew(caller, now, batch.SentAt))
	if err := f.admitEarlier(ctx, &a); err != nil {
		return Receipt{}, err
	}
	if len(a.reports) > 0 {
		if err := f.track.Append(ctx, a.reports); err != nil {
			return Receipt{}, err
		}
	}
	return Receipt{len(a.reports), a.rejected}, nil
}

func (f *Fleet) admit(a *admission, caller auth.Caller, fixes []Incoming, now, skew clock.Time) {
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	own, hasOwn := f.roster.slots[caller.Driver]
	for i := range fixes {
		in := &fixes[i]
		slot, known := own, hasOwn && (len(in.Driver) == 0 || string(in.Driver) == "me" || ids.Driver(in.Driver) == caller.Driver)
		if caller.Driver == "" {
			slot, known = f.roster.slots[ids.Driver(in.Driver)]
		}
		report := geo.Report{Slot: slot, Fix: in.Fix}
		report.Fix.At, report.Fix.Skew = in.Fix.At+skew, skew
		at := report.Fix.At
		report.Seen = min(at, now)
		switch {
		case in.Fault != "":
			a.reject(i, in.Fault)
		case !known:
			a.reject(i, UnknownDriver)
		case at > now.Add(maxAhead):
			a.reject(i, FutureTime)
		case f.roster.members[slot].shift.admits(at):
			a.reports = append(a.reports, report)
		case at < f.roster.members[slot].shift.start:
			a.earlier = append(a.earlier, earlyFix{i, f.roster.members[slot].id, report})
		default:
			a.reject(i, OffShift)
		}
	}
}

func (f *Fleet) admitEarlier(ctx context.Context, a *admission) error {
	if len(a.earlier) == 0 {
		return nil
	}
	shifts := map[ids.Driver][]window{}
	oldest := slices.MinFunc(a.earlier, func(x, y earlyFix) int { return cmp.Compare(x.report.Fix.At, y.report.Fix.At) }).report.Fix.At
	for _, e := range a.earlier {
		if _, read := shifts[e.driver]; !read {
			var err error
			shifts[e.driver], err = db.All(f.db.Reader(ctx), func(w *window) []any { return []any{&w.start, &w.end} },
				`SELECT started_at, ended_at FROM shifts WHERE driver_id = $1 AND ended_at >= $2`, e.driver, max(oldest, 1))
			if err != nil {
				return err
			}
		}
		if slices.ContainsFunc(shifts[e.driver], func(w window) bool { return w.admits(e.report.Fix.At) }) {
			a.reports = append(a.reports, e.report)
		} else {
			a.reject(e.index, OffShift)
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
