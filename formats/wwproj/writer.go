package wwproj

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
)

// Write writes a project in the [Real] layout that adds items, and their files
// into files/ beside it. Metadata goes into sidecars, which are added like assets.
//
// A file's name includes a hash of its content, so projects can share the
// folder, and writing one never changes what another loads.
func Write(path string, items []formats.Item, o formats.WriteOptions) error {
	return WriteMod(path, items, func(string) bool { return false }, nil, o)
}

// WriteMod is [Write] for a known game: the files that it has are marked as replaced.
// An asset that one of the earlier projects lists keeps the fields that the last of them gave it.
func WriteMod(project string, items []formats.Item, gameHas func(name string) bool, earlier []*Project, o formats.WriteOptions) error {
	dir, p := filepath.Dir(project), &Project{TOC: NoTOC}
	if err := os.MkdirAll(filepath.Join(dir, filesDir), 0o777); err != nil {
		return err
	}
	known := map[string][]Change{}
	for _, e := range earlier {
		maps.Copy(known, e.targets())
		if e.TOC == "" || e.TOC == NoTOC {
			continue
		}
		if p.TOC != NoTOC && p.TOC != e.TOC && o.Warn != nil {
			o.Warn(fmt.Errorf("a project has one table of contents, so %s is dropped for %s", p.TOC, e.TOC))
		}
		p.TOC = e.TOC
	}
	err := tree.Layout(items, o, func(files []tree.File) error {
		for _, f := range files {
			changes, stored := known[formats.Fold(f.Name)], storedName(f)
			if changes == nil {
				changes = []Change{newChange(f.Name, gameHas(f.Name))}
			}
			for _, c := range changes {
				c.RefPath, c.Associated = c.derivedRefPath(), stored
				p.Changes = append(p.Changes, c)
			}
			if err := store(dir, stored, f.Data); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(p.Changes, func(a, b Change) int { return strings.Compare(b.Marker, a.Marker) }) // Replace first
	return os.WriteFile(project, p.Bytes(), 0o666)
}

func newChange(name string, replaces bool) Change {
	c := Change{Marker: Add, ID: PathID(name), Name: path.Base(name), Archive: "-", FullPath: strings.ReplaceAll(name, "/", `\`), HasHeader: 1}
	if replaces {
		c.Marker, c.Archive = Replace, ""
	}
	return c
}

// targets returns, by folded key, a change in the Real layout for each span and ID that the key has.
func (p *Project) targets() map[string][]Change {
	type target struct{ key, ref string }
	byKey, seen := map[string][]Change{}, map[target]bool{}
	for _, c := range p.Changes {
		if p.Layout == Documented {
			if c.Marker, c.HasHeader = Replace, 1; c.Archive == "-" {
				c.Marker = Add
			}
		}
		if t := (target{formats.Fold(c.Key()), c.derivedRefPath()}); c.knownMarker() && !seen[t] {
			byKey[t.key], seen[t] = append(byKey[t.key], c), true
		}
	}
	return byKey
}

func store(dir, name string, data []byte) error {
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

// storedName gives a name that every file system takes.
func storedName(f tree.File) string {
	const longest = 40 // characters, of up to four bytes
	safe := func(s string) string {
		runes := []rune(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@+-", r) {
				return r
			}
			return '_'
		}, s))
		return string(runes[:min(len(runes), longest)])
	}
	base, ext := path.Base(f.Name), path.Ext(f.Name)
	name := fmt.Sprintf("%s/%s-%016x", filesDir, safe(strings.TrimSuffix(base, ext)), xxh3.Hash(f.Data))
	if len(ext) > 1 && len(ext) < longest {
		name += "." + safe(ext[1:])
	}
	return name
}

var isStoredName = regexp.MustCompile(`^` + filesDir + `/[^/\\.]*-[0-9a-f]{16}(\.[^/\\.]+)?$`).MatchString

// Written returns, sorted, those of p's replacements that [Write] named, as slash paths from p's folder.
func (p *Project) Written() []string {
	var names []string
	for i := range p.Changes {
		if name := p.Changes[i].Associated; isStoredName(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
