package clock

import "time"

const (
	// A request takes time to arrive, so a smaller gap says nothing of the sender's clock.
	skewTolerance = 2 * time.Second
	// The longest that a request is believed to have spent on its way.
	maxTransit = 2 * time.Minute
)

// Skew returns what to add to a sender's times, given that it wrote sentAt on a
// request that arrived at now. Without a sentAt it is zero.
func Skew(now, sentAt Time) Time {
	gap := now - sentAt
	if sentAt == 0 || max(gap, -gap) <= Time(0).Add(skewTolerance) {
		return 0
	}
	return gap
}

// Sender follows one device's clock over many requests. Judged alone, a request
// that was held up in a tunnel looks like one from a slow clock, and correcting
// for that would make its old fixes newer than the ones that overtook it.
type Sender struct {
	skew      Time
	confirmed Time // when a request last agreed with skew
	stamp     Time // that request's sentAt
}

// Known returns a sender whose skew was right at a time.
func Known(skew, at Time) Sender { return Sender{skew: skew, confirmed: at} }

// Skew is like the function Skew, but tells a delay from a wrong clock.
func (s *Sender) Skew(now, sentAt Time) Time {
	if sentAt == 0 {
		return 0
	}
	due := sentAt + s.skew // when the request would have arrived without delay
	switch {
	case sentAt == s.stamp:
		// The same request again.
	case s.confirmed != 0 && now >= due.Add(-skewTolerance) && now <= due.Add(skewTolerance):
		s.confirmed, s.stamp = now, sentAt
	case now > due && now <= due.Add(maxTransit) && now <= s.confirmed.Add(maxTransit):
		// Held up on its way.
	default:
		s.skew, s.confirmed, s.stamp = Skew(now, sentAt), now, sentAt
	}
	return s.skew
}
