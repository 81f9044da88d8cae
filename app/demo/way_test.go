package demo

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/geo"
)

func TestDriverGoesRoundACornerAndStopsAtTheEnd(t *testing.T) {
	start := geo.Point{Lat: 37, Lon: -6}
	corner, end := start.Moved(100, 0), start.Moved(100, 50)

	at, left := way{start, corner, corner, end}.advance(120)
	assert.Less(t, geo.Distance(at, corner.Moved(0, 20)), 0.1)
	assert.InDelta(t, 30, left.length(), 0.1)

	at, left = left.advance(55)
	assert.Equal(t, end, at)
	assert.Nil(t, left)
}
