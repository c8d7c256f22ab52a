package tree

import (
	"io"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/ordinary"
	"github.com/satchel/satchel/internal/vfs"
)

// WriteZip writes items as a zip of the files that [Layout] gives.
func WriteZip(path string, items []formats.Item, o formats.WriteOptions) error {
	return ordinary.Create(path, func(w io.Writer) error {
		z := vfs.NewZipWriter(w)
		err := Layout(items, o, func(files []File) error {
			members := make([]vfs.Member, len(files))
			for i := range files {
				members[i] = vfs.Member{Name: files[i].Name, Data: files[i].Data}
			}
			return z.Add(members)
		})
		if err != nil {
			return err
		}
		return z.Close()
	})
}
