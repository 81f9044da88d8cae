package sheet

import (
	"cmp"
	"time"

	"reparto/dispatch/intake/sheet/grid"
	"reparto/internal/clock"
	"reparto/internal/place"
)

// surveyDates looks for a date in the other order of day and month, which puts the file's others in doubt.
func (r *reader) surveyDates(lines []grid.Line) {
	for _, line := range lines {
		for _, cell := range line.Cells {
			if c := r.byIndex[cell.Column]; c != nil && c.field.in([]Field{Date, After, Before, Slot, PickupSlot}) {
				if v := (value{cell, c}); r.calendar.read(v).swapped {
					r.calendar.contrary = v
					return
				}
			}
		}
	}
}

// span is a window as cells give it.
type span struct{ from, to moment }

// when reads a cell of dates or times. A lone moment starts the span, unless it is a deadline.
func (r *reader) when(v value) (s span, ok bool) {
	if v.Text == "" {
		return s, true
	}
	read, order := r.calendar.read(v), "day/month"
	if r.calendar.monthFirst {
		order = "month/day"
	}
	switch {
	case v.field == Date && (len(read.moments) == 0 || read.moments[0].date.IsZero()):
		r.fail(v.header, CodeBadDate, "%v is not a date; write it as %s/year, or as 2027-03-15", v, order)
	case len(read.moments) == 0:
		r.fail(v.header, CodeBadTime, "%v is not a time; write it as 10:00, or 10:00-14:00", v)
	case read.swapped && r.Dates != "":
		r.fail(v.header, CodeBadDate, "%v is not a date in the order that was chosen, %s; write it as 2027-03-15", v, order)
	case read.swappable && r.Dates == "" && r.calendar.contrary.Text != "":
		r.fail(v.header, CodeAmbiguousDate, "%v can be read two ways, since the file also has %v, which is not %s; "+
			"say which order the file uses (dates=dmy or mdy), or write dates as 2027-03-15", v, r.calendar.contrary, order)
	default:
		if read.swapped {
			r.warn(v.header, CodeDateOrder, "%v is not %s, so it was read the other way round", v, order)
		}
		switch first := read.moments[0]; {
		case len(read.moments) == 2:
			s = span{first, read.moments[1]}
		case read.until || v.field == Before:
			s.to = first
		case v.field == Date && first.minutes == 0: // midnight is how programs write a day
			s.from.date = first.date
		default:
			s.from = first
		}
		return s, true
	}
	return s, false
}

// over fills in what m does not say from other.
func (m moment) over(other moment) moment {
	if m.date.IsZero() {
		m.date = other.date
	}
	if !m.timed {
		m.timed, m.minutes, m.zone = other.timed, other.minutes, other.zone
	}
	return m
}

// window sets the drop-off's window, and returns the start of its day.
func (r *reader) window(rec *record, p *place.Place) clock.Time {
	var s span
	var last value
	good := true
	for _, field := range []Field{Date, Slot, After, Before} { // the more exact a column, the later
		v := rec.first(field)
		part, ok := r.when(v)
		s, good = span{part.from.over(s.from), part.to.over(s.to)}, good && ok
		if v.Text != "" {
			last = v
		}
	}
	if !good || last.Text == "" {
		return 0
	}
	r.setWindow(s, r.calendar.today, last, p)
	if today, _ := r.Settings.Day(r.Now); p.Before < today {
		v := cmp.Or(rec.first(Date), last)
		r.warn(v.header, CodePastDate, "%v is in the past; check the date", v)
	}
	day, _ := r.Settings.Day(p.After)
	return day
}

// pickupWindow sets the pickup's window. Times alone are on the order's day.
func (r *reader) pickupWindow(v value, day clock.Time, p *place.Place) {
	if s, ok := r.when(v); ok && v.Text != "" {
		r.setWindow(s, cmp.Or(day, r.Now).UTC().In(r.Settings.Location()), v, p)
	}
}

// setWindow makes instants of a span. An end that is not given is that of its day.
func (r *reader) setWindow(s span, otherwise time.Time, blamed value, p *place.Place) {
	from := s.from.over(moment{date: s.to.date}).over(moment{date: otherwise})
	to := s.to.over(moment{date: from.date})
	p.After, p.Before = r.instant(from), r.instant(to)
	if to.minutes == 24*60 || to.minutes == 0 && (!to.timed || p.Before <= p.After) {
		_, p.Before = r.Settings.Day(r.instant(moment{date: to.date, minutes: 12 * 60}))
	}
	if p.Before < p.After {
		r.fail(blamed.header, CodeBadWindow, "the window ends before it starts; check the times, and give the end its date if it is on the next day")
	}
}

func (r *reader) instant(m moment) clock.Time {
	year, month, day := m.date.Date()
	return clock.Of(time.Date(year, month, day, 0, m.minutes, 0, 0, cmp.Or(m.zone, r.Settings.Location())))
}
