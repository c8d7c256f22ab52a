// Package vfs is what the containers made of named files share: folders and
// archives as an [fs.FS], an [Index] that finds a file however its name is
// spelled, and streams that seek and check themselves.
package vfs

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/satchel/satchel/formats"
)

// fault is an error in what was read, as opposed to a failure to read it.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// Faultf is [fmt.Errorf] for an error that is [Lasting].
func Faultf(format string, args ...any) error { return fault{fmt.Errorf(format, args...)} }

// Lasting reports whether err will recur until a file is changed. Such an error
// may be remembered, and held against one file alone. Any other fails the whole call.
func Lasting(err error) bool {
	_, ok := errors.AsType[fault](err)
	return ok || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, formats.ErrLimit)
}

func leadsOutside(name string) error {
	return Faultf("%s: a symbolic link leads outside what was mounted; mount it with FollowLinks to allow that", name)
}
