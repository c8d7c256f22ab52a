package build

import (
	"maps"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/fres"
)

// output is a format that can be written.
type output struct {
	write func(path string, items []formats.Item, o formats.WriteOptions) error
	ids   bool // it is a named package whose assets have numbers
	flat  bool // it cannot hold variants
}

var outputs = map[string]output{
	".bpkg": {write: bpkg.Write},
	".db":   {write: assetdb.Write, flat: true},
}

// Extensions lists the formats that can be written.
func Extensions() []string { return slices.Sorted(maps.Keys(outputs)) }

// writer returns the output format, as the job's options adjust it.
func (r *run) writer() output {
	format := outputs[extension(r.Output)]
	if r.Fres && extension(r.Output) == ".bpkg" {
		format.write = func(path string, items []formats.Item, o formats.WriteOptions) error {
			if err := bpkg.Write(path, items, o); err != nil {
				return err
			}
			return fres.DescribePack(path, o.Limits)
		}
	}
	return format
}

// companions returns the files that were written with an existing output.
func companions(output string) []string {
	if descriptor := withExt(output, ".fres"); describes(descriptor, output) {
		return []string{descriptor}
	}
	return nil
}
