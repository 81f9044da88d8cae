package track

import (
	"slices"
	"sync"

	"reparto/geo"
	"reparto/internal/clock"
)

// trail is one driver's fixes that are not yet in a segment: two chunks end to
// end, the first of which is being written to one.
type trail struct {
	data   []byte
	sealed int // the length of the first chunk
	coder  coder
}

// span describes a set of fixes.
type span struct {
	fixes       int
	first, last clock.Time
	opened      clock.Time // when the first of them arrived
}

// recent holds what the log holds, sorted by driver.
type recent struct {
	mu     sync.Mutex
	trails []trail // by slot
	logID  int64   // of the last row added
	open   span
	sealed int // fixes
}

func (r *recent) add(logID int64, reports []geo.Report, now clock.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.logID = logID
	if r.open.opened == 0 {
		r.open = span{first: clock.Forever, opened: now}
	}
	for part := range slices.Chunk(reports, 256) {
		r.append(part)
	}
	r.open.fixes += len(reports)
}

func (r *recent) append(reports []geo.Report) {
	geo.Warm(len(reports), func(i int) int64 {
		if slot := reports[i].Slot; int(slot) < len(r.trails) && len(r.trails[slot].data) > 0 {
			t := &r.trails[slot]
			return t.coder.seqStep + int64(t.data[len(t.data)-1])
		}
		return 0
	})
	var scratch [96]byte
	for i := range reports {
		if reports[i].Heartbeat() {
			continue
		}
		fix := reports[i].Fix
		fix.Heading = 0 // a line of fixes shows its own direction
		if missing := int(reports[i].Slot) + 1 - len(r.trails); missing > 0 {
			r.trails = append(r.trails, make([]trail, missing)...)
		}
		t := &r.trails[reports[i].Slot]
		packed := t.coder.pack(scratch[:0], &fix)
		if needed := len(t.data) + len(packed); needed > cap(t.data) {
			// Doubling, as append does, would waste 50 MB on a large fleet.
			t.data = append(make([]byte, 0, needed+needed/4+48), t.data...)
		}
		t.data = append(t.data, packed...)
		r.open.first, r.open.last = min(r.open.first, fix.At), max(r.open.last, fix.At)
	}
}

func (r *recent) size() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open.fixes + r.sealed
}

func (r *recent) waiting() span {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open
}

// seal sets aside all that has arrived, to be written as a segment.
func (r *recent) seal() (sealed span, logID int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.trails {
		t := &r.trails[i]
		t.sealed, t.coder = len(t.data), coder{}
	}
	sealed, r.open, r.sealed = r.open, span{}, r.open.fixes
	return sealed, r.logID
}

type chunk struct {
	slot geo.Slot
	data []byte
}

// sealedChunks returns up to limit chunks from a slot on. Their bytes do not change until release.
func (r *recent) sealedChunks(from geo.Slot, limit int) (chunks []chunk) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := int(from); i < len(r.trails) && len(chunks) < limit; i++ {
		if t := &r.trails[i]; t.sealed > 0 {
			chunks = append(chunks, chunk{geo.Slot(i), t.data[:t.sealed]})
		}
	}
	return chunks
}

// release drops the sealed chunks. A driver who keeps reporting keeps the buffer.
func (r *recent) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.trails {
		t := &r.trails[i]
		if cap(t.data) > 4*len(t.data) {
			t.data = slices.Clone(t.data[t.sealed:])
		} else {
			t.data = t.data[:copy(t.data, t.data[t.sealed:])]
		}
		t.sealed = 0
	}
	r.sealed = 0
}

func (r *recent) read(slot geo.Slot, keep func(clock.Time) bool) ([]geo.Fix, error) {
	r.mu.Lock()
	var t trail
	if int(slot) < len(r.trails) {
		t = trail{data: slices.Clone(r.trails[slot].data), sealed: r.trails[slot].sealed}
	}
	r.mu.Unlock()
	fixes, err := unpackChunk(nil, t.data[:t.sealed], keep)
	if err != nil {
		return nil, err
	}
	return unpackChunk(fixes, t.data[t.sealed:], keep)
}
