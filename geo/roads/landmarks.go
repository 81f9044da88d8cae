package roads

import (
	"math"

	"reparto/geo"
)

// landmarkCount is how many lanes, round the rim of the map, every lane knows its time from and to.
const landmarkCount = 8

// landmarks bound the time between any two lanes from below, by the triangle
// inequality, which lets a search head for its goal (Goldberg and Harrelson's ALT).
type landmarks struct {
	rows []landmarkRow // by lane
	unit ticks
}

// landmarkRow holds, in units, the time from each landmark and the negated time
// to each. Either way, a column grows along a trip by at most the time that it takes.
type landmarkRow [2 * landmarkCount]uint16

type landmarkGoal [2 * landmarkCount]int32

// aim makes a forward search head for one goal.
func (s *search) aim(goal *end) {
	s.aimed = true
	for i := range s.target {
		s.target[i] = math.MaxInt32
		for _, f := range goal.footholds {
			// One unit less makes up for the rounding of the rows.
			s.target[i] = min(s.target[i], int32(s.g.landmarks.rows[f.lane][i])+int32(s.part(f.lane, f.share)/s.g.landmarks.unit)-1)
		}
	}
}

func (l *landmarks) atLeast(from lane, goal *landmarkGoal) ticks {
	var a, b, c, d int32
	row := &l.rows[from]
	for i := 0; i < len(row); i += 4 {
		a, b = max(a, goal[i]-int32(row[i])), max(b, goal[i+1]-int32(row[i+1]))
		c, d = max(c, goal[i+2]-int32(row[i+2])), max(d, goal[i+3]-int32(row[i+3]))
	}
	return ticks(max(a, b, c, d)) * l.unit
}

// survey places the landmarks among the lanes of the main part. Lanes of another part keep rows of zero, which bound nothing.
func (g *graph) survey(main []lane) {
	g.landmarks = landmarks{make([]landmarkRow, g.forward.count()), 1}
	if len(main) == 0 {
		return
	}
	var columns [2 * landmarkCount][]ticks
	var longest ticks
	for i := range landmarkCount {
		landmark := g.outermost(main, 2*math.Pi*float64(i)/landmarkCount)
		columns[i], columns[landmarkCount+i] = g.timesOf(&g.forward, landmark), g.timesOf(&g.backward, landmark)
		for _, l := range main {
			columns[landmarkCount+i][l] = min(columns[landmarkCount+i][l]+g.forward.lanes[l].ticks, horizon)
			if len(g.backward.of(l)) == 0 {
				columns[i][l] = 0 // a lane that a trip can only start on
			}
			longest = max(longest, columns[i][l], columns[landmarkCount+i][l])
		}
	}
	unit := longest/math.MaxUint16 + 1
	for _, l := range main {
		for i := range landmarkCount {
			g.landmarks.rows[l][i] = uint16(columns[i][l] / unit)
			g.landmarks.rows[l][landmarkCount+i] = math.MaxUint16 - uint16(columns[landmarkCount+i][l]/unit)
		}
	}
	g.landmarks.unit = unit
}

// outermost returns the lane that lies farthest in a direction, of those that can be both reached and left.
func (g *graph) outermost(lanes []lane, angle float64) (found lane) {
	plane, farthest := geo.PlaneAt(g.spots[g.edgeOf(lanes[0]).first]), math.Inf(-1)
	sin, cos := math.Sincos(angle)
	for _, l := range lanes {
		east, north := plane.Offset(g.spots[g.edgeOf(l).first])
		if reach := east*cos + north*sin; reach > farthest && len(g.backward.of(l)) > 0 {
			found, farthest = l, reach
		}
	}
	return found
}

func (g *graph) timesOf(links *links, from lane) []ticks {
	s := g.newSearch(links)
	defer s.release()
	s.run(&end{footholds: []foothold{{from, 1}}}, nil)
	times := make([]ticks, len(s.labels))
	for l := range times {
		times[l] = min(s.labels[l].ticks, horizon)
	}
	return times
}
