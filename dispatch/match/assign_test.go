package match_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/dispatch/match"
)

func bruteForce(rows []match.Row, taken uint) float64 {
	if len(rows) == 0 {
		return 0
	}
	least := rows[0].Without + bruteForce(rows[1:], taken)
	for _, c := range rows[0].Choices {
		if taken&(1<<c.Column) == 0 {
			least = min(least, c.Cost+bruteForce(rows[1:], taken|1<<c.Column))
		}
	}
	return least
}

func TestAssignmentEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for trial := range 3000 {
		columns, rows := 1+random.IntN(6), make([]match.Row, random.IntN(7))
		cost := func() float64 { return float64(random.IntN(12)-2) + float64(trial%2)*random.Float64() } // half of the trials are full of ties
		for i := range rows {
			rows[i].Without = cost() + 4
			for _, column := range random.Perm(columns)[:random.IntN(columns+1)] {
				rows[i].Choices = append(rows[i].Choices, match.Choice{Column: column, Cost: cost()})
			}
		}
		chosen, prices := match.Assign(rows, columns)
		total := 0.0
		for i, row := range rows {
			paid, price := row.Without, 0.0
			if column := chosen[i]; column >= 0 {
				require.Equal(t, i, slices.Index(chosen, column), "a column is given twice")
				paid, price = row.Choices[slices.IndexFunc(row.Choices, func(c match.Choice) bool { return c.Column == column })].Cost, prices[column]
			}
			for _, c := range row.Choices {
				require.LessOrEqual(t, paid+price, c.Cost+prices[c.Column]+1e-9, "at those prices no row would change")
			}
			total += paid
		}
		require.InDelta(t, bruteForce(rows, 0), total, 1e-9, "trial %d", trial)
	}
}
