package build

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/resolve"
)

// linker turns references that name a source ("base:ui/a.png", or an ID) into
// plain keys, because merging ends the sources' names and numbers.
type linker struct {
	ns        *resolve.Namespace
	name      string // the output's; references to it stay as they are
	outputIDs bool   // the output gives entries the IDs that they had
	sourceIDs bool
	raw       bool
	kept      map[string]bool // the output's folded keys
}

func newLinker(s *Sources, kept []resolve.Found, name string, r *run) *linker {
	l := &linker{ns: s.Namespace, name: name, outputIDs: r.format.ids, raw: r.Raw, kept: make(map[string]bool, len(kept))}
	l.sourceIDs = slices.ContainsFunc(s.Mounts, func(m *resolve.Mount) bool { return formats.Describe(m.Container).ID != "" })
	for i := range kept {
		l.kept[formats.Fold(kept[i].Key)] = true
	}
	return l
}

// check returns the warning for a reference in f that will find nothing in the output.
// It suggests no near keys, as finding them for each of many references would be slow.
func (l *linker) check(f *resolve.Found, ref string, find func(*resolve.Namespace, resolve.Found, string) (resolve.Found, error)) error {
	ns := l.ns
	if f.Locale != "" {
		ns = ns.Over(ns.Mounts)
		ns.Locale = f.Locale
	}
	to, err := find(ns, *f, ref)
	switch _, missing := errors.AsType[*resolve.NotFoundError](err); {
	case missing && l.kept[formats.Fold(ref)]: // in some locales only
		return nil
	case missing || err == nil && !l.kept[formats.Fold(to.Key)]:
		return fmt.Errorf("needs %q, which is not in this output", ref)
	case err != nil:
		return fmt.Errorf("needs %q: %w", ref, err)
	}
	return nil
}

// plain returns the key that ref has to become, if any.
func (l *linker) plain(ref string) (string, bool) {
	name, rest, qualified := strings.Cut(ref, ":")
	if !qualified {
		name, rest = "", ref
	}
	rest, _, _ = strings.Cut(rest, "#")
	numeric := isID(rest)
	if qualified {
		at := slices.IndexFunc(l.ns.Mounts, func(m *resolve.Mount) bool { return m.IsCalled(name) })
		if at < 0 {
			return "", false
		}
		if l.ns.Mounts[at].Name == l.name && (l.outputIDs || !numeric && !isID(name)) {
			return "", false
		}
	} else if !numeric || l.outputIDs {
		return "", false
	}
	to, err := l.ns.Resolve(ref)
	if err != nil || !to.Pinned {
		return "", false
	}
	key := to.Key
	if formats.Fold(rest) == formats.Fold(to.Name()) {
		key = to.Name()
	}
	if to.Part != "" {
		key += "#" + to.Part
	}
	return key, true
}

