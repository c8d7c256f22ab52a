package loader

import "time"

// Stats are a Manager's figures so far. Dependencies count as loads.
type Stats struct {
	Hits      int64 // loads that found the asset in memory
	Misses    int64 // loads that had to decode
	Evictions int64
	Assets    int64 // in the cache
	Bytes     int64 // that those take, on the GPU or not; never above Budget
	Budget    int64
}

// Stats is cheap enough to call every frame.
func (m *Manager) Stats() Stats {
	u := m.cache.Usage()
	return Stats{Hits: m.hits.Total(), Misses: m.misses.Load(), Evictions: u.Evictions, Assets: u.Items, Bytes: u.Bytes, Budget: m.options.Budget}
}

// AssetStats describe one asset that is in memory, or has failed.
type AssetStats struct {
	Key   string
	Bytes int64
	Took  time.Duration // to load, with the dependencies that it waited for
	Err   error         // of its latest load or reload
}

// Assets describes what is in memory or has failed, in the order of first loading.
func (m *Manager) Assets() []AssetStats {
	var all []AssetStats
	for _, r := range m.records.list() {
		res := r.current()
		if res == nil || res.value == nil && (res.err == nil || res.gone) {
			continue
		}
		a := AssetStats{Key: r.key(), Took: res.took, Err: res.err}
		if res.value != nil {
			a.Bytes = res.shows.cost
		}
		all = append(all, a)
	}
	return all
}

// LateLoad is a load that made its caller wait.
type LateLoad struct {
	Key  string
	Took time.Duration
}

// OnLateLoad has f told of each later Load, Get or From that has to decode, on
// the goroutine that asked. Call it after preloading to find what the patterns
// missed. A nil f turns it off.
func (m *Manager) OnLateLoad(f func(LateLoad)) {
	if f == nil {
		m.lateLoad.Store(nil)
	} else {
		m.lateLoad.Store(&f)
	}
}
