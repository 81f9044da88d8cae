package vrp_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/rounds/solve"
	"reparto/internal/bench/vrp"
)

func read(t *testing.T, text string) (*vrp.Instance, error) {
	path := filepath.Join(t.TempDir(), "instance.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return vrp.Read(path)
}

func TestVerifierCatchesEachBrokenRule(t *testing.T) {
	in, err := read(t, "2 10 1\n0 0 0 0 0 100 0 0 0\n1 3 4 6 0 5 1 0 2\n2 6 8 -6 0 99 1 1 0\n3 0 1 6 0 99 1 0 4\n4 0 2 -6 0 99 1 3 0\n")
	require.NoError(t, err)
	distance, err := in.Verify([][]int{{1, 2}, {3, 4}})
	require.NoError(t, err)
	assert.InDelta(t, 24, distance, 1e-9)
	for complaint, routes := range map[string][][]int{
		"3 routes": {{1, 2}, {3, 4}, {}}, "after 5": {{3, 4, 1, 2}}, "a load of 12": {{1, 3, 2, 4}},
		"before its pickup": {{1, 2, 4}, {3}}, "visited 0 times": {{1, 2}}, "visited 2 times": {{1, 2, 3, 4}, {3, 4}}, "no customer": {{5}},
	} {
		_, err := in.Verify(routes)
		assert.ErrorContains(t, err, complaint)
	}
	routes, err := in.Solve(t.Context(), solve.Options{Steps: 100})
	require.NoError(t, err)
	assert.Equal(t, [][]int{{1, 2, 3, 4}}, routes)
}

func TestSolomonFileIsReadOrItsBadLineNamed(t *testing.T) {
	const head = "C1\r\n\r\nVEHICLE\r\nNUMBER CAPACITY\r\n 2 10\r\n\r\nCUST NO. X Y\r\n 0 0 0 0 0 100 0\r\n"
	in, err := read(t, head+" 1 3 4 6 0 50 1\r\n 2 3 5 6 0 50 1\r\n")
	require.NoError(t, err)
	_, err = in.Verify([][]int{{1, 2}})
	assert.ErrorContains(t, err, "a load of 12")
	_, err = read(t, head+" 1 3,5 4 6 0 50 1\r\n")
	assert.ErrorContains(t, err, "line 9")
}
