// Package clock owns time as Reparto stores and speaks it: milliseconds, read
// from one clock that tests control.
package clock

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"time"
)

// Time is an instant in Unix milliseconds. Zero means "none".
type Time int64

// Forever is later than any time that can be written as text.
const Forever Time = 1 << 50

// Clock tells the time.
type Clock func() Time

// System is the machine's clock.
func System() Time { return Of(time.Now()) }

// latest is the end of the year 9999, the last time that RFC 3339 can write in UTC.
const latest = 253402300799999

// Of converts t. Anything up to 1970 becomes the earliest Time, not "none".
func Of(t time.Time) Time { return Time(min(max(t.UnixMilli(), 1), latest)) }

// Parse reads an RFC 3339 time with any offset.
func Parse(text []byte) (Time, error) {
	var t time.Time
	if t.UnmarshalText(text) != nil {
		return 0, errors.New("expected an RFC 3339 time with its offset, such as 2027-03-15T14:00:00+01:00")
	}
	return Of(t), nil
}

// Add returns t moved by d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns how long after u t is.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// UTC returns t as a time.Time.
func (t Time) UTC() time.Time { return time.UnixMilli(int64(t)).UTC() }

const layout = "2006-01-02T15:04:05.000Z"

func (t Time) String() string { return t.UTC().Format(layout) }

// MarshalText writes t in UTC with milliseconds.
func (t Time) MarshalText() ([]byte, error) { return t.UTC().AppendFormat(nil, layout), nil }

// UnmarshalText is Parse.
func (t *Time) UnmarshalText(text []byte) (err error) {
	*t, err = Parse(text)
	return err
}

// Value stores t as a number.
func (t Time) Value() (driver.Value, error) { return int64(t), nil }

// Param is a time in a URL's query, where the "+" of an offset arrives as a space unless it was escaped.
type Param struct{ Time }

// UnmarshalText is Parse.
func (p *Param) UnmarshalText(text []byte) error {
	return p.Time.UnmarshalText(bytes.Replace(text, []byte(" "), []byte("+"), 1))
}

// Seconds is a duration as the API gives it.
type Seconds int

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(s) * time.Second }

// Date is a day of the calendar, such as 2027-03-15. Dates sort as text.
type Date string

// Date returns the day that holds t in a time zone.
func (t Time) Date(zone *time.Location) Date { return Date(t.UTC().In(zone).Format(time.DateOnly)) }

// At returns the moment on a valid date when clocks show what they do at like. With no like, it is the day's start.
func (d Date) At(like Time, zone *time.Location) Time {
	day, _ := time.Parse(time.DateOnly, string(d))
	var t time.Time
	if like != 0 {
		t = like.UTC().In(zone)
	}
	return Of(time.Date(day.Year(), day.Month(), day.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone))
}

// Period is a stretch of time.
type Period struct {
	StartsAt Time `json:"starts_at"`
	EndsAt   Time `json:"ends_at"`
}
