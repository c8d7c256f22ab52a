package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/resolve"
)

// inputs are files that must not be overwritten.
type inputs map[string]os.FileInfo

// inputsAt returns the files at locations, with the other half of each batch.
func inputsAt(locations []string) inputs {
	all := inputs{}
	for _, location := range locations {
		files := []string{location}
		switch extension(location) {
		case ".cpkg":
			files = append(files, withExt(location, ".fres"))
		case ".fres":
			files = append(files, describedFile(location))
		}
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				all[file] = info
			}
		}
	}
	return all
}

// protect returns an error if path is one of the inputs, by any name.
func (all inputs) protect(path string) error {
	target, err := os.Stat(path)
	if err != nil {
		return nil // nothing is there to lose
	}
	for input, info := range all {
		if os.SameFile(info, target) {
			return fmt.Errorf("that would overwrite the input %s; choose another output", input)
		}
	}
	return nil
}

// allow refuses to replace a file that is not this job's to replace.
func (r *run) allow(path string) error {
	if err := r.inputs.protect(path); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil && filepath.Base(path) == withExt(filepath.Base(r.Output), ".fres") && !describes(path, r.Output) {
		return fmt.Errorf("%s describes another file, and would be overwritten; choose another output", path)
	}
	return nil
}

// protectAsset judges an existing output inside a source folder, which is left
// out of that folder. It may be the last run's, or else an input: an archive or
// batch among the assets. The last run's has a key in common with this run's.
func (r *run) protectAsset(found []resolve.Found) error {
	_, err := os.Stat(r.Output)
	inSource := slices.ContainsFunc(r.Sources, func(source string) bool { return relative(source, r.Output) != outside })
	if err != nil || !inSource || formats.TypeOf(r.Output) == formats.Ignored && companions(r.Output) == nil {
		return nil
	}
	if c, err := container.Open(r.Output, r.Options); err == nil {
		defer c.Close()
		entries, err := formats.List(c)
		keys := ByKey(found)
		if err == nil && (len(entries) == 0 || slices.ContainsFunc(entries, func(e formats.Entry) bool { return keys[formats.Fold(e.Key)] != nil })) {
			return nil
		}
	}
	return errors.New("that would overwrite an input: it is in a source folder, and was not made from it; choose another output, or remove it")
}
