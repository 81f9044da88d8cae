package fleet

import (
	"cmp"
	"context"
	"math"
	"time"

	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

// Position is a fix as the API shows it.
type Position struct {
	geo.Point
	RecordedAt clock.Time `json:"recorded_at"`
	Accuracy   *float64   `json:"accuracy_m,omitempty"`
	Speed      *float64   `json:"speed_mps,omitempty"`
	Heading    *float64   `json:"heading,omitempty" doc:"Degrees from north; history does not keep it"`
	Filtered   string     `json:"filtered,omitempty" readOnly:"true" enum:"jump,inaccurate" doc:"In a driver's track, the filter that stops this fix"`
}

func positionOf(f geo.Fix) Position {
	return Position{Point: f.Point(), RecordedAt: f.At, Accuracy: f.Accuracy.Value(), Speed: f.Speed.Value(), Heading: f.Heading.Value()}
}

// Period is a stretch of history.
type Period struct {
	From clock.Param `query:"from" doc:"By default the start of the working day that holds to, or of today"`
	To   clock.Param `query:"to" doc:"By default the newest fix"`
}

// Check refuses a period that runs backwards.
func (p Period) Check() error {
	if p.To.Time != 0 && p.To.Time < p.From.Time {
		return fault.Invalid("to", "the period ends before it starts")
	}
	return nil
}

// Track returns all of a driver's fixes, oldest first, and marks those that a filter stops.
func (f *Fleet) Track(ctx context.Context, caller auth.Caller, id ids.Driver, period Period, r page.Request) (page.Of[Position], error) {
	d, err := f.Get(ctx, caller, id)
	if err != nil {
		return page.Of[Position]{}, err
	}
	from, to, err := f.bounds(period)
	if err != nil {
		return page.Of[Position]{}, err
	}
	after, err := page.After[clock.Time](r)
	if err != nil {
		return page.Of[Position]{}, err
	}
	fixes, marker, err := f.readHistory(ctx, d.Slot, max(from, after+1), to, r.Limit+1)
	if err != nil {
		return page.Of[Position]{}, err
	}
	positions := make([]Position, len(fixes))
	for i, fix := range fixes {
		positions[i] = positionOf(fix)
		positions[i].Filtered = marker.Follow(&fix).String()
	}
	return page.Cut(r, positions, func(p Position) clock.Time { return p.RecordedAt })
}

// leadIn is how much earlier history the filters see, so that their verdict on a fix does not depend on where a page starts.
const leadIn = 15 * time.Minute

// readHistory returns the first fixes in [from, to], and a marker that is ready to follow them.
func (f *Fleet) readHistory(ctx context.Context, slot geo.Slot, from, to clock.Time, limit int) ([]geo.Fix, geo.Marker, error) {
	const usualLeadIn = 250 // fixes
	var marker geo.Marker
	fixes, err := f.track.Read(ctx, slot, from.Add(-leadIn), to, limit+usualLeadIn)
	if err == nil && len(fixes) == limit+usualLeadIn && fixes[usualLeadIn].At < from {
		// The lead-in has used up part of the limit, so it is read on its own.
		var rest []geo.Fix
		if fixes, err = f.track.Read(ctx, slot, from.Add(-leadIn), from-1, math.MaxInt); err == nil {
			rest, err = f.track.Read(ctx, slot, from, to, limit)
		}
		fixes = append(fixes, rest...)
	}
	for ; len(fixes) > 0 && fixes[0].At < from; fixes = fixes[1:] {
		marker.Follow(&fixes[0])
	}
	return fixes[:min(limit, len(fixes))], marker, err
}

// bounds fills in what a period leaves out.
func (f *Fleet) bounds(p Period) (from, to clock.Time, err error) {
	dayStart, _ := f.settings.Get().Day(cmp.Or(p.To.Time, f.clock()))
	return max(cmp.Or(p.From.Time, dayStart), f.settings.Get().KeptSince(f.clock())), cmp.Or(p.To.Time, clock.Forever), p.Check()
}