func isID(s string) bool {
	digits := strings.TrimPrefix(s, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// dependencies returns f's declared dependencies as the output should spell them.
func (l *linker) dependencies(f *resolve.Found, warn func(error)) []string {
	var deps []string
	for _, dep := range f.Dependencies {
		if err := l.check(f, dep, (*resolve.Namespace).Dependency); err != nil {
			warn(err)
		}
		key, changed := l.plain(dep)
		switch {
		case !changed:
			deps = append(deps, dep)
		case formats.Fold(key) == formats.Fold(f.Key):
			warn(fmt.Errorf("needs %q, which it replaces once they are merged", dep))
		default:
			deps = append(deps, key)
		}
	}
	return deps
}

// file returns f's entry and bytes with the references inside them rewritten, or nil bytes if none needs it.
func (l *linker) file(f *resolve.Found, data []byte, warn func(error)) (formats.Entry, []byte, error) {
	e := f.Entry
	refs, err := formats.References(&e, data, l.ns.Limits)
	if err != nil {
		warn(fmt.Errorf("its references cannot be read: %w", err))
	}
	var stale []string
	for _, ref := range refs {
		if err := l.check(f, ref, (*resolve.Namespace).Reference); err != nil {
			warn(err)
		} else if _, ok := l.plain(ref); ok {
			stale = append(stale, ref)
		}
	}
	if e.Cooked && !l.raw && (len(stale) > 0 || l.mentionsSource(data)) {
		if e, data, err = formats.Uncook(e, data, l.ns.Limits); err != nil {
			return e, nil, err
		}
	}
	var text []byte
	if !e.Cooked && (len(stale) > 0 || l.sourceIDs || l.mentionsSource(formats.Text(data))) {
		text, _ = formats.ValidText(data) // what is not text is left alone
	}
	rewritten := l.quoted(f, text)
	for _, ref := range stale {
		key, _ := l.inFile(f, ref)
		rewritten = replaceWord(rewritten, ref, key)
	}
	switch changed := !bytes.Equal(rewritten, text); {
	case changed && l.raw:
		warn(errors.New("names a source that merging ends, and --raw keeps it from being rewritten"))
	case changed:
		return e, rewritten, nil
	case len(stale) > 0:
		warn(fmt.Errorf("needs %q, whose source merging ends; it cannot be rewritten in this file", stale[0]))
	}
	return f.Entry, nil, nil
}

// replaceWord replaces word where it stands between spaces or line ends, as a reference does in OBJ and MTL.
func replaceWord(text []byte, word, with string) []byte {
	parts := bytes.Split(text, []byte(word))
	var out []byte
	for i, part := range parts {
		if i > 0 {
			startsWord := len(out) == 0 || out[len(out)-1] <= ' '
			if endsWord := len(part) == 0 && i == len(parts)-1 || len(part) > 0 && part[0] <= ' '; startsWord && endsWord {
				out = append(out, with...)
			} else {
				out = append(out, word...)
			}
		}
		out = append(out, part...)
	}
	return out
}

// mentionsSource spares most files the search for references.
func (l *linker) mentionsSource(data []byte) bool {
	for at := 0; ; {
		colon := bytes.IndexByte(data[at:], ':')
		if colon < 0 {
			return false
		}
		at += colon + 1
		for _, m := range l.ns.Mounts {
			if start := at - 1 - len(m.Name); start >= 0 && strings.EqualFold(string(data[start:at-1]), m.Name) {
				return true
			}
		}
	}
}

// inFile is plain for a reference inside f, where a file beside f would come before the key.
func (l *linker) inFile(f *resolve.Found, ref string) (string, bool) {
	key, ok := l.plain(ref)
	if !ok {
		return "", false
	}
	meant, _ := l.ns.Resolve(key)
	if got, _ := l.ns.Reference(*f, key); got.Source() != meant.Source() {
		key = "/" + key
	}
	return key, true
}

// quoted rewrites the references in double quotes, as JSON, XML and most other text has them.
func (l *linker) quoted(f *resolve.Found, text []byte) []byte {
	const longestRef = 4096
	isXML := bytes.HasPrefix(bytes.TrimSpace(text), []byte("<"))
	var out []byte
	copied := 0
	for at := 0; at < len(text); at++ {
		if text[at] != '"' {
			continue
		}
		start := at
		for at++; at < len(text) && text[at] != '"' && text[at] != '\n'; at++ {
			if text[at] == '\\' && !isXML {
				at++
			}
		}
		if at >= len(text) || text[at] != '"' || at-start > longestRef {
			continue
		}
		ref := string(text[start+1 : at])
		if isXML {
			ref = html.UnescapeString(ref)
		} else if strings.Contains(ref, `\`) {
			_ = json.Unmarshal(text[start:at+1], &ref) // else the backslashes are a Windows path's
		}
		if mayNameSource := strings.Contains(ref, ":") || l.sourceIDs && isID(ref); !mayNameSource {
			continue
		}
		key, ok := l.inFile(f, ref)
		if !ok {
			continue
		}
		if isXML {
			key = html.EscapeString(key)
		} else {
			literal, _ := json.Marshal(key) // a string can always be encoded
			key = string(literal[1 : len(literal)-1])
		}
		out, copied = append(append(out, text[copied:start+1]...), key...), at
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
