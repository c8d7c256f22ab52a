package view

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"image"
	"strconv"
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
)

// sourcePreview shows the start of a file, as numbered lines or else in hexadecimal.
func sourcePreview(data []byte) preview {
	const mostBinary, mostColumns = 64 << 10, 1000
	content := formats.Text(data)
	binary := bytes.IndexByte(content, 0) >= 0
	shown := len(data)
	var lines []string
	if binary {
		shown = min(shown, mostBinary)
		for row := range strings.Lines(hex.Dump(data[:shown])) {
			lines = append(lines, strings.TrimSpace(row[4:])) // four digits are enough for the offset
		}
	} else {
		all := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
		for i, l := range all {
			l = fmt.Sprintf("%*d  %s", len(strconv.Itoa(len(all))), i+1, strings.ReplaceAll(l, "\t", "    "))
			lines = append(lines, wrap(strings.Map(withoutControls, l), mostColumns)...)
		}
	}
	if shown < len(data) || shown == mostSource {
		lines = append(lines, "", "The rest is not shown.")
	}
	return preview{draw: func(s *stage) {
		if len(data) == 0 {
			return
		}
		s.scroll(len(lines) * s.cell.Y)
		first := -s.pan.Y / s.cell.Y
		for i := first; i < min(first+s.rows(s.area)+2, len(lines)); i++ {
			_, at := s.row(s.area.Add(s.pan), i)
			s.write(s.dst, lines[i], at, bright)
		}
	}}
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}

var specimen = []struct {
	size float64
	text string
}{
	{28, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
	{28, "abcdefghijklmnopqrstuvwxyz"},
	{28, "0123456789 .,:;!?&@#%()[]{}"},
	{28, "ÀÉÎõüßçñ Ελλάδα Київ 日本語 한글"},
	{10, pangram}, {12, pangram}, {16, pangram}, {24, pangram}, {36, pangram}, {56, pangram}, {80, pangram},
}

const pangram = "Sphinx of black quartz, judge my vow"

func fontPreview(f *asset.Font) preview {
	var p preview
	for _, source := range f.Sources {
		p.choices = append(p.choices, source.Metadata().Family)
	}
	p.draw = func(s *stage) {
		at := s.area.Min.Add(s.pan).Add(s.cell)
		for _, l := range specimen {
			face := &text.GoTextFace{Source: f.Sources[s.choice], Size: l.size * s.scale * min(s.zoom, 4)}
			op := new(text.DrawOptions)
			op.GeoM.Translate(float64(at.X), float64(at.Y))
			op.ColorScale.ScaleWithColor(bright)
			text.Draw(s.dst, l.text, face, op)
			at = at.Add(image.Pt(0, int(1.5*face.Size)))
		}
		s.scroll(at.Y - s.pan.Y - s.area.Min.Y)
	}
	return p
}
