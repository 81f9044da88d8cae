package fleet

import (
	"cmp"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
)

// ShiftTimes corrects a shift.
type ShiftTimes struct {
	StartedAt clock.Time `json:"started_at,omitempty"`
	EndedAt   clock.Time `json:"ended_at,omitempty" doc:"Ends the shift if it is still open"`
	Reason    string     `json:"reason,omitempty" maxLength:"500"`
}

// ShiftCorrection records the times that a shift had before staff changed them.
type ShiftCorrection struct {
	At    clock.Time `json:"at"`
	Actor string     `json:"actor"`
	ShiftTimes
}

// CorrectShift changes the times of a locked driver's shift, and erases the fixes that it no longer covers.
func (f *Fleet) CorrectShift(tx *db.Tx, caller auth.Caller, d *Driver, id ShiftID, times ShiftTimes, now clock.Time) (Shift, error) {
	s, err := db.One(tx, (*Shift).fields, `SELECT `+shiftColumns+` FROM shifts WHERE id = $1 AND driver_id = $2`, id, d.ID)
	if err != nil {
		return s, db.Found(err, "shift")
	}
	// Shifts never overlap, so their ids are in the order of their times.
	var previousEnd, nextStart clock.Time
	err = tx.Scan([]any{&previousEnd, &nextStart}, `SELECT
		(SELECT coalesce(max(ended_at), 0) FROM shifts WHERE driver_id = $1 AND id < $2),
		(SELECT coalesce(min(started_at), 0) FROM shifts WHERE driver_id = $1 AND id > $2)`, d.ID, id)
	if err != nil {
		return s, err
	}
	was := window{s.StartedAt, s.EndedAt}
	is := window{cmp.Or(times.StartedAt, was.start), cmp.Or(times.EndedAt, was.end)}
	if err := is.check(times, previousEnd, nextStart, now); err != nil {
		return s, err
	}

	if is.start > was.start {
		if err := f.track.Erase(tx, d.Slot, max(was.start.Add(-shiftGrace), previousEnd+1), is.start-1); err != nil {
			return s, err
		}
	}
	if is.end != was.end {
		last := min(was.end, nextStart-1)
		if nextStart == 0 {
			last = max(cmp.Or(was.end, now), f.index.Live(d.Slot).Fix.At) // a phone's clock may be ahead
		}
		if err := f.track.Erase(tx, d.Slot, is.end+1, last); err != nil {
			return s, err
		}
	}
	if nextStart == 0 {
		d.OnShift, d.ShiftStart, d.ShiftEnd = is.end == 0, is.start, cmp.Or(is.end, d.ShiftEnd)
	}
	s.Corrections = append(s.Corrections, ShiftCorrection{now, caller.Owner(), ShiftTimes{was.start, was.end, times.Reason}})
	s.StartedAt, s.EndedAt, s.Forgotten = is.start, is.end, s.Forgotten && times.EndedAt == 0
	return s, tx.Exec(`UPDATE shifts SET started_at = $2, ended_at = $3, forgotten = $4, corrections = $5 WHERE id = $1`,
		s.ID, s.StartedAt, s.EndedAt, s.Forgotten, db.JSON(&s.Corrections))
}

func (w window) check(times ShiftTimes, previousEnd, nextStart, now clock.Time) error {
	changed := "started_at"
	if times.EndedAt != 0 {
		changed = "ended_at"
	}
	switch {
	case times.StartedAt == 0 && times.EndedAt == 0:
		return fault.Invalid("ended_at", "give started_at, ended_at or both")
	case times.StartedAt > now:
		return fault.Invalid("started_at", "a correction cannot be in the future")
	case times.EndedAt > now:
		return fault.Invalid("ended_at", "a correction cannot be in the future; to plan an end, set the shift's ends_at")
	case w.end != 0 && w.end < w.start:
		return fault.Invalid(changed, "the shift would end before it starts")
	case cmp.Or(w.end, now).Sub(w.start) > longestShift:
		return fault.Invalid(changed, "the shift would last more than 7 days; check the date")
	case w.start < previousEnd:
		return fault.Invalid("started_at", "the shift before this one ends at %s", previousEnd)
	case nextStart != 0 && w.end > nextStart:
		return fault.Invalid("ended_at", "the shift after this one starts at %s", nextStart)
	default:
		return nil
	}
}
