package main

import (
	"math"
	"slices"
	"sync"
	"time"
)

// latencies collects every sample, from any goroutine.
type latencies struct {
	mu      sync.Mutex
	samples []time.Duration
}

func (l *latencies) add(d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.samples = append(l.samples, d)
}

// since returns the samples after the first so many.
func (l *latencies) since(skipped int) distribution {
	l.mu.Lock()
	d := slices.Clone(l.samples[skipped:])
	l.mu.Unlock()
	slices.Sort(d)
	return d
}

func (l *latencies) all() distribution { return l.since(0) }

// distribution is sorted samples.
type distribution []time.Duration

// percentile is by nearest rank. Of no samples it is zero.
func (d distribution) percentile(p float64) time.Duration {
	if len(d) == 0 {
		return 0
	}
	return d[max(1, int(math.Ceil(p*float64(len(d))/100)))-1]
}
