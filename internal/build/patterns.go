package build

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// patternSet picks entries by key, variant name, source path, folder, glob or
// "#tag", in any spelling, and remembers which patterns have picked one. It is
// not safe for concurrent use.
type patternSet struct {
	written  []string
	literals map[string]bool // folded
	globs    []glob
	used     map[string]bool
	anywhere bool
}

type glob struct{ pattern, folded string }

// newPatterns compiles patterns. With anywhere, one without a slash matches a
// file's or folder's name at any depth, as in .gitignore.
func newPatterns(patterns []string, anywhere bool) (*patternSet, error) {
	p := &patternSet{written: patterns, literals: map[string]bool{}, used: map[string]bool{}, anywhere: anywhere}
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

// match reports whether any pattern picks e.
func (p *patternSet) match(e *formats.Entry) bool {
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

// matchPath tries every pattern, so that unused is right. Only an excluding
// glob picks a folder: "*" among a build's assets means the files at the top.
func (p *patternSet) matchPath(name string) bool {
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

func (p *patternSet) literal(folded string) bool {
	if p.literals[folded] {
		p.used[folded] = true
	}
	return p.literals[folded]
}

// unused returns the patterns that have picked nothing so far.
func (p *patternSet) unused() []string {
	var unused []string
	for _, written := range p.written {
		if !p.used[formats.Fold(written)] {
			unused = append(unused, written)
		}
	}
	return unused
}

// Matching keeps the entries that patterns pick, or all if there are no patterns. Picking none is an error.
func Matching(found []resolve.Found, patterns []string) ([]resolve.Found, error) {
	wanted, err := newPatterns(patterns, false)
	if err != nil || len(patterns) == 0 {
		return found, err
	}
	if found = slices.DeleteFunc(found, func(f resolve.Found) bool { return !wanted.match(&f.Entry) }); len(found) == 0 {
		return nil, fmt.Errorf("nothing matches %q", strings.Join(patterns, " "))
	}
	return found, nil
}

// Excluding drops the entries that patterns pick, and warns of each pattern that picks none.
func Excluding(found []resolve.Found, patterns []string, warn func(error)) ([]resolve.Found, error) {
	exclude, err := newPatterns(patterns, true)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(f resolve.Found) bool { return exclude.match(&f.Entry) })
	for _, pattern := range exclude.unused() {
		warn(fmt.Errorf("the excluded %q matches nothing", pattern))
	}
	return found, nil
}
