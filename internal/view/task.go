package view

import "sync/atomic"

// task is work in the background, which the window asks after and never waits for.
type task[T any] struct {
	value    T // valid once done
	finished atomic.Bool
}

func start[T any](work func() T) *task[T] {
	t := new(task[T])
	go func() {
		t.value = work()
		t.finished.Store(true)
	}()
	return t
}

func (t *task[T]) done() bool { return t.finished.Load() }
