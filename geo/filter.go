package geo

import "reparto/internal/clock"

// Filter names the reason why a fix does not move a driver.
type Filter uint8

// The filters.
const (
	Passed Filter = iota
	// Inaccurate is a fix whose phone admits to knowing little more than its cell.
	Inaccurate
	// Jump is a fix that no vehicle could have reached.
	Jump
)

func (f Filter) String() string { return [...]string{"", "inaccurate", "jump"}[f] }

const (
	worstAccuracy Reading = 250*10 + 1 // 250 m

	// A fix is a jump if it is farther than the slack plus the top speed allows.
	jumpSlack = 500 // metres
	topSpeed  = 60  // metres a second
	// So many jumps in a row that agree with each other show that it was the marker that was wrong.
	jumpsToBelieve = 3
)

// Marker follows one driver's fixes through the filters. The index and history share it.
type Marker struct {
	Fix     Fix // the last that passed
	Dropped Dropped
}

// Dropped describes the fixes since the last that passed.
type Dropped struct {
	At       clock.Time // of the newest
	spot     Spot       // of the newest jump
	Count    uint32
	Filter   Filter // of the newest
	agreeing uint8  // jumps in a row
}

// Follow moves the marker to a fix, which must be newer than its own, unless a filter stops it.
func (m *Marker) Follow(fix *Fix) Filter {
	filter, d := Passed, &m.Dropped
	switch {
	case fix.Accuracy > worstAccuracy:
		filter = Inaccurate
	case m.Fix.At != 0 && !reachable(m.Fix.Spot, m.Fix.At, fix):
		filter = Jump
	}
	if filter == Jump && fix.At > d.At { // a fix sent again is no second witness
		if d.agreeing++; !reachable(d.spot, d.At, fix) {
			d.agreeing = 1
		}
		if d.spot = fix.Spot; d.agreeing == jumpsToBelieve {
			filter = Passed
		}
	}
	switch {
	case filter == Passed:
		m.Fix = *fix
		if fix.At >= d.At {
			*d = Dropped{}
		}
	case fix.At > d.At:
		d.At, d.Filter = fix.At, filter
		d.Count++
	}
	return filter
}

func reachable(from Spot, at clock.Time, to *Fix) bool {
	// Nearly every fix is within a few streets of the last, which takes no trigonometry to see.
	const near = 30_000 // 334 m of latitude
	lat, lon := int64(to.Lat)-int64(from.Lat), int64(to.Lon)-int64(from.Lon)
	return max(lat, -lat, lon, -lon) < near || Distance(from.Point(), to.Point()) <= jumpSlack+topSpeed*to.At.Sub(at).Seconds()
}

// agrees reports whether the marker lies within an inaccurate fix's own margin.
func (m *Marker) agrees(fix *Fix) bool {
	return Distance(m.Fix.Point(), fix.Point()) <= *fix.Accuracy.Value()
}
