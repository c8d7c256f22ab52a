package table

import (
	"errors"
	"fmt"
	"strings"
)

var errNotNumber = errors.New("is not a number")

// decimalMark returns the mark that a number has to be using for its
// fraction, or 0 where it has no marks or, like 1,234, could mean either.
func decimalMark(number string) byte {
	last := strings.LastIndexAny(number, ".,")
	if last < 0 || strings.Trim(number, "0123456789.,+-eE%") != "" {
		return 0
	}
	mark, whole := number[last], strings.TrimLeft(number[:last], "+-")
	switch {
	case strings.IndexByte(whole, mark) >= 0:
		if !grouped(number, mark) {
			return 0 // a date, a version or a list
		}
		return otherMark(mark)
	case grouped(number, mark):
		return 0
	}
	return mark
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// grouped reports whether mark splits a whole number into thousands.
func grouped(number string, mark byte) bool {
	groups := strings.Split(strings.TrimLeft(number, "+-"), string(mark))
	for i, group := range groups {
		if strings.Trim(group, "0123456789") != "" || len(group) != 3 && (i > 0 || group == "" || len(group) > 3) {
			return false
		}
	}
	return groups[0][0] != '0'
}

// surveyMark returns the one decimal mark that the numeric columns show, or 0.
func (d *decoder) surveyMark() byte {
	var seen [256]bool
	for _, r := range d.rows {
		for i, cell := range r.cells {
			// A plain number can only show the point, so one that does is enough.
			if (d.numeric == nil || i < len(d.numeric) && d.numeric[i]) && (!seen['.'] || !isPlain(cell)) {
				seen[decimalMark(strings.TrimSpace(cell))] = true
			}
		}
	}
	switch {
	case seen[','] == seen['.']:
		return 0
	case seen[',']:
		return ','
	}
	return '.'
}

// pointIsDecimal reports whether 1.234 has a fraction in this table.
func (d *decoder) pointIsDecimal() bool {
	return d.usualMark() == '.' || d.usualMark() == 0 && d.separator != ';'
}

// isPlain reports whether a cell has only digits, minus signs and at most one point.
func isPlain(cell string) bool {
	points := 0
	for _, c := range []byte(cell) {
		if c == '.' {
			points++
		} else if c-'0' > 9 && c != '-' {
			return false
		}
	}
	return points <= 1
}

// plainNumber respells a cell as strconv reads numbers.
func (d *decoder) plainNumber(cell string, wantsWhole bool) (string, error) {
	if mayBeThousands := len(cell) > 4 && cell[len(cell)-4] == '.'; isPlain(cell) && (!mayBeThousands || d.pointIsDecimal()) {
		return cell, nil
	}
	cell, percent := strings.CutSuffix(cell, "%")
	spaced := strings.Map(func(r rune) rune {
		if strings.ContainsRune("\u00a0\u202f'’", r) {
			return ' '
		}
		return r
	}, strings.Replace(strings.TrimSpace(cell), "−", "-", 1))
	number := strings.ReplaceAll(spaced, " ", "")
	if strings.Trim(number, "0123456789.,+-eE") != "" {
		return "", errNotNumber
	}
	mark := decimalMark(number)
	if last := strings.LastIndexAny(number, ".,"); mark == 0 && last >= 0 {
		if !grouped(number, number[last]) {
			return "", errNotNumber
		}
		switch mark = d.usualMark(); {
		case mark != 0:
		case d.separator != ';' && (number[last] == '.' || wantsWhole):
			mark = '.'
		default:
			return "", fmt.Errorf("may have a fraction or thousands; write %s0 or %s", number, number[:last]+number[last+1:])
		}
	}
	mark = max(mark, ',') // which one makes no difference where there is none
	whole, fraction, hasFraction := strings.Cut(strings.ReplaceAll(spaced, " ", string(otherMark(mark))), string(mark))
	if strings.ContainsAny(whole, ".,") && !grouped(whole, otherMark(mark)) {
		return "", errNotNumber
	}
	if number = strings.ReplaceAll(whole, string(otherMark(mark)), ""); hasFraction {
		number += "." + fraction
	}
	if percent {
		number += "e-2"
	}
	return number, nil
}
