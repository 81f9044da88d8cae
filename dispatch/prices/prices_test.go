package prices_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reparto/dispatch/prices"
	"reparto/internal/clock"
)

func TestPriceIsRaisedToTheMinimumBeforeTheMultiplier(t *testing.T) {
	card := prices.Card{Base: 300, PerKm: 80, IncludedMetres: 2000, Medium: 100, Minimum: 500}
	assert.Equal(t, prices.Lines{Base: 300, Minimum: 200, Load: 75}, card.Price(prices.Job{Metres: 1500, Parcels: 1}, 1.15))
	assert.Equal(t, prices.Lines{Base: 300, Distance: 180, Size: 100}, card.Price(prices.Job{Metres: 4250, Parcels: 1, Size: prices.Medium}, 1))
}

func TestPriceLevelIsTheSameHoweverOftenItIsObserved(t *testing.T) {
	level := func(step time.Duration) float64 {
		var load prices.Load[string]
		now := clock.Time(1)
		for _, pressures := range []map[string]float64{{"centre": 1}, nil} {
			for range 5 * time.Minute / step {
				load.Observe(now, pressures)
				now = now.Add(step)
			}
		}
		return load.Multiplier(now, "centre", 100)
	}
	assert.InDelta(t, 1.23, level(time.Second), 0)
	assert.InDelta(t, 1.23, level(5*time.Minute), 0)
}
