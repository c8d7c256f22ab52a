package tree

import (
	"io/fs"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
)

// source is where an entry's bytes are: in a file, or in a library.
type source struct {
	file    string
	library *fres.Library
	handle  int64 // the library's own
}

func (s source) inLibrary(e formats.Entry) *formats.Entry {
	e.Handle = s.handle
	return &e
}

// sources numbers each source for good, so that an entry outlives a Refresh.
type sources struct {
	mu      sync.Mutex
	handles map[faulted]int64
	list    []source
	faults  map[int64]error
}

// faulted is a source, with the message of any reason not to read it.
type faulted struct {
	source
	message string
}

// handle returns s's number. If fault is not nil, that is what reading it gives.
func (all *sources) handle(s source, fault error) int64 {
	key := faulted{source: s}
	if fault != nil {
		key.message = fault.Error()
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.handles == nil {
		all.handles, all.faults = map[faulted]int64{}, map[int64]error{}
	}
	handle, ok := all.handles[key]
	if !ok {
		handle = int64(len(all.list))
		all.handles[key], all.list = handle, append(all.list, s)
		if fault != nil {
			all.faults[handle] = fault
		}
	}
	return handle
}

func (all *sources) get(handle int64) (source, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if handle < 0 || handle >= int64(len(all.list)) {
		return source{}, fs.ErrNotExist
	}
	return all.list[handle], all.faults[handle]
}
