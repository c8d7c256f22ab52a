package tree

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/sorting"
	"github.com/satchel/satchel/internal/vfs"
)

// survey is what has to be known of the whole tree before any key can be looked up.
type survey struct {
	files       *vfs.Index
	descriptors []*descriptor // a later one replaces an earlier one's keys
	faults      []error

	batches     []*descriptor              // which find their own keys
	singles     map[string][]*descriptor   // by folded key
	described   map[string][]formats.Entry // by data file
	broken      map[string]error           // descriptors that do not parse, and their likely data files
	backslashed map[string][]file          // by folded key: names that an unzipper left whole

	bare    map[*vfs.Dir]bool // folders known to have no sidecars
	folders sync.Map          // *vfs.Dir to its metadata
}

// descriptor is a .fres file.
type descriptor struct {
	file
	order   int
	library *fres.Library // the last that parsed, if any
	err     error         // why it does not parse now
}

func (d *descriptor) fault() error {
	if d.err != nil {
		return d.err
	}
	return d.library.Fault
}

// newSurvey keeps those of old's libraries that the changed paths leave alone.
func newSurvey(files *vfs.Index, old *survey, changed []string) (*survey, error) {
	dirs, faults, err := files.Walk(".git")
	if err != nil {
		return nil, err
	}
	s := &survey{
		files: files, faults: faults, singles: map[string][]*descriptor{}, bare: map[*vfs.Dir]bool{},
		described: map[string][]formats.Entry{}, broken: map[string]error{}, backslashed: map[string][]file{},
	}
	for _, dir := range dirs {
		s.note(dir)
	}
	sorting.Sort(s.descriptors, func(a, b *descriptor) int {
		return cmp.Or(libraryRank(a.dir.Path)-libraryRank(b.dir.Path), cmp.Compare(a.dir.Path, b.dir.Path), cmp.Compare(a.base, b.base))
	})
	if err := s.load(old, changed); err != nil {
		return nil, errors.Join(err, closeAll(s.librariesNotIn(old)))
	}
	for i, d := range s.descriptors {
		d.order = i
		s.add(d)
	}
	s.blameNamesakes()
	return s, nil
}

// note looks for the names in dir that are not simply assets.
func (s *survey) note(dir *vfs.Dir) {
	bare := true
	for _, base := range dir.Files {
		if f := (file{dir, base}); fres.IsDescriptor(base) {
			s.descriptors = append(s.descriptors, &descriptor{file: f})
		} else if isSidecar(base) {
			bare = false
		} else if strings.IndexByte(base, '\\') >= 0 {
			key := formats.Fold(f.named().Key)
			s.backslashed[key] = append(s.backslashed[key], f)
		}
	}
	s.bare[dir] = bare
}

// libraryRank follows FragEngine, which reads core first and mods last.
func libraryRank(dir string) int {
	switch {
	case vfs.Within(dir, "core"):
		return 0
	case vfs.Within(dir, "mods"):
		return 2
	}
	return 1
}

func (s *survey) load(old *survey, changed []string) error {
	before, touched := map[string]*descriptor{}, map[string]bool{}
	for _, d := range old.descriptors {
		before[d.path()] = d
	}
	for _, name := range changed {
		touched[formats.Fold(name)] = true
	}
	isTouched := func(name string) bool {
		for name = formats.Fold(name); !touched[name] && name != "."; {
			name = path.Dir(name)
		}
		return touched[name]
	}
	return parallel.For(len(s.descriptors), func(i int) error {
		d := s.descriptors[i]
		if was := before[d.path()]; was != nil {
			d.library = was.library
			if was.fault() == nil && !isTouched(d.path()) && !isTouched(was.library.DataFile) {
				return nil
			}
		}
		library, err := fres.Load(s.files, d.path(), s.files.Limits)
		if d.err = err; err == nil {
			d.library = library
		} else if !vfs.Lasting(err) {
			return err
		}
		return nil
	})
}

func (s *survey) add(d *descriptor) {
	if err := d.fault(); err != nil {
		s.faults = append(s.faults, err)
	}
	if d.err != nil {
		s.broken[d.path()] = d.err
	}
	switch l := d.library; {
	case l == nil:
	case l.Descriptor.DataFileType != fres.Single:
		s.batches = append(s.batches, d)
	default:
		declared := l.Declared()
		s.described[l.DataFile] = append(s.described[l.DataFile], declared...)
		for i := range declared {
			key := formats.Fold(declared[i].Key)
			if known := s.singles[key]; len(known) == 0 || known[len(known)-1] != d {
				s.singles[key] = append(known, d)
			}
		}
		if d.err != nil {
			s.broken[l.DataFile] = d.err
		}
	}
}

// blameNamesakes keeps hero.png from loading without its import flags while
// hero.fres or hero.png.fres has never parsed.
func (s *survey) blameNamesakes() {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	stems := map[*vfs.Dir]map[string]error{}
	for _, d := range s.descriptors {
		if d.library == nil {
			if stems[d.dir] == nil {
				stems[d.dir] = map[string]error{}
			}
			stems[d.dir][stem(d.base)] = d.err
		}
	}
	for dir, faults := range stems {
		for _, base := range dir.Files {
			if err := cmp.Or(faults[base], faults[stem(base)]); err != nil && s.described[dir.Join(base)] == nil {
				s.broken[dir.Join(base)] = err
			}
		}
	}
}

// declaring returns the descriptors that may have a folded key, in order.
func (s *survey) declaring(folded string) []*descriptor {
	if len(s.singles[folded]) == 0 {
		return s.batches
	}
	all := slices.Concat(s.singles[folded], s.batches)
	sorting.Sort(all, func(a, b *descriptor) int { return a.order - b.order })
	return all
}

func (s *survey) librariesNotIn(other *survey) (libraries []*fres.Library) {
	shared := map[*fres.Library]bool{nil: true}
	for _, d := range other.descriptors {
		shared[d.library] = true
	}
	for _, d := range s.descriptors {
		if !shared[d.library] {
			libraries = append(libraries, d.library)
		}
	}
	return libraries
}
