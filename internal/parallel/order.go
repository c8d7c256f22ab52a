package parallel

import "sync"

// backlogLimit is how many bytes may wait behind a slow item before the other workers pause.
const backlogLimit = 16 << 20

// InOrder runs produce for 0 to n-1 on every core, and gives the results to consume one at a time, in order.
// The memory that waiting results hold does not grow with n.
func InOrder(n int, produce func(i int) ([]byte, error), consume func(i int, result []byte) error) error {
	var (
		mu            sync.Mutex
		moved         = sync.NewCond(&mu)
		waiting       = map[int][]byte{}
		next, backlog int
		stopped       bool
	)
	deliver := func(i int, result []byte) error {
		mu.Lock()
		defer mu.Unlock()
		waiting[i], backlog = result, backlog+len(result)
		for result, ok := waiting[next]; ok; result, ok = waiting[next] {
			delete(waiting, next)
			if err := consume(next, result); err != nil {
				return err
			}
			next, backlog = next+1, backlog-len(result)
			moved.Broadcast()
		}
		for backlog > backlogLimit && !stopped {
			moved.Wait()
		}
		return nil
	}
	return For(n, func(i int) error {
		failed := true // until the end, so that a panic also wakes the others
		defer func() {
			if failed {
				mu.Lock()
				defer mu.Unlock()
				stopped = true
				moved.Broadcast()
			}
		}()
		result, err := produce(i)
		if err == nil {
			err = deliver(i, result)
		}
		failed = err != nil
		return err
	})
}
