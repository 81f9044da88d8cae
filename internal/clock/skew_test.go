package clock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/internal/clock"
)

func TestSenderTellsADelayFromAWrongClock(t *testing.T) {
	const start, second, hour clock.Time = 1_800_000_000_000, 1000, 3_600_000
	var sender clock.Sender
	for _, step := range []struct {
		what              string
		now, sentAt, want clock.Time
	}{
		{"ordinary transit", 0, -300, 0},
		{"held up in a tunnel", 40 * second, 10 * second, 0},
		{"the clock is set back an hour", 44 * second, 44*second - hour, hour},
		{"transit varies, and the correction holds still", 48*second + 900, 48*second - hour, hour},
		{"the clock is set right", 52 * second, 52 * second, 0},
		{"it slips by 30 s, which at first looks like a delay", 60 * second, 30 * second, 0},
		{"until it has lasted", 200 * second, 170 * second, 30 * second},
	} {
		assert.Equal(t, step.want, sender.Skew(start+step.now, start+step.sentAt), step.what)
	}
}
