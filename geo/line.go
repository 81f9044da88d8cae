package geo

import (
	"slices"

	"reparto/internal/clock"
)

// Line is fixes in time order, between each two of which the driver travelled.
type Line []Fix

// Lines drops the fixes that the marker's filters stop, and cuts the rest after
// each of the times in breaks and wherever the marker gave in to a jump. Both
// lists are in time order. The lines reuse the memory of fixes.
func (m *Marker) Lines(fixes []Fix, breaks []clock.Time) (lines []Line) {
	line := Line(fixes[:0])
	for _, fix := range fixes {
		if m.Follow(&fix) != Passed {
			continue
		}
		broken := false
		for len(breaks) > 0 && breaks[0] < fix.At {
			broken, breaks = true, breaks[1:]
		}
		if n := len(line); n > 0 && (broken || !reachable(line[n-1].Spot, line[n-1].At, &fix)) {
			lines, line = append(lines, slices.Clip(line)), line[n:]
		}
		line = append(line, fix)
	}
	if len(line) > 0 {
		lines = append(lines, line)
	}
	return lines
}
