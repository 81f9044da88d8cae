package queue

import "time"

// MaxAttempts is exported for tests.
const MaxAttempts = maxAttempts

// Tick changes the pace of the heartbeat and of every poll.
func (q *Queue) Tick(every time.Duration) { q.tick = every }
