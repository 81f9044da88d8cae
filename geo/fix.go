package geo

import (
	"math"

	"reparto/internal/clock"
)

// Slot is a driver's number. Slots are dense, and never reused.
type Slot uint32

// Spot is a point as it is stored: in units of 1e-7 degrees, about a centimetre.
type Spot struct{ Lat, Lon int32 }

const spotsPerDegree = 1e7

// Spot rounds p, which must be valid.
func (p Point) Spot() Spot {
	return Spot{int32(math.Round(p.Lat * spotsPerDegree)), int32(math.Round(p.Lon * spotsPerDegree))}
}

// Point converts s back.
func (s Spot) Point() Point {
	return Point{float64(s.Lat) / spotsPerDegree, float64(s.Lon) / spotsPerDegree}
}

// Reading is an optional measurement, kept to a tenth. Zero means unknown.
type Reading uint16

// ReadingOf stores a value. Phones write a negative one for "unknown".
func ReadingOf(value float64) Reading {
	if !(value >= 0) {
		return 0
	}
	return Reading(min(math.Round(value*10)+1, math.MaxUint16))
}

// HeadingOf is ReadingOf for degrees from north.
func HeadingOf(degrees float64) Reading {
	if degrees >= 360 {
		degrees = math.Mod(degrees, 360)
	}
	return ReadingOf(degrees)
}

// Value returns nil for an unknown reading.
func (r Reading) Value() *float64 {
	if r == 0 {
		return nil
	}
	return new(float64(r-1) / 10)
}

// Fix is one position from a phone.
type Fix struct {
	At   clock.Time // on the server's clock; zero means that there is no fix
	Skew clock.Time // what was added to the phone's time to get At
	Seq  int64
	Spot
	Accuracy Reading // metres
	Speed    Reading // metres a second
	Heading  Reading // degrees from north
}

// repeatWindow is how far apart two corrections of one time on a phone can be.
// Beyond it, the phone's clock was set back and has come round to that time again.
const repeatWindow clock.Time = 10 * 60 * 1000

// RepeatWindow returns the times between which a repeat of a fix in [from, to] can lie.
func RepeatWindow(from, to clock.Time) (first, last clock.Time) {
	return from - repeatWindow, to + repeatWindow
}

// PhoneTime is when the phone itself says that it took the fix.
func (f *Fix) PhoneTime() clock.Time { return f.At - f.Skew }

// Repeats reports whether the phone took f and g at the same time.
func (f *Fix) Repeats(g *Fix) bool {
	return f.PhoneTime() == g.PhoneTime() && max(f.At-g.At, g.At-f.At) <= repeatWindow
}

// Newer reports whether f replaces g as the live position.
func (f *Fix) Newer(g *Fix) bool {
	if f.At == g.At || f.Repeats(g) {
		return f.Seq > g.Seq
	}
	return f.At > g.At
}

// Report is a fix or a heartbeat on its way into the index and history.
type Report struct {
	Slot Slot
	Seen clock.Time // the fix's own time, but never later than its arrival
	Fix  Fix
}

// Heartbeat reports whether r has no fix, and only says "still here".
func (r *Report) Heartbeat() bool { return r.Fix.At == 0 }
