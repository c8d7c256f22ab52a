package texture

// fillAlpha makes pixels opaque.
func fillAlpha(pix []byte) {
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 255
	}
}

// fillUnusedAlpha makes pixels opaque if all are invisible. It is for headers
// that do not say whether the fourth channel is alpha or padding.
func fillUnusedAlpha(pix []byte) {
	for i := 3; i < len(pix); i += 4 {
		if pix[i] != 0 {
			return
		}
	}
	fillAlpha(pix)
}

// straighten turns premultiplied alpha into straight.
func straighten(pix []byte) {
	for ; len(pix) >= 4; pix = pix[4:] {
		if a := int(pix[3]); a != 0 && a != 255 {
			for i, v := range pix[:3] {
				pix[i] = byte(min((int(v)*255+a/2)/a, 255))
			}
		}
	}
}
