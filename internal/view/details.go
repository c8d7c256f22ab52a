package view

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"github.com/satchel/satchel/internal/inspect"
)

// detailsColumns is the width of the details, in characters.
const detailsColumns = 36

// line is a line of the details.
type line struct {
	text   string
	color  color.RGBA
	link   int    // counts the links from 1; 0 for plain text
	follow func() // of a link
}

// details is the column that describes the chosen asset.
type details struct {
	scroller
	lines []line
	links int
	focus int // the link that Enter follows, or 0
}

func (d *details) set(paragraphs []line) {
	d.lines, d.links = nil, 0
	for _, p := range paragraphs {
		if p.follow != nil {
			d.links++
			p.link = d.links
		}
		for _, p.text = range wrap(inspect.Lines(p.text), detailsColumns) {
			d.lines = append(d.lines, p)
		}
	}
	d.focus = min(d.focus, d.links)
	d.scrollTo(d.top, len(d.lines))
}

// moveFocus goes round the links, by way of none.
func (d *details) moveFocus(by int) {
	d.focus = (d.focus + by + d.links + 1) % (d.links + 1)
	d.keepInSight(max(d.focused(), 0), len(d.lines))
}

// focused returns the first line of the link that has the focus, or -1.
func (d *details) focused() int {
	for i, l := range d.lines {
		if l.link == d.focus && l.link != 0 {
			return i
		}
	}
	return -1
}

// describe returns the details of the asset on show.
func (v *viewer) describe() (lines []line) {
	section := func(title string, c color.RGBA, items []string, follow func(string)) {
		if len(items) > 0 {
			lines = append(lines, line{}, line{text: title, color: dim})
		}
		for _, item := range items {
			l := line{text: item, color: c}
			if follow != nil {
				l.follow = func() { follow(item) }
			}
			lines = append(lines, l)
		}
	}
	if e, s := v.entry, v.subject; e != nil {
		size := fmt.Sprintf("%s, %s", cmp.Or(s.info.Type, e.Type), inspect.Bytes(e.Size))
		if e.Stored != 0 && e.Stored != e.Size {
			size += fmt.Sprintf(" (%s stored)", inspect.Bytes(e.Stored))
		}
		lines = []line{{text: e.name, color: gold}, {text: size, color: bright}}
		for _, fact := range v.preview.facts {
			lines = append(lines, line{text: fact, color: bright})
		}
		var variants, flags []string
		for _, other := range e.variants {
			if other != e {
				variants = append(variants, other.name)
			}
		}
		if e.Flags != "" {
			flags = []string{string(e.Flags)}
		}
		section("Faults", red, v.library.faults.of(e.name), nil)
		section("Import flags", bright, flags, nil)
		section("Other variants", blue, variants, v.goTo)
		section("Tags", blue, e.Tags, func(tag string) { v.list.search(tagWord(tag)) })
		section("Needs", blue, s.info.Dependencies, v.goTo)
		section("From", bright, []string{e.source}, nil)
	}
	section("Faults in the sources", red, v.list.catalog.warnings, nil)
	return lines
}

// wrap breaks text into lines of so many characters, after a space or slash where it can.
func wrap(text string, columns int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		rest := []rune(paragraph)
		for len(rest) > columns {
			n := columns
			for n > 0 && rest[n-1] != ' ' && rest[n-1] != '/' {
				n--
			}
			n = cmp.Or(n, columns)
			lines, rest = append(lines, string(rest[:n])), rest[n:]
		}
		lines = append(lines, string(rest))
	}
	return lines
}
