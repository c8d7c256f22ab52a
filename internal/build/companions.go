package build

import (
	"os"
	"path/filepath"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
)

// companions returns the files that were written with an existing output.
func companions(output string) (files []string) {
	switch extension(output) {
	case ".bpkg", ".cpkg":
		if descriptor := withExt(output, ".fres"); describes(descriptor, output) {
			files = append(files, descriptor)
		}
	case ".wwproj":
		if project := readProject(output, formats.Limits{}); project != nil {
			for _, name := range project.Written() {
				files = append(files, filepath.Join(filepath.Dir(output), name))
			}
		}
	}
	return files
}

// removeUnused removes those of a project's earlier files that no project beside it uses now.
func removeUnused(output string, earlier []string) {
	neighbours, err := os.ReadDir(filepath.Dir(output))
	if err != nil || extension(output) != ".wwproj" {
		return
	}
	used := map[string]bool{}
	for _, n := range neighbours {
		if extension(n.Name()) == ".wwproj" {
			for _, file := range companions(filepath.Join(filepath.Dir(output), n.Name())) {
				used[formats.Fold(file)] = true
			}
		}
	}
	for _, file := range earlier {
		if !used[formats.Fold(file)] {
			_ = os.Remove(file) // it would only waste space
		}
	}
}

// bridge keeps a descriptor right for its data file while the two are replaced.
func (r *run) bridge(old, fresh string) ([]byte, error) {
	if !fres.IsDescriptor(old) || extension(r.Output) == ".wwproj" {
		return nil, nil
	}
	library, err := loadDescriptor(old, r.Options.Limits)
	if err != nil {
		return nil, nil // there is no old pair to keep whole
	}
	defer library.Close()
	next, err := os.ReadFile(fresh)
	if err != nil {
		return nil, err
	}
	return library.Bridge(next)
}

func loadDescriptor(path string, limits formats.Limits) (*fres.Library, error) {
	return fres.Load(os.DirFS(filepath.Dir(path)), filepath.Base(path), limits)
}

// describedFile returns the path of a descriptor's data file, or "".
func describedFile(descriptor string) string {
	library, err := loadDescriptor(descriptor, formats.Limits{})
	if err != nil {
		return ""
	}
	defer library.Close()
	return filepath.Join(filepath.Dir(descriptor), library.DataFile)
}

func describes(descriptor, file string) bool {
	described := describedFile(descriptor)
	return described != "" && canonical(described) == canonical(file)
}
