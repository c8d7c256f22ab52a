package watch

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// notice is an event or an error.
type notice struct {
	fsnotify.Event
	err error
}

// inbox takes whatever fsnotify sends, at once. On Windows the goroutine that
// sends also carries out Add and Remove, so a receiver that called those itself
// would deadlock with it.
type inbox struct {
	filled chan struct{}
	reader sync.WaitGroup // done once fsnotify has closed its channels

	mu      sync.Mutex
	notices []notice
}

func newInbox(events <-chan fsnotify.Event, errs <-chan error) *inbox {
	in := &inbox{filled: make(chan struct{}, 1)}
	in.reader.Go(func() {
		for e := range events {
			in.put(notice{Event: e})
		}
	})
	in.reader.Go(func() {
		for err := range errs {
			in.put(notice{err: err})
		}
	})
	return in
}

func (in *inbox) put(n notice) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.notices = append(in.notices, n)
	select {
	case in.filled <- struct{}{}:
	default:
	}
}

func (in *inbox) take() (notices []notice) {
	in.mu.Lock()
	defer in.mu.Unlock()
	notices, in.notices = in.notices, nil
	return notices
}
