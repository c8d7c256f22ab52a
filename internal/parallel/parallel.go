// Package parallel spreads a loop over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(0) to do(n-1), starting them in order, on the calling goroutine
// and as many more as there are other cores. After a failure it starts no more,
// and returns the error with the lowest index. A panic reaches the caller.
func For(n int, do func(i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failedAt = n
		failure  error
		panicked any
	)
	work := func() {
		defer func() {
			if p := recover(); p != nil {
				next.Store(int64(n))
				mu.Lock()
				defer mu.Unlock()
				panicked = p
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := do(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				mu.Unlock()
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if panicked != nil {
		panic(panicked)
	}
	return failure
}
