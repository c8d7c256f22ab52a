package build

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Result says what was written. Its lists are sorted.
type Result struct {
	Output string `json:"output"`
	Assets int    `json:"assets"` // each variant counts
	Size   int64  `json:"size"`

	// A patch's keys.
	Added   []string `json:"added,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`

	Skipped  []string `json:"skipped,omitempty"` // files and folders that are not assets
	Warnings []string `json:"warnings,omitempty"`
}

// report gathers a Result from several goroutines.
type report struct {
	Result
	mu sync.Mutex

	onStep func(done, total int)
	done   atomic.Int64
	total  int
}

func newReport(output string, onStep func(done, total int)) *report {
	return &report{Result: Result{Output: output}, onStep: onStep}
}

func (r *report) warn(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Warnings = append(r.Warnings, err.Error())
}

func (r *report) step() {
	if r.onStep != nil {
		r.onStep(int(r.done.Add(1)), r.total)
	}
}

func (r *report) result() *Result {
	for _, list := range []*[]string{&r.Added, &r.Changed, &r.Removed, &r.Skipped, &r.Warnings} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return &r.Result
}
