package inflate

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	maxCodeBits = 15
	tableBits   = 11
)

// A symbol holds all that the inner loop needs to know of one code: its length
// in the low byte, then the number of extra bits, a kind, and a value.
type symbol uint32

// The kinds of symbol. One with none of these set is invalid.
const (
	literal symbol = 1 << (12 + iota)
	span           // a length or a distance
	endOfBlock
)

func (s symbol) codeBits() uint  { return uint(s & 63) }
func (s symbol) extraBits() uint { return uint(s >> 8 & 15) }
func (s symbol) value() int      { return int(s >> 16) }

// The meaning of each number in the two alphabets (RFC 1951, section 3.2.5).
var letters, distances = func() (letters [288]symbol, distances [32]symbol) {
	for i := range 256 {
		letters[i] = literal | symbol(i)<<16
	}
	spans := func(symbols []symbol, base, group int) {
		for i := range symbols {
			extra := max(i/group-1, 0)
			symbols[i] = span | symbol(extra)<<8 | symbol(base)<<16
			base += 1 << extra
		}
	}
	letters[256] = endOfBlock
	spans(letters[257:285], 3, 4)
	letters[285] = span | 258<<16
	spans(distances[:30], 1, 2)
	return letters, distances
}()

// code is a canonical Huffman code.
type code struct {
	table [1 << tableBits]symbol // by the next bits of input; 0 for a longer code
	mask  uint64                 // selects those bits; small images need only a small table

	sorted [288]symbol          // in the order of their codes
	counts [maxCodeBits + 1]int // of the codes of each length
}

var fixedCodes = sync.OnceValue(func() *[2]code {
	var c [2]code
	run := func(length byte, n int) []byte { return slices.Repeat([]byte{length}, n) }
	c[0].build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), letters[:])
	c[1].build(run(5, 32), distances[:])
	return &c
})

// build makes the code in which alphabet[i] has lengths[i] bits, and reports whether there is one.
func (c *code) build(lengths []byte, alphabet []symbol) bool {
	c.counts = [maxCodeBits + 1]int{}
	for _, n := range lengths {
		if n != 0 {
			c.counts[n&maxCodeBits]++
		}
	}
	var next [maxCodeBits + 1]int
	total, longest, unused := 0, 0, 1
	for n := 1; n <= maxCodeBits; n++ {
		next[n] = total
		total += c.counts[n]
		if c.counts[n] > 0 {
			longest = n
		}
		if unused = 2*unused - c.counts[n]; unused < 0 {
			return false
		}
	}
	for i, n := range lengths {
		if n != 0 {
			c.sorted[next[n&maxCodeBits]] = alphabet[i] | symbol(n)
			next[n&maxCodeBits]++
		}
	}

	// Each further bit doubles the table, and the shorter codes fill both halves.
	c.table[0], c.mask = 0, 0
	word, rest := uint16(0), c.sorted[:total]
	for n := 1; n <= min(longest, tableBits); n++ {
		copy(c.table[c.mask+1:], c.table[:c.mask+1])
		c.mask = c.mask<<1 | 1
		for _, s := range rest[:c.counts[n]] {
			c.table[bits.Reverse16(word)] = s
			word += 1 << (16 - n)
		}
		rest = rest[c.counts[n]:]
	}
	return true
}

// short returns the symbol at the start of input, or 0 if it is not in the table.
func (c *code) short(input uint64) symbol { return c.table[input&c.mask&(1<<tableBits-1)] }

// long finds a symbol that is not in the table, or returns 0 if there is none.
func (c *code) long(input uint64) symbol {
	word, first, index := int(bits.Reverse16(uint16(input))), 0, 0
	for n := 1; n <= maxCodeBits; n++ {
		if i := word>>(16-n) - first; i < c.counts[n] {
			return c.sorted[index+i]
		}
		first, index = 2*(first+c.counts[n]), index+c.counts[n]
	}
	return 0
}
