package wwproj

import (
	"fmt"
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
	return WriteMod(path, items, func(string) bool { return false }, o)
}

// WriteMod is [Write] for a known game: the files that it has are marked as replaced.
func WriteMod(project string, items []formats.Item, gameHas func(name string) bool, o formats.WriteOptions) error {
	dir := filepath.Dir(project)
	if err := os.MkdirAll(filepath.Join(dir, filesDir), 0o777); err != nil {
		return err
	}
	var replaced, added []Change
	err := tree.Layout(items, o, func(files []tree.File) error {
		for _, f := range files {
			c := Change{
				Marker: Add, ID: PathID(f.Name), Name: path.Base(f.Name), Archive: "-", HasHeader: 1,
				FullPath: strings.ReplaceAll(f.Name, "/", `\`), Associated: storedName(f),
			}
			if c.RefPath = c.derivedRefPath(); gameHas(f.Name) {
				c.Marker, c.Archive = Replace, ""
				replaced = append(replaced, c)
			} else {
				added = append(added, c)
			}
			if err := os.WriteFile(filepath.Join(dir, c.Associated), f.Data, 0o666); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(project, (&Project{TOC: NoTOC, Changes: append(replaced, added...)}).Bytes(), 0o666)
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
