package geo

import (
	"slices"
	"sync"

	"github.com/tidwall/rtree"

	"reparto/internal/clock"
)

// Live is what is known of a driver now.
type Live struct {
	Vouched clock.Time // until when the position is known to have been right
	Seen    clock.Time // when the phone was last heard from
	Marker
}

// driver is one slot, two cache lines long. A search reads only its first 32 bytes.
type driver struct {
	vector vector
	Live
	box       box // its entry in the tree, if boxed
	boxed     bool
	available bool
}

// Index holds the live position of every driver. The exact position sits in a
// slot; the tree holds a padded box for each driver who is available and fresh.
type Index struct {
	mu      sync.RWMutex
	drivers []driver
	tree    rtree.RTreeGN[float32, Slot]
	floor   clock.Time // drivers last vouched for before this are left out of the tree

	searches sync.Pool // of *search
}

// stride is how many drivers are worked on before searches get a turn.
const stride = 512

// Apply moves drivers to those of the fixes that are newer than their live ones.
func (ix *Index) Apply(reports []Report) {
	for part := range slices.Chunk(reports, stride) {
		ix.mu.Lock()
		Warm(len(part), func(i int) int64 {
			if slot := part[i].Slot; int(slot) < len(ix.drivers) {
				return int64(ix.drivers[slot].Vouched + ix.drivers[slot].Dropped.At)
			}
			return 0
		})
		for i := range part {
			ix.apply(&part[i])
		}
		ix.mu.Unlock()
	}
}

// vouchGap is the longest silence after which "still here" can be believed.
const vouchGap clock.Time = 5 * 60 * 1000

func (ix *Index) apply(r *Report) {
	d := ix.driver(r.Slot)
	d.Seen = max(d.Seen, r.Seen)
	stillHere := r.Heartbeat()
	if !stillHere && r.Fix.Newer(&d.Fix) {
		switch d.Follow(&r.Fix) {
		case Passed:
			d.Vouched, d.vector = max(d.Vouched, r.Seen), d.Fix.Point().vector()
			ix.place(r.Slot, d)
		case Inaccurate:
			stillHere = d.agrees(&r.Fix) // as indoors, waiting at a restaurant
		case Jump:
		}
	}
	if stillHere && r.Seen <= d.Vouched+vouchGap {
		d.Vouched = max(d.Vouched, r.Seen)
		ix.place(r.Slot, d)
	}
}

// SetAvailable says whether searches may find a driver.
func (ix *Index) SetAvailable(slot Slot, available bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	d := ix.driver(slot)
	d.available = available
	ix.place(slot, d)
}

// Restore puts back what Live returned before a restart.
func (ix *Index) Restore(slot Slot, live Live) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	d := ix.driver(slot)
	d.Live, d.vector = live, live.Fix.Point().vector()
	ix.place(slot, d)
}

// Forget drops a driver's live position if it was taken in [from, to].
func (ix *Index) Forget(slot Slot, from, to clock.Time) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if d := ix.driver(slot); d.Fix.At >= from && d.Fix.At <= to {
		d.Live = Live{}
		ix.place(slot, d)
	}
}

// ForgetBefore drops all that is known of drivers whose position is older than a time, and reports whether there were any.
func (ix *Index) ForgetBefore(before clock.Time) (forgot bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	for i := range ix.drivers {
		if d := &ix.drivers[i]; d.Fix.At != 0 && d.Fix.At < before {
			d.Live, forgot = Live{}, true
			ix.place(Slot(i), d)
		}
	}
	return forgot
}

// Live returns the zero value for a driver who has never been heard from.
func (ix *Index) Live(slot Slot) Live {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if int(slot) >= len(ix.drivers) {
		return Live{}
	}
	return ix.drivers[slot].Live
}

// Each calls fn, in slot order, for every driver who has been heard from. fn must not use the index.
func (ix *Index) Each(fn func(Slot, *Live)) {
	for first, more := 0, true; more; first += stride {
		ix.mu.RLock()
		for i := first; i < min(first+stride, len(ix.drivers)); i++ {
			if d := &ix.drivers[i]; d.Seen != 0 {
				fn(Slot(i), &d.Live)
			}
		}
		more = first+stride < len(ix.drivers)
		ix.mu.RUnlock()
	}
}

// sweepSlack keeps a search that read the clock just before a sweep from undoing it.
const sweepSlack clock.Time = 5000

// Sweep takes drivers who have gone stale out of the tree. It only keeps
// searches quick: each search checks freshness for itself.
func (ix *Index) Sweep(freshSince clock.Time) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	// Searches may run while drivers are taken out, but not while any is still to be put back.
	evicting := freshSince-sweepSlack >= ix.floor
	ix.floor = freshSince - sweepSlack
	for i := 0; i < len(ix.drivers); i++ { //nolint:intrange // the slice may grow while the lock is released
		if d := &ix.drivers[i]; d.boxed != ix.belongs(d) {
			ix.place(Slot(i), d)
		}
		if evicting && i%stride == stride-1 {
			ix.mu.Unlock()
			ix.mu.Lock()
		}
	}
}

func (ix *Index) belongs(d *driver) bool {
	return d.available && d.Fix.At != 0 && d.Vouched >= ix.floor
}

// place makes the tree agree with a driver's slot.
func (ix *Index) place(slot Slot, d *driver) {
	belongs, point := ix.belongs(d), d.Fix.Point()
	if d.boxed && (!belongs || !d.box.holds(point)) {
		ix.tree.Delete(d.box.min, d.box.max, slot)
		d.boxed = false
	}
	if belongs && !d.boxed {
		d.box, d.boxed = padded(point, slot), true
		ix.tree.Insert(d.box.min, d.box.max, slot)
	}
}

func (ix *Index) driver(slot Slot) *driver {
	if missing := int(slot) + 1 - len(ix.drivers); missing > 0 {
		ix.drivers = append(ix.drivers, make([]driver, missing)...)
	}
	return &ix.drivers[slot]
}
