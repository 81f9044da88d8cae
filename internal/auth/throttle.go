package auth

import (
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"reparto/internal/clock"
)

// throttle slows the guessing of passwords. The tightest limit is on an account
// from one address, so that a stranger's guesses do not at once lock its owner out.
type throttle struct {
	mu     sync.Mutex
	limits *lru.Cache[[2]string, *rate.Limiter] // by email and address, either of which may be empty
}

func newThrottle() *throttle {
	limits, _ := lru.New[[2]string, *rate.Limiter](50_000) // fails only for a size below 1
	return &throttle{limits: limits}
}

// allows counts an attempt.
func (t *throttle) allows(email string, from Visitor, now clock.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rule := range []struct {
		key   [2]string
		burst int
		every time.Duration
	}{
		{[2]string{"", from.Address}, 50, 2 * time.Second},
		{[2]string{email, from.Address}, 5, time.Minute},
		{[2]string{email, ""}, 30, 20 * time.Second},
	} {
		limit, known := t.limits.Get(rule.key)
		if !known {
			limit = rate.NewLimiter(rate.Every(rule.every), rule.burst)
			t.limits.Add(rule.key, limit)
		}
		if !limit.AllowN(now.UTC(), 1) {
			return false
		}
	}
	return true
}

func (t *throttle) forgive(email string, from Visitor) {
	t.limits.Remove([2]string{email, from.Address})
	t.limits.Remove([2]string{email, ""})
}
