package view

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/satchel/satchel/formats"
)

// scroller is a window on a number of lines.
type scroller struct{ top, height int }

func (s *scroller) scrollTo(top, lines int) { s.top = max(min(top, lines-s.height), 0) }

// keepInSight scrolls as little as it can to show a line.
func (s *scroller) keepInSight(line, lines int) {
	s.scrollTo(min(max(s.top, line-s.height+1), line), lines)
}

// list is the entries that the search matches, of which one is chosen.
type list struct {
	scroller
	catalog *catalog
	query   string
	rows    []*entry
	chosen  int
}

func (l *list) current() *entry {
	if len(l.rows) == 0 {
		return nil
	}
	return l.rows[l.chosen]
}

func (l *list) choose(row int) {
	l.chosen = max(min(row, len(l.rows)-1), 0)
	l.keepInSight(l.chosen, len(l.rows))
}

// search chooses the entry that the query names in full, or else the same one as before, or else the first.
func (l *list) search(query string) {
	was := l.current()
	l.query, l.rows = query, matching(l.catalog.entries, query)
	l.choose(slices.Index(l.rows, cmp.Or(find(l.rows[:min(len(l.rows), 1000)], query), was))) // a full name matches few
}

// replace takes a newer catalog. If the chosen asset is gone, its neighbour takes its place.
func (l *list) replace(c *catalog) {
	was := l.current()
	l.catalog, l.rows = c, matching(c.entries, l.query)
	if i := slices.IndexFunc(l.rows, func(e *entry) bool { return was != nil && e.name == was.name }); i >= 0 {
		l.top, l.chosen = l.top+i-l.chosen, i
	}
	l.chosen = max(min(l.chosen, len(l.rows)-1), 0)
	l.scrollTo(l.top, len(l.rows))
}

// reveal chooses an asset by name, and clears a search that hides it.
func (l *list) reveal(name string) bool {
	e := find(l.catalog.entries, name)
	if e == nil {
		return false
	}
	if !slices.Contains(l.rows, e) {
		l.search("")
	}
	l.choose(slices.Index(l.rows, e))
	return true
}

// matching returns the entries that every word of the query matches.
func matching(entries []*entry, query string) []*entry {
	rows := slices.Clone(entries)
	for word := range strings.FieldsSeq(query) {
		matches := matcher(word)
		rows = slices.DeleteFunc(rows, func(e *entry) bool { return !matches(e) })
	}
	return rows
}

// tagWord spells a tag as one word of a query.
func tagWord(tag string) string { return "#" + strings.ReplaceAll(strings.ToLower(tag), " ", "_") }

// matcher reads a word as the start of a "#tag" or "type:name", as a piece of a name,
// or as a glob, which without a slash applies in every folder.
func matcher(word string) func(*entry) bool {
	folded := formats.Fold("a" + word + "a") // the ends keep Fold from cleaning away a slash or a dot
	folded = strings.TrimSuffix(strings.TrimPrefix(folded, "a"), "a")
	if start := strings.ToLower(word); start[0] == '#' {
		return func(e *entry) bool {
			return slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.HasPrefix(tagWord(tag), start) })
		}
	}
	if start, ok := strings.CutPrefix(strings.ToLower(word), "type:"); ok {
		return func(e *entry) bool { return strings.HasPrefix(e.Type.String(), start) }
	}
	if strings.ContainsAny(word, "*?") {
		if strings.Contains(folded, "/") {
			return func(e *entry) bool { return doublestar.MatchUnvalidated(folded, e.folded) }
		}
		return func(e *entry) bool { return doublestar.MatchUnvalidated(folded, path.Base(e.folded)) }
	}
	return func(e *entry) bool { return strings.Contains(e.folded, folded) }
}
