package fleet

import (
	"cmp"
	"context"
	"time"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

const (
	// shiftGrace admits the fix that a phone took just before its driver tapped "start".
	shiftGrace = time.Minute
	// longestShift catches a wrong date.
	longestShift = 7 * 24 * time.Hour
)

// window is the times of a shift. An end of zero means that none is set; a start of zero, that there is no shift.
type window struct{ start, end clock.Time }

func (w window) admits(at clock.Time) bool {
	return w.start != 0 && at >= w.start.Add(-shiftGrace) && (w.end == 0 || at <= w.end)
}

// ShiftID identifies a shift.
type ShiftID string

// Shift is a stretch of work.
type Shift struct {
	ID          ShiftID           `json:"id"`
	Driver      ids.Driver        `json:"driver_id"`
	StartedAt   clock.Time        `json:"started_at"`
	EndsAt      clock.Time        `json:"ends_at,omitempty" doc:"The planned end"`
	EndedAt     clock.Time        `json:"ended_at,omitempty"`
	Forgotten   bool              `json:"forgotten" doc:"It was left open and closed itself, so its end needs checking"`
	Corrections []ShiftCorrection `json:"corrections,omitempty"`
}

const shiftColumns = `id, driver_id, started_at, ends_at, ended_at, forgotten, corrections`

func (s *Shift) fields() []any {
	return []any{&s.ID, &s.Driver, &s.StartedAt, &s.EndsAt, &s.EndedAt, &s.Forgotten, db.JSON(&s.Corrections)}
}

// ShiftSwitch starts or ends a shift.
type ShiftSwitch struct {
	On         bool       `json:"on"`
	EndsAt     clock.Time `json:"ends_at,omitempty" doc:"When the shift ends by itself. Given again during the shift, it moves the end"`
	OccurredAt clock.Time `json:"occurred_at,omitempty" doc:"When the switch was made, by the sender's clock, if that was offline and within 12 hours"`
	SentAt     clock.Time `json:"sent_at,omitempty" doc:"The sender's clock at the moment of sending, to correct occurred_at by"`
}

// latestSwitch is how long after it was made a switch still counts from then.
const latestSwitch = 12 * time.Hour

// Switch starts or ends the shift of a locked driver. Asking for what is already so changes nothing.
func (f *Fleet) Switch(tx *db.Tx, d *Driver, s ShiftSwitch, now clock.Time) error {
	at := s.OccurredAt + clock.Skew(now, s.SentAt)
	if s.OccurredAt == 0 || at > now || now.Sub(at) > latestSwitch {
		at = now
	}
	switch {
	case s.On && s.EndsAt != 0 && (s.EndsAt <= now || s.EndsAt > now.Add(longestShift)):
		return fault.Invalid("ends_at", "give a time within the next 7 days")
	case s.On && !d.OnShift:
		d.OnShift, d.ShiftStart, d.ShiftEnd = true, max(at, d.ShiftEnd), s.EndsAt
		return insertShift(tx, d)
	case s.On && s.EndsAt != 0:
		d.ShiftEnd = s.EndsAt
		return tx.Exec(`UPDATE shifts SET ends_at = $2 WHERE driver_id = $1 AND ended_at = 0`, d.ID, s.EndsAt)
	case !s.On && d.OnShift:
		return f.endShift(tx, d, max(at, d.ShiftStart), now, false)
	default:
		return nil
	}
}

func insertShift(tx *db.Tx, d *Driver) error {
	s := Shift{ID: ids.New[ShiftID]("shf"), Driver: d.ID, StartedAt: d.ShiftStart, EndsAt: d.ShiftEnd}
	return tx.Exec(`INSERT INTO shifts (`+shiftColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7)`, s.fields()...)
}

// endShift leaves no stored fix outside the shift.
func (f *Fleet) endShift(tx *db.Tx, d *Driver, at, now clock.Time, forgotten bool) error {
	at = max(at, min(f.index.Live(d.Slot).Seen, now))
	d.OnShift, d.ShiftEnd = false, at
	return tx.Exec(`UPDATE shifts SET ended_at = $2, forgotten = $3 WHERE driver_id = $1 AND ended_at = 0`, d.ID, at, forgotten)
}

// Overdue lists some of the drivers whose shifts should have ended by now.
func (f *Fleet) Overdue(ctx context.Context, now clock.Time) ([]ids.Driver, error) {
	return db.Values[ids.Driver](f.db.Reader(ctx), `
		SELECT driver_id FROM shifts WHERE ended_at = 0 AND ends_at > 0 AND ends_at <= $1
		UNION ALL
		SELECT driver_id FROM shifts WHERE ended_at = 0 AND ends_at = 0 AND started_at <= $2
		LIMIT 1000`, now, now.Add(-f.settings.Get().ShiftMax.Duration()))
}

// EndIfOverdue ends a locked driver's shift, as of when it was due.
func (f *Fleet) EndIfOverdue(tx *db.Tx, d *Driver, now clock.Time) error {
	due := cmp.Or(d.ShiftEnd, d.ShiftStart.Add(f.settings.Get().ShiftMax.Duration()))
	if !d.OnShift || now < due {
		return nil
	}
	return f.endShift(tx, d, due, now, d.ShiftEnd == 0)
}

// Shifts lists a driver's shifts, newest first.
func (f *Fleet) Shifts(ctx context.Context, caller auth.Caller, id ids.Driver, r page.Request) (page.Of[Shift], error) {
	d, err := f.Get(ctx, caller, id)
	if err != nil {
		return page.Of[Shift]{}, err
	}
	before, err := page.After[ShiftID](r)
	if err != nil {
		return page.Of[Shift]{}, err
	}
	shifts, err := db.All(f.db.Reader(ctx), (*Shift).fields,
		`SELECT `+shiftColumns+` FROM shifts WHERE driver_id = $1 AND ($2 = '' OR id < $2) ORDER BY id DESC LIMIT $3`, d.ID, before, r.Limit+1)
	if err != nil {
		return page.Of[Shift]{}, err
	}
	return page.Cut(r, shifts, func(s Shift) ShiftID { return s.ID })
}
