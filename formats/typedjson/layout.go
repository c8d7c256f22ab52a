package typedjson

import (
	"bytes"
	"encoding/binary"
)

// A layout holds the gap before each token, and after the last: commas, colons,
// white space and comments. Equal gaps in a row are one run: a uvarint count,
// a uvarint size, and the gap. Only unpacking reads it.

type layoutWriter struct {
	runs  []byte
	gap   []byte
	count uint64
}

func (w *layoutWriter) add(gap []byte) {
	if !bytes.Equal(gap, w.gap) {
		w.flush()
		w.gap = gap
	}
	w.count++
}

func (w *layoutWriter) flush() {
	if w.count > 0 {
		w.runs = append(binary.AppendUvarint(binary.AppendUvarint(w.runs, w.count), uint64(len(w.gap))), w.gap...)
	}
	w.count = 0
}

type layoutReader struct {
	runs    []byte
	gap     []byte
	count   uint64
	damaged bool
}

func (r *layoutReader) next() []byte {
	if r.count == 0 {
		count, n := binary.Uvarint(r.runs)
		size, m := binary.Uvarint(r.runs[max(n, 0):])
		if n <= 0 || m <= 0 || count == 0 || size > uint64(len(r.runs)-n-m) {
			r.damaged = true
			return nil
		}
		r.count, r.gap, r.runs = count, r.runs[n+m:][:size], r.runs[n+m:][size:]
	}
	r.count--
	return r.gap
}

// size returns the length of all the gaps, or more than most.
func (r layoutReader) size(most uint64) (total uint64) {
	for len(r.runs) > 0 && !r.damaged && total <= most {
		size := uint64(len(r.next()))
		if size > 0 && r.count >= most/size {
			return most + 1
		}
		total, r.count = total+size*(r.count+1), 0
	}
	return total
}
