package png

import (
	"bytes"
	"encoding/binary"
)

// palette holds RGBA pixels as little-endian words.
type palette [256]uint32

const (
	opaque    = 0xff << 24
	greyToRGB = 0x010101
)

// fillPalette gives a colour to each value of a pixel that has a byte or less.
func (f *File) fillPalette(colors *palette) {
	if f.channels > 1 || f.depth > 8 {
		return
	}
	used := colors[:1<<f.depth]
	if f.colorType == grey {
		for i := range used {
			used[i] = opaque | uint32(i*255/(len(used)-1))*greyToRGB
		}
		if len(f.clear) >= 2 {
			used[int(f.clear[1])%len(used)] &^= opaque
		}
		return
	}
	for i := range used {
		used[i] = opaque
		if i < len(f.clear) {
			used[i] = uint32(f.clear[i]) << 24
		}
		if c := f.palette[min(3*i, len(f.palette)):]; len(c) >= 3 {
			used[i] |= uint32(c[0]) | uint32(c[1])<<8 | uint32(c[2])<<16
		}
	}
}

// expand turns a row into RGBA.
func (f *File) expand(dst, src []byte, colors *palette) {
	switch {
	case f.depth < 8:
		expandPacked(dst, src, uint(f.depth), colors)
	case f.depth == 8 && f.channels == 1:
		expandIndices(dst, src, colors)
	case f.depth == 8 && f.colorType == rgb && f.clear == nil:
		expandRGB(dst, src)
	case f.depth == 8 && f.colorType == greyAlpha:
		for i := 0; i+1 < len(src); i += 2 {
			binary.LittleEndian.PutUint32(dst[2*i:], uint32(src[i])*greyToRGB|uint32(src[i+1])<<24)
		}
	default:
		f.expandSamples(dst, src)
	}
}

func expandPacked(dst, src []byte, depth uint, colors *palette) {
	for _, b := range src {
		for left := uint(8); left > 0 && len(dst) >= 4; left -= depth {
			binary.LittleEndian.PutUint32(dst, colors[b>>((8-depth)&7)])
			dst, b = dst[4:], b<<(depth&7)
		}
	}
}

func expandIndices(dst, src []byte, colors *palette) {
	i := 0
	for ; i+4 <= len(src); i += 4 {
		d, s := (*[16]byte)(dst[4*i:]), (*[4]byte)(src[i:])
		binary.LittleEndian.PutUint32(d[0:], colors[s[0]])
		binary.LittleEndian.PutUint32(d[4:], colors[s[1]])
		binary.LittleEndian.PutUint32(d[8:], colors[s[2]])
		binary.LittleEndian.PutUint32(d[12:], colors[s[3]])
	}
	for ; i < len(src); i++ {
		binary.LittleEndian.PutUint32(dst[4*i:], colors[src[i]])
	}
}

func expandRGB(dst, src []byte) {
	for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[8:], src[6:] {
		two := binary.LittleEndian.Uint64(src)
		binary.LittleEndian.PutUint64(dst, two&0xffffff|two>>24<<32|opaque<<32|opaque)
	}
	for ; len(src) >= 3; dst, src = dst[4:], src[3:] {
		dst[0], dst[1], dst[2], dst[3] = src[0], src[1], src[2], 255
	}
}

// expandSamples takes any pixels of whole bytes. Of 16 bits it keeps the upper 8.
func (f *File) expandSamples(dst, src []byte) {
	step := f.depth / 8
	size, g, b := step*f.channels, 0, 0
	if f.channels >= 3 {
		g, b = step, 2*step
	}
	hasAlpha := f.channels%2 == 0
	key := make([]byte, 0, 6) // the one pixel that is transparent
	for i := 0; !hasAlpha && i < f.channels && len(f.clear) >= 2*f.channels; i++ {
		key = append(key, f.clear[2*i+2-step:2*i+2]...)
	}
	for ; len(dst) >= 4; dst, src = dst[4:], src[size:] {
		dst[0], dst[1], dst[2], dst[3] = src[0], src[g], src[b], 255
		if hasAlpha {
			dst[3] = src[size-step]
		} else if bytes.Equal(src[:size], key) {
			dst[3] = 0
		}
	}
}
