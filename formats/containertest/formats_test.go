package containertest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/formats/containertest"
	"github.com/satchel/satchel/formats/fres"
	"github.com/satchel/satchel/formats/tree"
	"github.com/satchel/satchel/formats/walgelijk"
	"github.com/satchel/satchel/formats/wwproj"
)

var all = map[string]containertest.Format{
	"folder":        {Name: ".", Write: writeFolder, Hold: fitsAnyDisk},
	"zip":           {Name: "test.zip", Write: tree.WriteZip, Checksummed: true},
	"bpkg":          {Name: "test.bpkg", Write: bpkg.Write, Checksummed: true},
	"bpkg by fres":  {Name: "test.fres", Write: writeDescribedPack, Checksummed: true},
	"cpkg":          {Name: "test.cpkg", Write: fres.Write, Checksummed: true},
	"waa":           {Name: "test.waa", Write: walgelijk.Write, Hold: isASCII, Checksummed: true},
	"walgelijk tar": {Name: "test.tar", Write: walgelijk.Write, Hold: isASCII, Checksummed: true},
	"walgelijk zip": {Name: "test.zip", Write: walgelijk.Write, Hold: isASCII, Checksummed: true},
	"assetdb":       {Name: "test.db", Write: assetdb.Write, Hold: isNoVariant, Stride: 61},
	"wwproj":        {Name: "test.wwproj", Write: wwproj.Write, Hold: isPlainFile},
}

func TestEveryFormatConforms(t *testing.T) {
	for name, f := range all {
		t.Run(name, func(t *testing.T) { containertest.Run(t, f) })
	}
}

func writeFolder(dir string, items []formats.Item, o formats.WriteOptions) error {
	return tree.Layout(items, o, func(files []tree.File) error {
		for _, f := range files {
			name := filepath.Join(dir, f.Name)
			if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(name, f.Data, 0o666); err != nil {
				return err
			}
		}
		return nil
	})
}

func writeDescribedPack(descriptor string, items []formats.Item, o formats.WriteOptions) error {
	pack := strings.TrimSuffix(descriptor, ".fres") + ".bpkg"
	if err := bpkg.Write(pack, items, o); err != nil {
		return err
	}
	return fres.DescribePack(pack, o.Limits)
}

func fitsAnyDisk(e *formats.Entry) bool { return e.Key != "Twin.txt" }

func isASCII(e *formats.Entry) bool { return !strings.Contains(e.Key, "é") }

// isPlainFile also strips what is more than a name and bytes.
func isPlainFile(e *formats.Entry) bool {
	e.Flags, e.MIME, e.Dependencies = "", "", nil
	return isNoVariant(e) && e.Type == formats.TypeOf(e.Key)
}

func isNoVariant(e *formats.Entry) bool { return e.Name() == e.Key }
