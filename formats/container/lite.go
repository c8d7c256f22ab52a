//go:build satchel_lite

package container

import (
	"io/fs"

	"github.com/satchel/satchel/formats"
)

func openPackage(fs.FS, Options) (formats.Container, error) { return nil, nil }
