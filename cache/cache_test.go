package cache_test

import (
	"flag"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/cache"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestLRUAgreesWithAList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const budget = 100
		var (
			c     = cache.NewLRU[int64](budget)
			items [8]cache.Item[int64]
			costs [8]int64
			order []int // least recent first
			moved []int // since the last Put
			which = rapid.IntRange(0, len(items)-1)
		)
		drop := func(i int) { order = slices.DeleteFunc(order, func(j int) bool { return j == i }) }
		total := func() (sum int64) {
			for _, i := range order {
				sum += costs[i]
			}
			return sum
		}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				i, cost := which.Draw(t, "item"), rapid.Int64Range(0, 120).Draw(t, "cost")
				c.Put(&items[i], &cost, cost)
				if drop(i); cost <= budget {
					order, costs[i], moved = append(order, i), cost, nil
				}
				for total() > budget {
					order = order[1:]
				}
			},
			"get": func(t *rapid.T) {
				i := which.Draw(t, "item")
				if c.Get(&items[i]) != nil && !slices.Contains(moved, i) {
					drop(i)
					order, moved = append(order, i), append(moved, i)
				}
			},
			"remove": func(t *rapid.T) {
				i := which.Draw(t, "item")
				c.Remove(&items[i])
				drop(i)
			},
			"": func(t *rapid.T) {
				for i := range items {
					if v := items[i].Peek(); (v != nil) != slices.Contains(order, i) || v != nil && *v != costs[i] {
						t.Fatalf("item %d holds %v, and the cache should hold %v", i, v, order)
					}
				}
				if u := c.Usage(); u.Bytes != total() || u.Items != int64(len(order)) {
					t.Fatalf("usage is %+v, want %d bytes in %d items", u, total(), len(order))
				}
			},
		})
	})
}

func TestIndexIsReadWhileItGrows(t *testing.T) {
	var (
		x       cache.Index[int]
		written atomic.Int64
		readers sync.WaitGroup
	)
	const count = 5000
	text := reflect.TypeFor[string]()
	readers.Go(func() {
		for n := int(written.Load()); n < count; n = int(written.Load()) {
			if n > 0 && *x.Get(fmt.Sprint(n/2), text) != -(n/2) {
				t.Error("wrong value for", n/2)
			}
		}
	})
	for i := range count {
		x.Put(fmt.Sprint(i), nil, new(i))
		x.Put(fmt.Sprint(i), text, new(-i))
		written.Add(1)
	}
	readers.Wait()
	x.DeleteFunc(func(_ string, typ reflect.Type, v *int) bool { return typ == nil && *v%2 == 1 })
	for i := range count {
		if v := x.Get(fmt.Sprint(i), nil); (v == nil) != (i%2 == 1) || v != nil && *v != i {
			t.Fatalf("%d gives %v", i, v)
		}
	}
}

func TestCounterLosesNothing(t *testing.T) {
	var (
		c  cache.Counter
		wg sync.WaitGroup
	)
	for range 300 {
		wg.Go(func() {
			for range 100 {
				c.Raise()
			}
		})
	}
	if wg.Wait(); c.Total() != 30000 {
		t.Errorf("the total is %d", c.Total())
	}
}

func TestWeakGivesThePointerUntilItIsCollected(t *testing.T) {
	target := &[]string{"a"}
	w := cache.MakeWeak(target)
	runtime.GC()
	if w.Value() != any(target) {
		t.Error("lost while held")
	}
	runtime.GC()
	if w.Value() != nil {
		t.Error("kept after it was dropped")
	}
}

type flight = cache.Flight[string, int]

func TestGroupDoesTheWorkOnce(t *testing.T) {
	const askers = 10
	var (
		g           cache.Group[string, int]
		runs        atomic.Int64
		waiting, wg sync.WaitGroup
	)
	waiting.Add(askers - 1)
	idle := func() func() {
		waiting.Done()
		return func() {}
	}
	for range askers {
		wg.Go(func() {
			v, _ := g.Do("k", nil, idle, func(*flight) int {
				waiting.Wait()
				return int(runs.Add(1))
			})
			if v != 1 {
				t.Errorf("got the result of run %d", v)
			}
		})
	}
	wg.Wait()
	if v, _ := g.Do("k", nil, idle, func(*flight) int { return 2 }); v != 2 {
		t.Error("a finished flight's result was kept")
	}
}

func TestGroupReportsACycle(t *testing.T) {
	var (
		g     cache.Group[string, int]
		found []string
		visit func(key string, by *flight)
	)
	next := map[string]string{"start": "a", "a": "b", "b": "c", "c": "a"}
	visit = func(key string, by *flight) {
		_, cycle := g.Do(key, by, nil, func(own *flight) int {
			visit(next[key], own)
			return 0
		})
		found = append(found, cycle...)
	}
	if visit("start", nil); fmt.Sprint(found) != "[a b c a]" {
		t.Errorf("the cycle is %v", found)
	}
}
