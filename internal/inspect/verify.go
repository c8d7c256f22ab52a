package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

// Verification checks sources as a game would load them.
type Verification struct {
	// Every variant is checked, and one of any platform satisfies a dependency.
	// Dependencies are then checked again as each of Platforms resolves them.
	Platforms []platform.Flags
	Locale    string                // for the assets that are not one locale's variant
	Exclude   []string              // patterns for files that only the game can decode; their checksums are still checked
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
	lacking sync.Map // the keys that need a missing one

	mu       sync.Mutex
	report   Report
	damaged  map[resolve.Source]bool
	platform platform.Flags             // being checked, or 0
	faults   map[Fault][]platform.Flags // and where each was met
	warned   map[string][]error         // what the loader has logged, by key
}

// Run returns an error only if it could not look.
func (v Verification) Run(s *build.Sources) (*Report, error) {
	report := Report{Faults: []Fault{}}
	found, err := s.Merged()
	if err == nil {
		found, err = build.Excluding(found, v.Exclude, func(err error) { report.Warnings = append(report.Warnings, err.Error()) })
	}
	if err != nil {
		return nil, err
	}
	report.Assets = len(found)
	c := &verifier{
		Verification: v, sources: s, total: len(found) * (1 + len(v.Platforms)), report: report,
		damaged: map[resolve.Source]bool{}, faults: map[Fault][]platform.Flags{}, warned: map[string][]error{},
	}
	if err := c.containers(); err != nil {
		return nil, err
	}
	for _, c.platform = range append([]platform.Flags{0}, v.Platforms...) {
		if err := c.assets(found); err != nil {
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
	for f, platforms := range c.faults {
		if platforms[0] == 0 {
			r.Faults = append(r.Faults, f)
			continue
		}
		for _, p := range platforms {
			r.Faults = append(r.Faults, Fault{f.Key, p.String(), f.Message})
		}
	}
	slices.Sort(r.Warnings)
	slices.SortFunc(r.Faults, func(a, b Fault) int { return cmp.Compare(a.String(), b.String()) })
	r.Undecoded = slices.Compact(slices.Sorted(slices.Values(r.Undecoded)))
	return r
}

// containers checks what is stored, also where a later source overrides it.
func (c *verifier) containers() error {
	for _, w := range c.sources.Warnings {
		c.fault("", w)
	}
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
		for i := 1; i < len(found); i++ { // they are in order of folded key
			if a, b := found[i-1].Key, found[i].Key; a != b && formats.Fold(a) == formats.Fold(b) {
				c.fault(b, fmt.Sprintf("differs only by case from %q, so Windows and macOS cannot hold both", a))
			}
		}
		_ = parallel.For(len(found), func(i int) error {
			if err := drain(found[i].Open()); err != nil {
				c.fault(found[i].Name(), fmt.Sprintf("%s: %v", m.Location, err))
				c.mu.Lock()
				defer c.mu.Unlock()
				c.damaged[found[i].Source()] = true
			}
			return nil
		})
	}
	return nil
}

func drain(r io.Reader, err error) error {
	if err != nil {
		return err
	}
	if closer, ok := r.(io.Closer); ok {
		defer closer.Close()
	}
	_, err = io.Copy(io.Discard, r)
	return err
}
