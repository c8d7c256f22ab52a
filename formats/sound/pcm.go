package sound

import (
	"fmt"
	"math"
	"slices"
)

// setPCM prepares for the encodings in which every sample stands alone.
func (w *wav) setPCM(tag uint16, bits, channels int) error {
	// Samples sit at the top of their containers, whose width only the block size gives.
	width := (bits + 7) / 8
	if padded := w.blockSize / channels; width == 3 && padded == 4 {
		width = padded
	}
	convert := pcmConverter(tag, width)
	if convert == nil {
		return unsupported(fmt.Sprintf("WAV with %d-bit samples in encoding %#x", bits, tag))
	}
	w.blockSize, w.blockFrames = width*channels, 1
	var swapped []byte
	w.convert = func(dst []float32, blocks []byte) []float32 {
		if w.order == be {
			swapped = append(swapped[:0], blocks...)
			for sample := range slices.Chunk(swapped, width) {
				slices.Reverse(sample)
			}
			blocks = swapped
		}
		dst = resize(dst, len(blocks)/w.blockSize*channels)
		convert(dst, blocks)
		return dst
	}
	return nil
}

// pcmConverter returns the function that fills dst from little-endian samples, or nil.
func pcmConverter(tag uint16, width int) func(dst []float32, src []byte) {
	switch {
	case tag == tagPCM && width == 1:
		return byTable(func(b byte) int { return (int(b) - 128) << 8 })
	case tag == tagALaw && width == 1:
		return byTable(aLaw)
	case tag == tagMuLaw && width == 1:
		return byTable(muLaw)
	case tag == tagPCM && width == 2:
		return fromInt16
	case tag == tagPCM && width >= 3 && width <= 8:
		return func(dst []float32, src []byte) {
			for i := range dst { // a float32 holds no more than the top three bytes
				top := src[(i+1)*width-3:][:3]
				dst[i] = float32(int32(top[0])|int32(top[1])<<8|int32(int8(top[2]))<<16) / (1 << 23)
			}
		}
	case tag == tagFloat && width == 4:
		return func(dst []float32, src []byte) {
			for i := range dst {
				dst[i] = math.Float32frombits(le.Uint32(src[4*i:]))
			}
			clip(dst)
		}
	case tag == tagFloat && width == 8:
		return func(dst []float32, src []byte) {
			for i := range dst {
				dst[i] = float32(math.Float64frombits(le.Uint64(src[8*i:])))
			}
			clip(dst)
		}
	}
	return nil
}

func fromInt16(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = float32(int16(le.Uint16(src[2*i:]))) / (1 << 15)
	}
}

// byTable converts bytes, given the 16-bit sample that each stands for.
func byTable(expand func(byte) int) func([]float32, []byte) {
	var table [256]float32
	for b := range table {
		table[b] = float32(expand(byte(b))) / (1 << 15)
	}
	return func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = table[src[i]]
		}
	}
}

// aLaw and muLaw expand the tiny floating-point numbers of ITU-T G.711.
func aLaw(b byte) int {
	b ^= 0x55
	magnitude := int(b&15)<<4 + 8
	if exponent := b >> 4 & 7; exponent > 0 {
		magnitude = (magnitude + 256) << (exponent - 1)
	}
	if b&0x80 == 0 {
		return -magnitude
	}
	return magnitude
}

func muLaw(b byte) int {
	const bias = 132
	b = ^b
	magnitude := (int(b&15)<<3+bias)<<(b>>4&7) - bias
	if b&0x80 != 0 {
		return -magnitude
	}
	return magnitude
}
