package asset

import (
	"errors"
	"reflect"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
)

// Decoder turns files into assets of type T. Only Decode is required.
type Decoder[T any] struct {
	// Decode runs on any goroutine, beside other decoders. What it loads
	// through c becomes a dependency. A panic is reported as an error.
	// It must return a value of its own, since a reload overwrites that.
	Decode func(data []byte, c *Context) (*T, error)

	// Load gives a *T for files with one of these Extensions (".level"), for
	// JSON whose first field "type" is one of these TypeNames, and for all
	// other files of this Type. From[T] uses the decoder whatever the file is called.
	Extensions []string
	TypeNames  []string
	Type       formats.Type

	// Parts makes this the decoder for keys such as "hero.glb#Walk", instead of for whole files.
	Parts bool
	// Input says which bytes Decode gets.
	Input Input

	// Replace makes an asset that the game holds equal to a reloaded one. It
	// runs inside the Manager's Update, and must leave fresh usable too.
	// The default is *held = *fresh.
	Replace func(held, fresh *T)
	// SameShape reports whether Replace will leave alone everything in held
	// that another decoder can see, so that dependants can go on sharing held.
	SameShape func(held, fresh *T) bool
	// Keep is for assets of which games often hold only a piece, such as a
	// texture's image. It returns a function that rebuilds the asset around that
	// piece, or gives nil once the piece has been collected. The function must
	// hold the piece weakly, and the asset not at all.
	Keep func(*T) (revive func() *T)
	// Placeholder makes a stand-in for a file that fails to load, where the game asked for those.
	Placeholder func(c *Context) (*T, error)
}

// Input says which bytes a decoder gets.
type Input = door.Input

const (
	// Ordinary is the file as Manager.Open gives it. The decoder may keep the bytes.
	Ordinary = door.Ordinary
	// Stored is the file as its container holds it, which in a pack may be cooked.
	// The decoder may keep the bytes.
	Stored = door.Stored
	// Borrowed is Stored in memory that is reused once Decode returns.
	Borrowed = door.Borrowed
	// Streamed is no bytes at all: the decoder uses [Context.Opener].
	Streamed = door.Streamed
)

// Register adds a decoder, for every Manager. A later one comes before an
// earlier one, so a game can take over from those built in.
func Register[T any](d Decoder[T]) {
	erased := &door.Decoder{
		Asset: reflect.TypeFor[*T](), Type: d.Type, TypeNames: d.TypeNames, Parts: d.Parts, Input: d.Input,
		Decode: func(data []byte, h door.Host) (any, error) { return erase(d.Decode(data, newContext(h))) },
	}
	for _, ext := range d.Extensions {
		erased.Extensions = append(erased.Extensions, "."+strings.ToLower(strings.TrimPrefix(ext, ".")))
	}
	if d.Replace == nil {
		d.Replace = func(held, fresh *T) { *held = *fresh }
	}
	erased.Replace = func(held, fresh any) { d.Replace(held.(*T), fresh.(*T)) }
	if d.SameShape != nil {
		erased.SameShape = func(held, fresh any) bool { return d.SameShape(held.(*T), fresh.(*T)) }
	}
	if d.Placeholder != nil {
		erased.Placeholder = func(h door.Host) (any, error) { return erase(d.Placeholder(newContext(h))) }
	}
	if d.Keep != nil {
		erased.Keep = func(asset any) func() any {
			revive := d.Keep(asset.(*T))
			return func() any {
				v, _ := erase(revive(), nil)
				return v
			}
		}
	}
	door.Register(erased)
}

var errNoAsset = errors.New("the decoder returned neither an asset nor an error")

// erase keeps a nil pointer from becoming a non-nil interface.
func erase[T any](v *T, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	if v == nil {
		return nil, errNoAsset
	}
	return v, nil
}
