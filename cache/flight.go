package cache

import (
	"slices"
	"sync"
)

// Group does the work for a key once, however many goroutines ask at a time.
// It knows which work waits for which, so a cycle is reported and never
// deadlocks. The zero Group is ready to use.
type Group[K comparable, V any] struct {
	mu      sync.Mutex
	flights map[K]*Flight[K, V]
}

// Flight is work in progress.
type Flight[K comparable, V any] struct {
	key      K
	waitsFor []*Flight[K, V]
	done     sync.WaitGroup
	value    V
}

// Do returns the result of work, or of the work that is already in progress for
// key. by is the flight that is asking, or nil. Before blocking, Do calls idle,
// and afterwards the function that idle returned.
//
// If key's flight is itself waiting for by, Do returns the keys around that cycle instead.
func (g *Group[K, V]) Do(key K, by *Flight[K, V], idle func() (resume func()), work func(*Flight[K, V]) V) (v V, cycle []K) {
	g.mu.Lock()
	f, joined := g.flights[key]
	if !joined {
		if g.flights == nil {
			g.flights = map[K]*Flight[K, V]{}
		}
		f = &Flight[K, V]{key: key}
		f.done.Add(1)
		g.flights[key] = f
	} else if by != nil {
		if cycle = f.pathFrom(by, map[*Flight[K, V]]bool{}); cycle != nil {
			g.mu.Unlock()
			slices.Reverse(cycle)
			return v, append(cycle, key)
		}
	}
	if by != nil {
		by.waitsFor = append(by.waitsFor, f)
	}
	g.mu.Unlock()
	defer g.leave(f, by, joined)

	if joined {
		defer idle()()
		f.done.Wait()
	} else {
		f.value = work(f)
	}
	return f.value, nil
}

func (g *Group[K, V]) leave(f, by *Flight[K, V], joined bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if by != nil {
		i := slices.Index(by.waitsFor, f)
		by.waitsFor = slices.Delete(by.waitsFor, i, i+1)
	}
	if !joined {
		delete(g.flights, f.key)
		f.done.Done()
	}
}

// pathFrom returns the keys from last back to f, if f waits for last.
func (f *Flight[K, V]) pathFrom(last *Flight[K, V], seen map[*Flight[K, V]]bool) []K {
	if f == last {
		return []K{f.key}
	}
	seen[f] = true
	for _, next := range f.waitsFor {
		if !seen[next] {
			if path := next.pathFrom(last, seen); path != nil {
				return append(path, f.key)
			}
		}
	}
	return nil
}
