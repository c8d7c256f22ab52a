package loader

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// collector prompts Go's garbage collector, which cannot see GPU memory and so
// would let evicted textures pile up.
type collector struct {
	wanted   atomic.Bool  // some image has been let go of, so more will be
	uploaded atomic.Int64 // since the last collection began
	running  sync.Mutex
}

// promptCollector notes an upload. It starts a collection after each quarter of
// the budget, and holds the caller back if uploads outrun the collections.
func (m *Manager) promptCollector(uploaded int64) {
	c := &m.collector
	if uploaded == 0 || !c.wanted.Load() {
		return
	}
	step := max(m.options.Budget/4, 1<<20)
	pending := c.uploaded.Add(uploaded)
	if pending < step {
		return
	}
	if pending >= 2*step {
		c.running.Lock()
	} else if !c.running.TryLock() {
		return
	}
	collect := func() {
		defer c.running.Unlock()
		runtime.GC()
		for _, r := range m.records.list() {
			r.current() // lets go of the other levels and layers of a collected texture
		}
	}
	if c.uploaded.Swap(0) < step || !m.spawn(collect) {
		c.running.Unlock()
	}
}
