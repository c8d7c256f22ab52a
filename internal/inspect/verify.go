package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

// Verification checks sources as a game would load them.
type Verification struct {
	// Platforms are checked one by one, each with the variants that it can use.
	// With none, a variant of any platform satisfies a dependency.
	Platforms []platform.Flags
	Locale    string                // for the assets that are not one locale's variant
	Progress  func(done, total int) // may be nil; called from any goroutine
}

// Report is what a Verification found. Its lists are sorted.
type Report struct {
	Assets    int      `json:"assets"`
	Faults    []Fault  `json:"faults"`
	Undecoded []string `json:"undecoded,omitempty"` // of known formats with no decoder
	Warnings  []string `json:"warnings,omitempty"`
}

// Fault is one thing that is wrong.
type Fault struct {
	Key      string `json:"key,omitempty"`
	Platform string `json:"platform,omitempty"` // if only some have the fault
	Message  string `json:"message"`
}

func (f Fault) String() string {
	text := f.Message
	if f.Key != "" {
		text = f.Key + ": " + text
	}
	if f.Platform != "" {
		text += " [on " + f.Platform + "]"
	}
	return text
}

// verifier is a Verification at work.
type verifier struct {
	Verification
	sources *build.Sources
	done    atomic.Int64
	total   int
	hints   atomic.Int64

	mu       sync.Mutex
	report   Report
	checked  map[string]bool // by variant name
	damaged  map[resolve.Source]bool
	platform platform.Flags             // being checked, or 0
	faults   map[Fault][]platform.Flags // and where each was met
}

// Run returns an error only if it could not look.
func (v Verification) Run(ctx context.Context, s *build.Sources) (*Report, error) {
	found, err := s.Merged()
	if err != nil {
		return nil, err
	}
	c := &verifier{
		Verification: v, sources: s, total: len(found) * max(len(v.Platforms), 1),
		checked: map[string]bool{}, damaged: map[resolve.Source]bool{}, faults: map[Fault][]platform.Flags{},
	}
	if err := c.containers(ctx); err != nil {
		return nil, err
	}
	if len(v.Platforms) == 0 {
		c.Platforms = []platform.Flags{0}
	}
	for _, c.platform = range c.Platforms {
		if err := c.assets(ctx, found); err != nil {
			return nil, err
		}
	}
	return c.finish(), nil
}

func (c *verifier) fault(key, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := Fault{Key: key, Message: message}
	if !slices.Contains(c.faults[f], c.platform) {
		c.faults[f] = append(c.faults[f], c.platform)
	}
}

func (c *verifier) finish() *Report {
	r := &c.report
	r.Assets, r.Faults = len(c.checked), []Fault{}
	for f, platforms := range c.faults {
		if len(platforms) < len(c.Platforms) && platforms[0] != 0 {
			for _, p := range platforms {
				f.Platform = p.String()
				r.Faults = append(r.Faults, f)
			}
		} else {
			r.Faults = append(r.Faults, f)
		}
	}
	slices.SortFunc(r.Faults, func(a, b Fault) int { return cmp.Compare(a.String(), b.String()) })
	r.Undecoded = slices.Compact(slices.Sorted(slices.Values(r.Undecoded)))
	return r
}

// containers checks what is stored, also where a later source overrides it.
func (c *verifier) containers(ctx context.Context) error {
	for _, w := range c.sources.Warnings {
		c.fault("", w)
	}
	spellings := map[string]string{} // of each folded key and folder
	for _, m := range c.sources.Mounts {
		if v, ok := m.Container.(formats.Verifier); ok {
			for _, err := range v.Verify() {
				if message := fmt.Sprintf("%s: %v", m.Location, err); !slices.Contains(c.sources.Warnings, message) {
					c.fault("", message)
				}
			}
		}
		found, err := c.sources.Over([]*resolve.Mount{m}).Merged()
		if err != nil {
			return err
		}
		for i := range found {
			key := found[i].Key
			if other, ok := spellings[formats.Fold(key)]; ok && formats.Clean(other) != formats.Clean(key) {
				c.fault(key, fmt.Sprintf("differs only by case from %q", other))
			}
			spellings[formats.Fold(key)] = key
		}
		err = parallel.For(len(found), func(i int) error {
			if err := drain(found[i].Open()); err != nil {
				c.fault(found[i].Name(), fmt.Sprintf("%s: %v", m.Location, err))
				c.mu.Lock()
				defer c.mu.Unlock()
				c.damaged[found[i].Source()] = true
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func drain[R io.Reader](r R, err error) error {
	if err != nil {
		return err
	}
	if closer, ok := io.Reader(r).(io.Closer); ok {
		defer closer.Close()
	}
	_, err = io.Copy(io.Discard, r)
	return err
}

// assets loads each variant that c.platform can use, a locale at a time.
func (c *verifier) assets(ctx context.Context, found []resolve.Found) error {
	have := build.Widen(c.platform)
	m, err := NewManager(c.sources, have, slog.New(warnings{c}))
	if err != nil {
		return err
	}
	defer m.Close()
	byLocale, served := map[string][]*resolve.Found{}, map[string]bool{}
	for i := range found {
		f := &found[i]
		if have.Has(f.Platform) {
			locale := cmp.Or(f.Locale, formats.CanonicalLocale(c.Locale))
			byLocale[locale], served[f.Key], c.checked[f.Name()] = append(byLocale[locale], f), true, true
		} else {
			c.step()
		}
	}
	for i := range found {
		if key := found[i].Key; !served[key] {
			served[key] = true
			c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("%s has no variant for %s", key, c.platform))
		}
	}
	for _, locale := range slices.Sorted(maps.Keys(byLocale)) {
		ns := c.sources.Over(c.sources.Mounts)
		ns.Platform, ns.Locale = have, locale
		m.SetLocale(locale)
		err := parallel.For(len(byLocale[locale]), func(i int) error {
			c.asset(m, ns, byLocale[locale][i])
			c.step()
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *verifier) step() {
	if c.Progress != nil {
		c.Progress(int(c.done.Add(1)), c.total)
	}
}

func (c *verifier) asset(m *loader.Manager, ns *resolve.Namespace, f *resolve.Found) {
	if c.damaged[f.Source()] {
		return
	}
	lacking := false
	_, _ = ns.Direct(*f, func(ref string, err error) { // loading reports a file that cannot be parsed
		lacking = true
		c.fault(f.Name(), fmt.Sprintf("needs %q: %s", ref, c.describe(err)))
	})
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
		c.fault(f.Name(), c.describe(err))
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

// warnings makes a fault of each warning that the loader logs.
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
	// A mount's warnings and missing references are found without the loader.
	if key != "" && err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.fault(key, err.Error())
	}
	return nil
}
