package build

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/stage"
)

// Extraction writes assets as ordinary files, with the sidecars that keep their metadata.
type Extraction struct {
	Folder   string
	Match    []string              // patterns; none means everything
	Force    bool                  // overwrite files that exist
	Lossy    bool                  // drop a patch's removals, rather than refuse
	Progress func(done, total int) // may be nil; called from any goroutine
}

// Run writes nothing outside the folder, and nothing at all unless every file
// can be read and may be written. Its result is never nil.
func (x Extraction) Run(ctx context.Context, s *Sources) (*Result, error) {
	r := &run{ctx: ctx, report: newReport(x.Folder, x.Progress)}
	r.Warnings = slices.Clone(s.Warnings)
	r.warnOfGameFields(s)
	err := x.write(r, s)
	if err != nil {
		err = fmt.Errorf("extract to %s: %w", x.Folder, err)
	}
	return r.result(), err
}

func (x Extraction) write(r *run, s *Sources) error {
	all, err := s.Contents()
	if err != nil {
		return err
	}
	found, err := Matching(slices.Clone(all), x.Match)
	if err != nil {
		return err
	}
	items, err := r.items(found, newLinker(s, all, filepath.Base(canonical(x.Folder)), r))
	if err != nil {
		return err
	}
	r.Assets, r.total = len(items), len(items)
	o := formats.WriteOptions{Lossy: x.Lossy, Limits: s.Limits, Warn: r.warn, Progress: func(formats.Entry) { r.step() }}
	out := stage.Folder{Path: x.Folder, Allow: x.allow(s.Locations)}
	return out.Write(func(put func(name string, data []byte) error) error {
		return tree.Layout(items, o, func(files []tree.File) error {
			for i := range files {
				r.Size += int64(len(files[i].Data))
			}
			return parallel.For(len(files), func(i int) error { return put(files[i].Name, files[i].Data) })
		})
	})
}

// allow returns the judge of whether a file that exists may be overwritten.
func (x Extraction) allow(locations []string) func(path string) error {
	inputs := inputsAt(locations)
	return func(path string) error {
		for _, location := range locations {
			if relative(location, path) != outside {
				return fmt.Errorf("that would overwrite the input %s; choose another folder", path)
			}
		}
		if err := inputs.protect(path); err != nil || x.Force {
			return err
		}
		return fmt.Errorf("%s exists; --force overwrites it", path)
	}
}
