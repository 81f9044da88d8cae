package geo

import "runtime"

// Warm reads a value from each of n places that are about to be worked on. In so
// tight a loop the processor waits for all of their cache misses at once; the
// work itself would wait for each in turn, which on a large fleet is most of its cost.
func Warm(n int, read func(i int) int64) {
	var sum int64
	for i := range n {
		sum += read(i)
	}
	runtime.KeepAlive(sum)
}
