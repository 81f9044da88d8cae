package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"reparto/geo"
	"reparto/internal/db"
)

const matrixSide = 100

// contest is some questions of one shape, and how many times faster than Valhalla they should be answered.
type contest struct {
	name      string
	target    float64
	questions []question
}

func valhalla(flags *flag.FlagSet) measurement {
	singles := flags.Int("routes", 300, "how many routes are timed")
	fans := flags.Int("fans", 20, "how many 50-to-1 questions")
	matrices := flags.Int("matrices", 3, "how many of 100 x 100")
	return func(ctx context.Context, r rig) error {
		if min(*singles, *fans, *matrices) < 1 {
			return errors.New("give at least one question of each shape")
		}
		return onHeidelberg(ctx, r, func(h heidelberg) (err error) {
			peer, err := startValhalla(ctx, filepath.Join(h.data, "valhalla"), h.file)
			if err != nil {
				return unlessMissing("Valhalla", err)
			}
			server, err := r.binary.Serve(ctx, db.Config{Dir: h.data})
			if err != nil {
				return err
			}
			defer closing(&err, server.Kill)
			random := rand.New(rand.NewPCG(seed, 3))
			points := h.spread(random)
			return sideBySide{peer, askNetwork(h.roads), askServer(server.Admin)}.run(ctx, []contest{
				{"route", 5, drawQuestions(random, points, *singles, 1, 1)},
				{"50 to 1", 20, drawQuestions(random, points, *fans, 50, 1)},
				{"100 x 100", 10, drawQuestions(random, points, *matrices, matrixSide, matrixSide)},
			})
		})
	}
}

// spread returns enough points for both sides of a matrix: the ends of the known trips, then points along
// them. One dropped at random might fall on an island of Valhalla's graph, and make it search the whole city.
func (h heidelberg) spread(random *rand.Rand) (points []geo.Point) {
	add := func(p geo.Point) {
		if !slices.Contains(points, p) {
			points = append(points, p)
		}
	}
	for _, known := range h.known {
		add(known.from)
		add(known.to)
	}
	for _, i := range random.Perm(len(h.known)) {
		if len(points) >= 2*matrixSide {
			break
		}
		_, line := h.roads.Path(geo.Moped, h.known[i].from, h.known[i].to) // it keeps off motorways, where no bicycle starts
		add(line[random.IntN(len(line))])
	}
	return points
}

func drawQuestions(random *rand.Rand, points []geo.Point, count, from, to int) []question {
	questions := make([]question, count)
	for i := range questions {
		drawn := make([]geo.Point, from+to)
		order := random.Perm(len(points))
		for j := range drawn {
			drawn[j] = points[order[j%len(order)]]
		}
		questions[i] = question{drawn[:from], drawn[from:]}
	}
	return questions
}

type sideBySide struct {
	peer             valhallaPeer
	direct, overHTTP asker
}

func (s sideBySide) run(ctx context.Context, contests []contest) error {
	fmt.Printf("median times, warm; Valhalla %s is timed inside Node, on one core, with its faster algorithm and no narrative\n", valhallaVersion)
	speed := table{{"", "", "Valhalla", "Reparto, one core", "faster by", "all cores", "over HTTP"}}
	answers := table{{"", "", "Valhalla's algorithm", "it routed", "Reparto routed", "median difference in distance"}}
	for _, v := range []geo.Vehicle{geo.Car, geo.Bicycle} {
		for _, c := range contests {
			theirs, algorithm, err := s.peer.fastest(ctx, v, c)
			if err != nil {
				return err
			}
			cores := runtime.GOMAXPROCS(1)
			one, errOne := s.direct.timeWarm(ctx, v, c.questions)
			runtime.GOMAXPROCS(cores)
			all, errAll := s.direct.timeWarm(ctx, v, c.questions)
			served, errServed := s.overHTTP.timeWarm(ctx, v, c.questions)
			if err := errors.Join(errOne, errAll, errServed); err != nil {
				return err
			}
			// The API rounds, and no more.
			same := func(a, b float64) bool { return math.Abs(a-b) <= 1 }
			if len(theirs.metres) != len(one.metres) || !slices.Equal(one.metres, all.metres) || !slices.EqualFunc(one.metres, served.metres, same) {
				return fmt.Errorf("%s by %s: the answers depend on how they were asked for", c.name, v)
			}
			lead := func(t timing) float64 { return theirs.median.Seconds() / t.median.Seconds() }
			beside := func(t timing) string { return millis(t.median) + ", " + times(lead(t)) }
			speed.add(string(v), c.name, millis(theirs.median), millis(one.median), reaching(lead(one), c.target, times), beside(all), beside(served))
			answers.add(string(v), c.name, cmp.Or(algorithm, "its own choice"), inPercent(theirs.routed()), inPercent(one.routed()), inPercent(one.differenceFrom(theirs)))
		}
	}
	return errors.Join(speed.print(), answers.print())
}

// differenceFrom shows that the two did the same work, by the trips that both routed.
func (t timing) differenceFrom(theirs timing) float64 {
	var d differences
	for i, metres := range t.metres {
		if metres != noWay {
			d.add(metres, theirs.metres[i])
		}
	}
	return d.absolute().percentile(50)
}
