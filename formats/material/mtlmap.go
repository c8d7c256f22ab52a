package material

import (
	"fmt"
	"strings"
)

// numericOptions says how many numbers each option takes at most.
var numericOptions = map[string]int{"-o": 3, "-s": 3, "-t": 3, "-mm": 2, "-bm": 1, "-boost": 1, "-texres": 1}

// wordOptions each take one word.
var wordOptions = map[string]bool{
	"-blendu": true, "-blendv": true, "-cc": true, "-clamp": true, "-imfchan": true, "-type": true, "-colorspace": true,
}

// parseMap reads a texture statement's file name, which may hold spaces, and
// the options before and after it. The face is the value of -type.
func parseMap(s string) (m Map, face string, err error) {
	m = NewMap("")
	for s != "" {
		word, rest := cutWord(s)
		switch option := strings.ToLower(word); {
		case wordOptions[option]:
			word, s = cutWord(rest)
			switch word = strings.ToLower(word); option {
			case "-clamp":
				m.Clamp = word == "on"
			case "-imfchan":
				m.Channel = word
			case "-type":
				face = word
			}
		case numericOptions[option] > 0:
			if s, err = m.setNumbers(option, rest); err != nil {
				return m, "", err
			}
		case m.File != "":
			return m, "", fmt.Errorf("%q follows the file name %q", s, m.File)
		default:
			m.File, s = cutFileName(s)
		}
	}
	return m, face, nil
}

func (m *Map) setNumbers(option, s string) (rest string, err error) {
	var values []float32
	for len(values) < numericOptions[option] {
		word, rest := cutWord(s)
		v, ok := parseNumber(word)
		if !ok {
			break
		}
		values, s = append(values, float32(v)), rest
	}
	if len(values) == 0 {
		return "", fmt.Errorf("option %s needs a number", option)
	}
	switch option {
	case "-o":
		copy(m.Offset[:], values)
	case "-s":
		copy(m.Scale[:], values)
	case "-bm":
		m.Bump = values[0]
	case "-mm":
		if m.Base = values[0]; len(values) > 1 {
			m.Gain = values[1]
		}
	}
	return s, nil
}

// cutFileName takes a quoted name, or all up to the first option after an extension.
func cutFileName(s string) (name, rest string) {
	if quoted, ok := strings.CutPrefix(s, `"`); ok {
		name, rest, _ = strings.Cut(quoted, `"`)
		return name, strings.TrimSpace(rest)
	}
	for rest = s; rest != ""; {
		var word string
		word, rest = cutWord(rest)
		next, _ := cutWord(rest)
		if next = strings.ToLower(next); strings.Contains(word, ".") && (wordOptions[next] || numericOptions[next] > 0) {
			break
		}
	}
	return strings.TrimSpace(s[:len(s)-len(rest)]), rest
}
