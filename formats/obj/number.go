package obj

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// padding is how many bytes follow a chunk's last line end, so that digits can be read eight at a time.
const padding = 32

// countDigits returns how many digits start eight bytes of text.
func countDigits(word uint64) int {
	word ^= 0x3030303030303030
	return bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
}

// digitsValue returns the number that the first count bytes of word spell, for a count from 1 to 8.
func digitsValue(word uint64, count int) uint64 {
	word = word << (uint(-8*count) & 63) & 0x0f0f0f0f0f0f0f0f
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

func wordAt(text []byte, i int) uint64 { return binary.LittleEndian.Uint64(text[i : i+8]) }

var tens = [9]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

const (
	mostDigits = 19 // that fit in a uint64
	// Scaled by these powers of ten, any mantissa is within float32's normal range.
	leastPower, mostPower = -37, 19
)

var powers = func() (p [mostPower - leastPower + 1]float64) {
	for i := range p {
		p[i] = math.Pow10(i + leastPower)
	}
	return p
}()

// fastFloat reads the plain decimal at text[i], correctly rounded, and returns
// where it ends. For anything else it returns -1, and [slowFloat] decides.
func fastFloat(text []byte, i int) (float32, int) {
	var sign uint32
	if text[i] == '-' {
		sign = 1
	}
	i += int(sign)
	var mantissa uint64
	digits, power := -i, 0
	for ; text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits += i
	if text[i] == '.' {
		i++
		for count := 8; count == 8; {
			word := wordAt(text, i)
			if count = countDigits(word); count > 0 {
				mantissa, power, i = mantissa*tens[count]+digitsValue(word, count), power-count, i+count
			}
		}
		digits -= power
	}
	if text[i]|0x20 == 'e' {
		i++
		direction := 1
		if text[i] == '-' {
			direction = -1
		}
		if text[i] == '-' || text[i] == '+' {
			i++
		}
		count := countDigits(wordAt(text, i))
		if count == 0 {
			return 0, -1
		}
		power, i = power+direction*int(digitsValue(wordAt(text, i), count)), i+count
	}
	if text[i] > ' ' || digits == 0 || digits > mostDigits || power < leastPower || power > mostPower {
		return 0, -1
	}
	// The product is within a few units in float64's last place. Narrowing it
	// rounds as the exact value would, unless it is that near to a tie.
	product := float64(mantissa) * powers[power-leastPower]
	const dropped, margin = 29, 8
	if (math.Float64bits(product)-(1<<(dropped-1)-margin))&(1<<dropped-1) <= 2*margin {
		return 0, -1
	}
	return math.Float32frombits(math.Float32bits(float32(product)) | sign<<31), i
}

// slowFloat also takes a decimal comma. It gives NaN for every way in which C
// libraries print what is not finite: "nan", "-nan(ind)", "1.#QNAN", "inf".
func slowFloat(word string) (float32, bool) {
	lower := strings.ToLower(strings.TrimLeft(word, "+-"))
	if strings.HasPrefix(lower, "nan") || strings.HasPrefix(lower, "inf") || strings.HasPrefix(lower, "1.#") {
		return float32(math.NaN()), true
	}
	v, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 32)
	return float32(v), err == nil
}
