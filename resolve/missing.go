package resolve

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/sorting"
)

// NotFoundError says that nothing has a key. It wraps [fs.ErrNotExist].
type NotFoundError struct {
	Key   string
	Tried []string // what Key was taken to mean: several paths, if it is a reference
	in    *Namespace
}

// Unwrap returns fs.ErrNotExist.
func (*NotFoundError) Unwrap() error { return fs.ErrNotExist }

// Error names the mounts and suggests near keys. That search is left until now
// because most misses are never printed.
func (e *NotFoundError) Error() string {
	var why string
	if e.in.Unmounted != nil {
		why = ": " + e.in.Unmounted.Error()
	}
	if len(e.in.Mounts) == 0 {
		return "not found: nothing is mounted" + why
	}
	var places []string
	for _, m := range e.in.Mounts {
		places = append(places, m.Location)
		if warnings := formats.Describe(m.Container).Warnings; len(warnings) > 0 {
			why += fmt.Sprintf("; %s has a fault that may hide it: %v", m.Location, warnings[0])
		}
	}
	return "not found in " + strings.Join(places, ", ") + e.hint() + why
}

func (e *NotFoundError) hint() string {
	var others []string
	for _, m := range e.in.Mounts {
		entries, _ := m.lookup(formats.Clean(e.Key))
		for _, entry := range entries {
			if entry.Removed {
				return fmt.Sprintf(" (%s removes it)", m.Location)
			}
			others = append(others, fmt.Sprintf("%q", entry.Name()))
		}
	}
	if len(others) > 0 {
		return fmt.Sprintf(" (there is only %s; this is %s)", strings.Join(others, ", "), strings.TrimSpace(e.in.Platform.String()+" "+e.in.Locale))
	}
	if inside, _ := e.in.Under(e.Key); len(inside) > 0 {
		return " (it is a folder)"
	}
	if near := e.in.suggest(formats.Fold(e.Key)); len(near) > 0 {
		return fmt.Sprintf(" (did you mean %s?)", strings.Join(near, " or "))
	}
	return ""
}

// suggestions are the near keys found so far, by folded key.
type suggestions struct {
	mu    sync.Mutex
	byKey map[string][]string
}

// suggest returns the keys near folded. Each search compares it with every key,
// so when very many are missing only the first are searched for.
func (n *Namespace) suggest(folded string) []string {
	const fewestSearches, mostComparisons = 16, 1 << 20
	all, err := n.list()
	if err != nil || len(folded) > 1024 {
		return nil
	}
	s := &all.suggestions
	s.mu.Lock()
	defer s.mu.Unlock()
	near, known := s.byKey[folded]
	if !known && len(s.byKey) < max(fewestSearches, mostComparisons/(len(all.folded)+256)) {
		near = all.near(folded)
		s.byKey[folded] = near
	}
	return near
}

// near returns, quoted, up to three keys that are a slip away from folded.
func (l *listing) near(folded string) []string {
	type candidate struct {
		key      string
		distance int
	}
	var found []candidate
	stem := func(key string) string { return strings.TrimSuffix(key, path.Ext(key)) }
	base, most := path.Base(folded), min(1+len(folded)/5, 3)
	row := make([]int, len(folded)+1)
	for i, key := range l.folded {
		distance := editDistance(folded, key, most, row)
		if distance > most && (path.Base(key) == base || stem(key) == stem(folded)) {
			distance = most // right but for its folder or extension
		}
		if distance <= most {
			found = append(found, candidate{l.winners[i].Key, distance})
		}
	}
	sorting.Stable(found, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	var quoted []string
	for _, c := range found[:min(len(found), 3)] {
		quoted = append(quoted, fmt.Sprintf("%q", c.key))
	}
	return quoted
}

// editDistance returns Levenshtein's distance, or anything above most if it is
// that far. row is scratch space, one longer than a.
func editDistance(a, b string, most int, row []int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if max(len(a)-len(b), len(b)-len(a)) > most {
		return most + 1
	}
	row = row[:len(a)+1]
	for i := range row {
		row[i] = i
	}
	for j := range len(b) {
		diagonal := row[0]
		row[0]++
		for i := range len(a) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[i+1] = row[i+1], min(diagonal, row[i]+1, row[i+1]+1)
		}
		if slices.Min(row) > most {
			return most + 1
		}
	}
	return row[len(a)]
}
