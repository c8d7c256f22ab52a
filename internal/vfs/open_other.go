//go:build !linux || android

package vfs

import "os"

// openLinkless has no faster way here. Android ends a program that calls openat2.
func openLinkless(string) *os.File { return nil }
