//go:build !android

package vfs

import (
	"os"

	"golang.org/x/sys/unix"
)

// openLinkless opens a path that has no symbolic link in it, in one system
// call where os.Root takes two for each element. It returns nil if it cannot.
func openLinkless(path string) *os.File {
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_LARGEFILE, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), path)
}
