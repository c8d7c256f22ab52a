package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/remote"
	"github.com/satchel/satchel/internal/stage"
	"github.com/satchel/satchel/resolve"
)

// run is a Job at work.
type run struct {
	Job
	*report
	ctx    context.Context
	format output
	inputs inputs

	oldNames map[string]bool // the folded names of Old's files
}

func (r *run) write() error {
	for _, location := range slices.Concat(r.Old, r.Sources) {
		if _, err := os.Stat(location); err != nil && !remote.IsURL(location) {
			return err // before the output's folder is made, which might be that source
		}
	}
	r.inputs = inputsAt(slices.Concat(r.Sources, r.Old, []string{r.config}))
	// Every source is closed before the rename, which Windows refuses for an open file.
	out := stage.Output{Path: r.Output, Allow: r.allow, Bridge: r.bridge}
	before := companions(r.Output)
	if err := out.Write(r.fill); err != nil {
		return err
	}
	removeUnused(r.Output, before)
	info, err := os.Stat(r.Output)
	if err == nil {
		r.Size = info.Size()
	}
	return err
}

// fill writes the new output at path.
func (r *run) fill(path string) error {
	s, err := r.open(r.Sources)
	if err != nil {
		return err
	}
	defer r.close(s)
	if err := r.pick(s); err != nil {
		return err
	}
	found, err := r.choose(s)
	if err != nil {
		return err
	}
	if err := r.protectAsset(found); err != nil {
		return err
	}
	o := formats.WriteOptions{
		Name: r.name(s), Base: formats.Describe(s.Mounts[0].Container).Base, Raw: r.Raw, Lossy: r.Lossy, Limits: r.Options.Limits,
		Previous: r.Output, Warn: r.warn, Progress: func(formats.Entry) { r.step() },
	}
	if err := r.dropWhatDoesNotFit(&o); err != nil {
		return err
	}
	if r.extension() != ".wwproj" {
		r.warnOfGameFields(s)
	}
	l := newLinker(s, found, o.Name, r)
	if r.Old != nil {
		old, err := r.open(r.Old)
		if err != nil {
			return err
		}
		defer r.close(old)
		if found, o.Base, err = r.difference(old, found); err != nil {
			return err
		}
	}
	items, err := r.items(found, l)
	if err != nil {
		return err
	}
	if r.Old == nil && len(items) == 0 {
		r.warn(errors.New("there are no assets to write"))
	}
	r.Assets, r.total = len(items), len(items)
	return cmp.Or(r.format.write(path, items, o), r.ctx.Err())
}

// open mounts locations without the files that this job or its siblings write.
func (r *run) open(locations []string) (*Sources, error) {
	hide := []string{r.config}
	for _, output := range append([]string{r.Output}, r.siblings...) {
		hide = append(append(hide, output), companions(output)...)
	}
	return open(locations, r.Options, hide)
}

func (r *run) close(s *Sources) {
	r.Skipped, r.Warnings = append(r.Skipped, s.skipped...), append(r.Warnings, s.Warnings...)
	_ = s.Close() // it was only read
}

// name returns the package's name, or "".
func (r *run) name(s *Sources) string {
	name := r.Name
	// Patches do not make their base another package.
	if !slices.ContainsFunc(s.Mounts[1:], func(m *resolve.Mount) bool { return formats.Describe(m.Container).Base == 0 }) {
		name = cmp.Or(name, formats.Describe(s.Mounts[0].Container).Name)
	}
	if r.format.ids {
		name = cmp.Or(name, withExt(filepath.Base(r.Output), ""))
	}
	return name
}

// dropWhatDoesNotFit covers what a container says of itself. Each writer answers for its entries.
func (r *run) dropWhatDoesNotFit(o *formats.WriteOptions) error {
	ext := r.extension()
	if o.Base != 0 && !r.format.patches {
		if !r.Lossy {
			return fmt.Errorf("a %s cannot record the base of a patch; write a .bpkg, add the base as a source, or drop it with --lossy", ext)
		}
		r.warn(fmt.Errorf("the base of the patch is dropped, as a %s cannot record it", ext))
		o.Base = 0
	}
	if r.format.nameless {
		if o.Name != "" && formats.Fold(o.Name) != formats.Fold(withExt(filepath.Base(r.Output), "")) {
			r.warn(fmt.Errorf("a %s is named after its file; call it %s%[1]s to keep the package's name", ext, o.Name))
		}
		o.Name = ""
	}
	return nil
}
