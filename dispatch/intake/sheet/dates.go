package sheet

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"reparto/dispatch/intake/sheet/grid"
)

// moment is a date, a time of day, or both, as a cell has it.
type moment struct {
	date    time.Time // at midnight UTC; zero for none
	timed   bool
	minutes int            // since midnight, up to 24:00
	half    byte           // 'a' or 'p', if the cell says
	zone    *time.Location // if the cell says
}

// reading is what a cell says of time: one moment, or two for a range.
type reading struct {
	moments   []moment // none if it cannot be read
	until     bool     // "before 14:00"
	swapped   bool     // a date makes sense only in the other order of day and month
	swappable bool     // a date makes sense in either
}

// calendar reads dates and times. A file has few different ones, so it remembers them.
type calendar struct {
	monthFirst bool
	today      time.Time
	known      map[spelling]reading
	contrary   value // the first cell that is swapped
}

type spelling struct {
	text   string
	kind   grid.Kind
	isDate bool // its column is of dates, so "15/03" is one; elsewhere "10-14" is hours
}

func newCalendar(o Options) *calendar {
	y, m, d := o.Now.UTC().In(o.Settings.Location()).Date()
	monthFirst := slices.Contains([]string{"US", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH"}, o.Settings.Country)
	return &calendar{monthFirst: o.Dates == "mdy" || o.Dates == "" && monthFirst, today: time.Date(y, m, d, 0, 0, 0, 0, time.UTC), known: map[spelling]reading{}}
}

func (c *calendar) read(v value) reading {
	if len(v.Text) > 120 {
		return reading{}
	}
	key := spelling{v.Text, v.Kind, v.field == Date}
	r, ok := c.known[key]
	if !ok {
		r = c.parse(key)
		c.known[key] = r
	}
	return r
}

const (
	monthNames = `(jan(?:uary)?|ene(?:ro)?|feb(?:ruary|rero)?|mar(?:ch|zo)?|apr(?:il)?|abr(?:il)?|mayo?|jun(?:e|io)?|jul(?:y|io)?|aug(?:ust)?|ago(?:sto)?|` +
		`sep(?:t|tember|tiembre)?|set(?:iembre)?|oct(?:ober|ubre)?|nov(?:ember|iembre)?|dec(?:ember)?|dic(?:iembre)?)\.?`
	dayOfMonth = `(\d{1,2})(?:st|nd|rd|th|o)?`
	// Two digits after a space are a year only at the end; otherwise they are an hour.
	optionalYear = `(?:(?:,? del? |, ?|[-/. ])?(\d{4})|[-/.](\d\d)\b|,? '?(\d\d)$)?`
)

var (
	yearFirst  = regexp.MustCompile(`^(\d{4})(?:[-/.](\d{1,2})[-/.](\d{1,2})|(\d\d)(\d\d))`)
	yearLast   = regexp.MustCompile(`^(\d{1,2})(?:/(\d{1,2})/|-(\d{1,2})-|\. ?(\d{1,2})\. ?)(\d{4}|\d\d)\b`)
	noYear     = regexp.MustCompile(`^(\d{1,2})[-/.](\d{1,2})(?: |$)`)
	dayMonth   = regexp.MustCompile(`^` + dayOfMonth + `(?: de | of |\. |[-/. ])?` + monthNames + optionalYear)
	monthDay   = regexp.MustCompile(`^` + monthNames + `[-/ ]?` + dayOfMonth + `\b` + optionalYear)
	vietnamese = regexp.MustCompile(`^(\d{1,2}) thang (\d{1,2})(?:(?:,| nam)? (\d{4}))?`)
	weekday    = regexp.MustCompile(`^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|lun(?:es)?|mar(?:tes)?|mie(?:rcoles)?|jue(?:ves)?|` +
		`vie(?:rnes)?|sab(?:ado)?|dom(?:ingo)?|thu (?:hai|ba|tu|nam|sau|bay)|chu nhat)\.?,? (?:ngay )?`)
	timeOfDay = regexp.MustCompile(`^(\d{1,2})(?:[:.,hg](\d\d)(?::\d\d(?:\.\d+)?)?|(\d\d))?(?: ?(?:horas|hrs?|hs|h|gio)\b\.?)?(?: ?([ap])\.? ?m\b\.?)?`)
	offset    = regexp.MustCompile(`^ ?(?:z|utc|gmt)\b|^ ?([-+])(\d\d):?(\d\d)?$`)
	filler    = regexp.MustCompile(`^(?:[-–—,/~ ]+|(?:de|desde|a|al|las?|el|entre|y|partir|despues|from|at|to|and|between|after|ngay|tu|den|luc|(hasta|antes|before|until|by|truoc))\b)`)
	serial    = regexp.MustCompile(`^(?:\d{5}(?:[.,]\d+)?|0[.,]\d+)$`)
	relative  = map[string]int{"hoy": 0, "today": 0, "hom nay": 0, "manana": 1, "tomorrow": 1, "ngay mai": 1}
)

func (c *calendar) parse(s spelling) (r reading) {
	text := strings.Join(strings.Fields(plain(s.text)), " ")
	if days, ok := relative[text]; ok && s.isDate {
		return reading{moments: []moment{{date: c.today.AddDate(0, 0, days)}}}
	}
	switch {
	case serial.MatchString(text):
		text = strings.TrimPrefix(grid.Serial(atof(text)).Format(time.DateTime), "1899-12-30 ")
	case len(text) == 13 && isDigits(text): // Onfleet's milliseconds
		text = strings.ToLower(time.UnixMilli(int64(atoi(text))).UTC().Format(time.RFC3339))
	case s.kind != grid.Text && strings.HasSuffix(text, ".3"): // 10.30, as a number
		text += "0"
	}
	for afterT := false; text != ""; {
		last := len(r.moments) - 1
		if date, length := c.date(text, s.isDate && last < 0, &r); length > 0 {
			if date.IsZero() {
				return reading{}
			}
			if last == 0 && r.moments[0].date.IsZero() { // the time came first
				r.moments[0].date = date
			} else {
				r.moments = append(r.moments, moment{date: date})
			}
			if text = text[length:]; len(text) > 1 && text[0] == 't' && isDigits(text[1:2]) {
				text, afterT = text[1:], true
			}
		} else if m, length := readTime(text, afterT); length > 0 {
			if last >= 0 && !r.moments[last].timed {
				m.date, r.moments = r.moments[last].date, r.moments[:last]
			}
			r.moments, text = append(r.moments, m), text[length:]
		} else if m := filler.FindStringSubmatch(text); m != nil {
			r.until, text = r.until || m[1] != "" && (last < 0 || !r.moments[last].timed), text[len(m[0]):]
		} else {
			return reading{}
		}
	}
	if len(r.moments) > 2 {
		return reading{}
	}
	if m := r.moments; len(m) == 2 && m[0].timed && m[0].half == 0 && m[1].half == 'p' && m[0].minutes+12*60 < m[1].minutes {
		m[0].minutes += 12 * 60 // 2-4pm
	}
	if s.kind == grid.Moment && len(r.moments) > 0 { // Excel may have made it from text, in its own order
		date := r.moments[0].date
		r.swappable = date.Day() <= 12 && date.Day() != int(date.Month())
	}
	return r
}

// date reads the date that text starts with, and returns its length. One that does not exist is zero.
func (c *calendar) date(text string, yearOptional bool, r *reading) (time.Time, int) {
	if name := weekday.FindString(text); name != "" { // "mar" may yet be March
		if date, length := c.date(text[len(name):], yearOptional && !monthDay.MatchString(text), r); length > 0 {
			return date, len(name) + length
		}
	}
	if m := yearFirst.FindStringSubmatch(text); m != nil {
		return c.on(m[1], atoi(m[2]+m[4]), atoi(m[3]+m[5])), len(m[0])
	}
	if m := yearLast.FindStringSubmatch(text); m != nil {
		return c.inOrder(m[5], atoi(m[1]), atoi(m[2]+m[3]+m[4]), r), len(m[0])
	}
	if m := dayMonth.FindStringSubmatch(text); m != nil {
		return c.on(m[3]+m[4]+m[5], month(m[2]), atoi(m[1])), len(m[0])
	}
	if m := monthDay.FindStringSubmatch(text); m != nil {
		return c.on(m[3]+m[4]+m[5], month(m[1]), atoi(m[2])), len(m[0])
	}
	if m := vietnamese.FindStringSubmatch(text); m != nil {
		return c.on(m[3], atoi(m[2]), atoi(m[1])), len(m[0])
	}
	if m := noYear.FindStringSubmatch(text); m != nil && yearOptional {
		return c.inOrder("", atoi(m[1]), atoi(m[2]), r), len(m[0])
	}
	return time.Time{}, 0
}

func month(name string) int {
	months := []string{"jan ene", "feb", "mar", "apr abr", "may", "jun", "jul", "aug ago", "sep set", "oct", "nov", "dec dic"}
	return 1 + slices.IndexFunc(months, func(names string) bool { return strings.Contains(names, name[:3]) })
}

func (c *calendar) inOrder(year string, day, month int, r *reading) time.Time {
	if c.monthFirst {
		day, month = month, day
	}
	if month > 12 {
		day, month, r.swapped = month, day, true
	}
	r.swappable = r.swappable || day <= 12 && day != month
	return c.on(year, month, day)
}

// on is a date of this century, or zero. Without a year it is the nearest to today.
func (c *calendar) on(year string, month, day int) time.Time {
	y := atoi(year)
	if len(year) == 2 {
		y += 2000
	} else if year == "" {
		y = c.today.Year() - (month-int(c.today.Month()))/7
	}
	date := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if y < 2000 || y > 2099 || int(date.Month()) != month || date.Day() != day {
		return time.Time{}
	}
	return date
}

// readTime reads the time of day that text starts with, and returns its length.
func readTime(text string, afterT bool) (moment, int) {
	m := timeOfDay.FindStringSubmatch(text)
	if m == nil {
		return moment{}, 0
	}
	hour, minute, length := atoi(m[1]), atoi(m[2]+m[3]), len(m[0])
	rest := text[length:]
	runsOn := rest != "" && isDigits(rest[:1]) || len(rest) > 1 && rest[0] == ',' && isDigits(rest[1:2])
	if runsOn || minute > 59 || hour*60+minute > 24*60 || m[4] == "a" && hour > 12 {
		return moment{}, 0
	}
	t := moment{timed: true}
	if m[4] != "" {
		if t.half, hour = m[4][0], hour%12; t.half == 'p' {
			hour += 12
		}
	}
	t.minutes = hour*60 + minute
	// "-14:00" ends a range, unless it is written as programs write an offset.
	asProgram := strings.Count(m[0], ":") == 2 && (afterT || !strings.Contains(rest, ":"))
	if z := offset.FindStringSubmatch(rest); z != nil && atoi(z[2]) <= 14 && (z[1] != "-" || asProgram) {
		seconds := atoi(z[1]+"1") * (atoi(z[2])*3600 + atoi(z[3])*60)
		t.zone, length = time.FixedZone("", seconds), length+len(z[0])
	}
	return t, length
}
