package band

import (
	"bytes"
	"encoding/binary"
)

var le = binary.LittleEndian

// opaqueBlack stands in for the neighbours that a pixel lacks, so that an opaque picture needs no alpha plane.
const opaqueBlack = 0xFF000000

// zeros is a plane that is left out.
var zeros [MaxPixels]byte

// planes holds the steps from each pixel to the next in red less green, green, blue less green, and alpha.
type planes [4][]byte

func (p *planes) from(i int) *planes { return &planes{p[0][i:], p[1][i:], p[2][i:], p[3][i:]} }

// splitPlanes returns a band's first byte, and then those planes of pix that are not all zero.
func splitPlanes(layout byte, pix []byte) []byte {
	n := len(pix) / 4
	all := make([]byte, 4*n)
	var r, g, b, a byte = 0, 0, 0, 255
	for i := range n {
		p := pix[4*i:][:4]
		step := p[1] - g
		all[i], all[n+i], all[2*n+i], all[3*n+i] = p[0]-r-step, step, p[2]-b-step, p[3]-a
		r, g, b, a = p[0], p[1], p[2], p[3]
	}
	band := []byte{layout}
	for c := range 4 {
		if plane := all[c*n:][:n]; !bytes.Equal(plane, zeros[:n]) {
			band = append(band, plane...)
			band[0] |= 16 << c
		}
	}
	return band
}

// mergePlanes undoes splitPlanes. It returns what follows the planes in data.
func mergePlanes(pix []byte, stored byte, data []byte) []byte {
	n := len(pix) / 4
	var p planes
	for c := range p {
		if p[c] = zeros[:n]; stored>>c&1 != 0 {
			p[c], data = data[:n], data[n:]
		}
	}
	if done := sumPlanesVector(pix, &p); done == 0 {
		sumPlanes(pix, &p, opaqueBlack)
	} else {
		sumPlanes(pix[4*done:], p.from(done), le.Uint32(pix[4*done-4:]))
	}
	return data
}

// sumPlanes fills pix with the running sum of p's steps, going on from the pixel before.
func sumPlanes(pix []byte, p *planes, before uint32) {
	n := len(pix) / 4
	reds, greens, blues, alphas := p[0][:n], p[1][:n], p[2][:n], p[3][:n]
	r, g, b, a := byte(before), byte(before>>8), byte(before>>16), byte(before>>24)
	for i, step := range greens {
		r, g, b, a = r+reds[i]+step, g+step, b+blues[i]+step, a+alphas[i]
		le.PutUint32(pix[4*i:4*i+4], uint32(r)|uint32(g)<<8|uint32(b)<<16|uint32(a)<<24)
	}
}

// subtractRows returns each pixel less the one above it, plus opaque black. The first row stays as it is.
func subtractRows(pix []byte, stride int) []byte {
	out := bytes.Clone(pix)
	for i := stride; i < len(pix); i += 4 {
		p, above := out[i:i+4], pix[i-stride:][:4]
		p[0], p[1], p[2], p[3] = p[0]-above[0], p[1]-above[1], p[2]-above[2], p[3]-above[3]+255
	}
	return out
}

// addRows undoes subtractRows in place.
func addRows(pix []byte, stride int) {
	if stride < len(pix) {
		addRowsPlain(pix[addRowsVector(pix, stride):], stride)
	}
}

// addRowsPlain adds four bytes at once: it keeps each one's top bit out of the sum, so that none carries into the next.
func addRowsPlain(pix []byte, stride int) {
	const top = 0x80808080
	for i := stride; i < len(pix); i += 4 {
		a, b := le.Uint32(pix[i:i+4]), le.Uint32(pix[i-stride:i-stride+4])
		le.PutUint32(pix[i:i+4], ((a&^top+b&^top)^(a^b)&top)-opaqueBlack)
	}
}
