// Package platform names the operating systems and graphics APIs that an asset
// variant can ask for, and says which of them this process has.
package platform

import (
	"fmt"
	"slices"
	"strings"
)

// Flags is a set of operating systems and graphics APIs.
type Flags uint32

// The first eight values are those of .fres descriptors.
const (
	Windows Flags = 1 << iota
	MacOS
	Linux
	FreeBSD
	OtherOS
	Direct3D
	Vulkan
	Metal
	OpenGL
	Android
	IOS
	Web

	// Graphics holds every graphics API.
	Graphics = Direct3D | Vulkan | Metal | OpenGL
)

// names is indexed by bit.
var names = [...]string{
	"windows", "macos", "linux", "freebsd", "otheros", "direct3d",
	"vulkan", "metal", "opengl", "android", "ios", "web",
}

// aliases are the spellings of GOOS and EBITENGINE_GRAPHICS_LIBRARY.
var aliases = map[string]Flags{"darwin": MacOS, "js": Web, "directx": Direct3D, "d3d": Direct3D}

// Named returns the flag with the given name, in any letter case, or 0.
func Named(name string) Flags {
	name = strings.ToLower(name)
	if bit := slices.Index(names[:], name); bit >= 0 {
		return 1 << bit
	}
	return aliases[name]
}

// Parse reads a list such as "linux,opengl". "" and "any" are the empty set.
func Parse(list string) (Flags, error) {
	var f Flags
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",+ ", r) }) {
		flag := Named(name)
		if flag == 0 && !strings.EqualFold(name, "any") {
			return 0, fmt.Errorf("unknown platform %q (known: %s)", name, strings.Join(names[:], ", "))
		}
		f |= flag
	}
	return f, nil
}

// Has reports whether f holds every flag of want.
func (f Flags) Has(want Flags) bool { return f&want == want }

// String gives the list that [Parse] reads.
func (f Flags) String() string {
	if f == 0 {
		return "any"
	}
	var list []string
	for bit, name := range names {
		if f.Has(1 << bit) {
			list = append(list, name)
		}
	}
	if unknown := f >> len(names) << len(names); unknown != 0 {
		list = append(list, fmt.Sprintf("%#x", uint32(unknown)))
	}
	return strings.Join(list, ",")
}
