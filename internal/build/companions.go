package build

import (
	"os"
	"path/filepath"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/formats/wwproj"
)

// companions returns the files that were written with an existing output.
func companions(output string) (files []string) {
	switch extension(output) {
	case ".bpkg", ".cpkg":
		if descriptor := withExt(output, ".fres"); describes(descriptor, output) {
			files = append(files, descriptor)
		}
	case ".wwproj":
		data, _ := os.ReadFile(output) // there may be none yet
		if project, err := wwproj.Parse(data, formats.Limits{}); err == nil {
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

// describedFile returns the path of a descriptor's data file, or "".
func describedFile(descriptor string) string {
	dir, name := filepath.Split(descriptor)
	library, err := fres.Load(os.DirFS(filepath.Clean(dir)), name, formats.Limits{})
	if err != nil {
		return ""
	}
	defer library.Close()
	return filepath.Join(dir, library.DataFile)
}

func describes(descriptor, file string) bool {
	described := describedFile(descriptor)
	return described != "" && canonical(described) == canonical(file)
}
