package loader

import (
	"runtime"
	"slices"
	"sync"
)

// workers run the tasks of every batch, the earliest batch first. They exist only while there is work.
type workers struct {
	mu      sync.Mutex
	batches []*Batch
	busy    int
}

// workerLimit leaves a core to a game that is running.
func (m *Manager) workerLimit() int {
	cores := runtime.GOMAXPROCS(0)
	if m.pacer.Pacing() {
		return max(cores-1, 1)
	}
	return cores
}

func (m *Manager) enqueue(b *Batch, tasks []task) {
	if len(tasks) == 0 {
		return
	}
	b.mu.Lock()
	b.left += len(tasks)
	b.mu.Unlock()
	m.changeWorkers(func(w *workers) { b.tasks, w.batches = tasks, append(w.batches, b) })
}

// changeWorkers makes a change, then starts as many workers as it allows.
func (m *Manager) changeWorkers(change func(*workers)) {
	w := &m.workers
	w.mu.Lock()
	defer w.mu.Unlock()
	change(w)
	m.hire()
}

// hire needs the workers' lock.
func (m *Manager) hire() {
	for w := &m.workers; len(w.batches) > 0 && w.busy < m.workerLimit() && m.spawn(m.work); {
		w.busy++
	}
}

// take needs the lock, and a batch with tasks.
func (w *workers) take(b *Batch) task {
	t := b.tasks[0]
	if b.tasks = b.tasks[1:]; len(b.tasks) == 0 {
		b.tasks, w.batches = nil, slices.DeleteFunc(w.batches, func(other *Batch) bool { return other == b })
	}
	return t
}

func (m *Manager) work() {
	w := &m.workers
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.batches) > 0 && w.busy <= m.workerLimit() {
		b := w.batches[0]
		t := w.take(b)
		m.hire()
		w.mu.Unlock()
		b.run(t)
		if runtime.GOMAXPROCS(0) == 1 { // as in a browser, where no frame is drawn while a goroutine runs
			m.pacer.Yield()
		}
		w.mu.Lock()
	}
	w.busy--
}

// help puts b first, and runs its tasks on the calling goroutine too.
func (m *Manager) help(b *Batch) {
	w := &m.workers
	w.mu.Lock()
	defer w.mu.Unlock()
	if i := slices.Index(w.batches, b); i > 0 {
		w.batches = slices.Insert(slices.Delete(w.batches, i, i+1), 0, b)
	}
	w.busy++
	for len(b.tasks) > 0 {
		t := w.take(b)
		m.hire()
		w.mu.Unlock()
		b.run(t)
		w.mu.Lock()
	}
	w.busy--
	m.hire()
}

// lendWorker lets another worker run while this one waits.
func (m *Manager) lendWorker() (resume func()) {
	w := &m.workers
	m.changeWorkers(func(w *workers) { w.busy-- })
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.busy++
	}
}
