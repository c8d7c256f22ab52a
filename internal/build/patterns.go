package build

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/satchel/satchel/formats"
)

// Patterns picks entries by key, variant name, source path, folder, glob or
// "#tag", in any spelling, and remembers which patterns have picked one. It is
// not safe for concurrent use.
type Patterns struct {
	written  []string
	literals map[string]bool // folded
	globs    []glob
	used     map[string]bool
	anywhere bool
}

type glob struct{ pattern, folded string }

// NewPatterns compiles patterns. With anywhere, one without a slash matches a
// file's or folder's name at any depth, as in .gitignore.
func NewPatterns(patterns []string, anywhere bool) (*Patterns, error) {
	p := &Patterns{written: patterns, literals: map[string]bool{}, used: map[string]bool{}, anywhere: anywhere}
	for _, written := range patterns {
		folded := formats.Fold(written)
		if anywhere && strings.HasPrefix(written, "/") {
			p.globs = append(p.globs, glob{folded, folded})
			continue
		}
		p.literals[folded] = true // a file may be called a[1].png
		if !strings.ContainsAny(folded, "*?[{") {
			continue
		}
		if !doublestar.ValidatePattern(folded) {
			return nil, fmt.Errorf("pattern %q: %w", written, doublestar.ErrBadPattern)
		}
		g := glob{folded, folded}
		if anywhere && !strings.Contains(folded, "/") {
			g.pattern = "**/" + folded
		}
		p.globs = append(p.globs, g)
	}
	return p, nil
}

// Match reports whether any pattern picks e.
func (p *Patterns) Match(e *formats.Entry) bool {
	if len(p.written) == 0 {
		return false
	}
	hit := p.matchPath(e.Key)
	if name := e.Name(); name != e.Key {
		hit = p.matchPath(name) || hit
	}
	if e.Path != e.Key {
		hit = p.matchPath(e.Path) || hit
	}
	for _, tag := range e.Tags {
		hit = p.literal(formats.Fold("#"+tag)) || hit
	}
	return hit
}

// matchPath tries every pattern, so that Unused is right. Only an excluding
// glob picks a folder: "*" among a build's assets means the files at the top.
func (p *Patterns) matchPath(name string) bool {
	name = formats.Fold(name)
	hit := p.literal(".")
	for at := name; at != "."; at = path.Dir(at) {
		hit = p.literal(at) || hit
		hit = p.anywhere && p.literal(path.Base(at)) || hit
		for _, g := range p.globs {
			if (at == name || p.anywhere) && doublestar.MatchUnvalidated(g.pattern, at) {
				hit, p.used[g.folded] = true, true
			}
		}
	}
	return hit
}

func (p *Patterns) literal(folded string) bool {
	if p.literals[folded] {
		p.used[folded] = true
	}
	return p.literals[folded]
}

// Unused returns the patterns that have picked nothing so far.
func (p *Patterns) Unused() []string {
	var unused []string
	for _, written := range p.written {
		if !p.used[formats.Fold(written)] {
			unused = append(unused, written)
		}
	}
	return unused
}
