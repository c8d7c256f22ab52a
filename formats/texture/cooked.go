package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/texture/internal/band"
	"github.com/satchel/satchel/internal/parallel"
)

// cookedMagic starts the cooked form, which docs/bpkg.md specifies. Its last byte is the form's version.
const cookedMagic = "\x89TX1"

var errCookedHeader = errors.New("the cooked texture's header is not valid")

// IsCooked reports whether data starts as a cooked texture does.
func IsCooked(data []byte) bool { return bytes.HasPrefix(data, []byte(cookedMagic)) }

// Cook returns an image file's cooked form, with flags applied. It returns nil
// where that would take over twice the room in a pack, as it does for a JPEG,
// and always under the build tag satchel_lite.
func Cook(data []byte, flags formats.Flags, limits formats.Limits) ([]byte, error) {
	if !canCook {
		return nil, nil
	}
	img, err := Decode(data, flags, limits)
	if err != nil {
		return nil, err
	}
	defer img.Release()
	const negligible = 1024
	if cooked, compressed := encodeCooked(img); compressed/2 <= len(data)+negligible {
		return cooked, nil
	}
	return nil, nil
}

// EncodeCooked returns img in the cooked form, laid out to compress well. Nothing is lost, and [Decode] reads it.
func EncodeCooked(img *Image) []byte {
	cooked, _ := encodeCooked(img)
	return cooked
}

func encodeCooked(img *Image) (cooked []byte, compressed int) {
	runs := img.runs()
	parts, sizes := make([][]byte, 1+len(runs)), make([]int, len(runs))
	parts[0] = appendCookedHeader(nil, img)
	_ = parallel.For(len(runs), func(i int) error {
		parts[1+i], sizes[i] = band.Encode(runs[i].pix, runs[i].stride)
		return nil
	})
	for _, size := range sizes {
		compressed += size
	}
	return slices.Concat(parts...), compressed
}

// EncodeRaw returns img in the cooked form with its pixels as they are, which
// is the fastest to write and read where it will not be compressed.
func EncodeRaw(img *Image) []byte {
	runs, size := img.runs(), 0
	for _, r := range runs {
		size += 1 + len(r.pix)
	}
	cooked := slices.Grow(appendCookedHeader(nil, img), size)
	for _, r := range runs {
		cooked = band.AppendVerbatim(cooked, r.pix)
	}
	return cooked
}

// recook lays out a result of [EncodeRaw] to compress well. It returns nil for any other cooked texture.
func recook(data []byte, _ formats.Flags, limits formats.Limits) ([]byte, error) {
	if _, bands, err := cutCookedHeader(data); err != nil || !canCook || !band.IsVerbatim(bands) {
		return nil, err
	}
	img, err := decodeCooked(data, limits)
	if err != nil {
		return nil, err
	}
	defer img.Release()
	return EncodeCooked(img), nil
}

// run is the pixels of one band.
type run struct {
	pix    []byte
	stride int
}

// runs cuts img's pictures into bands, in the order in which they are stored.
func (img *Image) runs() []run {
	var runs []run
	for _, levels := range img.Layers {
		for _, p := range levels {
			for pix := range slices.Chunk(p.Pix[:p.Stride*p.Rect.Dy()], 4*band.MaxPixels) {
				runs = append(runs, run{pix, p.Stride})
			}
		}
	}
	return runs
}

type cookedHeader struct{ width, height, kind, layers, levels, padX, padY int }

func (h *cookedHeader) fields() [7]*int {
	return [...]*int{&h.width, &h.height, &h.kind, &h.layers, &h.levels, &h.padX, &h.padY}
}

func appendCookedHeader(to []byte, img *Image) []byte {
	size := img.size()
	h := cookedHeader{size.X, size.Y, int(img.Kind), len(img.Layers), len(img.Layers[0]), img.Padding.X, img.Padding.Y}
	to = append(to, cookedMagic...)
	for _, field := range h.fields() {
		to = binary.AppendUvarint(to, uint64(*field))
	}
	return to
}

func cutCookedHeader(data []byte) (h cookedHeader, rest []byte, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(cookedMagic))
	for _, field := range h.fields() {
		v, n := binary.Uvarint(rest)
		if !ok || n <= 0 || v > math.MaxInt32 {
			return cookedHeader{}, nil, errCookedHeader
		}
		*field, rest = int(v), rest[n:]
	}
	if h.kind > int(Volume) || h.layers == 0 || h.kind == int(Flat) && h.layers != 1 || h.kind == int(Cube) && h.layers%6 != 0 ||
		h.levels == 0 || h.levels > bits.Len(uint(max(h.width, h.height))) || h.padX >= h.width || h.padY >= h.height {
		return cookedHeader{}, nil, errCookedHeader
	}
	return h, rest, nil
}

// level returns the size of a mip level.
func (h *cookedHeader) level(n int) (width, height int) {
	return max(h.width>>n, 1), max(h.height>>n, 1)
}

func (h *cookedHeader) check(limits formats.Limits) error {
	if err := limits.CheckImage(h.width, h.height); err != nil {
		return err
	}
	const leastPicture = 512 // bytes, with its buffer rounded up
	var layer int64
	for n := range h.levels {
		width, height := h.level(n)
		layer += max(4*int64(width)*int64(height), leastPicture)
	}
	if layer > math.MaxInt64/int64(h.layers) {
		return limits.CheckBytes(-1)
	}
	return limits.CheckBytes(layer * int64(h.layers))
}

// cutBands finds every band before any pixels are allocated.
func (h *cookedHeader) cutBands(data []byte) (bands [][]byte, err error) {
	for range h.layers {
		for n := range h.levels {
			width, height := h.level(n)
			for left := width * height; left > 0; left -= band.MaxPixels {
				var b []byte
				if b, data, err = band.Cut(data, min(left, band.MaxPixels)); err != nil {
					return nil, err
				}
				bands = append(bands, b)
			}
		}
	}
	if len(data) > 0 {
		return nil, band.ErrInvalid
	}
	return bands, nil
}

// decodeCooked reads the cooked form into pooled memory, on every core if it is large.
func decodeCooked(data []byte, limits formats.Limits) (*Image, error) {
	h, data, err := cutCookedHeader(data)
	if err != nil {
		return nil, err
	}
	if err := h.check(limits); err != nil {
		return nil, err
	}
	bands, err := h.cutBands(data)
	if err != nil {
		return nil, err
	}
	img := &Image{Kind: Kind(h.kind), Layers: make([][]*image.NRGBA, h.layers), Padding: image.Pt(h.padX, h.padY)}
	for i := range img.Layers {
		img.Layers[i] = make([]*image.NRGBA, h.levels)
		for n := range h.levels {
			img.Layers[i][n] = img.newPicture(h.level(n))
		}
	}
	runs := img.runs()
	if h.width*h.height*h.layers > band.MaxPixels {
		return img, parallel.For(len(runs), func(i int) error {
			band.Decode(runs[i].pix, bands[i], runs[i].stride)
			return nil
		})
	}
	for i, r := range runs {
		band.Decode(r.pix, bands[i], r.stride)
	}
	return img, nil
}
