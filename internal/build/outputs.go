package build

import (
	"maps"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/formats/walgelijk"
	"github.com/satchel/satchel/formats/wwproj"
)

// output is a format that can be written.
type output struct {
	write    func(path string, items []formats.Item, o formats.WriteOptions) error
	ids      bool // it is a package that must have a name, and whose assets have numbers
	nameless bool // it has no place for a package's name
	flat     bool // it cannot hold variants
	patches  bool // it can record a patch's base
}

var outputs = map[string]output{
	".bpkg":   {write: bpkg.Write, patches: true},
	".cpkg":   {write: fres.Write},
	".db":     {write: assetdb.Write, flat: true},
	".tar":    {write: walgelijk.Write, ids: true},
	".waa":    {write: walgelijk.Write, ids: true},
	".wwproj": {write: wwproj.Write, nameless: true},
	".zip":    {write: tree.WriteZip, nameless: true},
}

// Extensions lists the formats that can be written.
func Extensions() []string { return slices.Sorted(maps.Keys(outputs)) }

// writer returns the output format, as the job's options adjust it.
func (r *run) writer() output {
	format := outputs[r.extension()]
	switch ext := r.extension(); {
	case r.Walgelijk:
		format = outputs[".waa"]
	case ext == ".bpkg" && (r.Fres || companions(r.Output) != nil): // an old descriptor would no longer match
		format.write = func(path string, items []formats.Item, o formats.WriteOptions) error {
			if err := bpkg.Write(path, items, o); err != nil {
				return err
			}
			return fres.DescribePack(path, o.Limits)
		}
	case ext == ".wwproj":
		format.write = r.writeProject
	}
	return format
}
