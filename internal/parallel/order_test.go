package parallel

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestWorkersPauseBehindASlowItem(t *testing.T) {
	const workers, items = 4, 100
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
	result := make([]byte, backlogLimit/4)
	for _, outcome := range []error{nil, errors.New("the slow item failed")} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int64
			slow, done, consumed := make(chan error), make(chan error), 0
			go func() {
				done <- InOrder(items, func(i int) ([]byte, error) {
					if started.Add(1); i == 0 {
						return result, <-slow
					}
					return result, nil
				}, func(i int, _ []byte) error {
					if consumed++; i != consumed-1 {
						t.Errorf("item %d came at %d", i, consumed-1)
					}
					return nil
				})
			}()
			if synctest.Wait(); started.Load() > 4+workers {
				t.Errorf("%d results are held", started.Load())
			}
			slow <- outcome
			if err := <-done; !errors.Is(err, outcome) || err == nil && consumed != items {
				t.Errorf("got %v after %d items", err, consumed)
			}
		})
	}
}
