package sound

import (
	"fmt"
	"math"
	"slices"
)

// setADPCM prepares for the encodings of four bits a sample, in blocks that start afresh.
func (w *wav) setADPCM(tag uint16, bits, channels int) error {
	if bits != 4 {
		return unsupported(fmt.Sprintf("%d-bit ADPCM", bits))
	}
	decode, header := imaBlock, 4*channels
	if tag == tagMSADPCM {
		var predictors [][2]int
		for pairs := w.format[min(22, len(w.format)):]; len(pairs) >= 4; pairs = pairs[4:] {
			predictors = append(predictors, [2]int{int(int16(w.order.Uint16(pairs))), int(int16(w.order.Uint16(pairs[2:])))})
		}
		if len(predictors) == 0 {
			return fmt.Errorf("its %d-byte format has no ADPCM coefficients", len(w.format))
		}
		header = 7 * channels
		decode = func(dst []float32, block []byte, channels int) []float32 {
			return msBlock(dst, block, channels, predictors)
		}
	}
	if w.blockSize < header {
		return fmt.Errorf("its ADPCM blocks have only %d bytes", w.blockSize)
	}
	w.blockFrames = len(decode(nil, make([]byte, w.blockSize), channels)) / channels
	w.convert = func(dst []float32, blocks []byte) []float32 {
		for block := range slices.Chunk(blocks, w.blockSize) {
			if len(block) >= header {
				dst = decode(dst, block, channels)
			}
		}
		return dst
	}
	return nil
}

var imaSteps = [...]int{
	7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
	118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
	1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
	6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
}

// imaBlock appends a block in which the channels take turns, four bytes at a time.
func imaBlock(dst []float32, block []byte, channels int) []float32 {
	coded := (len(block)/(4*channels) - 1) * 8
	dst, out := extend(dst, (1+coded)*channels)
	for c := range channels {
		sample, index := int(int16(le.Uint16(block[4*c:]))), int(block[4*c+2])
		out[c] = float32(sample) / (1 << 15)
		for i := range coded {
			code := int(block[4*((1+i/8)*channels+c)+i%8/2] >> (i % 2 * 4) & 15)
			index = max(0, min(index, len(imaSteps)-1))
			step := imaSteps[index]
			change := step>>3 + step>>2*(code&1) + step>>1*(code>>1&1) + step*(code>>2&1)
			if code&8 != 0 {
				change = -change
			}
			sample = clampInt16(sample + change)
			index += [8]int{-1, -1, -1, -1, 2, 4, 6, 8}[code&7]
			out[(1+i)*channels+c] = float32(sample) / (1 << 15)
		}
	}
	return dst
}

var msAdaptation = [16]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}

// msBlock appends a block in which the channels take turns, a sample at a time.
func msBlock(dst []float32, block []byte, channels int, predictors [][2]int) []float32 {
	codes := block[7*channels:]
	dst, out := extend(dst, (2+2*len(codes)/channels)*channels)
	for c := range channels {
		field := func(i int) int { return int(int16(le.Uint16(block[channels+2*(i*channels+c):]))) }
		weights := predictors[min(int(block[c]), len(predictors)-1)]
		step, last, before := field(0), field(1), field(2)
		out[c], out[channels+c] = float32(before)/(1<<15), float32(last)/(1<<15)
		for i := c; i < len(out)-2*channels; i += channels {
			code := codes[i/2] << (i % 2 * 4) >> 4
			last, before = clampInt16((last*weights[0]+before*weights[1])>>8+int(int8(code<<4)>>4)*step), last
			step = max(16, min(step*msAdaptation[code]>>8, 1<<21))
			out[2*channels+i] = float32(last) / (1 << 15)
		}
	}
	return dst
}

func clampInt16(n int) int { return max(math.MinInt16, min(n, math.MaxInt16)) }
