package mdrp_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/match"
	"reparto/internal/bench/mdrp"
)

func TestDayIsReplayedAndScoredByItsRules(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"instance_parameters.txt": "meters_per_minute\tpickup service minutes\tdropoff service minutes\n100\t4\t4\n",
		"restaurants.txt":         "restaurant\tx\ty\nr1\t0\t0\n",
		"couriers.txt":            "courier\tx\ty\ton_time\toff_time\nc1\t450\t0\t0\t60\n",
		"orders.txt":              "order\tx\ty\tplacement_time\trestaurant\tready_time\no1\t0\t1000\t3\tr1\t20\no2\t0\t1000\t70\tr1\t80\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	day, err := mdrp.Read(dir)
	require.NoError(t, err)
	solution := day.Replay(match.DefaultWeights(), mdrp.Noise{})
	assert.Equal(t, []mdrp.Trip{{Courier: "c1", AssignedAt: 13, Orders: []string{"o1"}}}, solution.Trips)
	score, err := day.Score(solution)
	require.NoError(t, err)
	assert.Equal(t, mdrp.Score{Orders: 2, Undelivered: 1, ClickToDoor: 20 + 2 + 10 + 2 - 3, Driving: 15}, score)

	for _, wrong := range []mdrp.Trip{{"c1", 2, []string{"o1"}}, {"c1", 5, []string{"o1", "o1"}}, {"c1", 70, []string{"o2"}}} {
		_, err := day.Score(mdrp.Solution{Trips: []mdrp.Trip{wrong}})
		assert.Error(t, err, wrong)
	}
}
