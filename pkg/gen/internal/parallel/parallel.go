// Package parallel spreads independent work over the processors. It is a leaf, not a stage.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with every index below n, and returns when all calls have.
// A panic in any call reaches the caller, as it would from a plain loop.
func Each(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	var cause atomic.Pointer[any]
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					cause.Store(&r)
				}
			}()
			drain()
		})
	}
	drain()
	workers.Wait()
	if r := cause.Load(); r != nil {
		panic(*r)
	}
}
