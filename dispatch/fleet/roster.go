package fleet

import (
	"sync"

	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// member is what admitting a fix needs to know of a driver. It fills one cache line, and holds no pointer.
type member struct {
	shift   window // the latest
	version int64
	held    int32
	onShift bool
	idText  [idLength]byte
	_       [64 - 29 - idLength]byte
}

func (m *member) id() ids.Driver { return ids.Driver(m.idText[:]) }

// roster mirrors the drivers table, so that a fix costs no query.
type roster struct {
	index *geo.Index

	mu      sync.RWMutex          // taken before the index's lock, never after
	members []member              // by slot
	holders map[geo.Slot]struct{} // drivers who hold an order
}

// mirror ignores an older version, because commits may report in any order.
func (r *roster) mirror(d *Driver) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if missing := int(d.Slot) + 1 - len(r.members); missing > 0 {
		r.members = append(r.members, make([]member, missing)...)
	}
	m := &r.members[d.Slot]
	if d.Version <= m.version {
		return
	}
	copy(m.idText[:], d.ID)
	m.version, m.onShift, m.shift = d.Version, d.OnShift, window{d.ShiftStart, d.ShiftEnd}
	if m.held = int32(d.Held); d.Held > 0 {
		r.holders[d.Slot] = struct{}{}
	} else {
		delete(r.holders, d.Slot)
	}
	r.index.SetAvailable(d.Slot, d.OnShift && d.Fits(1))
}

// find returns a driver's slot. The caller holds the lock.
func find[ID ~string | ~[]byte](r *roster, id ID) (slot geo.Slot, known bool) {
	slot = slotIn(id)
	return slot, int(slot) < len(r.members) && r.members[slot].version != 0 && string(r.members[slot].idText[:]) == string(id)
}

// Presence is when a driver was last known to be there.
type Presence struct {
	Driver  ids.Driver
	Version int64
	OnShift bool
	Heard   clock.Time
}

// Holders lists the drivers who hold an order.
func (f *Fleet) Holders() []Presence {
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	holders := make([]Presence, 0, len(f.roster.holders))
	for slot := range f.roster.holders {
		m := &f.roster.members[slot]
		// A phone that has said nothing yet is counted from the start of the shift.
		holders = append(holders, Presence{m.id(), m.version, m.onShift, max(f.index.Live(slot).Seen, m.shift.start)})
	}
	return holders
}

// Live returns what the index holds for a driver.
func (f *Fleet) Live(id ids.Driver) geo.Live {
	f.roster.mu.RLock()
	defer f.roster.mu.RUnlock()
	if slot, known := find(&f.roster, id); known {
		return f.index.Live(slot)
	}
	return geo.Live{}
}
