package font

import (
	"bytes"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// Pick returns a file with one font of a collection, named by its number or its
// family. The fonts of a large collection share most of their tables, which a
// parser would read again for each. data must have passed [Check], and is not changed.
func Pick(data []byte, name string) ([]byte, error) {
	fonts, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("invalid font: %w", err)
	}
	var names []string
	for i, f := range fonts {
		description, _ := font.Describe(f, nil)
		if name != strconv.Itoa(i) && !strings.EqualFold(name, description.Family) {
			names = append(names, fmt.Sprintf("%d %q", i, description.Family))
			continue
		}
		if len(fonts) > 1 { // the header has the number of fonts, and then where each starts
			data = bytes.Clone(data)
			be.PutUint32(data[8:], 1)
			copy(data[12:16], data[12+4*i:])
		}
		return data, nil
	}
	return nil, fmt.Errorf("font %q: %w (there are %s)", name, fs.ErrNotExist, strings.Join(names, ", "))
}
