package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/wwproj"
	"github.com/satchel/satchel/internal/vfs"
)

// readProject returns the WebWorks project at location, or nil if there is none.
func readProject(location string, limits formats.Limits) *wwproj.Project {
	if extension(location) != ".wwproj" {
		return nil
	}
	data, err := os.ReadFile(location)
	if err != nil {
		return nil
	}
	project, _ := wwproj.Parse(data, limits) // mounting it reports the fault
	return project
}

// writeProject writes a .wwproj that keeps what the projects among the sources say of their game.
func (r *run) writeProject(path string, items []formats.Item, o formats.WriteOptions) error {
	var earlier []*wwproj.Project
	for _, location := range slices.Concat(r.Old, r.Sources) {
		if p := readProject(location, o.Limits); p != nil {
			earlier = append(earlier, p)
		}
	}
	whole := r.Old == nil && r.picks == nil && len(r.Exclude) == 0 && r.Platform == 0
	if !whole || len(r.Sources) > 1 || earlier == nil {
		return wwproj.WriteMod(path, items, func(name string) bool { return r.oldNames[formats.Fold(name)] }, earlier, o)
	}
	from, err := vfs.Folder(home(r.Sources[0]), r.Options.FollowLinks)
	if err != nil {
		return err
	}
	return earlier[0].Copy(path, from, os.DirFS(home(r.Output)), o)
}

// home returns the folder of a file's companions, which follow it through a link of the same name.
func home(file string) string {
	if target := canonical(file); filepath.Base(target) == filepath.Base(file) {
		file = target
	}
	return filepath.Dir(file)
}

// warnOfGameFields names what the projects among s lose in any other format.
func (r *run) warnOfGameFields(s *Sources) {
	for _, location := range s.Locations {
		if p := readProject(location, s.Limits); p != nil && p.HasGameFields() {
			r.warn(fmt.Errorf("%s: its table of contents, spans, IDs, archives and header marks are left out; only a .wwproj keeps them", location))
		}
	}
}
