// Package parallel spreads independent work over the processors. It is a leaf, not a stage.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with every index below n, and returns when all calls have.
func Each(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}
