package prices

import (
	"math"
	"sync"
	"time"

	"reparto/internal/clock"
)

// smoothing is how long a level takes to go 63% of the way to a new pressure.
const smoothing = 5 * time.Minute

// Pressure runs from 0, with up to one waiting order for each idle driver, to 1, with three.
// One more driver is counted than there is, so that a lone order in an empty town is no rush.
func Pressure(waiting, idle int) float64 {
	return max(0, min(1, (float64(waiting)/float64(idle+1)-1)/2))
}

// Load follows the pressure in each area slowly. A level is a continuous function of
// time, which reading does not disturb. It is safe for concurrent use.
type Load[Area comparable] struct {
	mu     sync.RWMutex
	at     clock.Time
	levels map[Area]level
}

// level was at from when it was last observed, and has been moving toward to since.
type level struct{ from, to float64 }

func (l level) after(d time.Duration) float64 {
	return l.to + (l.from-l.to)*math.Exp(-max(0, d).Seconds()/smoothing.Seconds())
}

// Observe sets the pressures that the levels move toward from now on. An area that is left out has none.
func (l *Load[Area]) Observe(now clock.Time, pressures map[Area]float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	levels := make(map[Area]level, len(l.levels))
	for area, was := range l.levels {
		if from := was.after(now.Sub(l.at)); from > 1e-4 {
			levels[area] = level{from: from}
		}
	}
	for area, to := range pressures {
		levels[area] = level{levels[area].from, to}
	}
	l.at, l.levels = now, levels
}

// Multiplier is in whole hundredths, from 1 up to the cap.
func (l *Load[Area]) Multiplier(now clock.Time, area Area, capPercent int) float64 {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return (100 + math.Round(l.levels[area].after(now.Sub(l.at))*float64(capPercent))) / 100
}
