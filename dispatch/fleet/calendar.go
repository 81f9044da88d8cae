package fleet

import (
	"context"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
)

const (
	// What a driver does counts for the day on which their shift began, for this long at most,
	longestDay = 16 * time.Hour
	// and for this long after its end, which is when cash is handed in.
	windingUp = 2 * time.Hour
)

// Calendar says which working day a driver's work belongs to, over some days.
type Calendar struct {
	First, Last clock.Date
	From, To    clock.Time // all that belongs to these days happened between them
	Shifts      []Shift    // that began on these days, oldest first

	zone     *time.Location
	byDriver map[ids.Driver][]Shift
}

// Calendar reads the shifts of some days, and those around them.
func (f *Fleet) Calendar(ctx context.Context, first, last clock.Date) (*Calendar, error) {
	s := f.settings.Get()
	c := &Calendar{First: first, Last: last, zone: s.Location(), byDriver: map[ids.Driver][]Shift{}}
	_, midnight := s.Day(last.At(0, c.zone))
	c.From, c.To = first.At(0, c.zone), midnight.Add(longestDay)
	shifts, err := db.All(f.db.Reader(ctx), (*Shift).fields,
		`SELECT `+shiftColumns+` FROM shifts WHERE started_at >= $1 AND started_at <= $2 ORDER BY started_at, id`, c.From.Add(-longestDay), c.To)
	for _, shift := range shifts {
		if c.byDriver[shift.Driver] = append(c.byDriver[shift.Driver], shift); shift.StartedAt >= c.From && shift.StartedAt <= midnight {
			c.Shifts = append(c.Shifts, shift)
		}
	}
	return c, err
}

// Day returns the working day of something that a driver, or nobody, did; and whether it is one of the calendar's.
func (c *Calendar) Day(driver ids.Driver, at clock.Time) (day clock.Date, within bool) {
	counted := at
	for _, s := range c.byDriver[driver] {
		if s.StartedAt > at {
			break
		}
		if counted = at; at.Sub(s.StartedAt) <= longestDay && (s.EndedAt == 0 || at <= s.EndedAt || !s.Forgotten && at.Sub(s.EndedAt) <= windingUp) {
			counted = s.StartedAt
		}
	}
	day = counted.Date(c.zone)
	return day, day >= c.First && day <= c.Last
}

// Worked is how long a shift has lasted, by now.
func (s *Shift) Worked(now clock.Time) time.Duration {
	if s.EndedAt != 0 {
		now = s.EndedAt
	}
	return now.Sub(s.StartedAt)
}
