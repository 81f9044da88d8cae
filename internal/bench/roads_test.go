package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestErrorsEitherWayDoNotCancelOut(t *testing.T) {
	var d differences
	for _, pair := range [][2]float64{{80, 100}, {100, 100}, {130, 100}, {5, 0}} {
		d.add(pair[0], pair[1])
	}
	assert.Equal(t, []string{"20.0% (target 3.0%: MISSED)", "30.0%", "+0.0%"}, d.cells(0.03))
	assert.Contains(t, differences{}.cells(0.03)[0], "MISSED")
}

func TestOnlyTripsThatBothRoutedAreCompared(t *testing.T) {
	ours, theirs := timing{metres: []float64{110, noWay, 900, 900}}, timing{metres: []float64{100, 100, noWay, noWay}}
	assert.InDelta(t, 0.1, ours.differenceFrom(theirs), 1e-9)
	assert.InDelta(t, 0.75, ours.routed(), 1e-9)
}
