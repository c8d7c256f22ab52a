package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

// audience is a kind of process: what an asset's dependencies are resolved for.
type audience struct {
	platform platform.Flags
	locale   string
}

// audiences returns, for each kind of process, the variants to load as it would.
func (c *verifier) audiences(found []resolve.Found) map[audience][]*resolve.Found {
	all := map[audience][]*resolve.Found{}
	for _, variants := range build.ByKey(found) {
		served := false
		for _, f := range variants {
			to := audience{build.Widen(c.platform), cmp.Or(f.Locale, formats.CanonicalLocale(c.Locale))}
			if c.platform == 0 && f.Name() == f.Key {
				// The plain variant has no name of its own, so it is loaded where no other applies.
				for _, other := range variants {
					if to.platform &^= other.Platform; other.Locale != "" {
						to.locale = ""
					}
				}
			}
			usable := to.platform.Has(f.Platform)
			served = served || usable
			// What needs nothing is the same on every platform.
			if usable && (c.platform == 0 || resolve.MayRefer(f.Type) || len(f.Dependencies) > 0) {
				all[to] = append(all[to], f)
			} else {
				c.step()
			}
		}
		if !served {
			c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("%s has no variant for %s", variants[0].Key, c.platform))
		}
	}
	return all
}

// assets loads each variant that c.platform can use.
func (c *verifier) assets(found []resolve.Found) error {
	managers := map[platform.Flags]*loader.Manager{}
	for to, variants := range c.audiences(found) {
		m := managers[to.platform]
		if m == nil {
			var err error
			if m, err = NewManager(c.sources, to.platform, slog.New(warnings{c})); err != nil {
				return err
			}
			defer m.Close()
			managers[to.platform] = m
		}
		m.SetLocale(to.locale)
		ns := c.sources.Over(c.sources.Mounts)
		ns.Platform, ns.Locale = to.platform, to.locale
		slices.SortFunc(variants, func(a, b *resolve.Found) int { return cmp.Compare(a.Path, b.Path) }) // a batch is read in order
		blocked := blockers(ns, variants)
		_ = parallel.For(len(variants), func(i int) error {
			c.asset(m, ns, variants[i], blocked[variants[i].Source()])
			c.step()
			return nil
		})
	}
	for key, errs := range c.warned {
		_, reported := c.lacking.Load(key)
		for _, err := range errs {
			if !reported || !errors.Is(err, fs.ErrNotExist) {
				c.fault(key, c.describe(err))
			}
		}
	}
	clear(c.warned)
	return nil
}

func (c *verifier) step() {
	if c.Progress != nil {
		c.Progress(int(c.done.Add(1)), c.total)
	}
}

// blockers returns, for each asset that a missing key or a cycle further down
// keeps from loading, the declared dependency that leads there. Loading each
// asset of a long chain to find that out would take the square of its length.
func blockers(ns *resolve.Namespace, roots []*resolve.Found) map[resolve.Source]string {
	blocked, broken := map[resolve.Source]string{}, map[resolve.Source]bool{}
	open := map[resolve.Source]bool{} // false once visited
	var visit func(f *resolve.Found)
	visit = func(f *resolve.Found) {
		source := f.Source()
		if _, seen := open[source]; seen || len(f.Dependencies) == 0 {
			return
		}
		open[source] = true
		for _, key := range f.Dependencies {
			dep, err := ns.Dependency(*f, key)
			if err != nil || open[dep.Source()] {
				broken[source] = true // the fault is here, and loading will describe it
			} else if visit(&dep); broken[dep.Source()] || blocked[dep.Source()] != "" {
				blocked[source] = key
			}
		}
		if open[source] = false; broken[source] {
			delete(blocked, source)
		}
	}
	for _, f := range roots {
		visit(f)
	}
	return blocked
}

func (c *verifier) asset(m *loader.Manager, ns *resolve.Namespace, f *resolve.Found, blocker string) {
	if got, _ := ns.Resolve(f.Name()); got.Source() != f.Source() || c.damaged[f.Source()] {
		return // this audience gets another variant, or the fault is known
	}
	lacking := false
	_, _ = ns.Direct(*f, func(ref string, err error) { // loading reports a file that cannot be parsed
		lacking = true
		c.lacking.Store(f.Key, true)
		c.fault(f.Name(), fmt.Sprintf("needs %q: %s", ref, c.describe(err)))
	})
	if blocker != "" {
		c.fault(f.Name(), fmt.Sprintf("needs %q, which cannot be loaded", blocker))
		return
	}
	loaded, err := m.Load(f.Name())
	if err == nil {
		err = inspectWhole(f, loaded)
	}
	switch {
	case err == nil, lacking && errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, formats.ErrUnsupported):
		c.mu.Lock()
		defer c.mu.Unlock()
		c.report.Undecoded = append(c.report.Undecoded, f.Name())
	default:
		c.fault(f.Name(), strings.TrimPrefix(c.describe(err), fmt.Sprintf("load %q: ", f.Name())))
	}
}

// describe suggests near keys for only so many missing ones, as each search reads every key.
func (c *verifier) describe(err error) string {
	const mostHints = 100
	if missing, ok := errors.AsType[*resolve.NotFoundError](err); ok && c.hints.Add(1) > mostHints {
		return fmt.Sprintf("%q is not found", missing.Key)
	}
	return err.Error()
}

// inspectWhole decodes what loading leaves for later.
func inspectWhole(f *resolve.Found, loaded any) error {
	switch loaded := loaded.(type) {
	case *asset.Sound:
		return drain(loaded.Stream())
	case *asset.Data:
		if path.Ext(formats.Fold(f.Path)) == ".json" {
			return formats.UnmarshalJSON(loaded.Bytes, new(json.RawMessage))
		}
	}
	return nil
}

// warnings gathers what the loader logs: a game goes on without a missing texture, but it is a fault.
type warnings struct{ *verifier }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (w warnings) WithAttrs([]slog.Attr) slog.Handler             { return w }
func (w warnings) WithGroup(string) slog.Handler                  { return w }

func (w warnings) Handle(_ context.Context, r slog.Record) error {
	var key string
	var err error
	r.Attrs(func(a slog.Attr) bool {
		switch a.Key {
		case "key":
			key = a.Value.String()
		case "error":
			err, _ = a.Value.Any().(error)
		}
		return true
	})
	if key != "" && err != nil { // a mount's warnings are found without the loader
		w.mu.Lock()
		defer w.mu.Unlock()
		w.warned[key] = append(w.warned[key], err)
	}
	return nil
}
