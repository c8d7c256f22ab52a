package view

import (
	"context"
	"log/slog"
	"slices"
	"sync"
)

// faults is a log handler that keeps, by key, what the loader says of each asset's latest version.
type faults struct {
	mu      sync.Mutex
	current map[string][]string
	fresh   map[string][]string // logged by a load or reload that has not finished
}

func (*faults) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (f *faults) WithAttrs([]slog.Attr) slog.Handler             { return f }
func (f *faults) WithGroup(string) slog.Handler                  { return f }

func (f *faults) Handle(_ context.Context, r slog.Record) error {
	attrs := map[string]string{}
	r.Attrs(func(a slog.Attr) bool {
		attrs[a.Key] = a.Value.String()
		return true
	})
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.fresh == nil {
		f.current, f.fresh = map[string][]string{}, map[string][]string{}
	}
	if key := attrs["key"]; key != "" && !slices.Contains(f.fresh[key], attrs["error"]) {
		f.fresh[key] = append(f.fresh[key], attrs["error"])
	}
	return nil
}

// settle takes what a first load has logged, for the asset and for those that it needs.
func (f *faults) settle() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for key, messages := range f.fresh {
		if f.current[key] == nil {
			f.current[key] = messages
			delete(f.fresh, key)
		}
	}
}

// renew forgets what was wrong with an asset before it was reloaded.
func (f *faults) renew(key string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.fresh != nil {
		f.current[key] = f.fresh[key]
		delete(f.fresh, key)
	}
}

func (f *faults) of(key string) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current[key]
}
