// Package parallel spreads jobs over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Spread does jobs 0 to n-1 on every core, starting them in order. It calls
// worker once per goroutine, so that each can keep buffers of its own. A panic
// in a job is raised again in the caller.
func Spread(n int, worker func() func(job int)) {
	var (
		next     atomic.Int64
		group    sync.WaitGroup
		panicked atomic.Pointer[any]
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			do := worker()
			for job := next.Add(1); job <= int64(n); job = next.Add(1) {
				do(int(job - 1))
			}
		})
	}
	group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
