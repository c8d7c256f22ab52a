package tree

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/vfs"
)

const (
	tagsExt  = ".tags"
	flagsExt = ".flags"
	mimeExt  = ".mimetype"
)

var sidecarExts = []string{tagsExt, flagsExt, mimeExt}

func isSidecar(name string) bool {
	ext := path.Ext(name)
	return len(ext) >= len(tagsExt) && slices.Contains(sidecarExts, strings.ToLower(ext))
}

// metadata is what sidecars say.
type metadata struct {
	tags  []string
	flags formats.Flags
	mime  string
}

// with adds what is said nearer to the file.
func (m metadata) with(nearer metadata) metadata {
	if len(nearer.tags) > 0 {
		m.tags = slices.Concat(m.tags, nearer.tags)
		slices.Sort(m.tags)
		m.tags = slices.Compact(m.tags)
	}
	return metadata{m.tags, m.flags.With(nearer.flags), cmp.Or(nearer.mime, m.mime)}
}

// ofFile returns what a file's sidecars and its folders' say.
func (s *survey) ofFile(f file) (metadata, error) {
	m, err := s.ofFolder(f.dir)
	if err != nil {
		return m, err
	}
	return s.readSidecars(m, f)
}

func (s *survey) ofFolder(dir *vfs.Dir) (m metadata, err error) {
	if known, ok := s.folders.Load(dir); ok {
		return known.(metadata), nil
	}
	if dir.Parent != nil {
		m, err = s.ofFile(file{dir.Parent, path.Base(dir.Path)})
	}
	if err == nil {
		m, err = s.readSidecars(m, file{dir, ""})
	}
	if err == nil {
		s.folders.Store(dir, m)
	}
	return m, err
}

// readSidecars adds owner's own sidecars to m.
func (s *survey) readSidecars(m metadata, owner file) (metadata, error) {
	if s.bare[owner.dir] {
		return m, nil
	}
	for _, ext := range sidecarExts {
		base, ok := owner.dir.Find(owner.base + ext)
		if !ok || belongsToTwin(owner, base[:len(base)-len(path.Ext(base))]) {
			continue
		}
		name := owner.dir.Join(base)
		data, err := s.files.ReadFile(name)
		if err != nil {
			return m, err
		}
		if data, err = formats.ValidText(data); err != nil {
			return m, vfs.Faultf("%s: %w", name, err)
		}
		m = m.with(parseSidecar(ext, string(data)))
	}
	return m, nil
}

// belongsToTwin reports whether stem is exactly the name of something else in owner's folder.
func belongsToTwin(owner file, stem string) bool {
	if stem == owner.base {
		return false
	}
	files, dirs := owner.dir.Alike(stem)
	return slices.Contains(files, stem) || slices.Contains(dirs, stem)
}

func parseSidecar(ext, text string) metadata {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	switch {
	case len(lines) == 0:
		return metadata{}
	case ext == tagsExt:
		return metadata{tags: lines}
	case ext == flagsExt:
		return metadata{flags: formats.Flags(strings.Join(lines, ";"))}
	}
	return metadata{mime: lines[0]}
}
