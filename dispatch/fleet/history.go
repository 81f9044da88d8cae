package fleet

import (
	"cmp"
	"context"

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
}

func positionOf(f geo.Fix) Position {
	return Position{f.Point(), f.At, f.Accuracy.Value(), f.Speed.Value(), f.Heading.Value()}
}

// Period is a stretch of history.
type Period struct {
	From clock.Param `query:"from" doc:"By default the start of the working day that holds to, or of today"`
	To   clock.Param `query:"to" doc:"By default the newest fix"`
}

// Track returns a driver's fixes, oldest first.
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
	fixes, err := f.track.Read(ctx, d.Slot, max(from, after+1), to, r.Limit+1)
	if err != nil {
		return page.Of[Position]{}, err
	}
	positions := make([]Position, len(fixes))
	for i, fix := range fixes {
		positions[i] = positionOf(fix)
	}
	return page.Cut(r, positions, func(p Position) clock.Time { return p.RecordedAt })
}

// bounds fills in what a period leaves out.
func (f *Fleet) bounds(p Period) (from, to clock.Time, err error) {
	dayStart, _ := f.settings.Get().Day(cmp.Or(p.To.Time, f.clock()))
	if from, to = cmp.Or(p.From.Time, dayStart), cmp.Or(p.To.Time, clock.Forever); to < from {
		err = fault.Invalid("to", "the period ends before it starts")
	}
	return max(from, f.settings.Get().KeptSince(f.clock())), to, err
}
