package match_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reparto/dispatch/match"
	"reparto/internal/ids"
)

func TestSoonestDriverWhoHasNotRefusedWins(t *testing.T) {
	away := map[ids.Driver]float64{"near": 300, "quick": 120, "far": 600}
	seconds := func(drivers []ids.Driver) (times []float64) {
		for _, id := range drivers {
			times = append(times, away[id])
		}
		return times
	}
	all, rules := []ids.Driver{"near", "quick", "far"}, match.Rules{Now: 100_000, Pause: 30 * time.Second}
	for name, c := range map[string]struct {
		order      match.Order
		candidates []ids.Driver
		want       match.Decision
	}{
		"the quickest, not the first": {match.Order{}, all, match.Decision{Driver: "quick"}},
		"the next after a refusal":    {match.Order{Refused: all[1:2]}, all, match.Decision{Driver: "near"}},
		"nobody during the pause":     {match.Order{Refused: all, LastRefusal: 70_001}, all, match.Decision{}},
		"a new lap after it":          {match.Order{Refused: all, LastRefusal: 70_000}, all, match.Decision{Driver: "quick", NewLap: true}},
		"no lap without a candidate":  {match.Order{Refused: all}, nil, match.Decision{}},
	} {
		assert.Equal(t, c.want, match.Decide(rules, c.order, c.candidates, seconds), name)
	}
}
