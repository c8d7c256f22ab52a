package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// ErrCycle is wrapped by the error for assets that depend on each other.
var ErrCycle = errors.New("dependency cycle")

// Source tells entries apart, whichever key found them. It is comparable.
type Source struct {
	Mount       *Mount
	Key, Locale string
	Platform    platform.Flags
	Part        string
}

// Source returns f's identity.
func (f *Found) Source() Source { return Source{f.Mount, f.Key, f.Locale, f.Platform, f.Part} }

// Order returns root's declared dependencies, direct or not, each once and
// before its users, and then root. It does not look into those for which done,
// if not nil, is true. It passes over a key that does not resolve, which is
// for the asset that needs it to report. A cycle is an error that prints the chain.
func (n *Namespace) Order(root Found, done func(*Found) bool) ([]Found, error) {
	type step struct {
		Found
		next int // index of the dependency to visit
	}
	var (
		order []Found
		trail = []step{{Found: root}}
		open  = map[Source]bool{root.Source(): true} // false once ordered
	)
	for len(trail) > 0 {
		top := &trail[len(trail)-1]
		if top.next == len(top.Dependencies) {
			open[top.Source()] = false
			order, trail = append(order, top.Found), trail[:len(trail)-1]
			continue
		}
		key := top.Dependencies[top.next]
		top.next++
		dep, err := n.Dependency(top.Found, key)
		if err != nil {
			continue
		}
		switch onTrail, seen := open[dep.Source()]; {
		case onTrail:
			var chain []string
			for i := range trail {
				chain = append(chain, trail[i].Key)
			}
			return nil, Cycle(append(chain, dep.Key))
		case seen || done != nil && done(&dep):
			continue
		}
		if err := n.Limits.CheckDepth(len(trail)); err != nil {
			return nil, err
		}
		open[dep.Source()] = true
		trail = append(trail, step{Found: dep})
	}
	return order, nil
}

// Cycle returns the error for a chain of keys whose last is also an earlier one.
// It leaves out the middle of one that is too long to read.
func Cycle(keys []string) error {
	var quoted []string
	for _, key := range keys {
		quoted = append(quoted, fmt.Sprintf("%q", key))
	}
	const ends = 16
	if gap := len(quoted) - 2*ends; gap > 1 {
		quoted = slices.Replace(quoted, ends, ends+gap, fmt.Sprintf("(%d more)", gap))
	}
	return fmt.Errorf("%w: %s", ErrCycle, strings.Join(quoted, " -> "))
}

// Direct returns what f depends on: its declared dependencies, then the files
// that its bytes name, each once. It calls missing, if not nil, for each that does not resolve.
func (n *Namespace) Direct(f Found, missing func(name string, err error)) ([]Found, error) {
	var deps []Found
	seen := map[Source]bool{}
	add := func(names []string, find func(Found, string) (Found, error)) {
		for _, name := range names {
			switch dep, err := find(f, name); {
			case err != nil && missing != nil:
				missing(name, err)
			case err == nil && !seen[dep.Source()]:
				seen[dep.Source()] = true
				deps = append(deps, dep)
			}
		}
	}
	add(f.Dependencies, n.Dependency)
	if !MayRefer(f.Type) {
		return deps, nil
	}
	data, err := f.Read(nil)
	if err != nil {
		return deps, err
	}
	refs, err := formats.References(&f.Entry, data, n.Limits)
	add(refs, n.Reference)
	return deps, err
}

// MayRefer reports whether files of a type can name other files.
func MayRefer(t formats.Type) bool {
	return !slices.Contains([]formats.Type{formats.Texture, formats.Audio, formats.Font, formats.Video, formats.Script}, t)
}
