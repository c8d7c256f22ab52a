package typedjson

import (
	"bytes"
	"math"
	"strconv"

	"github.com/satchel/satchel/formats"
)

// Unpack returns the file that was packed, byte for byte if that was UTF-8.
func Unpack(packed []byte, limits formats.Limits) ([]byte, error) {
	root, runs, err := open(packed)
	if err != nil {
		return nil, err
	}
	p := printer{layout: &layoutReader{runs: runs}, most: limits.OrDefault().Bytes}
	if err := limits.CheckBytes(int64(p.layout.size(uint64(p.most)))); err != nil {
		return nil, err
	}
	p.value("", root)
	p.gap("")
	if err := limits.CheckBytes(int64(len(p.out))); err != nil {
		return nil, err
	}
	if p.layout.damaged || p.layout.count > 0 || len(p.layout.runs) > 0 {
		return nil, errDamaged
	}
	return p.out, nil
}

// compact returns v as JSON without white space.
func (v value) compact() []byte {
	p := printer{most: formats.Limits{}.OrDefault().Bytes}
	p.value("", v)
	return p.out
}

type printer struct {
	out    []byte
	layout *layoutReader // nil for the least that JSON needs
	most   int64         // a damaged float can print forty times its size
}

func (p *printer) gap(least string) {
	if p.layout == nil {
		p.out = append(p.out, least...)
	} else {
		p.out = append(p.out, p.layout.next()...)
	}
}

// separator is what JSON needs before an array's i'th element, or an object's i'th name or value.
func separator(tag byte, i int) string {
	switch {
	case i == 0:
		return ""
	case tag == tagObject && i%2 == 1:
		return ":"
	}
	return ","
}

func (p *printer) value(before string, v value) {
	p.gap(before)
	switch v.tag {
	case tagLiteral:
		p.out = append(p.out, v.body...)
		return
	case tagString:
		p.out = append(append(append(p.out, '"'), v.body...), '"')
		return
	}
	brackets := "[]"
	if v.tag == tagObject {
		brackets = "{}"
	}
	p.out = append(p.out, brackets[0])
	if v.tag == tagNumbers {
		p.numbers(v.numbers())
	} else {
		for i, rest := 0, v.body; len(rest) > 0; i++ {
			var inner value
			inner, rest = cut(rest)
			p.value(separator(v.tag, i), inner)
		}
	}
	p.gap("")
	p.out = append(p.out, brackets[1])
}

func (p *printer) numbers(v numbers) {
	n := v.length
	texts := v.spelling[min(n, len(v.spelling)):]
	for i := 0; i < n && int64(len(p.out)) <= p.most; i++ {
		p.gap(separator(v.tag, i))
		var word [1]uint64
		switch v.words(word[:], i); {
		case v.tag != tagFloat64:
			p.out = strconv.AppendInt(p.out, int64(word[0]), 10)
		case v.spelling[i] != spelledOut:
			p.out = appendFloat(p.out, math.Float64frombits(word[0]), v.spelling[i])
		default:
			var text []byte
			text, texts, _ = bytes.Cut(texts, []byte(","))
			p.out = append(p.out, text...)
		}
	}
}

func appendFloat(to []byte, f float64, spelling byte) []byte {
	if spelling == shortest {
		return strconv.AppendFloat(to, f, 'f', -1, 64)
	}
	return strconv.AppendFloat(to, f, 'f', int(spelling), 64)
}
