package fleet

import (
	"context"

	"reparto/geo"
	"reparto/internal/ids"
)

// Roll follows the drivers' records, as a View follows their positions.
type Roll struct {
	fleet    *Fleet
	versions map[geo.Slot]int64
}

// Roll returns one that has told of nobody yet.
func (f *Fleet) Roll() *Roll { return &Roll{f, map[geo.Slot]int64{}} }

// Call returns the records that are new or have changed. Of a fleet too large for one view, it leaves out those who are not at work.
func (r *Roll) Call(ctx context.Context) ([]Driver, error) {
	changed := r.changed()
	if len(changed) == 0 {
		return nil, nil
	}
	return ReadAll(r.fleet.db.Reader(ctx), changed)
}

func (r *Roll) changed() (changed []ids.Driver) {
	roster := &r.fleet.roster
	roster.mu.RLock()
	defer roster.mu.RUnlock()
	for i := range roster.members {
		m, slot := &roster.members[i], geo.Slot(i)
		told := r.versions[slot]
		if m.version > told && (told != 0 || len(r.versions) < MaxInView && (len(roster.members) <= MaxInView || m.onShift || m.held > 0)) {
			r.versions[slot], changed = m.version, append(changed, m.id())
		}
	}
	return changed
}
