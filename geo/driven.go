package geo

import "reparto/internal/clock"

const (
	// A driver whose fixes keep within stayRadius of their centre for stayTime is standing.
	// A stay outlasts fixes that stray for no longer than that.
	stayRadius            = 40 // metres, or twice a fix's accuracy
	stayTime   clock.Time = 30_000
	// A step shorter than this, or than its fix's accuracy, is put off until it has grown.
	shortestStep = 15 // metres
)

// Driven is the length of the line in metres, less the wandering of a phone
// that stands still: each stay counts as one point, at its centre.
func (l Line) Driven() (metres float64) {
	if len(l) == 0 {
		return 0
	}
	vectors := make([]vector, len(l))
	for i := range l {
		vectors[i] = l[i].Point().vector()
	}
	at := vectors[0]
	step := func(to vector, shortest float64) {
		if length := at.gap(to).metres(); length >= shortest {
			metres, at = metres+length, to
		}
	}
	for first := 0; first < len(l); {
		count, centre := l[first:].cluster(vectors[first:])
		end := first + count
		if l[end-1].At-l[first].At >= stayTime {
			step(centre, shortestStep)
		} else {
			for i := first; i < end; i++ {
				step(vectors[i], max(shortestStep, l[i].margin()))
			}
		}
		first = end
	}
	if metres > 0 {
		step(vectors[len(l)-1], 0)
	}
	return metres
}

// cluster returns how many of the line's first fixes keep together, and their centre.
func (l Line) cluster(vectors []vector) (count int, centre vector) {
	count, centre = 1, vectors[0]
	for i, members := 1, 1.0; i < len(l); i++ {
		last := l[count-1].At
		if strayed := i > count; strayed && (last-l[0].At < stayTime || l[i].At-last > stayTime) {
			break
		}
		if v := vectors[i]; centre.gap(v).metres() <= max(stayRadius, 2*l[i].margin()) {
			count, members = i+1, members+1
			centre = vector{centre.x + (v.x-centre.x)/members, centre.y + (v.y-centre.y)/members, centre.z + (v.z-centre.z)/members}
		}
	}
	return count, centre
}

// margin is the fix's accuracy in metres, or zero if that is unknown.
func (f *Fix) margin() float64 {
	if accuracy := f.Accuracy.Value(); accuracy != nil {
		return *accuracy
	}
	return 0
}
