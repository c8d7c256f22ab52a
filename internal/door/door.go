// Package door is where decoders and the loader meet. The asset package
// registers decoders here with their Go types erased, and the loader runs them
// without knowing any of those types.
package door

import (
	"io"
	"reflect"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
)

// Host is the loader, as one decoder at work on one file sees it. Everything
// asked of it becomes a dependency. See asset.Context for each method's contract.
type Host interface {
	File() File
	// Load takes the pointer type wanted, or nil for the file's own.
	Load(ref string, as reflect.Type) (any, error)
	Read(ref string) ([]byte, Host, error)
	Resolve(ref string) (key string, err error)
	Find(pattern string) []string
	Opener() func() (io.ReadSeekCloser, error)
	// Whole returns the file as stored, in memory that is the caller's.
	Whole() ([]byte, error)
	Warn(error)
	Charge(bytes int64)
	// Upload takes premultiplied RGBA rows without gaps, and is done with them when it returns.
	Upload(pix []byte, width, height int) (*ebiten.Image, error)
}

// File is what a decoder knows of its input and its surroundings.
type File struct {
	Key        string
	Part       string
	Entry      formats.Entry
	Limits     formats.Limits
	SampleRate int
	Replacing  bool // the result is for Replace to copy into an asset that the game has
}

// Decoder is asset.Decoder, for assets held in interfaces.
type Decoder struct {
	Asset      reflect.Type // a pointer type
	Type       formats.Type
	Extensions []string
	TypeNames  []string
	Parts      bool
	Input      Input

	Decode      func(data []byte, h Host) (any, error)
	Replace     func(held, fresh any)
	SameShape   func(held, fresh any) bool          // may be nil
	Keep        func(asset any) (revive func() any) // may be nil
	Placeholder func(h Host) (any, error)           // may be nil
}

// Input says which bytes a decoder gets.
type Input uint8

// See the constants of the same names in the asset package.
const (
	Ordinary Input = iota
	Stored
	Borrowed
	Streamed
)
