package resolve_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/formats"
)

// skimmer is a shelf that lists only names.
type skimmer struct{ shelf }

func (s skimmer) Skim() ([]formats.Entry, error) {
	entries, err := s.Entries()
	for i, e := range entries {
		entries[i] = formats.Entry{Key: e.Key, Path: e.Path, Locale: e.Locale, Skimmed: true}
	}
	return entries, err
}

func TestMatchCompletesSkimmedEntries(t *testing.T) {
	n := stack(0, "ja", "a/x.txt>b a/x@ja.txt>c")
	n.Mounts[0].Container = skimmer{n.Mounts[0].Container.(shelf)}
	if got, err := n.MatchSkimmed("a/*"); err != nil || len(got) != 1 || !got[0].Skimmed {
		t.Errorf("skimming gave %+v, %v", got, err)
	}
	if got, err := n.Match("a/*"); err != nil || len(got) != 1 || !slices.Equal(got[0].Dependencies, []string{"c"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
